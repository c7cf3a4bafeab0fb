// The map of a folder: its entry points and most used files, each with its most used definitions, then counts by
// folder.
//
// survey.ts estimates uses with no parser, so only the files that may be shown are parsed. counts.ts counts the rest.
import { splitPath } from "../../fs/path.ts";
import { isCompound } from "../../rank/mentions.ts";
import { isIndexFile } from "../../rank/modules.ts";
import type { Usage } from "../../rank/usage.ts";
import type { Definition } from "../../symbols/definition.ts";
import type { FileSymbols } from "../../symbols/file_symbols.ts";
import { isInTest } from "../../symbols/lookup.ts";
import { isTestCode } from "../../symbols/test_files.ts";
import { mayHaveLanguage } from "../../syntax/languages/registry.ts";
import type { Outline, OutlineOptions } from "../../toolkit/definitions/outline_rows.ts";
import type { Context } from "../../toolkit/context.ts";
import { notice } from "../../toolkit/notices.ts";
import { bytesOf } from "../../toolkit/page.ts";
import type { Notice } from "../../toolkit/types.ts";
import { groupedBy } from "../../util/groups.ts";
import { getOrInsert } from "../../util/maps.ts";
import { sortedBy } from "../../util/sorted.ts";
import type { Place } from "../../walk/plan.ts";
import { countRows } from "./counts.ts";
import { Survey, type Surveyed, surveyedOf, TIERS } from "./survey.ts";
import { type Item, leftOut, rowsOf } from "./text.ts";

export const MAX_PARSED_FILES = 500;
const MAP_BYTES = 3000;
/** The share of a map's bytes that the counts may take, if not all files fit. */
const COUNTS_PART = 0.25;
/** About three times as many as a map shows, since the order before parsing is a guess. */
const MIN_PARSED_FILES = 60;
/** So many entry points of each kind come first. The others are placed by their uses. */
const LEADING = { package: 4, program: 2 };
/** A package with less than this share of all uses comes after the programs. */
const MAJOR_SHARE = 0.1;
const FIRST_DEFINITIONS = 2;
/** A file with more than this is better outlined by itself. */
const MAX_DEFINITIONS = 60;
const REST_HEADING = "the other files, by folder:";

