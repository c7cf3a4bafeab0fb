import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { VERSION, VERSIONS } from "../support/internals.ts";
import { PROJECT } from "../support/project.ts";

test("the version is the same in the code, deno.json and package.json", () => {
  const versionIn = (file) => JSON.parse(fs.readFileSync(PROJECT + file, "utf8")).version;
  assert.deepEqual([versionIn("deno.json"), versionIn("package.json")], [VERSION, VERSION]);
});

test("the parser and the grammars that JSR loads are of the versions that are tested", () => {
  const { devDependencies } = JSON.parse(fs.readFileSync(`${PROJECT}package.json`, "utf8"));
  assert.deepEqual(VERSIONS, Object.fromEntries(Object.keys(VERSIONS).map((name) => [name, devDependencies[name]])));
});
