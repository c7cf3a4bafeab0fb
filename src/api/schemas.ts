// Builds a tool's schema with one plain type on every field, and rewrites it as the providers require.
import { type JsonSchema, type OverrideSchemaContext, toJsonSchema } from "@valibot/to-json-schema";
import type { Tool } from "../toolkit/context.ts";
import type { Answer } from "../toolkit/types.ts";

// An interface would not fit the SDKs' types, which have index signatures.
/** The JSON Schema of a tool's request, or of one of its fields. */
export type ToolSchema = {
  /** One name. Only in a strict form may it be a list that adds `null`, or give way to `anyOf`. */
  type?:
    | "object"
    | "array"
    | "string"
    | "integer"
    | "number"
    | "boolean"
    | "null"
    | ("object" | "array" | "string" | "integer" | "number" | "boolean" | "null")[];
  /** What it means, for the model. */
  description?: string;
  /** The fields of an object. */
  properties?: Record<string, ToolSchema>;
  /** Those that must be sent. */
  required?: string[];
  /** Says that there are no others. */
  additionalProperties?: false;
  /** What an array holds. */
  items?: ToolSchema;
  /** The fewest items. */
  minItems?: number;
  /** The values to choose from. */
  enum?: (string | null)[];
  /** The lowest number. */
  minimum?: number;
  /** The highest number. */
  maximum?: number;
  /** What a string must match. */
  pattern?: string;
  /** A schema and `null`. */
  anyOf?: ToolSchema[];
};

export interface PlainTool {
  name: string;
  description: string;
  schema: ToolSchema;
}

export function sentencesOf(text: string): string[] {
  return text.split(/(?<=\.)(?<!\be\.g\.) /i);
}

/** Returns a copy with `change` applied to every nested schema, innermost first. */
function rewritten(schema: ToolSchema, change: (schema: ToolSchema) => ToolSchema): ToolSchema {
  const copy = mapFields(schema, (field) => rewritten(field, change));
  return change(schema.items ? { ...copy, items: rewritten(schema.items, change) } : copy);
}

function mapFields(schema: ToolSchema, change: (field: ToolSchema, name: string) => ToolSchema): ToolSchema {
  if (!schema.properties) return schema;
  const fields = Object.entries(schema.properties).map(([name, field]) => [name, change(field, name)]);
  return { ...schema, properties: Object.fromEntries(fields) };
}

/** Offers an `expressions` field as a plain string, though it accepts an array too, and no `unlisted` field. */
function asOffered({ valibotSchema, jsonSchema }: OverrideSchemaContext): JsonSchema | undefined {
  if ("entries" in valibotSchema) {
    const entries = valibotSchema.entries as Record<string, object>;
    const listed = Object.entries(jsonSchema.properties ?? {}).filter(([name]) => !("isUnlisted" in entries[name]));
    return { ...jsonSchema, properties: Object.fromEntries(listed) };
  }
  return "isExpression" in valibotSchema ? { ...jsonSchema, anyOf: [{ type: "string" }] } : undefined;
}

/** A field that takes a string or an array becomes an array, which loses nothing. */
function withOneType(field: ToolSchema): ToolSchema {
  const { anyOf, description = "", ...rest } = field;
  if (!anyOf) return field;
  const sentences = sentencesOf(description);
  const chosen = anyOf.find(({ type }) => type === "array") ?? anyOf[0];
  const words = sentences.filter((sentence) => chosen.type === "array" || !/\barray\b/.test(sentence)).join(" ");
  return { ...chosen, ...rest, ...words && { description: words } };
}

function plain(schema: JsonSchema): ToolSchema {
  // The converter hands out a shape's own arrays, and some SDKs change the schemas that they are given.
  const { $schema: _, ...root } = structuredClone(schema);
  // The field types of util/fields.ts give no other keywords.
  return rewritten(root as ToolSchema, (each) => mapFields(each, withOneType));
}

/** A model copies the examples, so where a field is an array, `"path":"src"` in one becomes `"path":["src"]`. */
function withTrueExamples(description: string, { properties = {} }: ToolSchema): string {
  return description.replace(
    /("(\w+)": ?)("(?:[^"\\]|\\.)*")/g,
    (whole, key, name, value) => properties[name]?.type === "array" ? `${key}[${value}]` : whole,
  );
}

function leanSchema(schema: ToolSchema, words: Record<string, string | undefined>): ToolSchema {
  const { properties = {}, required = [] } = undescribed(opened(schema));
  const fields = Object.entries(words).map(([name, description]) => [
    name,
    { ...properties[name], ...description && { description } },
  ]);
  return { type: "object", properties: Object.fromEntries(fields), ...required.length > 0 && { required } };
}

/** With `lean`, uses the tool's lean description and fields, if it has them. */
export function plainTool(tool: Tool<Record<string, unknown>, Answer>, lean: boolean): PlainTool {
  const whole = plain(toJsonSchema(tool.shape, { overrideSchema: asOffered }));
  const entry = lean ? tool.lean : undefined;
  const schema = entry ? leanSchema(whole, entry.fields) : closed(whole);
  return { name: tool.name, description: withTrueExamples((entry ?? tool).description, schema), schema };
}

export function undescribed(schema: ToolSchema): ToolSchema {
  return rewritten(schema, ({ description: _, ...rest }) => rest);
}

export function closed(schema: ToolSchema): ToolSchema {
  return rewritten(schema, (each) => each.properties ? { ...each, additionalProperties: false } : each);
}

export function opened(schema: ToolSchema): ToolSchema {
  return rewritten(schema, ({ additionalProperties: _, ...rest }) => rest);
}

/** Moves numeric bounds into descriptions, for a provider that refuses them as keywords. */
export function withBoundsInWords(schema: ToolSchema): ToolSchema {
  return rewritten(schema, ({ minimum, maximum, ...rest }) => {
    if (minimum === undefined && maximum === undefined) return rest;
    const words = [rest.description, minimum !== undefined && `At least ${minimum}.`];
    if (maximum !== undefined) words.push(`At most ${maximum}.`);
    return { ...rest, description: words.filter(Boolean).join(" ") };
  });
}

/** Requires every field. `orNull` rewrites each that was optional, since a request reads `null` as absent. */
export function allRequired(schema: ToolSchema, orNull: (field: ToolSchema) => ToolSchema): ToolSchema {
  return rewritten(schema, (each) => {
    const { properties, required = [] } = each;
    if (!properties) return each;
    const nullable = mapFields(each, (field, name) => required.includes(name) ? field : orNull(field));
    return { ...nullable, required: Object.keys(properties) };
  });
}

export function countOptional({ properties = {}, required = [], items }: ToolSchema): number {
  return Object.entries(properties).reduce(
    (count, [name, field]) => count + (required.includes(name) ? 0 : 1) + countOptional(field),
    items ? countOptional(items) : 0,
  );
}
