// The providers' own SDKs judge each form, offline. `DOWSE_SDKS` names the folder where .ci/nightly put them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { createRequire } from "node:module";
import process from "node:process";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { toolsFor } from "../../mod.ts";
import { examplesIn, inSample } from "../support/examples.ts";
import { FORMS, optionalIn, partsOf, PROVIDERS, schemasIn } from "../support/forms.ts";
import { PROJECT } from "../support/project.ts";

const SDKS = process.env.DOWSE_SDKS;
assert.ok(SDKS, "set DOWSE_SDKS to a folder with the packages that .ci/nightly names");
const load = createRequire(`${SDKS}/`);

const listsFor = (provider: string) => FORMS.filter((form) => form.provider === provider).map(toolsFor);

const RECIPE = examplesIn("ai-sdk")[0].text;

const ON_DENO = { skip: !process.versions.deno && "types are the same everywhere" };

test("each SDK's types take its form with no cast", ON_DENO, () => {
  const folder = fs.mkdtempSync(`${SDKS}/types-`);
  try {
    fs.copyFileSync(`${PROJECT}fixtures/sdks/program.mts`, `${folder}/program.mts`);
    fs.writeFileSync(`${folder}/recipe.mjs`, RECIPE);
    const compilerOptions = {
      noEmit: true,
      allowJs: true,
      checkJs: true,
      rootDir: "/",
      typeRoots: [`${PROJECT}node_modules/@types`],
      paths: { "@dowse/dowse": [`${PROJECT}mod.ts`], dowse: [`${PROJECT}mod.ts`] },
    };
    const files = ["program.mts", "recipe.mjs"];
    const config = { extends: `${PROJECT}scripts/tsconfig.npm.json`, compilerOptions, files };
    fs.writeFileSync(`${folder}/tsconfig.json`, JSON.stringify(config));
    const tsc = spawnSync("node", [`${PROJECT}node_modules/typescript/bin/tsc`, "-p", folder], { encoding: "utf8" });
    assert.equal(tsc.status, 0, tsc.stdout + tsc.stderr);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
});

const ON_BUN = { skip: !process.versions.bun && "only Bun runs TypeScript beside the SDKs as it is" };

test("the README's recipe for the AI SDK hands a model the answer to its call", ON_BUN, () => {
  const folder = fs.mkdtempSync(`${SDKS}/recipe-`);
  fs.copyFileSync(`${PROJECT}fixtures/sdks/mock_model.mjs`, `${folder}/mock_model.mjs`);
  fs.writeFileSync(`${folder}/recipe.mjs`, RECIPE.replace('"dowse"', `"${PROJECT}mod.ts"`));
  return inSample((options) => {
    const { stdout, stderr } = spawnSync(process.execPath, [`${folder}/mock_model.mjs`], options);
    assert.equal(stdout, "src/client.ts\n[Client/timeout 2-4]\n3:return retries * 1000;\n", stderr);
  }).finally(() => fs.rmSync(folder, { recursive: true }));
});

test("OpenAI's strict converter finds nothing to change in a strict form, and refuses the other", () => {
  const { toStrictJsonSchema } = load("openai/lib/transform");
  for (const { schema, strict } of ["openai", "openai-responses"].flatMap(listsFor).flat().map(partsOf)) {
    if (strict) assert.deepEqual(toStrictJsonSchema(schema), schema);
    else if (optionalIn(schema).length > 0) assert.throws(() => toStrictJsonSchema(schema));
  }
});

test("OpenAI's helpers take each strict tool", () => {
  const { validateInputTools } = load("openai/lib/parser");
  validateInputTools(toolsFor({ provider: "openai", strict: true, write: true }));
  assert.throws(() => validateInputTools(toolsFor({ provider: "openai" })), /strict/);
});

test("Anthropic's converter takes each form, and finds no unsupported keyword in a strict one", () => {
  const { transformJSONSchema } = load("@anthropic-ai/sdk/lib/transform-json-schema");
  // It moves what it does not support into descriptions. That includes `pattern`, which the API does support.
  const wordsOf = (schema) =>
    schemasIn(schema).map(({ description = "" }) => description.replace(/\s*\{pattern: "[^"]*"\}$/, ""));
  for (const { schema, strict } of listsFor("anthropic").flat().map(partsOf)) {
    const converted = transformJSONSchema(schema);
    assert.deepEqual(optionalIn(converted), optionalIn(schema));
    if (strict) assert.deepEqual(wordsOf(converted), wordsOf(schema));
  }
});

test("Google's SDK sends each form as it is, and its own converter takes each schema", async () => {
  const bodies = [];
  const server = http.createServer(async (request, response) => {
    bodies.push(await json(request));
    response.writeHead(200, { "content-type": "application/json", connection: "close" }).end("{}");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const httpOptions = { baseUrl: `http://127.0.0.1:${server.address().port}` };
  const { models } = new (load("@google/genai").GoogleGenAI)({ apiKey: "none", vertexai: false, httpOptions });
  const sent = async (functionDeclarations) => {
    await models.generateContent({ model: "none", contents: "hi", config: { tools: [{ functionDeclarations }] } });
    return bodies.pop().tools[0].functionDeclarations;
  };
  try {
    for (const list of listsFor("gemini")) {
      assert.deepEqual(await sent(structuredClone(list)), list);
      const converted = await sent(
        list.map(({ name, parametersJsonSchema }) => ({ name, parameters: parametersJsonSchema })),
      );
      assert.equal(converted[0].parameters.properties.path.type, "ARRAY");
    }
  } finally {
    server.close();
  }
});

test("the AI SDK takes each portable schema as it is", async () => {
  const { asSchema, jsonSchema } = load("ai");
  for (const { input_schema } of listsFor("portable").flat()) {
    assert.deepEqual(await asSchema(jsonSchema(structuredClone(input_schema))).jsonSchema, input_schema);
  }
});

for (const provider of PROVIDERS) {
  test(`the lean list for ${provider} has at most 24 optional fields and 1,200 tokens`, () => {
    const list = toolsFor({ provider, lean: true });
    const tools = list.map(partsOf);
    const fields = tools.flatMap(({ schema }) => optionalIn(schema)).length;
    const tokens = load("gpt-tokenizer/encoding/o200k_base").encode(JSON.stringify(list)).length;
    assert.ok(fields <= 24, `${fields} optional fields`);
    assert.ok(tokens <= 1200, `${tokens} tokens`);
  });
}
