// A skim gives the same answers as opening each file for a search, and really spares that.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { test } from "node:test";
import * as fc from "fast-check";
import { runs } from "../support/arbitraries.ts";
import { assertAnswer } from "../support/cases.ts";
import { scansOf, tunedWorkspace } from "../support/internals.ts";
import { needs } from "../support/needs.ts";
import { withTree } from "../support/trees.ts";

async function answerOf(root, request, tuning) {
  await using workspace = tunedWorkspace({ root, threads: 1 }, tuning);
  return await workspace.call("grep", request);
}

async function skimmed(root, request, tuning = {}) {
  const answer = await answerOf(root, request, tuning);
  assert.deepEqual(answer, await answerOf(root, request, { ...tuning, directDisk: false }));
  return answer;
}

const NAMES = ["a", "b.c", "c.log", "d/e", "d/f.png", "d/g", "é", "h/.env", "id_rsa", "z.pem", "y", "x"];
const PIECES = ["needle", "NEEDLE", "nee", "dle", "pin", "\n", "\r\n", "\0", "é", "w".repeat(24)];
const WORDS = Array.from({ length: 80 }, (_, at) => `word_${at}_of_many`);

const texts = fc.array(fc.oneof(fc.constantFrom(...PIECES), fc.nat(600).map((count) => "-".repeat(count))), {
  maxLength: 6,
}).map((pieces) => pieces.join(""));

const contents = fc.oneof(
  { arbitrary: texts, weight: 5 },
  texts.map((text) => text.padEnd(512, ".").slice(0, 512)),
  texts.map((text) => `\uFEFF${text}`),
  texts.map((text) => Buffer.from(`\uFEFF${text}`, "utf16le")),
);

const requests = fc.record({
  pattern: fc.constantFrom("needle", "(?i)needle", "needle|pin", "nee\\s*dle", "w{20}", [...WORDS, "needle"], "e\\ne"),
  mode: fc.constantFrom("content", "files", "count"),
  limit: fc.constantFrom(1, 200),
  max_file_bytes: fc.constantFrom(100, 700),
  hidden: fc.boolean(),
  encoding: fc.constant("latin1"),
}, { requiredKeys: ["pattern"] });

test("a skim changes no answer, wherever chunks end", () =>
  fc.assert(
    fc.asyncProperty(
      fc.dictionary(fc.constantFrom(...NAMES), contents, { minKeys: 4 }),
      requests,
      fc.constantFrom(5, 64, 512, 4096),
      (files, request, chunkBytes) =>
        withTree({ ...files, ".gitignore": "*.log\n" }, async (root) => {
          assert.notEqual((await skimmed(root, request, { chunkBytes })).status, "error");
        }),
    ),
    runs(400),
  ));

test("a literal that lies in two chunks is found, and so is a run that is too long to carry", async () => {
  for (const [pattern, text] of [["needle", "needle"], ["w{40}", "w".repeat(40)], ["w{1100}", "w".repeat(1100)]]) {
    const files = Object.fromEntries(
      Array.from({ length: 48 }, (_, at) => [`f${at}`, `${"-".repeat(2 * 2048 - at)}${text}${"-".repeat(99)}`]),
    );
    await withTree(files, async (root) => {
      assert.equal((await skimmed(root, { pattern, mode: "files" }, { chunkBytes: 2048 })).files.length, 48);
    });
  }
});

test("only the files that may match are searched, however large the others are", needs("linux"), () => {
  const files = { a: "hay\n", b: "hay\n".repeat(100_001), c: "hay\nneedle\n", "d/e": "hay\n", "d/f": "hay\n" };
  return withTree(files, async (root) => {
    const scansWith = (tuning) =>
      scansOf(async () => assertAnswer(await answerOf(root, { pattern: "needle" }, tuning), { files_searched: 5 }));
    assert.deepEqual([await scansWith({}), await scansWith({ directDisk: false })], [1, 5]);
  });
});

test("a skim leaves no file open", needs("linux"), () => {
  const files = { a: "hay\n", b: `${"hay\n".repeat(40_000)}needle`, c: "needle\n", d: "needle\n", e: "" };
  return withTree(files, async (root) => {
    const search = async () => {
      for (const limit of [1, 2, 9]) await answerOf(root, { pattern: "needle", limit }, {});
      return fs.readdirSync("/proc/self/fd").length;
    };
    assert.equal(await search(), await search());
  });
});
