// The definitions of a file, found once for each content.
import { Lru } from "../lru.ts";
import { splitLines } from "../scan/rows.ts";
import { Stop } from "../stop.ts";
import type { Definition } from "./definition.ts";
import { type Language, LANGUAGES, MARKDOWN_FILES } from "./languages.ts";
import { sectionsOf } from "./markdown.ts";

export const MAX_PARSED_BYTES = 1 << 20;
const MAX_PARSE_MS = 3000;
const CACHED_CHARS = 16 << 20;

export interface Parsed {
  text: string;
  lines: string[];
  definitions: Definition[];
}

const cache = new Lru<string, Parsed>(CACHED_CHARS, ({ text }) => text.length + 1000);

/** By a file's extension, its name, or the program that its first line names. */
function languageOf(path: string, text: string): Language | "markdown" | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const program = /^#!.*?\b(python|ruby|node|php|(?:ba|z|k|da)?sh)[\d.]*\b/.exec(text.slice(0, 100))?.[1];
  const extension = name.lastIndexOf(".") > 0
    ? name.slice(name.lastIndexOf(".") + 1).toLowerCase()
    : program && ({ python: "py", ruby: "rb", node: "js", php: "php" }[program] ?? "sh");
  const isAmong = (files: string): boolean => files.split(" ").includes(extension ?? name);
  return isAmong(MARKDOWN_FILES) ? "markdown" : LANGUAGES.find(({ files }) => isAmong(files));
}

/** Nothing if the file's language is unknown, or the request stops. A file that is too slow has no definitions. */
export async function parseFile(path: string, text: string, stop: Stop): Promise<Parsed | undefined> {
  const language = languageOf(path, text);
  if (!language) return undefined;
  const known = cache.get(path);
  if (known?.text === text) return known;
  const lines = splitLines(text);
  const definitions = language === "markdown" ? sectionsOf(lines) : await byGrammar({ text, lines }, language, stop);
  return definitions || !stop.reason ? cache.set(path, { text, lines, definitions: definitions ?? [] }) : undefined;
}

async function byGrammar(
  { text, lines }: Omit<Parsed, "definitions">,
  language: Language,
  stop: Stop,
): Promise<Definition[] | undefined> {
  const [{ parse }, { definitionsIn }] = await Promise.all([import("./grammars.ts"), import("./extract.ts")]);
  const budget = new Stop([stop.signal], MAX_PARSE_MS);
  let tree: Awaited<ReturnType<typeof parse>>;
  try {
    const masked = (language.masks ?? []).reduce(
      (text, [pattern, mask]) => text.replace(pattern, ({ length }) => mask.padEnd(length)),
      text,
    );
    tree = await parse(masked, language.grammar, budget);
    return tree && await budget.run(definitionsIn(tree.rootNode, language, lines));
  } finally {
    budget.dispose();
    tree?.delete();
  }
}
