import assert from "node:assert/strict";
import fs from "node:fs";
import process from "node:process";
import { test } from "node:test";
import { openWorkspace } from "../../mod.ts";
import { assertAnswer } from "../support/cases.ts";
import { diskCallsOf } from "../support/internals.ts";
import { HAYSTACK } from "../support/samples.ts";
import { withTree } from "../support/trees.ts";

const NEEDLE = { pattern: "needle" };

const hasDirectDisk = (process.versions.deno || process.versions.bun) && process.platform === "linux" &&
  process.arch === "x64" && fs.existsSync("/lib64/ld-linux-x86-64.so.2");

const WITH_FFI = { skip: !hasDirectDisk && "it needs glibc on x64, and FFI, which Node lacks" };

test("the system's own calls stand in for the plain disk", WITH_FFI, () =>
  withTree(HAYSTACK, async (root) => {
    await using workspace = openWorkspace({ root, threads: 1 });
    const calls = await diskCallsOf(async () => assertAnswer(await workspace.grep(NEEDLE), { files_searched: 41 }));
    assert.deepEqual(calls, { open: 0, list: 0 });
  }));
