import assert from "node:assert/strict";
import { test } from "node:test";
import { WorkspaceGraph } from "../../src/toolkit/code_graph.ts";
import { DELEGATING, Session, setUp, SLOW } from "../support/internals.ts";
import { numbered, withTree } from "../support/trees.ts";

const FILES = {
  ...Object.fromEntries(numbered(30).map((name, at) => [`d${at % 4}/${name}.py`, at % 3 ? "miss\n" : "hit\n"])),
  ".hidden/a.py": "hit\n",
  "image.png": "\0",
  ".ignore": "out/\n",
  "out/a.py": "hit\n",
};

for (const [name, tuning] of Object.entries({ "small buffers": SLOW, workers: DELEGATING })) {
  test(`a search lists the same files as a walk does, and so spares it, with ${name}`, async () => {
    await withTree(FILES, async (root) => {
      const setup = setUp({ root, threads: 3 });
      const session = new Session({
        ...setup,
        settings: { ...setup.settings, tuning: { ...setup.settings.tuning, ...tuning } },
      });
      await session.use(async (context) => {
        let searches = 0;
        const graph = new WorkspaceGraph({ ...context, newSearch: () => (searches++, context.newSearch()) });
        assert.equal((await graph.search(["hit"])).length, 11);
        assert.deepEqual(await graph.list(), await new WorkspaceGraph(context).list());
        assert.equal(searches, 1);
      }).finally(() => session.close());
    });
  });
}
