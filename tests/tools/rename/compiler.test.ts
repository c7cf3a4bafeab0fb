// Has TypeScript's checker judge sampled renames in a copy of some of dowse's own source.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { needs } from "../../support/needs.ts";
import { PROJECT } from "../../support/project.ts";
import { withTree } from "../../support/trees.ts";

const COMPILER_OPTIONS = {
  strict: true,
  types: [],
  target: "esnext",
  module: "preserve",
  allowImportingTsExtensions: true,
};

// The checker is a program that is installed for one system, so one runtime asks it.
test(
  "sampled renames add no error, and most need no decision",
  needs("deno"),
  () =>
    withTree({ "tsconfig.json": JSON.stringify({ compilerOptions: COMPILER_OPTIONS }) }, async (root) => {
      // The path is computed, so that the driver is not built into the tests for Node.
      const { tryRenames } = await import(`${"../../../scripts/refactor"}/renames.ts`);
      for (const folder of ["pattern", "util"]) {
        fs.cpSync(path.join(PROJECT, "src", folder), path.join(root, folder), { recursive: true });
      }
      const { done, broken } = await tryRenames("typescript", root, 20, "1");
      assert.deepEqual(broken, []);
      assert.ok(done.length >= 14, `only ${done.length} needed no decision`);
    }),
);
