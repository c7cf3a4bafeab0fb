import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import * as fc from "fast-check";
import { memorySource, openWorkspace } from "../../../mod.ts";
import { runs, trees } from "../../support/arbitraries.ts";
import { assertAnswer, testCases } from "../../support/cases.ts";
import { draw, FolderTree } from "../../support/internals.ts";
import { hits, numbered } from "../../support/trees.ts";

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
      text: "z/\n├── y/ (0 directories, 1 file)\n└── b.ts\n\n1 directory, 1 file",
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
  ["a folded folder's counts go past max_depth, and those of the notice do not",
    LARGE, tree({ limit: 3, max_depth: 2 }), { has: ["big/ (1 directory, 30 files)", "[2 more"] }],
  ["a folder that max_depth cuts says how much it holds, and an empty one says nothing",
    SMALL, tree({ max_depth: 1 }),
    { text: "./\n├── e/\n├── z/ (1 directory, 2 files)\n└── a\n\n2 directories, 1 file", complete: true }],
  ["a cut folder counts only the files that the request would list",
    { ...hits("d/e/a.ts", "d/e/b.md", "d/.c.ts", "d/x.ts"), "d/.gitignore": "x.ts\n" },
    tree({ max_depth: 1, pattern: "*.ts" }), { has: ["d/ (1 directory, 1 file)"] }],
  ["a tree of folders counts only folders",
    SMALL, tree({ max_depth: 1, include_files: false }), { has: ["z/ (1 directory)\n"] }],
  ["a lean tree leaves out a count of none",
    SMALL, tree({ path: "z", max_depth: 1 }), { text: "z/\n y/ (1 file)\n b.ts" }, { lean: true }],
  ["no hint points below max_depth when nothing there matches",
    SMALL, tree({ pattern: "*.rs", max_depth: 1 }), { kinds: [] }],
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

test("each folded or cut folder counts what a tree of every depth shows in it", () =>
  fc.assert(
    fc.asyncProperty(
      trees(fc.constant("")),
      fc.integer({ min: 1, max: 3 }),
      fc.nat(12),
      async (files, depth, limit) => {
        const workspace = openWorkspace({ source: memorySource(files) });
        const whole = (await workspace.tree({ max_depth: 50 })).entries;
        const { entries, text, complete } = await workspace.tree({ max_depth: depth, limit });
        const inReach = whole.filter(({ path }) => path.split("/").length <= depth);
        assert.equal(complete, entries.length === inReach.length);
        if (complete) assert.deepEqual(entries, inReach);
        for (const [at, { path }] of entries.entries()) {
          const isBelow = (entry) => entry.path.startsWith(`${path}/`);
          const held = entries.some(isBelow) ? [] : whole.filter(isBelow);
          const counts = ["directory", "file"].map((kind) => held.filter(({ type }) => type === kind).length);
          const said = /\/"? \((\d+) director\w+, (\d+) files?\)$/.exec(text.split("\n")[at + 1]);
          assert.deepEqual(said?.slice(1).map(Number), held.length > 0 ? counts : undefined, text);
        }
      },
    ),
    runs(200),
  ));

/** A source that calls `meet` before it lists a folder. */
function watched(meet: (folder: string) => unknown) {
  const source = memorySource(hits("a/x/1", "b/1", "b/y/2", "b/z/3", "c/1", "top"));
  return { ...source, list: async (folder) => (await meet(folder), source.list(folder)) };
}

test("a stop while counting costs no entry, and no count that it cut short passes for exact", async () => {
  const stop = new AbortController();
  const source = watched((folder) => folder === "b/y" && stop.abort());
  const answer = await openWorkspace({ source }).tree({ max_depth: 1 }, { signal: stop.signal });
  assertAnswer(answer, { status: "ok", complete: true, kinds: ["hint"], has: ["c/ (not counted)", "└── top"] });
  assert.match(answer.text, /b\/ \((at least|not counted)/);
});

test('a count says "at least" only of the folder that the stop came in', () => {
  const folders = new FolderTree([""], { maxDepth: 1, maxEntries: 9, includesFiles: true });
  for (const path of ["a/", "b/", "c/"]) folders.add(path);
  folders.endListing({ isStopped: false });
  for (const path of ["a/", "a/1", "b/", "b/1"]) folders.countDeeper(path);
  folders.endCounting({ isStopped: true });
  const { rows } = draw(folders, 9, { lean: true });
  assert.deepEqual(rows, ["./", " a/ (1 file)", " b/ (at least 1 file)", " c/ (not counted)"]);
});

test("a folder below max_depth that cannot be read is named, and leaves the answer complete", async () => {
  const source = watched((folder) => folder === "b/y" && Promise.reject(new Error("no")));
  assertAnswer(await openWorkspace({ source }).tree({ max_depth: 1 }), {
    complete: true,
    kinds: ["hint"],
    has: ["b/ (2 directories, 2 files)", "cannot be read: b/y/"],
  });
});

// deno-fmt-ignore
testCases([
  ["a tree with a pattern names the hidden files that match",
    hits("d/a", ".github/ci.yml"), tree({ pattern: "*.yml" }), { has: ["1 file matches (.github/ci.yml)"] }],
  ["it does so beside other files too, and names no link that does not match",
    { ...hits("a.yml", "b", ".github/ci.yml"), l: { link: "b" } }, tree({ pattern: "*.yml" }),
    { has: ["1 more file matches (.github/ci.yml)"], lacks: ["link"] }],
]);
