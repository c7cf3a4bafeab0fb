import { testCases } from "../../support/cases.ts";

const brief = (path: string, more = {}) => ({ tool: "read", path, brief: true, ...more });
const LONG = "word ".repeat(12);
const SCRIPT = `// Licence.
import {
  a,
} from "./a.ts";

/** Doc. */
export function f(x) { // why
  if (x) {
    console.log(
      "a (bracket",
    );
    console.log(x);
    console.log("${LONG}"), g();
  }
  return "// kept";
}
`;

// deno-fmt-ignore
testCases([
  ["brief leaves out comments, imports, indentation and log text",
    { "a.ts": SCRIPT }, brief("a.ts"),
    { rows: ["7:export function f(x) {", " if (x) {", " console.log(…)", " console.log(x);",
      ` console.log("${LONG}"), g();`, " }", ' return "// kept";', " }"], file_hash: undefined }],
  ["brief gives the same for a file with CRLF and a BOM",
    { "a.ts": `\uFEFF${SCRIPT.replaceAll("\n", "\r\n")}` }, brief("a.ts", { symbol: "f", line_range: "7-12" }),
    { rows: ["7:export function f(x) {", " if (x) {", " console.log(…)", " console.log(x);"] }],
  ["brief keeps the indentation of Python, and drops its docstrings",
    { "a.py": 'from b import (\n  c)\nclass A:\n    """Doc.\n    """\n    def f(self):\n        return 1  # one\n' },
    brief("a.py"), { rows: ["3:class A:", "6:    def f(self):", "        return 1"] }],
  ["brief keeps what only looks like an import",
    { "a.ts": 'const s = `\nimport a from "b"\n`;\nimport("c");\nimport d from "d"; run();\n' }, brief("a.ts"),
    { has: ['import a from "b"', 'import("c")', "run()"] }],
  ["brief keeps a comment that the compiler obeys",
    { "a.go": "//go:build linux\n\n// Doc.\npackage a\n" }, brief("a.go"),
    { rows: ["1://go:build linux", " package a"] }],
  ["brief numbers a row now and then",
    { "a.c": `void f() {\n${"  g();\n".repeat(30)}}\n` }, brief("a.c"), { lines: ["1:void f() {", "21:g();"] }],
  ["a range of which brief leaves nothing is named",
    { "a.ts": SCRIPT }, brief("a.ts:1-4,7"), { has: ["brief leaves nothing of a.ts:1-4", "7:export"] }],
  ["brief shows prose and unknown files as they are",
    { "a.md": "# A\n\n  b\n", "b.txt": "  // c\n" }, brief("", { path: ["a.md", "b.txt"] }),
    { lines: ["1:# A", "2:", "3:  b", "1:  // c"] }],
  ["brief shows a redacted line, whatever it holds",
    { ".dowse.json": '{"hide":[{"pattern":"s3cret"}]}', "a.ts": "// s3cret\nf();\n" }, brief("a.ts"),
    { has: ["1:// "], lacks: ["s3cret"] }],
]);
