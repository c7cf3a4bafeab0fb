import assert from "node:assert/strict";
import { test } from "node:test";
import { openWorkspace } from "../../../mod.ts";
import { numbered, withTree } from "../../support/trees.ts";
import { asks, refused, testRenames, to } from "./marked.ts";

const doubts = (first, second, sure = "«send»") => ({
  "a.py": `class Mail:\n    def ${sure}(self): ...\ndef f(m: Mail, x, y):\n    m.${sure}()\n` +
    `    x.${first}()\n    y.${second}()\n`,
});
const UNDECIDED = doubts("send", "send", "send");
const LOAD = { "a.ts": "export function load() {}\n", "b.ts": 'import { load } from "./a";\nload();\n' };

// deno-fmt-ignore
testRenames([
  ["the answer shows each changed line, and the mentions that stay",
    { "a.ts": "export function «load»() {}\n// Call load() first.\n",
    "b.ts": 'import { «load» } from "./a";\n«load»("load");\n',
      "README.md": "Use `load`.\n" },
    to("load", "fetchAll"),
    { complete: true, renamed: 3, left: [], paths: ["a.ts", "b.ts"],
      has: ["renamed load to fetchAll: 3 places in 2 files", '2:fetchAll("load");', "README.md:1:Use `load`.",
      "a.ts:2:// Call"] }],
  ["many changed lines are given by their numbers",
    { "a.py": `def «f»(): ...\n${"«f»()\n".repeat(30)}` }, to("f", "g"), { renamed: 31, has: [" 1,2,3,",
    "and 19 more"] }],
  ["a mention in a generated line is only counted",
    { "a.py": "def «f»(): ...\n", "b.js": `f;${"x".repeat(1000)}` }, to("f", "g"),
    { has: ["1 more line in b.js"], lacks: ["xxx"] }],
  ["of many mentions of a plain word, only those that look like code are shown",
    { "a.py": "def «run»(): ...\n", "a.md": `Call \`run\`.\n${"We run daily\n".repeat(12)}` }, to("run", "go"),
    { has: ["a.md:1:", "12 more lines"], lacks: ["daily"] }],
  ["the comment on the definition is the first mention",
    { "a.py": "# f(x) is elsewhere\n\n\n\n\n\n# f does it\ndef «f»(): ...\n" }, to("f", "g"),
    { has: ["files:\na.py:7:"] }],
  ["with no mention left, the answer says so",
    { "a.py": "def «f»(): ...\n" }, to("f", "g"), { has: ["no other mention of the old name was found"] }],
  ["a dry run writes nothing",
    LOAD, to("load", "get", { dry_run: true }), { status: "ok", renamed: 3, has: ["nothing was written", "2:get();"] }],
  ["unsure uses are listed, and nothing is written",
    UNDECIDED, to("Mail.send", "post"),
    { ...asks("5:x.send() (unknown receiver)", "2 places in 1 file"), kinds: ["unsure"], left: [
      { path: "a.py", line: 5, column: 7, reason: "unknown receiver" },
      { path: "a.py", line: 6, column: 7, reason: "unknown receiver" },
    ] }],
  ["an empty list decides nothing", UNDECIDED, to("Mail.send", "post", { unsure: [] }), asks()],
  ["all of them can be changed", doubts("«send»", "«send»"), to("Mail.send", "post", { unsure: ["all"] })],
  ["or none, and then they are named",
    doubts("send", "send"), to("Mail.send", "post", { unsure: "none" }), { status: "ok", has: ["2 left",
    "6:y.send()"] }],
  ["or some, by line",
    doubts("send", "«send»"), to("Mail.send", "post", { unsure: ["./a.py:6"] }), { status: "ok", has: ["5:x.send()"] }],
  ["or by column",
    { "a.py": "class A:\n    def «f»(self): ...\nlambda x, y: x.f() + y.«f»()\n" }, to("A.f", "g",
    { unsure: ["a.py:3:24"] })],
  ["a line that has no use is refused", UNDECIDED, to("Mail.send", "post", { unsure: ["a.py:3"] }), refused("a.py:3")],
  ["so is a mix of forms", UNDECIDED, to("Mail.send", "post", { unsure: ["all", "a.py:5"] }), refused("path:line")],
  ["a use outside path is left, and the answer is not complete",
    { "a.ts": "export function «load»() {}\n", "b.ts": LOAD["b.ts"], "in/c.ts": 'import { «load» } from "../a";\n' },
    to("load", "get", { path: "in" }), { status: "ok", complete: false, has: ["b.ts", "2:load(); (outside path)"] }],
  ["a use that did not parse is unsure",
    { "a.ts": "function f() {}\nlet = = f;\n" }, to("f", "g"), asks("(unparsed)")],
  ["a file that cannot be read needs a decision",
    { ...LOAD, "c.ts": 'load("\0");\n' }, to("load", "get"), asks("skipped c.ts")],
  ["and the answer is then not complete",
    { "a.ts": "export function «load»() {}\n", "c.ts": 'load("\0");\n' }, to("load", "get", { unsure: "none" }),
    { status: "ok", complete: false, has: ["skipped c.ts"] }],
  ["a name with several definitions is refused",
    { "a.py": "def run(): ...\n", "b.py": "def run(): ...\n" }, to("run", "go"), refused("a.py:1", "b.py:1")],
  ["unless they are one family",
    { "a.ts": "interface A { «run»(): void }\nclass B implements A { «run»() {} }\n" }, to("run", "go")],
  ["the line of a local means the local",
    { "a.ts": "function f() {\n  const «x» = 1;\n  return «x»;\n}\n" }, to("a.ts:2", "y")],
  ["a line with several is refused, with a name for each",
    { "a.ts": "function f() {\n  let x, y;\n}\n" }, to("a.ts:2", "z"), refused("a.ts:2 f/x, a.ts:2 f/y")],
  ["and such a name is taken", { "a.ts": "function f() {\n  let x, «y»;\n}\n" }, to("a.ts:2 f/y", "z")],
  ["an unknown name gets the nearest", LOAD, to("loat", "get"), { status: "no_match", has: ["a.ts:1 load"] }],
  ["the same name is refused", LOAD, to("load", "load"), refused("already")],
  ["so is what is no name", LOAD, to("load", "a.get"), refused("no name")],
  ["and a reserved word", LOAD, to("load", "class"), refused("reserved")],
  ["a test's title is not renamed",
    { "a.test.ts": 'test("works", () => {\n});\n' }, to("a.test.ts:1", "b"), refused("no name")],
  ["in a language that is not resolved, other files are unsure",
    { "a.rb": "def «load»\nend\n«load»()\n", "b.rb": "«load»()\n" }, to("load", "get", { unsure: ["b.rb:1"] })],
  ["hidden text is left, and said to exist",
    { "a.ts": "export function «load»() {}\n", "b.ts": `${LOAD["b.ts"]}// s3cret\n` }, to("load", "get"),
    { status: "ok", kinds: ["redacted"], lacks: ["s3cret"] }, { hide: ["b.ts"] }],
  ["it needs the option write", LOAD, to("load", "get"), { code: "EDENIED" }, { write: false }],
]);

test("a rename that is cancelled writes nothing", () =>
  withTree(Object.fromEntries(numbered(5).map((name) => [`${name}.py`, `def ${name}(): ...\n`])), async (root) => {
    await using workspace = openWorkspace({ root, write: true, stateDir: null });
    const [name] = numbered(5);
    const answer = await workspace.rename(to(name, "other"), { signal: AbortSignal.abort() });
    assert.deepEqual([answer.status, answer.renamed], ["incomplete", 0]);
    assert.equal((await workspace.grep({ pattern: "other" })).status, "no_match");
  }));
