// The definitions of a file, found once for each content.
import type { Tree } from "web-tree-sitter";
import { Lru } from "../util/lru.ts";
import { splitLines } from "../util/strings.ts";
import { Deadline } from "../util/deadline.ts";
import type { Definition, Regions } from "./definition.ts";
import { type Language, LANGUAGES } from "./languages.ts";
import { type Mask, masked } from "./masks.ts";
import { OWN_LANGUAGES, type OwnLanguage } from "./own/parsers.ts";

const MAX_PARSE_MS = 3000;
const CACHED_BYTES = 64 << 20;
/** Roughly what each part of a parsed file takes. */
const BYTES_PER = { file: 1000, char: 2, line: 40, definition: 650, region: 130 };

export interface Parsed {
  text: string;
  lines: string[];
  definitions: Definition[];
  /** Only where they were asked for, and the language has them. */
  regions?: Regions;
}

function bytesOf({ text, lines, definitions, regions }: Parsed): number {
  const { file, char, line, definition, region } = BYTES_PER;
  const extents = regions ? regions.comments.length + regions.strings.length + regions.calls.length : 0;
  return file + text.length * char + lines.length * line + definitions.length * definition + extents * region;
}

const cache = new Lru<string, Parsed>(CACHED_BYTES, bytesOf);

/** The extension of the scripts of each program that is no shell. */
const SCRIPT_EXTENSIONS: Record<string, string> = { python: "py", ruby: "rb", node: "js", php: "php" };

/** A file with none takes that of the program that its first line names. */
function extensionOf(name: string, text: string): string | undefined {
  const dot = name.lastIndexOf(".");
  if (dot > 0) return name.slice(dot + 1).toLowerCase();
  const program = /^#!.*?\b(python|ruby|node|php|(?:ba|z|k|da)?sh)[\d.]*\b/.exec(text.slice(0, 100))?.[1];
  if (!program) return undefined;
  return SCRIPT_EXTENSIONS[program] ?? "sh";
}

/** By a file's extension, or else its whole name. */
export function languageOf(path: string, text: string): Language | OwnLanguage | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const extension = extensionOf(name, text);
  const isAmong = (files: string): boolean => files.split(" ").includes(extension ?? name);
  return OWN_LANGUAGES.find(({ files }) => isAmong(files)) ??
    LANGUAGES.find(({ files, when }) => isAmong(files) && (when?.test(text) ?? true));
}

/** `head` is the start of its text. */
export function hasParser(path: string, head: string): boolean {
  return languageOf(path, head) !== undefined;
}

/** By its name alone. One with no extension may prove to be a script. */
export function mayHaveParser(path: string): boolean {
  return hasParser(path, "#!/bin/sh");
}

/** Why a file has no definitions to give. The last two say nothing of the file, and so are never remembered. */
export type Unparsed = "no parser" | "too slow" | "stopped";

export interface ParseOptions {
  regions?: boolean;
}

export async function parseFile(
  path: string,
  text: string,
  deadline: Deadline,
  { regions = false }: ParseOptions = {},
): Promise<Parsed | Unparsed> {
  const language = languageOf(path, text);
  if (!language) return "no parser";
  const known = cache.get(path);
  // A parser of our own gives all that it has, asked or not.
  if (known?.text === text && (!regions || known.regions || "load" in language)) return known;
  const lines = splitLines(text);
  const found =
    await ("load" in language
      ? byOwnParser({ text, lines }, language, deadline)
      : byGrammar({ text, lines }, language, regions, deadline));
  if (found) return cache.set(path, { text, lines, ...found });
  return deadline.reason ? "stopped" : "too slow";
}

type Source = Pick<Parsed, "text" | "lines">;
type Found = Omit<Parsed, keyof Source>;

async function byOwnParser(source: Source, language: OwnLanguage, deadline: Deadline): Promise<Found | undefined> {
  const parser = await language.load();
  const budget = new Deadline([deadline.signal], MAX_PARSE_MS);
  try {
    return await budget.run(parser(source));
  } finally {
    budget.dispose();
  }
}

async function byGrammar(
  source: Source,
  language: Language,
  withRegions: boolean,
  deadline: Deadline,
): Promise<Found | undefined> {
  const [{ parse }, { definitionsIn }] = await Promise.all([import("./grammars.ts"), import("./extract.ts")]);
  const { text } = source;
  const { grammar, masker } = language;
  const budget = new Deadline([deadline.signal], MAX_PARSE_MS);
  const trees: Tree[] = [];
  const attempt = async (masks: Mask[] | undefined) => {
    const shown = masks && await budget.run(masked(text, masks));
    const tree = shown && await parse(shown.text, grammar, budget);
    if (!shown || !tree) return undefined;
    trees.push(tree);
    const definitions = await budget.run(definitionsIn(tree.rootNode, language, source));
    return definitions && { ...shown, root: tree.rootNode, definitions };
  };
  try {
    const first = await attempt(masker ? await budget.run(masker.masksOf(text)) : []);
    if (!first) return undefined;
    const mending = first.root.hasError && masker?.moreMasksOf?.(first.text, first.definitions);
    const more = mending ? await budget.run(mending) : [];
    const second = more?.length === 0 ? first : await attempt(more && [...first.masks, ...more]);
    // The first try is not given in its place, or the answer would hang on the machine's speed.
    if (!second) return undefined;
    const { root, masks, definitions } = second.definitions.length > first.definitions.length ? second : first;
    if (!withRegions) return { definitions };
    const { regionsIn } = await import("./regions.ts");
    const regions = await budget.run(regionsIn(root, language, text, masks));
    return regions && { definitions, regions };
  } finally {
    budget.dispose();
    for (const tree of trees) tree.delete();
  }
}
