import assert from "node:assert/strict";
import { test } from "node:test";
import { tools } from "../../mod.ts";

test("each tool has a description and a closed schema", () => {
  for (const { description, input_schema: { properties, additionalProperties } } of tools) {
    assert.ok(description.length > 20 && additionalProperties === false);
    for (const field of Object.values(properties)) assert.ok(field.description);
  }
  assert.deepEqual(tools[0].input_schema.properties.mode.enum, ["content", "files", "count"]);
});
