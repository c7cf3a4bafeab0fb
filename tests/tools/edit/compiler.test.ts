// Holds moves to TypeScript's checker, in a copy of some of dowse's own source.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { openWorkspace } from "../../../mod.ts";
import { needs } from "../../support/needs.ts";
import { PROJECT } from "../../support/project.ts";
import { withTree } from "../../support/trees.ts";

const OPTIONS = { strict: true, types: [], target: "esnext", module: "preserve", allowImportingTsExtensions: true };

test(
  "seeded moves add no type error, and each is undone exactly",
  needs("deno"),
  () =>
    withTree({ "tsconfig.json": JSON.stringify({ compilerOptions: OPTIONS }) }, async (root) => {
      // The paths are computed, so that the scripts are not built into the tests for Node.
      const { tryMoves } = await import(`${"../../../scripts/refactor"}/moves.ts`);
      const { errorsOf } = await import(`${"../../../scripts/refactor"}/checkers.ts`);
      for (const folder of ["pattern", "platform", "util"]) {
        fs.cpSync(`${PROJECT}src/${folder}`, `${root}/src/${folder}`, { recursive: true });
      }
      const trial = { language: "typescript", root, folder: "src", count: 9, seed: "1", movesPerCheck: 9 };
      const { faults, decided, folders, lines } = await tryMoves(trial);
      assert.deepEqual([faults, decided, folders], [[], 9, 3]);
      assert.ok(lines >= 9, `only ${lines} lines were rewritten`);

      // The checker does see an import that is left.
      await using workspace = openWorkspace({ root, write: true });
      await workspace.edit({ targets: [{ path: "src/util", move_to: "src/other" }], imports: false });
      assert.ok(errorsOf("typescript", root).filter((error) => error.endsWith("TS2307")).length >= 20);
    }),
);
