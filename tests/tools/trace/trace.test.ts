import { test } from "node:test";
import { memorySource, openWorkspace } from "../../../mod.ts";
import { assertAnswer, testCases } from "../../support/cases.ts";

const trace = (from, to, more = {}) => ({ tool: "trace", from, to, ...more });
const hop = (path, line, caller, callee, reason) => ({
  path,
  line,
  caller,
  callee,
  sure: !reason,
  ...reason && { reason },
});

const CALLS = {
  "a.py": "def top(x):\n    x.low()\n    mid()\ndef mid():\n    deep()\n    top(1)\ndef deep():\n    Log().low()\n" +
    "class Log:\n    def low(self): ...\ndef alone(): ...\n",
  "test_a.py": "from a import *\ndef helper():\n    alone()\n",
};
const SHAPES = {
  "a.ts": "interface Job { run(): void }\nclass Mail implements Job {\n  run() { queue(send); }\n}\n" +
    "function start(job: Job) { job.run(); }\nfunction send() {}\nfunction queue(f) {}\n",
};
const DRIVERS = {
  "fs.h": "struct ops { int (*sync)(void); };\nstruct net { int (*sync)(void); };\nint vfs(struct ops *ops);\n",
  "call.c": '#include "fs.h"\nSYSCALL_DEFINE1(sync, int, fd)\n{\n\treturn vfs(0);\n}\n\n' +
    "int other(struct net *n) { return n->sync(); }\n",
  "vfs.c": '#include "fs.h"\nint vfs(struct ops *ops)\n{\n\treturn ops->sync();\n}\n',
  "disk.c":
    '#include "fs.h"\nstatic int write_out(void) { return 0; }\n\nconst struct ops disk = { .sync = write_out };\n',
};

