// Reads the rules that hide text, once a request. They are applied in scan/rows.ts.
import process from "node:process";
import * as v from "valibot";
import { notice } from "../answer/notices.ts";
import type { Notice } from "../answer/wire.ts";
import { badInput, causeOf } from "../util/errors.ts";
import { diskCalls, type FileStat } from "../platform/files.ts";
import { decodeText } from "../scan/line_buffer.ts";
import { mergeRanges, type RedactedRange } from "./redactor.ts";
import { fileIdOf, type RedactionPlan, WHOLE_FILE } from "./plan.ts";
import { disk, realPathOf, statOf } from "../fs/disk.ts";
import { type Entry, kindOfEntry, nameOfEntry } from "../fs/file_system.ts";
import type { Steps } from "../util/steps.ts";
import type { Deadline } from "../util/deadline.ts";
import { excerpt } from "../util/strings.ts";
import { asFolder, type FolderPaths, resolvePath } from "../walk/boundary.ts";
import { text, whole } from "../util/fields.ts";
import { type Shape, validate } from "../util/validate.ts";

export const RULES_FILE = ".dowse.json";
const MAX_RULES_BYTES = 16 << 20;

/** Text to hide. Numbers count from 1 and both ends are included; columns count characters. */
export interface HideRule {
  /** A file, from the root. With neither `lines` nor `spans` all of it is hidden, as is all in a folder. */
  path: string;
  /** Whole lines. */
  lines?: { start: number; end: number }[];
  /** Stretches of text. */
  spans?: { start_line: number; start_column: number; end_line: number; end_column: number }[];
}

const FORWARDS = "a range that does not end before it starts";

const LINES = v.pipe(
  v.object({ start: whole(1), end: whole(1) }, "an object"),
  v.check(({ start, end }) => start <= end, FORWARDS),
);

const SPAN = v.pipe(
  v.object({ start_line: whole(1), start_column: whole(1), end_line: whole(1), end_column: whole(1) }, "an object"),
  v.check((span) => (span.end_line - span.start_line || span.end_column - span.start_column) >= 0, FORWARDS),
);

export const HIDE_RULES: v.GenericSchema<HideRule[]> = v.array(
  v.object({
    path: v.pipe(text(), v.nonEmpty("a path")),
    lines: v.optional(v.array(LINES, "an array")),
    spans: v.optional(v.array(SPAN, "an array")),
  }, "an object"),
  "an array of rules",
);

const RULES_SHAPE: Shape<{ hide?: HideRule[] }> = v.partial(
  v.object({ version: v.literal(1, "1"), hide: HIDE_RULES, $schema: text() }),
);

export interface RedactionSettings {
  /** The host's root, where the rules file lies whatever the source. */
  root: FolderPaths;
  hide: HideRule[];
  strict: boolean;
  /** On the disk, in a source with the same lines, or at a revision, where they may have moved. */
  applies: "disk" | "source" | "revision";
}

export interface Redaction {
  redaction: RedactionPlan | undefined;
  notices: Notice[];
}

export async function readRedaction(settings: RedactionSettings, deadline: Deadline): Promise<Redaction> {
  let stored: HideRule[] = [];
  const notices: Notice[] = [];
  try {
    stored = readRulesFile(settings.root.real + RULES_FILE);
  } catch (error) {
    const words = `${RULES_FILE} cannot be read: ${excerpt(causeOf(error), 300)}`;
    if (settings.strict) throw badInput(words);
    notices.push(notice("rules_unreadable", `${words}; none of its rules is applied`));
  }
  const rules = [...settings.hide, ...stored];
  if (rules.length === 0) return { redaction: undefined, notices };
  // A request that stops here must show nothing.
  const everything = { byPath: new Map(), byFileId: new Map(), folders: new Set(["/", settings.root.real]) };
  return { redaction: await deadline.run(planVeils(rules, settings)) ?? everything, notices };
}

