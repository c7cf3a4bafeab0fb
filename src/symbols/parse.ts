// The definitions of a file, found once for each content.
import { LRUCache } from "lru-cache";
import { splitLines } from "../util/strings.ts";
import { Deadline } from "../util/deadline.ts";
import type { Found, Wanted } from "./definition.ts";
import type { SourceText } from "./extract.ts";
import { type Language, LANGUAGES } from "./languages.ts";
import { OWN_LANGUAGES, type OwnLanguage } from "./own/parsers.ts";

const MAX_PARSE_MS = 3000;
const CACHED_BYTES = 64 << 20;
/** Roughly what each part of a parsed file takes. */
const BYTES_PER = { file: 1000, char: 2, line: 40, definition: 650, region: 130 };

export type Parsed = SourceText & Found;

function bytesOf({ text, lines, definitions, regions }: Parsed): number {
  const { file, char, line, definition, region } = BYTES_PER;
  const extents = regions ? regions.comments.length + regions.strings.length + regions.calls.length : 0;
  return file + text.length * char + lines.length * line + definitions.length * definition + extents * region;
}

const cache = new LRUCache<string, Parsed>({ maxSize: CACHED_BYTES, sizeCalculation: bytesOf });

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

/** Why a file has no definitions to give. None of these is cached. */
export type Unparsed = "no parser" | "no grammar" | "too slow" | "CR line ends" | "stopped";

export type ParseOptions = Pick<Wanted, "regions">;

/** Finds definitions on another thread. Nothing if that fails, for whatever cause. */
export type RemoteParser = (path: string, text: string, wanted: Wanted) => Promise<Found | undefined>;

export async function parseFile(
  path: string,
  text: string,
  deadline: Deadline,
  { regions, onLines }: Wanted = {},
  parseOnWorker?: RemoteParser,
): Promise<Parsed | Unparsed> {
  const language = languageOf(path, text);
  if (!language) return "no parser";
  const cached = cache.get(path);
  const known = cached?.text === text ? cached : undefined;
  // A parser of our own gives all that it has, asked or not.
  if (known && !known.isPartial && (!regions || known.regions || "load" in language)) return known;
  // A file that is asked for twice is likely to be asked for again.
  const wanted = { regions, onLines: known ? undefined : onLines };
  const source = { text, lines: splitLines(text) };
  if (endsLinesInCr(text)) return "CR line ends";
  const given = await parseOnWorker?.(path, text, wanted);
  if (!given && await lacksGrammar(language)) return "no grammar";
  const found = given ?? await findIn(source, language, wanted, deadline);
  if (!found) return deadline.reason ? "stopped" : "too slow";
  const parsed = { ...source, ...found };
  cache.set(path, parsed);
  return parsed;
}

/** Whether at least half of its lines end in CR alone. Its definitions would be lost, or all on one line. */
function endsLinesInCr(text: string): boolean {
  const loneCrs = text.match(/\r[^\r\n]/g)?.length ?? 0;
  return loneCrs > 0 && loneCrs >= text.split("\n").length - 1;
}

/** As in a bundle that was given no assets. */
export async function lacksGrammar(language: Language | OwnLanguage | undefined): Promise<boolean> {
  if (!language || !("grammar" in language)) return false;
  return await (await import("./grammars.ts")).faultOfGrammar(language.grammar) !== undefined;
}

/** What a worker does for a `RemoteParser`. It remembers nothing. */
export const parseLocally: RemoteParser = async (path, text, wanted) => {
  const language = languageOf(path, text);
  return language && await findIn({ text, lines: splitLines(text) }, language, wanted);
};

async function findIn(
  source: SourceText,
  language: Language | OwnLanguage,
  wanted: Wanted,
  deadline?: Deadline,
): Promise<Found | undefined> {
  const withBudget = async (find: (budget: Deadline) => Promise<Found | undefined>): Promise<Found | undefined> => {
    const budget = new Deadline([deadline?.signal], MAX_PARSE_MS);
    try {
      return await find(budget);
    } finally {
      budget.dispose();
    }
  };
  if ("load" in language) {
    const parser = await language.load();
    return withBudget((budget) => budget.run(parser(source.lines)));
  }
  const { byGrammar } = await import("./by_grammar.ts");
  return withBudget((budget) => byGrammar(source, language, wanted, budget));
}