// deno-fmt-ignore
testCases([
  ["a longer sure chain beats a guess, and a cycle ends",
    CALLS, trace("top", "low"),
    { rows: ["top a.py:3: mid()", "mid a.py:5: deep()", "deep a.py:8: Log().low()", "Log/low a.py:10"] }],
  ["a chain that is a little longer follows the shortest",
    { "a.py": "def top():\n    end()\n    one()\ndef one(): two()\ndef two(): end()\ndef end(): ...\n" },
    trace("top", "end"), { has: ["top a.py:2: end()\nend a.py:6\nor\ntop a.py:3: one()",
    "two a.py:5: def two(): end()"] }],
  ["another road comes before a third variant of the first one's end",
    { "a.py": `def top(): near(); far()\ndef far(): farther()\ndef farther(): end()\ndef near(): a(); b(); c()
def a(): end()\ndef b(): end()\ndef c(): end()\ndef end(): ...\n` }, trace("top", "end"), { has: ["farther a.py:3"] }],
  ["parameters choose an overload",
    { "A.java": "class A {\n void f(String s) { f(1, 2); }\n void f(int a, int b) { g(); }\n void g() {}\n}\n" },
    trace("A.f(String)", "g"), { has: ["A/f A.java:2: ", "A/f A.java:3: "] }],
  ["depth bounds a chain",
    CALLS, trace("top", "low", { depth: 2 }), { chains: [[hop("a.py", 2, "top", "Log/low", "unknown receiver")]] }],
  ["hops through an interface and a callback are unsure",
    SHAPES, trace("start", "send"),
    { chains: [[hop("a.ts", 5, "start", "Mail/run", "via interface"),
    hop("a.ts", 3, "Mail/run", "send", "callback")]] }],
  ["a system call reaches a driver through its table",
    DRIVERS, trace("call.c:sync", "write_out"),
    { chains: [[hop("call.c", 4, "sync", "vfs"), hop("vfs.c", 4, "vfs", "write_out", "via .sync")]] }],
  ["but a field of another struct does not",
    DRIVERS, trace("other", "write_out"), { chains: [] }],
  ["no chain is no proof, and each side's trail is named",
    CALLS, trace("mid", "alone"),
    { status: "incomplete", chains: [], has: ["the trail ends at", "alone is reached from nothing"] }],
  ["a chain may start in a test",
    CALLS, trace("helper", "alone"), { chains: [[hop("test_a.py", 3, "helper", "alone")]] }],
  ["with no to, it is a tree of two levels",
    CALLS, trace("top"),
    { rows: ["top a.py:1-3", " (not resolved: low)", " 3:mid 4-6", "  5:deep 7-8", "  6:top 1-3"] }],
  ["a prototype leads to its definition",
    DRIVERS, trace("call.c:sync"), { has: ["4:vfs vfs.c:2-5", "(not resolved: sync)"] }],
  ["an unknown name gets the nearest",
    CALLS, trace("top", "alome"), { status: "no_match", has: ["a.py:11 alone"] }],
  ["a later chain names the part that it shares with an earlier one",
    { "a.py": "def a():\n    b()\ndef b():\n    c()\n    d()\ndef c():\n    e()\ndef d():\n    e()\n" +
      "def e():\n    f()\ndef f(): ...\n" },
    trace("a", "f"), { has: ["or\na as above to b\nb a.py:5: d()\nd a.py:9: e()\ne as above to f"] }],
  ["a function that calls itself reaches itself",
    { "a.py": "def f():\n    f()\n" }, trace("f", "f"), { chains: [[hop("a.py", 2, "f", "f")]] }],
  ["a closure that is returned is part of the function that returns it",
    { "a.ts": "interface Job { run(): void }\nclass Mail implements Job { run() {} }\nfunction wrap(job: Job) {\n" +
      "  return { go() { job.run(); } };\n}\nfunction main() { wrap(null); }\n" }, trace("main", "Mail.run"),
    { status: "ok", has: ["main a.ts:6", "a.ts:4: return"] }],
  ["a method is reached from a file that also calls a function of its name",
    { "a.py": "class A:\n    def len(self): ...\n", "b.py": "def f(x):\n    len(x)\n    x.len()\n" },
    trace("f", "A.len"),
    { chains: [[hop("b.py", 3, "f", "A/len", "unknown receiver")]] }],
  ["a chain may start in a test inside a source file",
    { "src/lib.rs": "fn low() {}\n#[cfg(test)]\nmod tests {\n    fn mid() { super::low(); }\n" +
      "    fn top() { mid(); }\n}\n" },
    trace("top", "low"), { status: "ok", has: ["tests/mid src/lib.rs:4"] }],
  ["no chain within depth says so",
    CALLS, trace("top", "deep", { depth: 1 }), { chains: [], has: ["within 1 hop"] }],
  ["a chain that does not fit shows its first hops",
    { "a.py": [..."abcdefghijkl"].map((name, at, all) => `def step_${name}():\n    step_${all[at + 1]}()\n`).join("") },
    trace("step_a", "step_l"), { complete: false, chains: [], has: ["step_a a.py:2", "trace from the last"] },
    { maxBytes: 200 }],
  ["a tree is not given for a language that is not resolved",
    { "a.rb": "def f\n  g\nend\n" }, trace("f"), { status: "incomplete", has: ["calls out of ruby are not resolved"] }],
  ["a hidden call is no hop",
    CALLS, trace("mid", "deep"), { chains: [] }, { hide: [{ path: "a.py", lines: [{ start: 5, end: 5 }] }] }],
]);

test("a trace that is stopped does not say that nothing calls its end", async () => {
  const stopping = new AbortController();
  const inner = memorySource({ "a.py": "def f(): ...\ndef g(): ...\n", "b.py": "from a import g\ng()\n" });
  const source = {
    list: (path) => inner.list(path),
    read: (path) => (path.endsWith("b.py") && stopping.abort(), inner.read(path)),
  };
  await using workspace = openWorkspace({ source });
  const answer = await workspace.trace({ from: "a.py:f", to: "a.py:g" }, { signal: stopping.signal });
  assertAnswer(answer, { status: "incomplete", has: ["before the search stopped"], lacks: ["reached from nothing"] });
  const early = await workspace.trace({ from: "f", to: "g" }, { signal: stopping.signal });
  assertAnswer(early, { status: "incomplete", has: ["stopped while finding the definitions"] });
});
