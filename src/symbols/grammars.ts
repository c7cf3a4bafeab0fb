// Parses with tree-sitter. This module, and each grammar, is loaded when a file first needs it.
import { Language as Grammar, Parser, type ParseState, type Tree } from "web-tree-sitter";
import { CARRIED, readAsset } from "../platform/assets.ts";
import { fromBase64 } from "../util/bytes.ts";
import type { Deadline } from "../util/deadline.ts";

/** The parser copies what it is handed, each time that it looks back. */
const PIECE_CHARS = 1024;

let started: Promise<void> | undefined;
const grammars = new Map<string, Promise<Grammar>>();

function start(): Promise<void> {
  const wasmBinary = readAsset(
    "web-tree-sitter.wasm",
    () => import.meta.resolve("web-tree-sitter/web-tree-sitter.wasm"),
  );
  return Parser.init({ wasmBinary });
}

/** The grammar of C is in the source, since its package costs too much to install. */
export async function grammarOfC(): Promise<Uint8Array> {
  const { C_GRAMMAR } = await import("./c_grammar.generated.ts");
  const packed = new Blob([new Uint8Array(fromBase64(C_GRAMMAR))]).stream();
  return new Uint8Array(await new Response(packed.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

async function bytesOf(name: string): Promise<Uint8Array> {
  const file = `tree-sitter-${name}.wasm`;
  if (name === "c" && !CARRIED.has(file)) return grammarOfC();
  // From JSR, Deno fetches a package, and so can say where its files are, only if something imports it.
  if (!import.meta.url.startsWith("file:")) {
    await import("@vscode/tree-sitter-wasm/package.json", { with: { type: "json" } });
  }
  return readAsset(
    file,
    () => new URL(`wasm/${file}`, import.meta.resolve("@vscode/tree-sitter-wasm/package.json")).href,
  );
}

async function load(name: string): Promise<Grammar> {
  started ??= start();
  const [bytes] = await Promise.all([bytesOf(name), started]);
  return Grammar.load(bytes);
}

/** Nothing if it is stopped. The caller deletes the tree. The text ends at `cut`, unless an error is seen before. */
export async function parse(
  text: string,
  grammar: string,
  deadline: Deadline,
  cut = Infinity,
): Promise<Tree | undefined> {
  const loading = grammars.get(grammar) ?? load(grammar);
  grammars.set(grammar, loading);
  const loaded = await loading;
  const parser = new Parser().setLanguage(loaded);
  let hasEnded = false;
  const progressCallback = ({ hasError }: ParseState): boolean => {
    if (hasError && !hasEnded) cut = Infinity;
    return deadline.shouldYield;
  };
  const pieceAt = (at: number): string => {
    hasEnded ||= at >= cut;
    const end = Math.min(at + PIECE_CHARS, cut);
    return text.slice(at, text.charCodeAt(end) >> 10 === 0x37 ? end + 1 : end);
  };
  try {
    // A parse that its callback halts goes on from there when it is asked for again.
    for (; !deadline.reason; await deadline.yieldToEventLoop()) {
      const tree = parser.parse(pieceAt, null, { progressCallback });
      if (tree) return tree;
    }
    return undefined;
  } finally {
    parser.delete();
  }
}
