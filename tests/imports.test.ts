import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PROJECT } from "./support/project.ts";
import { namesUnder } from "./support/trees.ts";

/** A folder imports from itself and from the rows below its own. */
const LAYERS = [
  ["cli"],
  ["rg"],
  ["command"],
  ["daemon"],
  ["api"],
  ["tools"],
  ["write"],
  ["toolkit"],
  ["index"],
  ["search"],
  ["graph"],
  ["rank"],
  ["symbols"],
  ["syntax"],
  ["state"],
  ["scan"],
  ["redact"],
  ["walk"],
  ["sources"],
  ["fs", "pattern"],
  ["platform", "util"],
];

const FILES = namesUnder(`${PROJECT}src`).filter((file) => file.endsWith(".ts"));
const folderOf = (file) => file.split("/")[0];
const codeOf = (file) => fs.readFileSync(`${PROJECT}src/${file}`, "utf8").replace(/\/\*\*[^]*?\*\/|^\s*\/\/.*/gm, "");

function importsOf(file) {
  return Array.from(
    codeOf(file).matchAll(/(?:from |import\()"(\.[^"]+)"/g),
    ([, other]) => path.posix.join(file, "..", other),
  );
}

/** The imports, as "a > b", for which `isWrong` holds. */
function importsWhere(isWrong) {
  return FILES.flatMap((file) =>
    importsOf(file).filter((other) => isWrong(file, other)).map((other) => `${file} > ${other}`)
  );
}

const filesWith = (pattern) => FILES.filter((file) => pattern.test(codeOf(file))).sort();

test("every file lies in a layer, and imports only from its own folder and those below", () => {
  const layerOf = (file) => LAYERS.findIndex((folders) => folders.includes(folderOf(file)));
  assert.deepEqual(FILES.filter((file) => layerOf(file) < 0), []);
  assert.deepEqual(importsWhere((file, other) => layerOf(other) < layerOf(file)), []);
  const isSideways = (file, other) => layerOf(other) === layerOf(file) && folderOf(other) !== folderOf(file);
  assert.deepEqual(importsWhere((file, other) => isSideways(file, other) && layerOf(file) < LAYERS.length - 1), []);
});

test("no imports run in a circle", () => {
  const done = new Set();
  const visit = (file, trail) => {
    assert.ok(!trail.includes(file), `a circle: ${[...trail, file].join(" > ")}`);
    if (done.has(file)) return;
    for (const other of importsOf(file)) visit(other, [...trail, file]);
    done.add(file);
  };
  for (const file of FILES) visit(file, []);
  assert.ok(done.has("platform/runtime.ts"));
});

test("only platform/ knows of node:, Buffer, process, Deno or Bun", () => {
  const users = filesWith(/"node:|\bBuffer\b|(?<![/\w])process\.\w|\b(Deno|Bun)\??\./);
  assert.deepEqual([...new Set(users.map(folderOf))], ["platform"]);
});

test("a node: module is loaded when it is needed, never by an import", () => {
  assert.deepEqual(filesWith(/^import (?!type )[^;]*"node:/m), []);
});

test("cli/ and command/ reach the core only through api/ and the search entry", () => {
  const isAbove = (file) => ["cli", "command"].includes(folderOf(file));
  const isAllowed = (other) =>
    isAbove(other) || ["rg", "daemon", "api", "util", "platform"].includes(folderOf(other)) ||
    other === "search/search.ts";
  assert.deepEqual(importsWhere((file, other) => isAbove(file) && !isAllowed(other)), []);
});

test("nothing passes by the file system to reach the disk", () => {
  const isDisk = (other) => /^platform\/(files|writes|linux_folder)\.ts$/.test(other);
  assert.deepEqual(importsWhere((file, other) => isDisk(other) && !["fs", "platform"].includes(folderOf(file))), []);
});

test("no tool imports another, and only the registry imports a tool's entry", () => {
  const toolOf = (file) => /^tools\/(\w+)\//.exec(file)?.[1];
  const isAcross = (file, other) => toolOf(file) && folderOf(other) === "tools" && toolOf(other) !== toolOf(file);
  assert.deepEqual(importsWhere(isAcross), []);
  const entries = FILES.filter((file) => file.endsWith("/tool.ts"));
  assert.deepEqual(importsOf("tools/registry.ts").filter(toolOf).sort(), entries.sort());
  assert.deepEqual(importsWhere((file, other) => entries.includes(other) && file !== "tools/registry.ts"), []);
});

test("a tool reaches files only through its context", () => {
  const isGuarded = (other) => /^(fs\/\w*disk|redact\/(lookup|redaction)|walk\/boundary)\.ts$/.test(other);
  assert.deepEqual(importsWhere((file, other) => folderOf(file) === "tools" && isGuarded(other)), []);
});

test("unredacted text is used only for parsing and for tags", () => {
  const allowed = ["graph/project.ts", "redact/text_file.ts", "symbols/loader.ts", "toolkit/matches/annotator.ts"];
  assert.deepEqual(filesWith(/\bunredacted\b/), allowed);
});

test("plain or lean text is chosen only where text is written", () => {
  const isBelowApi = (file) => ["tools", "toolkit", "write"].includes(folderOf(file));
  const mayChoose = (file) => /^(tools\/\w+\/text|toolkit\/style|write\/report)\.ts$/.test(file);
  // A tool's lean schema, and the declaration of the setting, choose nothing.
  assert.deepEqual(filesWith(/\blean\b(?!\??:)/).filter((file) => isBelowApi(file) && !mayChoose(file)), []);
});
