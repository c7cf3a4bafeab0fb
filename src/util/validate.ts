// Checks a request or the host's options against a schema, and words the first fault.
import * as v from "valibot";
import { badInput, type DowseError } from "./errors.ts";
import { excerpt, nearest } from "./strings.ts";

export type Shape<Output> = v.GenericSchema<Output> & { entries: Record<string, v.GenericSchema> };

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function describeValue(value: unknown): string {
  if (typeof value === "string") return `the string ${excerpt(JSON.stringify(value.slice(0, 61)), 60)}`;
  if (Array.isArray(value)) return value.length === 0 ? "an empty array" : "an array";
  if (typeof value === "function") return "a function";
  return isRecord(value) ? "an object" : String(value);
}

/** `null`, and `""` in an optional field, mean absent. `what` names the whole, such as "a grep request". */
export function validate<Output>(shape: Shape<Output>, input: unknown, what: string): Output {
  if (!isRecord(input)) throw badInput(`${what} must be an object, but got ${describeValue(input)}`);
  const given = Object.entries(input).filter(([, value]) => value !== null && value !== undefined);
  const unknown = given.find(([name]) => !Object.hasOwn(shape.entries, name));
  if (unknown) throw unknownField(unknown[0], Object.keys(shape.entries), what);
  const present = given.filter(([name, value]) => value !== "" || shape.entries[name].type !== "optional");
  const fields = withoutNulls(shape, Object.fromEntries(present));
  const { success, output, issues } = v.safeParse(shape, fields, { abortEarly: true });
  if (success) return output;
  throw faultOf(issues[0], what);
}

/** What valibot's optional, array and object schemas hold. */
interface Nesting {
  type: string;
  wrapped?: Nesting;
  item?: Nesting;
  entries?: Record<string, Nesting>;
}

/** Under a strict schema a model sends `null` for each optional field that it does not mean, at any depth. */
function withoutNulls({ wrapped, item, entries }: Nesting, value: unknown): unknown {
  if (wrapped) return withoutNulls(wrapped, value);
  if (item && Array.isArray(value)) return value.map((each) => withoutNulls(item, each));
  if (!entries || !isRecord(value)) return value;
  // A host's object may inherit its fields, which valibot reads too.
  const names = new Set([...Object.keys(value), ...Object.keys(entries).filter((name) => name in value)]);
  return Object.fromEntries([...names].flatMap((name) => {
    if (!Object.hasOwn(entries, name)) return [[name, value[name]]];
    const isAbsent = value[name] === null && entries[name].type === "optional";
    return isAbsent ? [] : [[name, withoutNulls(entries[name], value[name])]];
  }));
}

function unknownField(name: string, known: string[], what: string): DowseError {
  const closest = nearest(name, known);
  return badInput(
    `${what} has no field ${excerpt(name, 60)}${closest ? `; the nearest is ${closest}` : ""}`,
    excerpt(name, 60),
  );
}

function faultOf(issue: v.GenericIssue, what: string): DowseError {
  const inner = issue.issues?.find(({ path }) => path);
  const keys = [...issue.path ?? [], ...inner?.path ?? []].map(({ key }) => key);
  const place = keys.map((key, at) => typeof key === "number" ? `[${key}]` : `${at > 0 ? "." : ""}${key}`).join("");
  const { input } = inner ?? issue;
  const field = String(keys[0]);
  if (issue.expected === "never") return badInput(`${what} has no field ${excerpt(place)}`, field);
  if (input === undefined) return badInput(`${what} needs the field ${place}`, field);
  return badInput(`${place} must be ${issue.message}, but got ${describeValue(input)}`, field);
}
