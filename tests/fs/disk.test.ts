import assert from "node:assert/strict";
import fs from "node:fs";
import process from "node:process";
import { test } from "node:test";
import { openWorkspace } from "../../mod.ts";
import { assertAnswer } from "../support/cases.ts";
import { diskCallsOf, tunedWorkspace } from "../support/internals.ts";
import { needs } from "../support/needs.ts";
import { withFsSpy } from "../support/probes.ts";
import { HAYSTACK } from "../support/samples.ts";
import { withTree } from "../support/trees.ts";

const NEEDLE = { pattern: "needle" };

const hasDirectDisk = (process.versions.deno || process.versions.bun) && process.platform === "linux" &&
  ["/lib64/ld-linux-x86-64.so.2", "/lib/ld-linux-aarch64.so.1"].some((loader) => fs.existsSync(loader));

const WITH_FFI = { skip: !hasDirectDisk && "needs glibc, and FFI, which Node lacks" };

test("the system's own calls stand in for the plain disk", WITH_FFI, () =>
  withTree(HAYSTACK, async (root) => {
    await using workspace = openWorkspace({ root, threads: 1 });
    const calls = await diskCallsOf(async () => assertAnswer(await workspace.grep(NEEDLE), { files_searched: 41 }));
    assert.deepEqual(calls, { open: 0, list: 0 });
  }));

test("on Node, a small local file takes one read", needs("node", "linux"), () =>
  withTree(HAYSTACK, async (root) => {
    const search = async (directDisk) => {
      await using workspace = tunedWorkspace({ root, threads: 1 }, { directDisk });
      let reads = 0;
      return { answer: await withFsSpy("readSync", () => reads++, () => workspace.grep(NEEDLE)), reads };
    };
    const plain = await search(false);
    const direct = await search(true);
    assert.deepEqual(direct.answer, plain.answer);
    assert.ok(direct.reads <= plain.reads - 41, `${direct.reads} reads, against ${plain.reads}`);
  }));
