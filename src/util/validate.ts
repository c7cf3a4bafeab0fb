// Checks a request or the host's options against a schema, and words the first fault.
import * as v from "valibot";
import { badInput, type DowseError } from "./errors.ts";
import { excerpt } from "./strings.ts";
import { type OtherName, suggestionFor } from "./suggestions.ts";

const MAX_NAMED_FIELDS = 4;

export type Shape<Output> = v.GenericSchema<Output> & { entries: Record<string, v.GenericSchema> };

/** What helps to answer a name that is not known. */
export interface Vocabulary {
  fields?: OtherName[];
  values?: OtherName[];
  /** The fields to list where none is near. By default, all. */
  listed?: string[];
}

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
export function validate<Output>(shape: Shape<Output>, input: unknown, what: string, words: Vocabulary = {}): Output {
  if (!isRecord(input)) throw badInput(`${what} must be an object, but got ${describeValue(input)}`);
  const given = Object.entries(input).filter(([, value]) => value !== null && value !== undefined);
  const unknown = given.map(([name]) => name).filter((name) => !Object.hasOwn(shape.entries, name));
  if (unknown.length > 0) {
    throw badInput(`${what} has no field ${unknownFields(unknown, shape, words)}`, excerpt(unknown[0], 60));
  }
  const present = given.filter(([name, value]) => value !== "" || shape.entries[name].type !== "optional");
  const fields = withoutNulls(shape, Object.fromEntries(present));
  const { success, output, issues } = v.safeParse(shape, fields, { abortEarly: true });
  if (success) return output;
  throw faultOf(issues[0], { shape, what, words });
}

/** What valibot's optional, array, object and picklist schemas hold. */
interface SchemaNode {
  type: string;
  wrapped?: SchemaNode;
  item?: SchemaNode;
  entries?: Record<string, SchemaNode>;
  options?: unknown[];
}

/** Under a strict schema a model sends `null` for each optional field that it does not mean, at any depth. */
function withoutNulls({ wrapped, item, entries }: SchemaNode, value: unknown): unknown {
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

/** Several are named at once, since a request in another tool's words has more than one, and each try costs a turn. */
function unknownFields(names: string[], { entries = {} }: SchemaNode, { fields, listed }: Vocabulary): string {
  const known = Object.keys(entries);
  const named = names.slice(0, MAX_NAMED_FIELDS);
  const suggestions = named.map((name) => suggestionFor(name, known, fields));
  const faults = named.map((name, at) => excerpt(name, 60) + (suggestions[at] ? `; ${suggestions[at]}` : ""));
  const list = known.length === 0 ? ". It takes none" : `. It takes ${(listed ?? known).join(", ")}`;
  return faults.join(". Nor ") + (suggestions.includes(undefined) ? list : "");
}

function schemaAt(schema: SchemaNode, keys: unknown[]): SchemaNode {
  if (schema.wrapped) return schemaAt(schema.wrapped, keys);
  const inner = keys.length > 0 ? schema.item ?? schema.entries?.[String(keys[0])] : undefined;
  return inner ? schemaAt(inner, keys.slice(1)) : schema;
}

/** Such as `targets[0].path`. */
export function placeOf(keys: unknown[]): string {
  return keys.map((key, at) => typeof key === "number" ? `[${key}]` : `${at > 0 ? "." : ""}${key}`).join("");
}

function faultOf(
  issue: v.GenericIssue,
  { shape, what, words }: { shape: SchemaNode; what: string; words: Vocabulary },
): DowseError {
  const inner = issue.issues?.find(({ path }) => path);
  const keys = [...issue.path ?? [], ...inner?.path ?? []].map(({ key }) => key);
  const { input } = inner ?? issue;
  const field = String(keys[0]);
  if (issue.expected === "never") {
    const holder = keys.slice(0, -1);
    const fault = unknownFields([String(keys.at(-1))], schemaAt(shape, holder), { fields: words.fields });
    return badInput(`${what} has no field ${placeOf(holder)}.${fault}`, field);
  }
  if (input === undefined) return badInput(`${what} needs the field ${placeOf(keys)}`, field);
  const choices = issue.type === "picklist" ? schemaAt(shape, keys).options?.map(String) : undefined;
  const suggestion = choices && typeof input === "string" && suggestionFor(input, choices, words.values);
  const got = describeValue(input) + (suggestion ? `; ${suggestion}` : "");
  return badInput(`${placeOf(keys)} must be ${issue.message}, but got ${got}`, field);
}
