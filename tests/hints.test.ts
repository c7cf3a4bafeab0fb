import { glob, grep, testCases } from "./support/cases.ts";
import { hits, numbered } from "./support/trees.ts";

const hinted = (...has: string[]) => ({ status: "no_match", complete: true, kinds: ["hint"], has, lacks: ["private"] });
const PRIVATE = "hit private\n";

// deno-fmt-ignore
testCases([
  ["case", { a: "HIT private\n" }, grep(), hinted("ignore_case: true", "1 file matches (a)")],
  ["plain text", { a: "f(x) private\n" }, grep({ pattern: "f(x)" }), hinted("fixed: true")],
  ["a regex sent as plain text", { a: PRIVATE }, grep({ pattern: "h.t", fixed: true }), hinted("fixed: false")],
  ["grep's way to say or", { a: PRIVATE }, grep({ pattern: "hit\\|miss" }), hinted('"or"')],
  ["part of a word", { a: "hits private\n" }, grep({ word: true }), hinted("word: false")],
  ["a glob that selects nothing", { "a.ts": PRIVATE }, grep({ glob: "*.rs" }), hinted("glob *.rs selected no file", "(a.ts)")],
  ["a type that selects nothing", { "a.ts": "x\n" }, grep({ type: "py" }), hinted("type py selected no file")],
  ["a hidden file", { ".env": PRIVATE }, grep(), hinted("(.env)", "hidden: true")],
  ["a pruned folder", { "node_modules/p/a.js": PRIVATE }, grep(), hinted("node_modules/p/a.js", "no_ignore: true")],
  ["a binary file", { a: "hit private\0" }, grep(), hinted("(a)", "binary")],
  ["a nested rule, by file and line", { "p/.ignore": "\n\n*.gen\n", "p/q/a.gen": PRIVATE }, grep(), hinted("p/.ignore:3", "p/q/a.gen")],
  ["both causes, where both must be lifted", { ".gitignore": ".env\n", ".env": PRIVATE }, grep(), hinted("hidden: true and no_ignore: true")],
  ["for a glob", { ".gitignore": "out\n", "out/a.js": "" }, glob("*.js"), hinted(".gitignore:1", "out/a.js")],
  ["none where nothing would match", { ".gitignore": "b\n", a: "x\n", b: "y\n" }, grep(), { text: "nothing matched hit" }],
  ["none of a file that the glob leaves out", { ".gitignore": "b*\n", "a.c": "x\n", "b.h": PRIVATE }, grep({ glob: "*.c" }), { text: "nothing matched hit" }],
  ["none of .git", { ".git/config": PRIVATE }, grep(), { text: "nothing matched hit" }],
  ["none after a match", { ...hits("a", ".b") }, grep(), { kinds: [] }],
  ["none when switched off", { a: "HIT\n", ".b": PRIVATE }, grep({ hints: false }), { text: "nothing matched hit" }],
]);

testCases([
  ["they look at 5,000 files at most", { ...hits(...numbered(5000)), z: "MISS\n" }, grep({ pattern: "miss" }), {
    kinds: [],
  }],
], { slow: false });
