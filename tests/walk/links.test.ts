import { glob, grep, testCases } from "../support/cases.ts";
import { hits } from "../support/trees.ts";

const link = (to) => ({ link: to });
const follow = (more = {}) => grep({ follow: true, ...more });

// deno-fmt-ignore
testCases([
  ["follow reaches a folder outside the path, and no loop",
    { ...hits("real/i"), "app/pkg": link("../real"), "app/up": link("."), "real/back": link("../app") },
    follow({ path: "app" }), { text: "app/pkg/i:1:hit" }],
  ["a file that is searched under its own name is not searched again",
    { ...hits("m/i"), a: link("m"), b: link("m/i"), z: link("m") }, follow(), { text: "m/i:1:hit" }],
  ["of several links to one file, the first is taken",
    { ...hits(".d/e/i", ".d/j"), a: link(".d/e/i"), b: link(".d/e"), c: link(".d") }, follow({ hints: false }),
    { paths: ["a", "c/j"] }],
  ["a glob may want a folder by a link's name only",
    { ...hits("a/i.ts"), b: link("a"), c: link("a") }, follow({ glob: "**/c/*.ts" }), { paths: ["c/i.ts"] }],
  ["a link is listed where its target is not",
    { "AGENTS.md": "", "CLAUDE.md": link("AGENTS.md") }, glob("CLAUDE.*", { follow: true }), { text: "CLAUDE.md" }],
  ["a link that leaves the workspace is not followed",
    { "../out/a": "hit private\n", l: link("../out"), m: link("../out/a") }, follow(),
    { status: "no_match", has: ["2 links were not read (l, m)"], lacks: ["private"] }],
  ["nor is one that leaves it from behind another",
    { "../out/a": "hit private\n", ".d/l": link("../../out"), m: link(".d") }, follow(), { lacks: ["private"] }],
  ["a link into a folder that the host allows is followed",
    { ...hits("../out/a"), l: link("../out") }, follow(), { paths: ["l/a"] }, { allow: ["$ROOT/../out"] }],
  ["a link that leads nowhere, or to itself, is no fault",
    { ...hits("a"), l: link("gone"), m: link("m") }, follow(), { text: "a:1:hit" }],
  ["ignore rules hold behind a link",
    { ".d/.gitignore": "b\n", ...hits(".d/a", ".d/b"), l: link(".d") }, follow({ hints: false }), { paths: ["l/a"] }],
  ["redaction holds behind a link",
    { ".d/a": "hit private\n", l: link(".d") }, follow(), { lacks: ["private", "l/a"] }, { hide: [{ path: ".d/a" }] }],
  ["symbols are named behind a link",
    { ".d/a.ts": "function hit() {}\n", "l.ts": link(".d/a.ts") }, { ...follow(), tool: "code_search" },
    { has: ["l.ts", "[hit]"] }],
  ["find follows links too",
    { "real/a.ts": "cookie\n", "app/l": link("../real") }, { tool: "find", query: "cookie", path: "app", follow: true },
    { text: "app/l/a.ts\n1:cookie" }],
  ["tree names the links that it leaves out",
    { ...hits("d/a"), l: link("d"), ".m": link("d") }, { tool: "tree" }, { has: ["1 link is not shown (l)"] }],
  ["tree follows links, and names those that it still leaves out",
    { ...hits("real/a"), "d/l": link("../real"), "d/m": link("../real") }, { tool: "tree", path: "d", follow: true },
    { entries: [{ path: "d/l", type: "directory" }, { path: "d/l/a", type: "file" }], has: ["(d/m)"] }],
]);
