// Checks a list of rules, from a rules file or the option `hide`. A mistake is told by its place and never by its
// text, since a rules file may be a link to a file that must not be shown.
import * as v from "valibot";
import { compilePattern, type PatternSpec } from "../pattern/compile.ts";
import { DowseError } from "../util/errors.ts";
import { text, whole } from "../util/fields.ts";
import { sameAs, suggestionFor } from "../util/suggestions.ts";
import { isRecord, placeOf } from "../util/validate.ts";
import { type RedactedRange, TO_END } from "./redactor.ts";

export const RULE_FIELDS = ["path", "lines", "spans", "pattern"];
const OTHER_RULE_FIELDS = [
  sameAs("path", "file files glob globs"),
  sameAs("lines", "ranges rows"),
  sameAs("pattern", "regex regexp match"),
];
const FORWARDS = "a range that does not end before it starts";
/** `.` under the flag `s`, or a class such as `[\s\S]`: the ways to write a match of several lines with no `\n`. */
const CROSSES_LINES = /\(\?[a-zA-Z]*s[a-zA-Z]*[-:)]|\[\\([sdw])\\\1\]/i;

const LINES = v.pipe(
  v.object({ start: whole(1), end: whole(1) }, "an object"),
  v.check(({ start, end }) => start <= end, FORWARDS),
  v.transform(({ start, end }) => ({ startLine: start, startColumn: 1, endLine: end, endColumn: TO_END })),
);

const SPAN = v.pipe(
  v.object({ start_line: whole(1), start_column: whole(1), end_line: whole(1), end_column: whole(1) }, "an object"),
  v.check((span) => (span.end_line - span.start_line || span.end_column - span.start_column) >= 0, FORWARDS),
  v.transform((span) => (
    { startLine: span.start_line, startColumn: span.start_column, endLine: span.end_line, endColumn: span.end_column }
  )),
);

const NOT_BLANK = v.pipe(text(), v.regex(/\S/, "a string that is not blank"));

export type Keys = (string | number)[];

/** `keys` lead to the value at fault. */
export class Mistake extends Error {
  readonly keys: Keys;

  constructor(keys: Keys, message: string) {
    super(message);
    this.keys = keys;
  }
}

export interface CheckedRule {
  keys: Keys;
  path: string | undefined;
  ranges: RedactedRange[];
  pattern: PatternSpec | undefined;
}

/** Throws a `Mistake` for the first rule that cannot be read. */
export function checkRules(hide: unknown): CheckedRule[] {
  return itemsOf(hide, ["hide"], checkRule);
}

export function unquoted(value: unknown): unknown {
  return typeof value === "string" && /^\s*\d+\s*$/.test(value) ? Number(value) : value;
}

function checkRule(rule: unknown, keys: Keys): CheckedRule {
  if (typeof rule === "string") return { keys, path: checked(NOT_BLANK, rule, keys), ranges: [], pattern: undefined };
  if (!isRecord(rule)) {
    throw new Mistake(keys, `${placeOf(keys)} must be a path, or an object with a path or a pattern`);
  }
  for (const [name, value] of Object.entries(rule)) {
    if (value === null || RULE_FIELDS.includes(name)) continue;
    // A field that is near none of ours is a remark, such as "reason".
    const suggestion = suggestionFor(name, RULE_FIELDS, OTHER_RULE_FIELDS);
    if (suggestion) throw new Mistake([...keys, name], `${placeOf(keys)} has a field that no rule has (${suggestion})`);
  }
  const ranges = Object.entries({ lines: LINES, spans: SPAN }).flatMap(([field, schema]) =>
    itemsOf(rule[field], [...keys, field], (range, at) => checked<RedactedRange>(schema, withNumbers(range), at))
  );
  const pattern = rule.pattern == null ? undefined : checkPattern(rule.pattern, [...keys, "pattern"]);
  const isEverywhere = pattern && ranges.length === 0 && rule.path == null;
  return { keys, path: isEverywhere ? undefined : checked(NOT_BLANK, rule.path, [...keys, "path"]), ranges, pattern };
}

function checkPattern(value: unknown, keys: Keys): PatternSpec {
  const source = checked(NOT_BLANK, value, keys);
  // A pattern with such a character would quietly match nothing.
  if (/[\b]/.test(source)) throw new Mistake(keys, `${placeOf(keys)} holds a backspace: write \\\\b for a word's edge`);
  // `/key/i` may be a regular expression as JavaScript writes one, or may mean its slashes.
  const [, inner, flags] = /^\/(.+)\/([gimsu]*)$/.exec(source) ?? [];
  const patterns = inner ? [source, `(?m${flags.replace(/[gmu]/g, "")})${inner}`] : [source];
  const spec = { patterns, multiline: patterns.some((pattern) => CROSSES_LINES.test(pattern)) };
  try {
    compilePattern(spec);
    return spec;
  } catch (error) {
    if (!(error instanceof DowseError)) throw error;
    const dialect = "ripgrep's syntax, which has no look-around and no backreferences";
    throw new Mistake(keys, `${placeOf(keys)} is not a regular expression in ${dialect}`);
  }
}

function withNumbers(range: unknown): unknown {
  if (!isRecord(range)) return range;
  return Object.fromEntries(Object.entries(range).map(([name, value]) => [name, unquoted(value)]));
}

function itemsOf<Item>(list: unknown, keys: Keys, check: (item: unknown, keys: Keys) => Item): Item[] {
  if (list == null) return [];
  if (!Array.isArray(list)) throw new Mistake(keys, `${placeOf(keys)} must be an array`);
  return Array.from(list, (item, at) => check(item, [...keys, at]));
}

function checked<Value>(schema: v.GenericSchema<unknown, Value>, value: unknown, keys: Keys): Value {
  const { success, output, issues } = v.safeParse(schema, value, { abortEarly: true });
  if (success) return output;
  const [{ path = [], input, message }] = issues;
  const inner = [...keys, ...path.map(({ key }) => String(key))];
  throw new Mistake(inner, `${placeOf(inner)} ${input == null ? "is missing" : `must be ${message}`}`);
}
