// Reads a request as a model meant it: other agents' names for our fields, and values wrapped in strings.
import * as v from "valibot";
import { badInput, quietly } from "../util/errors.ts";
import { describeValue, isRecord, type Shape } from "../util/validate.ts";

export const OUR_NAMES: Map<string, string> = new Map([
  ["query", "pattern"],
  ["file_path", "path"],
  ["include", "glob"],
  ["output_mode", "mode"],
  ["head_limit", "limit"],
  ["literal", "fixed"],
  ["-i", "ignore_case"],
  ["-A", "after"],
  ["-B", "before"],
  ["-C", "context"],
]);

/** The flag for line numbers is dropped, since rows always have them. */
const NEEDLESS = "-n";

export function relax(shape: Shape<unknown>, input: unknown): unknown {
  if (!isRecord(input)) return input;
  if (Object.hasOwn(shape.entries, "targets") && input.old_string != null) return relax(shape, asTargets(input));
  const fields = new Map<string, unknown>();
  const isFixed = [input.fixed, input.literal].some((value) => parsedJson(value) === true);
  for (const [given, value] of Object.entries(input)) {
    const ours = OUR_NAMES.get(given);
    const name = ours && Object.hasOwn(shape.entries, ours) ? ours : given;
    if (given === NEEDLESS || value === null || value === undefined || (value === "" && fields.has(name))) continue;
    // The paths of `next` take the place of those first asked for.
    if (given === "file_path" && Array.isArray(input.path)) continue;
    // Plain text may well look like an array, as `["name"]` does, and so may a class of characters.
    const isLiteral = name === "pattern" && (isFixed || looksLikeClass(parsedJson(value)));
    const read = isLiteral || !Object.hasOwn(shape.entries, name) ? value : unwrapped(value, shape.entries[name]);
    if ((fields.get(name) ?? "") !== "" && JSON.stringify(fields.get(name)) !== JSON.stringify(read)) {
      throw badInput(`${name} is given twice, under two names and with two values`, name);
    }
    fields.set(name, read);
  }
  // Some models fill in every field, with 0 for those that they do not mean.
  if (fields.get("before") === 0 && fields.get("after") === 0 && fields.get("context")) {
    fields.delete("before");
    fields.delete("after");
  }
  if (Object.hasOwn(shape.entries, "line_range") && !Object.hasOwn(shape.entries, "offset")) asLineRange(fields);
  return Object.fromEntries(fields);
}

/** Converts the single change that other agents' edit tools take. An empty old text creates the file. */
function asTargets(
  { file_path, path, old_string, new_string, replace_all, ...rest }: Record<string, unknown>,
): unknown {
  if (parsedJson(replace_all)) throw badInput("edit takes text that occurs once; replace changes all", "replace_all");
  if (rest.targets != null) throw badInput("give targets, or old_string, but not both", "old_string");
  const change = old_string === "" ? { create: new_string } : { old: old_string, new: new_string };
  return { ...rest, targets: [{ path: file_path ?? path, ...change }] };
}

/** Converts other agents' line numbers. A `line_range` wins over them, since `next` adds one to the same request. */
function asLineRange(fields: Map<string, unknown>): void {
  const [offset, limit, start, end] = ["offset", "limit", "start_line", "end_line"].map((name) => {
    const given = fields.get(name) ?? "";
    const value = given === "" ? 0 : parsedJson(given);
    fields.delete(name);
    if (name === "end_line" && value === -1) return 0;
    if (typeof value === "number" && Number.isSafeInteger(value) && value >= 0) return value;
    throw badInput(`${name} must be a whole number of 0 or more, but got ${describeValue(given)}`, name);
  });
  if (fields.get("line_range") || offset + limit + start + end === 0) return;
  const first = start || offset || 1;
  const last = end || (limit && first + limit - 1);
  if ((start && offset && start !== offset) || (end && limit && end !== first + limit - 1)) {
    throw badInput("the lines are given twice, in two ways: give line_range alone", "line_range");
  }
  if (last && last < first) throw badInput(`end_line is ${last}, before the first line, ${first}`, "end_line");
  fields.set("line_range", `${first}-${last || ""}`);
}

/** Whether a pattern that parses as an array is more likely a class with a quote in it, such as `[""]`. */
function looksLikeClass(parsed: unknown): boolean {
  if (!Array.isArray(parsed)) return false;
  const isSign = /^[^\p{L}\p{N}*]$/u.test(String(parsed[0]));
  return parsed.every((item) => item === "") || (parsed.length === 1 && isSign);
}

/** Parses a string as JSON. Returns the value unchanged if it is no string, or no valid JSON. */
export function parsedJson(value: unknown): unknown {
  if (typeof value !== "string") return value;
  const parsed = quietly(() => JSON.parse(/^(true|false)$/i.test(value) ? value.toLowerCase() : value));
  return parsed === undefined ? value : parsed;
}

function unwrapped(value: unknown, field: v.GenericSchema): unknown {
  const meant = value === "files_with_matches" ? "files" : parsedJson(value);
  const isList = Array.isArray(meant) && meant.length > 0;
  return (isList || !v.is(field, value)) && v.is(field, meant) ? meant : value;
}
