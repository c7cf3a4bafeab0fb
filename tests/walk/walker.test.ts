import assert from "node:assert/strict";
import { test } from "node:test";
import { memorySource } from "../../mod.ts";
import { mount, Walker, wholeWalk } from "../support/internals.ts";
import { numbered } from "../support/trees.ts";

test("a walk offers pauses while it tries a large folder against globs", async () => {
  const plan = {
    root: "/",
    starts: [{ real: "/", shown: "", rulesFrom: "/" }],
    alsoNamed: [],
    ignoreFiles: [],
    prune: [],
    filters: { include: ["*.none"], exclude: [], types: [] },
  };
  const files = mount(memorySource(Object.fromEntries(numbered(5000).map((name) => [name, ""]))));
  const steps = new Walker(plan, files).walk(wholeWalk(plan), { hasEnough: () => false, unreadable: assert.fail });
  let pauses = 0;
  for (let step = steps.next(); !step.done; step = steps.next(await step.value)) if (!step.value) pauses++;
  assert.ok(pauses >= 10, `${pauses} pauses`);
});
