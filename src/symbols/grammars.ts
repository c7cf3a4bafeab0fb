// Parses with tree-sitter. This module, and each grammar, is loaded when a file first needs it.
import type * as TreeSitter from "web-tree-sitter";
import { CARRIED, importParser, PARSER, readWasm } from "../platform/assets.ts";
import { fromBase64, gunzip } from "../util/bytes.ts";
import type { Deadline } from "../util/deadline.ts";
import { messageOf } from "../util/errors.ts";
import { loadOnce } from "../util/load_once.ts";
import { LANGUAGES } from "./languages.ts";

/** The parser copies what it is handed, each time that it looks back. */
const PIECE_CHARS = 1024;
const SMALLEST_GRAMMAR = "go";
/** A fetch may fail only once, but is not worth repeating for each file. */
const RETRY_AFTER_MS = 1000;

const fileOf = (grammar: string): string => `tree-sitter-${grammar}.wasm`;

/** The grammar of C is in the source, since its package costs too much to install. */
export const C_FILE: string = fileOf("c");

/** All the others. */
export const GRAMMAR_FILES: string[] = [...new Set(LANGUAGES.map(({ grammar }) => fileOf(grammar)))]
  .filter((file) => file !== C_FILE);

interface Attempt {
  loading: Promise<() => TreeSitter.Parser>;
  failedAt?: number;
}

const started = loadOnce(start);
const grammars = new Map<string, Attempt>();

async function start(): Promise<typeof TreeSitter> {
  const [treeSitter, wasmBinary] = await Promise.all([importParser(), readWasm(`${PARSER}.wasm`)]);
  await treeSitter.Parser.init({ wasmBinary });
  return treeSitter;
}

export async function grammarOfC(): Promise<Uint8Array> {
  return gunzip(fromBase64((await import("./c_grammar.generated.ts")).C_GRAMMAR));
}

/** Gives the way to make a parser for it. */
async function load(file: string): Promise<() => TreeSitter.Parser> {
  const reading = file === C_FILE && !CARRIED.has(file) ? grammarOfC() : readWasm(file);
  const [{ Language, Parser }, bytes] = await Promise.all([started(), reading]);
  const language = await Language.load(bytes);
  return () => new Parser().setLanguage(language);
}

function loaded(grammar: string): Promise<() => TreeSitter.Parser> {
  const known = grammars.get(grammar);
  if (known && performance.now() < (known.failedAt ?? Infinity) + RETRY_AFTER_MS) return known.loading;
  const attempt: Attempt = { loading: load(fileOf(grammar)) };
  attempt.loading.catch(() => attempt.failedAt = performance.now());
  grammars.set(grammar, attempt);
  return attempt.loading;
}

/** Why it cannot be loaded, if so. */
export async function faultOfGrammar(grammar: string): Promise<string | undefined> {
  try {
    return void await loaded(grammar);
  } catch (error) {
    return messageOf(error);
  }
}

/** Of those that have been needed so far, and the smallest, which shows whether any can be loaded. */
export async function faultOfAnyGrammar(): Promise<string | undefined> {
  return (await Promise.all([SMALLEST_GRAMMAR, ...grammars.keys()].map(faultOfGrammar))).find(Boolean);
}

/** Nothing if it is stopped. The caller deletes the tree. The text ends at `cut`, unless an error is seen before. */
export async function parse(
  text: string,
  grammar: string,
  deadline: Deadline,
  cut = Infinity,
): Promise<TreeSitter.Tree | undefined> {
  const parser = (await loaded(grammar))();
  let hasEnded = false;
  const progressCallback = ({ hasError }: TreeSitter.ParseState): boolean => {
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
