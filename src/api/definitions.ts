import { toJsonSchema } from "@valibot/to-json-schema";
import { TOOLS } from "../tools/registry.ts";

/** A tool, and all that its request may hold. */
export interface ToolDefinition {
  /** What to pass to a workspace's `call`. */
  name: string;
  /** When to use it, for the model. */
  description: string;
  /** The JSON Schema of its request. */
  input_schema: {
    type: "object";
    properties: Record<string, unknown>;
    required: string[];
    additionalProperties: false;
  };
}

/**
 * Every tool's name, description and JSON Schema, with all that a request may hold. For a model, use `toolsFor`.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { tools } from "@dowse/dowse";
 *
 * assert.deepEqual(tools.find((tool) => tool.name === "grep")?.input_schema.required, ["pattern"]);
 * ```
 */
export const tools: readonly ToolDefinition[] = TOOLS.map(({ name, description, shape }) => {
  const { properties = {}, required = [] } = toJsonSchema(shape);
  return { name, description, input_schema: { type: "object", properties, required, additionalProperties: false } };
});
