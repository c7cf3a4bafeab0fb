import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { test } from "node:test";
import * as fc from "fast-check";
import { openWorkspace } from "../../mod.ts";
import { patterns, runs, texts, trees } from "../support/arbitraries.ts";
import { ask } from "../support/executable.ts";
import { hits, withTree } from "../support/trees.ts";

test("the ripgrep engine and the built-in one give the same answer", () => {
  const contents = fc.tuple(texts(), fc.nat(6)).map(([text, form]) =>
    [
      text.replaceAll("\n", "\r\n"),
      Buffer.from(`\uFEFF${text}`, "utf16le"),
      Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
      `\uFEFF${text}`,
      `${text}\0a`,
      Buffer.from(text, "latin1"),
    ][form] ?? text
  );
  const requests = fc.record({
    pattern: patterns(["\\n"]),
    ignore_case: fc.boolean(),
    word: fc.constantFrom(false, false, true),
    mode: fc.constantFrom("content", "files", "count"),
    limit: fc.constantFrom(0, 3),
    max_file_bytes: fc.constantFrom(0, 0, 20),
  });
  const oddNames = ["-e", "--", "a\nb", "a:1", "\\", "$(x)", "a.png", ".h"];
  return fc.assert(
    fc.asyncProperty(trees(contents, oddNames), requests, (files, request) =>
      withTree(files, async (root) => {
        const builtin = await openWorkspace({ root, engine: "builtin" }).grep(request);
        const ripgrep = await openWorkspace({ root, engine: "ripgrep" }).grep(request);
        assert.deepEqual(ripgrep, { ...builtin, engine: "ripgrep" });
      })),
    runs(250),
  );
});

test("ripgrep's config file is not read", () =>
  withTree({ ...hits("a"), "../config": "--invert-match\n" }, (root) => {
    const env = { RIPGREP_CONFIG_PATH: fs.realpathSync(`${root}/../config`) };
    const [answer] = ask(root, [{ tool: "grep", pattern: "hit" }], ["--engine", "ripgrep"], { env }).answers;
    assert.deepEqual([answer.text, answer.engine], ["a:1:hit", "ripgrep"]);
  }));
