// Parses with tree-sitter. This module, and each grammar, is loaded when a file first needs it.
import { Language as Grammar, Parser, type Tree } from "web-tree-sitter";
import { readAsset } from "../platform/assets.ts";
import type { Deadline } from "../util/deadline.ts";

/** The parser copies what it is handed, each time that it looks back. */
const PIECE_CHARS = 4096;

let started: Promise<void> | undefined;
const grammars = new Map<string, Promise<Grammar>>();

function start(): Promise<void> {
  const wasmBinary = readAsset(
    "web-tree-sitter.wasm",
    () => import.meta.resolve("web-tree-sitter/web-tree-sitter.wasm"),
  );
  return Parser.init({ wasmBinary });
}

async function load(name: string): Promise<Grammar> {
  started ??= start();
  // From JSR, Deno fetches a package, and so can say where its files are, only if something imports it.
  if (!import.meta.url.startsWith("file:")) {
    await import("@vscode/tree-sitter-wasm/package.json", { with: { type: "json" } });
  }
  const file = `tree-sitter-${name}.wasm`;
  const bytes = readAsset(
    file,
    () => new URL(`wasm/${file}`, import.meta.resolve("@vscode/tree-sitter-wasm/package.json")).href,
  );
  await started;
  return Grammar.load(bytes);
}

/** Nothing if it is stopped. The caller deletes the tree. */
export async function parse(text: string, grammar: string, deadline: Deadline): Promise<Tree | undefined> {
  const loading = grammars.get(grammar) ?? load(grammar);
  grammars.set(grammar, loading);
  const loaded = await loading;
  const parser = new Parser().setLanguage(loaded);
  const pieceAt = (at: number): string => {
    const end = at + PIECE_CHARS;
    return text.slice(at, text.charCodeAt(end) >> 10 === 0x37 ? end + 1 : end);
  };
  try {
    // A parse that its callback halts goes on from there when it is asked for again.
    for (; !deadline.reason; await deadline.yieldToEventLoop()) {
      const tree = parser.parse(pieceAt, null, { progressCallback: () => deadline.shouldYield });
      if (tree) return tree;
    }
    return undefined;
  } finally {
    parser.delete();
  }
}
