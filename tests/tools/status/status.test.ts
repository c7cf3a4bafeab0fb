import assert from "node:assert/strict";
import os from "node:os";
import { test } from "node:test";
import { openWorkspace } from "../../../mod.ts";
import { Pool, tunedWorkspace } from "../../support/internals.ts";
import { whenIndexed, whenSettled } from "../../support/probes.ts";
import { moduleUrl } from "../../support/project.ts";
import { numbered, withTree } from "../../support/trees.ts";

test("status tells of the index, which is bounded, and is not built for the home folder", () =>
  withTree(Object.fromEntries(numbered(99).map((name) => [name, `alpha ${name}`])), async (root) => {
    await whenSettled(root);
    await using whole = openWorkspace({ root, index: true });
    await using small = tunedWorkspace({ root, index: true }, { indexBytes: 1500 });
    await using home = openWorkspace({ root: os.homedir(), index: true });
    const [all, some, none] = await Promise.all([whole, small, home].map(whenIndexed));
    assert.ok(all.files === 99 && some.files > 0 && some.files < 20 && some.bytes <= 1500 && none.state === "off");
    assert.equal((await small.grep({ pattern: "alpha" })).total_matches, 99);
  }));

test("status counts the threads that have started, and says why the others have not", () =>
  withTree({}, async (root) => {
    await using whole = openWorkspace({ root, threads: 3 });
    await using alone = openWorkspace({ root, threads: 1 });
    await using broken = tunedWorkspace({ root }, {}, new Pool(2, moduleUrl("fixtures/missing.ts")));
    const answers = await Promise.all([whole, alone, broken].map((workspace) => workspace.call("status", {})));
    const told = answers.map(({ threads, missing = {} }) => [threads, ...Object.keys(missing)]);
    assert.deepEqual(told, [[3], [1], [1, "threads"]]);
    assert.match(answers[2].text, /\nmissing: threads: .*missing\.[jt]s/s);
  }));
