// The rules as users write them: in the option `hide`, and in the rules file, whose text rules_file.ts reads.
import * as v from "valibot";
import { disk, statOf } from "../fs/disk.ts";
import { type Content, contentOf } from "../util/encoding.ts";
import { badInput } from "../util/errors.ts";
import { text, whole } from "../util/fields.ts";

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

type Range<Field extends "lines" | "spans"> = NonNullable<HideRule[Field]>[number];

const FORWARDS = "a range that does not end before it starts";

export const RULE_PATH: v.GenericSchema<string> = v.pipe(text(), v.nonEmpty("a path"));

export const LINES: v.GenericSchema<Range<"lines">> = v.pipe(
  v.object({ start: whole(1), end: whole(1) }, "an object"),
  v.check(({ start, end }) => start <= end, FORWARDS),
);

export const SPAN: v.GenericSchema<Range<"spans">> = v.pipe(
  v.object({ start_line: whole(1), start_column: whole(1), end_line: whole(1), end_column: whole(1) }, "an object"),
  v.check((span) => (span.end_line - span.start_line || span.end_column - span.start_column) >= 0, FORWARDS),
);

export const HIDE_RULES: v.GenericSchema<HideRule[]> = v.array(
  v.object({
    path: RULE_PATH,
    lines: v.optional(v.array(LINES, "an array")),
    spans: v.optional(v.array(SPAN, "an array")),
  }, "an object"),
  "an array of rules",
);

/** Nothing if there is no such file. It throws if there is one that cannot be read. */
export function readRulesFile(path: string): Content | undefined {
  if (!disk.stat(path)) return undefined;
  const real = disk.realPath(path);
  const stat = statOf(real);
  if (stat?.kind !== "file" || stat.size > MAX_RULES_BYTES) throw badInput("it is not a file of 16 MiB or less");
  return contentOf(disk.readFile(real));
}
