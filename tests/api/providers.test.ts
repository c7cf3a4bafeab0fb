import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import * as fc from "fast-check";
import * as v from "valibot";
import { openWorkspace, tools, toolsFor } from "../../mod.ts";
import { toolNamed } from "../../src/api/offer.ts";
import { TOOLS } from "../../src/tools/registry.ts";
import { flag, optional, text } from "../../src/util/fields.ts";
import { validate } from "../../src/util/validate.ts";
import { runs } from "../support/arbitraries.ts";
import { FORMS, optionalIn, partsOf, schemasIn } from "../support/forms.ts";
import { PROJECT } from "../support/project.ts";
import { withTree } from "../support/trees.ts";

const listed = (options) => toolsFor(options).map(partsOf);
const named = (name, options = {}) => listed(options).find((tool) => tool.name === name);

test("by default the list is the portable form of every tool that does not write", () => {
  assert.deepEqual(toolsFor(), toolsFor({ provider: "portable", lean: false, write: false, strict: false }));
  assert.deepEqual(Object.keys(toolsFor()[0]), ["name", "description", "input_schema"]);
  assert.deepEqual([named("edit"), named("rollback")], [undefined, undefined]);
  assert.deepEqual(
    listed({ write: true }).map(({ name, schema }) => [name, Object.keys(schema.properties)]),
    tools.map(({ name, input_schema }) => [name, Object.keys(input_schema.properties)]),
  );
});

test("a form that is not strict has one plain type everywhere, and only keywords that every provider knows", () => {
  const known = /^(type|description|properties|required|additionalProperties|items|minItems|enum|m..imum|pattern)$/;
  for (const { name, schema } of FORMS.filter(({ strict }) => !strict).flatMap(listed)) {
    for (const each of schemasIn(schema)) {
      assert.equal(typeof each.type, "string", name);
      for (const keyword of Object.keys(each)) assert.match(keyword, known);
    }
  }
});

test("names and descriptions are as short as the most demanding provider wants", () => {
  for (const { name, description } of FORMS.flatMap(listed)) {
    assert.match(name, /^[a-z]\w{0,63}$/);
    assert.ok(description.length > 0 && description.length <= 1024, name);
  }
});

test("of a string and an array, paths and symbols are arrays, and patterns, globs and ops are strings", () => {
  const wanted = { path: "array", symbol: "array", pattern: "string", glob: "string" };
  for (const { name, input_schema: { properties } } of tools) {
    for (const [field, type] of Object.entries(wanted).filter(([field]) => properties[field]?.anyOf)) {
      assert.equal(named(name, { write: true }).schema.properties[field].type, type, `${name}.${field}`);
    }
  }
  assert.equal(named("grep").schema.properties.path.type, "array");
  assert.equal(named("edit", { write: true }).schema.properties.targets.items.properties.ops.type, "string");
});

test("descriptions and their examples are true to the chosen type", () => {
  assert.equal(named("grep").schema.properties.pattern.description, "Regex in ripgrep's (Rust) syntax.");
  for (const { name, description, schema } of [false, true].flatMap((lean) => listed({ lean, write: true }))) {
    for (const [field, { type, description: words = "" }] of Object.entries(schema.properties)) {
      if (type === "string") assert.doesNotMatch(words, /\barray\b/, `${name}.${field}`);
      const wrong = { string: `"${field}": ?\\[`, array: `"${field}": ?"` }[type];
      if (wrong) assert.doesNotMatch(description, new RegExp(wrong));
    }
  }
});

test("a lean list holds the tools with a lean entry, with just its fields and words", () => {
  const entries = TOOLS.filter(({ lean }) => lean);
  assert.deepEqual(listed({ lean: true, write: true }).map(({ name }) => name), entries.map(({ name }) => name));
  assert.deepEqual([named("edit", { lean: true }), named("code_search", { lean: true })], [undefined, undefined]);
  for (const { name, lean } of entries) {
    const { schema } = named(name, { lean: true, write: true });
    assert.deepEqual(
      Object.entries(schema.properties).map(([field, { description }]) => [field, description]),
      Object.entries(lean.fields).map(([field, words]) => [field, words || undefined]),
    );
    assert.ok((schema.required ?? []).every((field) => field in schema.properties), name);
    assert.doesNotMatch(JSON.stringify(schema), /additionalProperties|"required":\[\]|¶/);
  }
});

/** The values that a schema allows. */
function valuesOf({ type, anyOf, enum: choices, ...rules }) {
  if (choices) return fc.constantFrom(...choices);
  if (anyOf) return fc.oneof(...anyOf.map(valuesOf));
  if (Array.isArray(type)) return fc.oneof(...type.map((type) => valuesOf({ ...rules, type })));
  const { properties = {}, required = [], items, minItems, pattern, description = "" } = rules;
  const inWords = (side) => new RegExp(`At ${side} (\\d+)\\.`).exec(description)?.[1];
  const { minimum = Number(inWords("least") ?? -9), maximum = Number(inWords("most") ?? 999) } = rules;
  return {
    null: () => fc.constant(null),
    boolean: () => fc.boolean(),
    integer: () => fc.integer({ min: minimum, max: maximum }),
    string: () => pattern ? fc.stringMatching(new RegExp(pattern)) : fc.string(),
    array: () => fc.array(valuesOf(items), { minLength: minItems ?? 0, maxLength: 3 }),
    object() {
      // A field's description stands beside `anyOf`, and holds for each choice.
      const fields = Object.entries(properties).map(([name, field]) => [
        name,
        valuesOf({ ...field, anyOf: field.anyOf?.map((choice) => ({ ...choice, description: field.description })) }),
      ]);
      return fc.record(Object.fromEntries(fields), { requiredKeys: required });
    },
  }[type]();
}