function readRulesFile(path: string): HideRule[] {
  if (!diskCalls.statOf(path)) return [];
  const real = diskCalls.realPath(path);
  const facts = statOf(real);
  if (facts?.kind !== "file" || facts.size > MAX_RULES_BYTES) throw badInput("it is not a file of 16 MiB or less");
  const json = decodeText(diskCalls.readFile(real));
  let parsed: unknown;
  try {
    parsed = JSON.parse(json);
  } catch {
    throw badInput("it is not valid JSON");
  }
  return validate(RULES_SHAPE, parsed, "the file").hide ?? [];
}

function coversOf({ lines, spans }: HideRule): RedactedRange[] {
  if (!lines && !spans) return WHOLE_FILE;
  return [
    ...(lines ?? []).map(({ start, end }) => ({ startLine: start, startColumn: 1, endLine: end, endColumn: Infinity })),
    ...(spans ?? []).map((span) => (
      { startLine: span.start_line, startColumn: span.start_column, endLine: span.end_line, endColumn: span.end_column }
    )),
  ];
}

function addTo(map: Map<string, RedactedRange[]>, key: string, ranges: RedactedRange[]): void {
  const known = map.get(key) ?? [];
  for (const range of ranges) known.push(range);
  map.set(key, known);
}

/** Elsewhere than on Linux, names that differ in case usually reach the same file. */
function hasOtherNames({ kind, links }: FileStat): boolean {
  return kind === "file" && (links > 1 || process.platform !== "linux");
}

function* planVeils(rules: HideRule[], { root, applies }: RedactionSettings): Steps<RedactionPlan> {
  const diskRoot = applies === "disk" ? undefined : root.real;
  const plan: RedactionPlan = { byPath: new Map(), byFileId: new Map(), folders: new Set(), diskRoot };
  const addName = (onDisk: string, ranges: RedactedRange[], mayBeFolder: boolean): void => {
    if (diskRoot && !asFolder(onDisk).startsWith(diskRoot)) return;
    const path = (diskRoot ? `/${onDisk.slice(diskRoot.length)}` : onDisk).normalize();
    addTo(plan.byPath, path, ranges);
    if (mayBeFolder) plan.folders.add(asFolder(path));
  };
  const addFile = (real: string, facts: FileStat, ranges: RedactedRange[]): void => {
    addName(real, ranges, false);
    if (hasOtherNames(facts)) addTo(plan.byFileId, fileIdOf(facts), ranges);
  };
  const folders = new Set<string>();
  for (const rule of rules) {
    yield;
    const asked = coversOf(rule);
    if (asked.length === 0) continue;
    const ranges = applies === "revision" ? WHOLE_FILE : asked;
    // A rule written on Windows parts its names with backslashes.
    for (const spelling of new Set([rule.path, rule.path.replaceAll("\\", "/")])) {
      const spelled = resolvePath(root.real, spelling);
      const real = resolvePath(realPathOf(spelled) ?? spelled);
      const facts = statOf(real);
      // What is a file now may be a folder in a source.
      for (const path of new Set(diskRoot ? [spelled, real] : [real])) {
        addName(path, ranges, !!diskRoot || facts?.kind !== "file");
      }
      if (facts?.kind === "file") addFile(real, facts, ranges);
      else if (facts?.kind === "folder") folders.add(asFolder(real));
    }
  }
  for (const folder of folders) yield* eachSharedFile(folder, (real, facts) => addFile(real, facts, WHOLE_FILE));
  for (const map of [plan.byPath, plan.byFileId]) for (const [key, ranges] of map) map.set(key, mergeRanges(ranges));
  return plan;
}

/** The files below a folder that a name outside it may reach: those with other names, and those that it links to. */
function* eachSharedFile(top: string, visit: (real: string, facts: FileStat) => void): Steps {
  const folders = [top];
  for (const folder of folders) {
    for (const entry of listOrNothing(folder)) {
      yield;
      const path = folder + nameOfEntry(entry);
      const kind = kindOfEntry(entry);
      if (kind === "folder") {
        folders.push(`${path}/`);
        continue;
      }
      const real = kind === "link" ? resolvePath(realPathOf(path) ?? path) : path;
      const facts = statOf(real);
      if (facts?.kind === "file" && (kind === "link" || hasOtherNames(facts))) visit(real, facts);
    }
  }
}

function listOrNothing(folder: string): Entry[] {
  try {
    return disk.list(folder);
  } catch {
    return [];
  }
}
