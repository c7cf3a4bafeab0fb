// The tools in the form that each model API takes, within its rules for schemas. docs/integration.md has them.
import * as v from "valibot";
import { badInput } from "../util/errors.ts";
import { flag, oneOf } from "../util/fields.ts";
import { validate } from "../util/validate.ts";
import { offeredTools, TOOL_NAMES } from "./offer.ts";
import { OTHER_OPTIONS, OTHER_VALUES } from "./other_names.ts";
import {
  allRequired,
  closed,
  countOptional,
  opened,
  type PlainTool,
  plainTool,
  type ToolSchema,
  withBoundsInWords,
} from "./schemas.ts";

/** One tool, by the name of its provider. */
export interface ToolForms {
  /** For MCP, the AI SDK and any other API: one plain `type` on every property. */
  portable: { name: string; description: string; input_schema: ToolSchema & { type: "object" } };
  /** For `tools` of Anthropic's Messages API. */
  anthropic: { name: string; description: string; input_schema: ToolSchema & { type: "object" }; strict?: boolean };
  /** For `tools` of OpenAI's Chat Completions API. */
  openai: {
    type: "function";
    function: { name: string; description: string; parameters: ToolSchema; strict?: boolean };
  };
  /** For `tools` of OpenAI's Responses API. */
  "openai-responses": { type: "function"; name: string; description: string; parameters: ToolSchema; strict: boolean };
  /** For `functionDeclarations` of Google's Gemini API. */
  gemini: { name: string; description: string; parametersJsonSchema?: ToolSchema };
}

/** Which tools `toolsFor` gives, and in what form. */
export interface ToolsOptions<Provider extends keyof ToolForms = keyof ToolForms> {
  /** Whose API they are for. `portable` by default. */
  provider?: Provider;
  /** Only the tools and fields that a model needs most, in few words. For a workspace that has `lean`. */
  lean?: boolean;
  /** Adds the tools that change files. For a workspace that has `write`. */
  write?: boolean;
  /** Only the tools of these names, even those that `lean` would leave out. */
  only?: string[];
  /** Has the API hold the model to the schemas. For `anthropic`, `openai` and `openai-responses`. */
  strict?: boolean;
}

type Form<Tool> = (tools: PlainTool[]) => Tool[];

/** Anthropic's limits on all the strict tools of one request together. */
const ANTHROPIC_LIMITS = { optional: 24, unions: 16 };

function portable({ name, description, schema }: PlainTool): ToolForms["portable"] {
  return { name, description, input_schema: { ...schema, type: "object" } };
}

/** A tool whose optional fields pass the limit takes nulls instead. If those pass theirs too, it is not strict. */
function strictForAnthropic(tools: PlainTool[]): ToolForms["anthropic"][] {
  const left = { ...ANTHROPIC_LIMITS };
  return tools.map((tool) => {
    const count = countOptional(tool.schema);
    const limit = (["optional", "unions"] as const).find((limit) => count <= left[limit]);
    if (!limit) return { ...portable(tool), strict: false };
    left[limit] -= count;
    const taken = withBoundsInWords(closed(tool.schema));
    const schema = limit === "optional" ? taken : allRequired(taken, orNullByAnyOf);
    return { ...portable({ ...tool, schema }), strict: true };
  });
}

/** Anthropic's converter drops `items` from beside a list of types. */
function orNullByAnyOf({ description, ...field }: ToolSchema): ToolSchema {
  return { anyOf: [field, { type: "null" }], ...description && { description } };
}

function orNullByType(field: ToolSchema): ToolSchema {
  return {
    ...field,
    type: [field.type ?? [], "null" as const].flat(),
    ...field.enum && { enum: [...field.enum, null] },
  };
}

function openaiFunction({ name, description, schema }: PlainTool): ToolForms["openai"]["function"] {
  return { name, description, parameters: schema };
}

function strictOpenaiFunction({ name, description, schema }: PlainTool): Required<ToolForms["openai"]["function"]> {
  return { name, description, parameters: allRequired(closed(schema), orNullByType), strict: true };
}

/** The other field for a schema, `parameters`, takes an enum of the SDK's own as `type`, which no plain data fits. */
function gemini({ name, description, schema }: PlainTool): ToolForms["gemini"] {
  const hasFields = Object.keys(schema.properties ?? {}).length > 0;
  return { name, description, ...hasFields && { parametersJsonSchema: opened(schema) } };
}

const FORMS: { [Name in keyof ToolForms]: { usual: Form<ToolForms[Name]>; strict?: Form<ToolForms[Name]> } } = {
  portable: { usual: (tools) => tools.map(portable) },
  anthropic: { usual: (tools) => tools.map(portable), strict: strictForAnthropic },
  openai: {
    usual: (tools) => tools.map((tool) => ({ type: "function", function: openaiFunction(tool) })),
    strict: (tools) => tools.map((tool) => ({ type: "function", function: strictOpenaiFunction(tool) })),
  },
  "openai-responses": {
    // This API makes a tool strict by default.
    usual: (tools) => tools.map((tool) => ({ type: "function", ...openaiFunction(tool), strict: false })),
    strict: (tools) => tools.map((tool) => ({ type: "function", ...strictOpenaiFunction(tool) })),
  },
  gemini: { usual: (tools) => tools.map(gemini) },
};

export const PROVIDERS: string[] = Object.keys(FORMS);

const OPTIONS_SHAPE = v.partial(
  v.object({ provider: oneOf(...PROVIDERS), lean: flag(), write: flag(), only: TOOL_NAMES, strict: flag() }),
);

/**
 * The tools, in the form that a model's API takes. Pass what the model then sends to a workspace's `call`.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { toolsFor } from "@dowse/dowse";
 *
 * const tools = toolsFor({ provider: "openai", lean: true });
 * assert.ok(tools.some((tool) => tool.function.name === "grep"));
 * ```
 */
export function toolsFor<Provider extends keyof ToolForms = "portable">(
  options: ToolsOptions<Provider> = {},
): ToolForms[Provider][] {
  const checked = validate(OPTIONS_SHAPE, options, "toolsFor's argument", {
    fields: OTHER_OPTIONS,
    values: OTHER_VALUES,
  });
  const { provider = "portable", lean = false, strict } = checked;
  const form = FORMS[provider as Provider][strict ? "strict" : "usual"];
  if (!form) {
    const others = Object.entries(FORMS).flatMap(([name, forms]) => forms.strict ? name : []).join(", ");
    throw badInput(`${provider} has no strict form: leave strict out, or give one of ${others} as provider`, "strict");
  }
  return form(offeredTools(checked).map((tool) => plainTool(tool, lean)));
}
