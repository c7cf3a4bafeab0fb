// Holds `references` to what TypeScript's checker resolves in a folder of dowse's own source.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { openWorkspace } from "../../mod.ts";
import { needs } from "../support/needs.ts";
import { PROJECT } from "../support/project.ts";

const SCOPE = ["src/graph", "src/util"];
const LEAST = { kept: 0.995, sure_right: 0.98, sure_found: 0.9, shown_right: 0.9 };

// The checker is a program that is installed for one system, so one runtime asks it.
test("references agrees with the compiler on a sample of definitions", needs("deno"), async () => {
  // The paths are computed, so that the checker is not built into the tests for Node.
  const { sample, scoresOf } = await import(`${"../../scripts/references"}/sample.ts`);
  const { resolveTypeScript } = await import(`${"../../scripts/references"}/typescript.ts`);
  const cases = sample(await resolveTypeScript(PROJECT, SCOPE), 60, "1");
  assert.ok(cases.length >= 50 && cases.filter(({ ambiguous }) => ambiguous).length >= 15);
  const workspace = openWorkspace({ root: PROJECT, maxBytes: 0, threads: 1 });
  const scores = [];
  try {
    for (const each of cases) {
      const symbol = `${each.path}:${each.line}`;
      const answer = await workspace.call("references", { symbol, path: SCOPE, limit: 0 });
      const spellsName = (row) =>
        fs.readFileSync(path.join(PROJECT, row.path), "utf8").split("\n")[row.line - 1].includes(each.name);
      scores.push({ symbol, ...scoresOf(each, answer.references.filter(spellsName)) });
    }
  } finally {
    await workspace.close();
  }
  for (const [key, least] of Object.entries(LEAST)) {
    const mean = scores.reduce((sum, each) => sum + each[key], 0) / scores.length;
    const short = scores.filter((each) => each[key] < 1).map(({ symbol }) => symbol);
    assert.ok(mean >= least, `${key} is ${mean}, for ${short.join(" ")}`);
  }
});
