import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import * as fc from "fast-check";
import { openWorkspace } from "../../mod.ts";
import { joined, patterns, runs } from "../support/arbitraries.ts";
import { RG } from "../support/oracles.ts";
import { withTree } from "../support/trees.ts";

const lines = fc.array(joined(["a", "b", "c", "ab", "A", "é", "σ", " ", "_", "1", "-"], 8), {
  minLength: 1,
  maxLength: 4,
});
const forms = fc.record({
  bom: fc.constantFrom("", "\uFEFF"),
  end: fc.constantFrom("\n", "\r\n"),
  endsLast: fc.boolean(),
});
const replacements = joined(["x", "é", "$$", "${0}", "${1}", "$1 ", " "], 3);

test("replace gives the text of rg --passthru -r, and keeps the BOM, line ends and mode", () =>
  withTree({ a: "" }, async (root) => {
    await using workspace = openWorkspace({ root, write: true, threads: 1 });
    fs.chmodSync(`${root}/a`, 0o751);
    let compared = 0;
    const check = async (source, rows, { bom, end, endsLast }, replacement, word) => {
      const pattern = `(${source})`;
      const args = ["--no-config", "--passthru", ...word ? ["-w"] : [], "-r", replacement, "-e", pattern, "-"];
      const { stdout, status } = spawnSync(RG, args, { input: rows.map((row) => `${row}\n`).join("") });
      // ripgrep puts an empty match between the bytes of a character too.
      if (status === 2 || stdout.toString().includes("\uFFFD")) return;
      const inForm = (text) =>
        bom + text.slice(0, endsLast || rows.at(-1) === "" ? undefined : -1).replaceAll("\n", end);
      fs.writeFileSync(`${root}/a`, inForm(rows.map((row) => `${row}\n`).join("")));
      await workspace.replace({ pattern, replacement, word });
      assert.equal(fs.readFileSync(`${root}/a`, "utf8"), inForm(stdout.toString()));
      assert.equal(fs.statSync(`${root}/a`).mode & 0o777, 0o751);
      compared += Number(status === 0);
    };
    await fc.assert(fc.asyncProperty(patterns(), lines, forms, replacements, fc.boolean(), check), runs(500));
    assert.ok(compared > runs(100).numRuns, `${compared} compared`);
  }));
