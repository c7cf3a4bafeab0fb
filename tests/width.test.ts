// `deno fmt` leaves comments, long strings and the tables that it is told to ignore as they are.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { PROJECT } from "./support/project.ts";

const { lineWidth } = JSON.parse(fs.readFileSync(`${PROJECT}deno.json`, "utf8")).fmt;

function longLinesOf(path: string): string[] {
  const lines = fs.readFileSync(PROJECT + path, "utf8").split("\n");
  return lines.flatMap((line, at) => [...line].length > lineWidth ? `${path}:${at + 1}` : []);
}

for (const folder of ["src", "tests"]) {
  test(`every line in ${folder} is within ${lineWidth} columns`, () => {
    const paths = fs.readdirSync(PROJECT + folder, { recursive: true })
      .filter((name) => name.endsWith(".ts") && !name.endsWith(".generated.ts"))
      .map((name) => `${folder}/${name}`);
    assert.deepEqual(paths.flatMap(longLinesOf), []);
  });
}
