// Asking libc first whether an entry exists gives the same answers as a plain stat.
import assert from "node:assert/strict";
import fs from "node:fs";
import process from "node:process";
import { test } from "node:test";
import { statOf, statOfRare } from "../../src/fs/disk.ts";
import { isSurelyUnseen } from "../../src/platform/libc.ts";
import { has, needs } from "../support/needs.ts";
import { withTree } from "../support/trees.ts";

test(
  "an entry that is nearly always missing is still found",
  needs("links"),
  () =>
    withTree({ a: "", "é/.dowse.json": "{}" }, (root) => {
      fs.symlinkSync("nowhere", `${root}/link`);
      const present = ["a", "é", "é/.dowse.json", "link"].map((name) => `${root}/${name}`);
      const missing = ["b", "a/b", "link/b", "x".repeat(5000)].map((name) => `${root}/${name}`);
      assert.ok(present.every(statOfRare));
      assert.deepEqual([...present, ...missing].map(statOfRare), [...present, ...missing].map(statOf));
      const asksLibc = process.platform === "linux" && !has("node");
      assert.deepEqual(missing.map(isSurelyUnseen), missing.map(() => asksLibc));
    }),
);