test("whatever a form's schema allows has the shape of a request", () => {
  for (const { name, schema } of FORMS.filter(({ write }) => write).flatMap(listed)) {
    fc.assert(fc.property(valuesOf(schema), (args) => void validate(toolNamed(name).shape, args, name)), runs(40));
  }
});

test("a workspace that is not lenient serves strict calls with all their nulls, and lean edit's example", () =>
  withTree({ "a.ts": "hit\n".repeat(9) }, async (root) => {
    const workspace = openWorkspace({ root, write: true });
    const call = async (name, args) => {
      const { required } = named(name, { provider: "openai", strict: true, write: true }).schema;
      const answer = await workspace.call(name, { ...Object.fromEntries(required.map((key) => [key, null])), ...args });
      assert.equal(answer.status, "ok", answer.text);
      return answer;
    };
    try {
      await call("grep", { pattern: "hit", path: ["a.ts"] });
      await call("tree", {});
      const { file_hash } = await call("read", { path: "a.ts" });
      const [example] = /\{.*\}/.exec(named("edit", { lean: true, write: true }).description);
      await call("edit", JSON.parse(example.replace("AE23", file_hash)));
      assert.match(fs.readFileSync(`${root}/a.ts`, "utf8"), /^(hit\n){3}new line\n(hit\n){3}$/);
      await call("rollback", { path: "a.ts" });
    } finally {
      await workspace.close();
    }
  }));

test("null in an optional field means absent at any depth, and is refused in a required one", () => {
  const item = v.strictObject({ path: text(), all: optional(flag(), "") });
  const shape = v.object({ items: optional(v.array(item), "") });
  assert.deepEqual(validate(shape, { items: [{ path: "a", all: null }] }, "it"), { items: [{ path: "a" }] });
  assert.throws(() => validate(shape, { items: [{ path: null }] }, "it"), /items\[0\]\.path must be a string/);
  assert.throws(() => validate(shape, { items: [{ path: "a", other: 1 }] }, "it"), /no field items\[0\]\.other/);
});

test("Anthropic's strict lists keep within its limits, and in a lean one every tool is strict", () => {
  for (const form of FORMS.filter(({ provider, strict }) => provider === "anthropic" && strict)) {
    const strict = listed(form).filter((tool) => tool.strict).map(({ schema }) => schema);
    const all = strict.flatMap(schemasIn);
    assert.ok(strict.length > 0 && strict.length <= 20 && strict.flatMap(optionalIn).length <= 24);
    assert.ok(all.filter(({ anyOf, type }) => anyOf || Array.isArray(type)).length <= 16);
    assert.ok(all.every((each) => !("minimum" in each || "maximum" in each || each.minItems > 1)));
    assert.ok(all.every(({ type, additionalProperties }) => type !== "object" || additionalProperties === false));
    if (form.lean) assert.equal(strict.length, listed(form).length);
  }
});

test("the Responses API is told when a tool is not strict", () => {
  assert.ok(toolsFor({ provider: "openai-responses" }).every(({ strict }) => strict === false));
});

test("Gemini is given no empty object and no additionalProperties", () => {
  const list = toolsFor({ provider: "gemini", write: true });
  assert.deepEqual(Object.keys(list.find(({ name }) => name === "status")), ["name", "description"]);
  assert.doesNotMatch(JSON.stringify(list), /additionalProperties/);
});

test("changing a list does not change the next one", () => {
  const before = JSON.stringify(toolsFor());
  toolsFor()[0].input_schema.properties.mode.enum.length = 0;
  assert.equal(JSON.stringify(toolsFor()), before);
});

test("a bad option is refused by name", () => {
  const cases = [
    [{ provider: "google" }, "provider", /one of "portable", .*"gemini", but got the string "google"/],
    [{ providr: "openai" }, "providr", /the nearest is provider/],
    [{ lean: "yes" }, "lean", /true or false/],
    [{ provider: "gemini", strict: true }, "strict", /gemini has no strict form/],
    [{ strict: true }, "strict", /anthropic, openai, openai-responses/],
    ["openai", undefined, /must be an object/],
  ];
  for (const [options, field, message] of cases) {
    assert.throws(() => toolsFor(options), { code: "EBADINPUT", message, ...field && { field } });
  }
});

test("the JSON protocol starts without the code that makes definitions", () => {
  const loaded = new Set(["cli.ts"]);
  for (const file of loaded) {
    const code = fs.readFileSync(PROJECT + file, "utf8");
    assert.doesNotMatch(code, /to-json-schema/, file);
    for (const [, other] of code.matchAll(/^(?:import|export) (?!type )[^;]*?from "(\.[^"]+)"/gm)) {
      loaded.add(path.posix.join(file, "..", other));
    }
  }
  assert.ok(loaded.has("src/tools/registry.ts"));
});
