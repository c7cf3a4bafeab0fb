import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import * as fc from "fast-check";
import { memorySource, openWorkspace } from "../../mod.ts";
import { runs, trees } from "../support/arbitraries.ts";
import { testCases } from "../support/cases.ts";
import { hits, numbered } from "../support/trees.ts";

const tree = (more = {}) => ({ tool: "tree", ...more });
const SMALL = { ...hits("z/b.ts", "z/y/c.md", "a", ".h", "node_modules/c"), "e/": "" };
const LARGE = hits(...numbered(30, "big/deep/"), "small/a", "top");

// deno-fmt-ignore
testCases([
  ["tree shows folders before files, and ends with the counts",
    SMALL, tree(),
    {
      text: "./\n├── e/\n├── z/\n│   ├── y/\n│   │   └── c.md\n│   └── b.ts\n└── a\n\n3 directories, 3 files",
      complete: true,
    }],
  ["tree starts at a given path, and lists its entries as data too",
    SMALL, tree({ path: "z", max_depth: 1 }),
    {
      text: "z/\n├── y/\n└── b.ts\n\n1 directory, 1 file",
      entries: [{ path: "z/y", type: "directory" }, { path: "z/b.ts", type: "file" }],
    }],
  ["tree shows each of several paths",
    SMALL, tree({ path: ["z/y", "node_modules"] }),
    { text: "node_modules/\n└── c\nz/y/\n└── c.md\n\n0 directories, 2 files" }],
  ["tree shows an allowed folder outside the root by its absolute path",
    { ...hits("a", "../o/b") }, tree({ path: [".", "../o"] }),
    { has: ["./\n└── a\n", "/o/\n└── b"] }, { allow: ["$ROOT/../o"] }],
  ["tree can show folders only",
    SMALL, tree({ include_files: false }), { has: ["3 directories, 0 files"], lacks: ["b.ts"] }],
  ["a pattern filters the files of a tree",
    SMALL, tree({ pattern: "*.ts" }), { has: ["b.ts", "1 file"], lacks: ["c.md"] }],
  ["a hint tells when a pattern may match below max_depth",
    SMALL, tree({ pattern: "*.md", max_depth: 2 }), { kinds: ["hint"] }],
  ["the tree of an empty folder has counts of zero",
    {}, tree(), { status: "ok", text: "./\n\n0 directories, 0 files" }],
  ["deep levels are folded first when the limit is reached",
    LARGE, tree({ limit: 10 }),
    { has: ["│   └── deep/ (0 directories, 30 files)", "│   └── a\n└── top", "30 more"], kinds: ["limit_reached"] }],
  ["deep levels are folded first when the answer is full",
    LARGE, tree(), { has: ["(0 directories, 30 files)", "└── top"], kinds: ["bytes_reached"] }, { maxBytes: 300 }],
  ["a folded folder's counts do not go past max_depth",
    LARGE, tree({ limit: 3, max_depth: 2 }), { has: ["big/ (at least 1 directory, 0 files)"] }],
  ["a top level over the limit is cut",
    hits(...numbered(9)), tree({ limit: 2 }), { has: ["├── f001\n\n", "7 more"], complete: false }],
  ["a name with a newline cannot pass for two rows",
    hits("a\nb"), tree(), { has: ['└── "a\\nb"'] }],
  ["tree refuses a file as its path",
    SMALL, tree({ path: "a" }), { code: "EBADINPUT", field: "path" }],
  ["a max_depth over 50 is refused",
    SMALL, tree({ max_depth: 51 }), { code: "EBADINPUT", field: "max_depth" }],
]);

test("tree shows the files that glob lists, or says how many it left out", () =>
  fc.assert(
    fc.asyncProperty(trees(fc.constant("")), fc.nat(40), fc.constantFrom(0, 400), async (files, limit, maxBytes) => {
      const source = memorySource(files);
      const pathsOf = (entries) => entries.map(({ path }) => path).sort();
      const whole = await openWorkspace({ source }).tree({ max_depth: 50 });
      const listed = await openWorkspace({ source }).glob({ pattern: "*" });
      assert.deepEqual(pathsOf(whole.entries.filter(({ type }) => type === "file")), pathsOf(listed.files));
      const { entries, notices, text } = await openWorkspace({ source, maxBytes }).tree({ max_depth: 50, limit });
      assert.equal(entries.length + parseInt(notices[0]?.message.slice(1) ?? "0"), whole.entries.length);
      assert.ok(entries.length <= (limit || Infinity));
      assert.ok(Buffer.byteLength(text.replace(/\n\[\d+ more.*/, "")) <= (maxBytes || Infinity));
      const isTop = ({ path }) => !path.includes("/");
      if (!entries.every(isTop)) assert.deepEqual(entries.filter(isTop), whole.entries.filter(isTop));
    }),
    runs(200),
  ));
