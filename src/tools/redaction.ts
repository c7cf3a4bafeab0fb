// Reads the rules that hide text, once a request. They are applied in scan/rows.ts.
import process from "node:process";
import * as v from "valibot";
import { notice } from "../answer/notices.ts";
import type { Notice } from "../answer/wire.ts";
import { badInput, causeOf } from "../errors.ts";
import { diskCalls } from "../runtime/disk_calls.ts";
import { decodeText } from "../scan/feed.ts";
import type { Cover } from "../scan/veil.ts";
import { type VeilPlan, WHOLE_FILE } from "../search/veils.ts";
import { factsOf, realPathOf } from "../source/disk.ts";
import { excerpt } from "../strings.ts";
import { type Area, asFolder, resolvePath } from "../walk/boundary.ts";
import { text, whole } from "./fields.ts";
import { type Shape, validate } from "./validate.ts";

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
  root: Area;
  hide: HideRule[];
  strict: boolean;
  /** On the disk, in a source with the same lines, or at a revision, where they may have moved. */
  applies: "disk" | "source" | "revision";
}

export interface Redaction {
  veils: VeilPlan | undefined;
  notices: Notice[];
}

export function readRedaction(settings: RedactionSettings): Redaction {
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
  return { veils: rules.length > 0 ? planVeils(rules, settings) : undefined, notices };
}

function readRulesFile(path: string): HideRule[] {
  if (!diskCalls.factsOf(path)) return [];
  const real = diskCalls.realPath(path);
  const facts = factsOf(real);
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

function coversOf({ lines, spans }: HideRule): Cover[] {
  if (!lines && !spans) return WHOLE_FILE;
  return [
    ...(lines ?? []).map(({ start, end }) => ({ startLine: start, endLine: end })),
    ...(spans ?? []).map((span) => (
      { startLine: span.start_line, startColumn: span.start_column, endLine: span.end_line, endColumn: span.end_column }
    )),
  ];
}

function planVeils(rules: HideRule[], { root, applies }: RedactionSettings): VeilPlan {
  const plan: VeilPlan = { byPath: new Map(), byInode: new Map(), folders: [] };
  const add = <Key>(map: Map<Key, Cover[]>, key: Key, covers: Cover[]): unknown =>
    map.set(key, [...map.get(key) ?? [], ...covers]);
  for (const rule of rules) {
    const covers = coversOf(rule);
    if (covers.length === 0) continue;
    // A rule written on Windows parts its names with backslashes.
    for (const spelling of new Set([rule.path, rule.path.replaceAll("\\", "/")])) {
      const spelled = resolvePath(root.real, spelling);
      const real = resolvePath(realPathOf(spelled) ?? spelled);
      const paths = applies === "disk"
        ? [real]
        : [spelled, real].filter((path) => asFolder(path).startsWith(root.real)).map((path) =>
          `/${path.slice(root.real.length)}`
        );
      const facts = factsOf(real);
      for (const path of new Set(paths.map((path) => path.normalize()))) {
        add(plan.byPath, path, applies === "revision" ? WHOLE_FILE : covers);
        if (facts?.kind !== "file") plan.folders.push(asFolder(path));
      }
      // Elsewhere than on Linux, names that differ in case usually reach the same file.
      const hasOtherNames = facts?.kind === "file" && (facts.links > 1 || process.platform !== "linux");
      if (applies === "disk" && hasOtherNames) add(plan.byInode, facts.inode, covers);
    }
  }
  return plan;
}