const IMPORTED = /=\s*(await\s+)?(require|@?import)\s*[("']/;

export interface MapScope {
  files: Place[];
  /** The folders that the request names, each empty or ending in `/`. */
  tops: string[];
  /** The files that it names, which come first. */
  named: string[];
  outlineOf(path: string, options: Partial<OutlineOptions>): Promise<Outline | undefined>;
}

export interface FolderMap {
  items: Item[];
  /** The rows that count the files which have no item. */
  rest: string[];
  notices: Notice[];
  isWhole: boolean;
}

interface Candidate extends Item {
  outline: Outline;
  tier: number;
  leads: boolean;
  score: number;
  /** The uses of its definitions, highest first. */
  uses: number[];
  /** What it shares with a file that declares the same, or defines it for another build. */
  topic: string | undefined;
}

export async function mapOf(scope: MapScope, context: Context): Promise<FolderMap> {
  const { settings, deadline } = context;
  const maxBytes = settings.maxBytes === Infinity ? Infinity : Math.min(MAP_BYTES, settings.maxBytes) + 1;
  const topOf = (path: string): string => scope.tops.find((top) => path.startsWith(top)) ?? splitPath(path)[0];
  const all = scope.files.map((place) => surveyedOf(place, place.shown.slice(topOf(place.shown).length)));
  const parsable = all.filter(({ path }) => mayHaveLanguage(path));
  const survey = new Survey(context);
  await survey.run(parsable, scope.tops.includes("") ? "" : scope.tops[0]);

  const guesses = new Map<Surveyed, number>();
  for (const file of parsable) {
    guesses.set(file, survey.usage.ofFile(file));
    if (deadline.shouldYield) await deadline.yieldToEventLoop();
  }
  const leading = new Set([
    ...parsable.filter(({ path }) => scope.named.includes(path)),
    ...leadingEntries(guesses, survey.isMainSampled),
  ]);
  const likeliest = sortedBy(sortedBy(parsable, (file) => -(guesses.get(file) ?? 0)), ({ tier }) => tier);
  const parsed: Candidate[] = [];
  let [opened, wholeBytes] = [0, 0];
  for (const file of [...new Set([...leading, ...likeliest])].slice(0, MAX_PARSED_FILES)) {
    // It takes parsing all of a folder to find that it fits whole.
    if (deadline.reason || (opened >= MIN_PARSED_FILES && wholeBytes > maxBytes)) break;
    const candidate = await candidateOf(file, scope, survey.usage);
    opened++;
    if (!candidate) continue;
    parsed.push({ ...candidate, leads: leading.has(file) });
    wholeBytes += bytesOf(rowsOf(candidate));
  }
  const ranked = inOrder(parsed);
  if (opened === parsable.length && wholeBytes <= maxBytes && !deadline.reason) {
    return { items: ranked, rest: [], notices: [], isWhole: true };
  }
  const restOf = (items: Item[], bytes: number): string[] => {
    const shown = new Set(items.map(({ path }) => path));
    const files = all.filter(({ path }) => !shown.has(path)).map(({ path, tier, family }) => ({
      path,
      top: topOf(path),
      weight: family && tier === TIERS.main ? 1 : 0.1,
    }));
    return files.length > 0 ? [REST_HEADING, ...countRows(files, bytes - bytesOf([REST_HEADING]))] : [];
  };
  const countBytes = Math.max(bytesOf(restOf([], 0)), bytesOf(restOf([], maxBytes * COUNTS_PART)));
  const items = maxBytes === Infinity ? ranked : fitted(ranked, maxBytes - countBytes);
  const rest = restOf(items, maxBytes - bytesOf(items.flatMap(rowsOf)));
  const { read, sources } = survey.counts;
  const sample = read < sources ? `; uses were counted in ${read} of ${sources} source files` : "";
  const words = `most used first (+N: definitions left out)${sample}; for more, give a file or folder as path`;
  const isCut = bytesOf([...items.flatMap(rowsOf), ...rest]) > maxBytes;
  return { items, rest: isCut ? [] : rest, notices: [notice("bytes_reached", words)], isWhole: false };
}

/** Of several files with one topic, only the most used keeps its place. */
function inOrder(candidates: Candidate[]): Candidate[] {
  const byUse = (a: Candidate, b: Candidate): number => a.tier - b.tier || b.score - a.score;
  const others = candidates.filter(({ leads }) => !leads).sort(byUse);
  const topics = new Set<string | undefined>();
  for (const each of others) {
    if (each.topic !== undefined && topics.has(each.topic)) each.score /= 10;
    topics.add(each.topic);
  }
  return [...candidates.filter(({ leads }) => leads), ...others.sort(byUse)];
}

/** The entry points of the most used packages, and the programs nearest the top. */
function leadingEntries(scores: Map<Surveyed, number>, isSampled: boolean): Surveyed[] {
  const main = [...scores.keys()].filter(({ tier }) => tier === TIERS.main);
  const totals = new Map<string, number>();
  const totalBelow = (folder: string): number =>
    getOrInsert(
      totals,
      folder,
      () => main.reduce((sum, file) => sum + (file.path.startsWith(folder) ? scores.get(file) ?? 0 : 0), 0),
    );
  const byFamily = groupedBy(main.filter(({ family }) => family), ({ family }) => family);
  const largestFamily = Math.max(...Array.from(byFamily.values(), ({ length }) => length));
  // A language that has few of the files is not where the project starts.
  const entries = main.filter(({ entry, family }) =>
    entry && (byFamily.get(family)?.length ?? Infinity) >= largestFamily / 20
  );
  const byDepth = sortedBy(entries, ({ path }) => path.split("/").length);
  const packages = byDepth.filter(({ entry }) => entry === "package").slice(0, MAX_PARSED_FILES);
  // A sample meets other programs by chance.
  const programs = byDepth.filter(({ entry, path }) =>
    entry === "program" && (!isSampled || /(^|\/)main\.\w+$/i.test(path))
  );
  const shareOf = ({ path }: Surveyed): number => (1 + totalBelow(splitPath(path)[0])) / (1 + totalBelow(""));
  const largest = sortedBy(packages, (file) => -shareOf(file)).slice(0, LEADING.package);
  const major = largest.filter((file) => shareOf(file) >= MAJOR_SHARE);
  return [...major, ...programs.slice(0, LEADING.program), ...largest.slice(major.length)];
}

async function candidateOf(
  file: Surveyed,
  scope: MapScope,
  usage: Usage,
): Promise<Omit<Candidate, "leads"> | undefined> {
  const uses = new Map<Definition, number>();
  const seen = new Set<string>();
  const usesOf = (definition: Definition, symbols: FileSymbols): number => {
    // Overloads, and the variants of a definition for other builds, share their uses.
    const name = definition.names.join("/");
    const factor = seen.has(name) ? 0 : visibilityOf(definition, symbols);
    if (factor > 0) seen.add(name);
    const count = factor && factor * usage.ofName(file, definition.names[definition.names.length - 1]);
    uses.set(definition, count);
    if (file.entry && /^main$/i.test(name)) return Infinity;
    return factor === 0 ? -1 : count;
  };
  const outline = await scope.outlineOf(file.path, { kinds: true, includes: isOwnDefinition, priorityOf: usesOf });
  if (!outline) return undefined;
  const sorted = [...uses.values()].sort((a, b) => b - a);
  // An index file is imported for what it passes on, which other files define.
  const score = usage.ofFile(file, sorted) * (isIndexFile(file.path) && !(sorted[0] > 0) ? 0.2 : 1);
  const [best] = [...uses].find(([, count]) => count > 0 && count === sorted[0]) ?? [];
  const topic = best && topicOf(file, best.names.join("/"));
  const { path, entry, tier } = file;
  const folded = outline.first(Infinity, 1);
  return { path, outline, folded, isEntry: entry !== undefined, tier, score, uses: sorted, topic };
}

function topicOf({ family, path }: Surveyed, name: string): string | undefined {
  if (family === "c" && isCompound(name)) return name;
  return family === "c" || family === "go" ? splitPath(path)[0] + name : undefined;
}

/** False for what only brings in another file, such as `const fs = require("fs")`, guards it or wraps definitions. */
function isOwnDefinition(definition: Definition, file: FileSymbols): boolean {
  const { kind, start, end } = definition;
  const { lines, path, definitions } = file;
  if (kind === "variable" || kind === "constant") return !IMPORTED.test(lines[start.line - 1] ?? "");
  if (kind === "macro") return !/^#\s*define\s+\w+_H(PP)?_*\s*$/i.test(lines[start.line - 1] ?? "");
  if (kind !== "module") return true;
  if (path.endsWith(".rs") && /\bmod \S+;/.test(lines[end.line - 1] ?? "")) return false;
  // The names of its members spell it out.
  return isInTest(definition) || definitions[definitions.indexOf(definition) + 1]?.parent !== definition;
}

/** How much a mention of its name elsewhere says about a definition. */
function visibilityOf(definition: Definition, symbols: FileSymbols): number {
  const { kind, names, nameRanges, start, isDeclaration } = definition;
  const line = symbols.lines[(nameRanges[0]?.start ?? start).line - 1] ?? "";
  if (kind === "impl" || isInTest(definition) || isTestCode(symbols, definition)) return 0;
  if (/^\s*(class|struct) \w+;/.test(line) && isDeclaration) return 0;
  if (/^(static|local|private) /.test(line) && !/\.h\w*$/.test(symbols.path)) return 0.01;
  if (names[0].startsWith("_")) return 0.4;
  if (names.length > 1) return kind === "method" ? 0.05 : 0.5;
  return kind === "variable" || kind === "module" ? 0.5 : 1;
}

/** Gives bytes to files and to further definitions in the order of their uses. */
function fitted(ranked: Candidate[], maxBytes: number): Candidate[] {
  const shown = new Set<Candidate>();
  let freeBytes = maxBytes;
  const show = (item: Candidate, count: number): boolean => {
    const folded = item.outline.first(count, 1);
    const more = bytesOf(rowsOf({ ...item, folded })) - (shown.has(item) ? bytesOf(rowsOf(item)) : 0);
    if (more > freeBytes) return false;
    freeBytes -= more;
    item.folded = folded;
    shown.add(item);
    return true;
  };
  for (const tier of Object.values(TIERS)) {
    const items = ranked.filter((item) => (item.leads ? TIERS.main : item.tier) === tier);
    const steps = items.filter(({ leads, outline }) => leads || outline.size > 0).flatMap((item) => {
      const first = item.uses[1] > item.uses[0] / 4 ? FIRST_DEFINITIONS : 1;
      const further = item.uses.slice(first, MAX_DEFINITIONS).map((uses, at) => ({
        item,
        count: first + at + 1,
        worth: Math.min(item.score, uses * 4 / (1 + at)) - at / 1000 - 0.001,
      }));
      return [{ item, count: first, worth: item.leads ? Infinity : item.score }, ...further];
    });
    for (const { item, count } of sortedBy(steps, ({ worth }) => -worth)) {
      // A less used file must not take the place of one that did not fit.
      if (!show(item, count) && !item.leads) return ranked.filter((each) => shown.has(each));
    }
    if (items.some((item) => shown.has(item) && leftOut(item) > 0)) break;
  }
  return ranked.filter((each) => shown.has(each));
}
