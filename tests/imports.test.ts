import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PROJECT } from "./support/examples.ts";

const LAYERS = [
  ["cli"],
  ["workspace.ts", "host.ts", "options.ts"],
  ["tools"],
  ["answer"],
  ["search"],
  ["symbols", "edit"],
  ["walk", "scan"],
  ["source", "pattern"],
  ["runtime"],
];

function importsOf(file) {
  const text = fs.readFileSync(`${PROJECT}src/${file}`, "utf8");
  return Array.from(text.matchAll(/(?:from |import\()"(\.[^"]+)"/g), ([, other]) => path.join(file, "..", other));
}

test("imports run down the layers, and never in a circle", () => {
  // The small helpers at the top of src belong to no layer.
  const layerOf = (file) => LAYERS.findIndex((names) => names.includes(file.split("/")[0]));
  const done = new Set();
  const visit = (file, trail) => {
    assert.ok(!trail.includes(file), `a circle: ${[...trail, file].join(" > ")}`);
    if (done.has(file)) return;
    for (const other of importsOf(file)) {
      assert.ok(layerOf(other) < 0 || layerOf(other) >= layerOf(file), `${file} imports ${other}`);
      visit(other, [...trail, file]);
    }
    done.add(file);
  };
  for (const file of fs.readdirSync(`${PROJECT}src`, { recursive: true })) if (file.endsWith(".ts")) visit(file, []);
});
