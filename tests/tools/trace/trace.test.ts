import { testCases } from "../../support/cases.ts";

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
  ["a hidden call is no hop",
    CALLS, trace("mid", "deep"), { chains: [] }, { hide: [{ path: "a.py", lines: [{ start: 5, end: 5 }] }] }],
]);
