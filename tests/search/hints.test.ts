import { glob, grep, testCases } from "../support/cases.ts";
import { hits, numbered } from "../support/trees.ts";

const hinted = (...has: string[]) => ({ status: "no_match", complete: true, kinds: ["hint"], has, lacks: ["private"] });
const PRIVATE = "hit private\n";

// deno-fmt-ignore
testCases([
  ["a hint suggests ignore_case where only the case differs",
    { a: "HIT private\n" }, grep(), hinted("ignore_case: true", "1 file matches (a)")],
  ["a hint suggests fixed where the pattern matches as plain text",
    { a: "f(x) private\n" }, grep({ pattern: "f(x)" }), hinted("fixed: true")],
  ["a hint tells of a regex that was sent as plain text",
    { a: PRIVATE }, grep({ pattern: "h.t", fixed: true }), hinted("fixed: false")],
  ["a hint tells that \\| does not mean or",
    { a: PRIVATE }, grep({ pattern: "hit\\|miss" }), hinted('"or"')],
  ["a hint tells of a match that is only part of a word",
    { a: "hits private\n" }, grep({ word: true }), hinted("word: false")],
  ["a hint tells of a glob that selects no file",
    { "a.ts": PRIVATE }, grep({ glob: "*.rs" }), hinted("glob *.rs selected no file", "(a.ts)")],
  ["a hint tells of a type that selects no file",
    { "a.ts": "x\n" }, grep({ type: "py" }), hinted("type py selected no file")],
  ["a hint tells of a match in a dot file",
    { ".env": PRIVATE }, grep(), hinted("(.env)", "hidden: true")],
  ["a hint tells of a match in a pruned folder",
    { "node_modules/p/a.js": PRIVATE }, grep(), hinted("node_modules/p/a.js", "no_ignore: true")],
  ["a hint tells of a match in a binary file",
    { a: "hit private\0" }, grep(), hinted("(a)", "binary")],
  ["a hint names the file and line of the rule that ignores a match",
    { "p/.ignore": "\n\n*.gen\n", "p/q/a.gen": PRIVATE }, grep(), hinted("p/.ignore:3", "p/q/a.gen")],
  ["a hint names both hidden and no_ignore where both are needed",
    { ".gitignore": ".env\n", ".env": PRIVATE }, grep(), hinted("hidden: true and no_ignore: true")],
  ["glob gives a hint of an ignored path too",
    { ".gitignore": "out\n", "out/a.js": "" }, glob("*.js"), hinted(".gitignore:1", "out/a.js")],
  ["there is no hint where nothing would match",
    { ".gitignore": "b\n", a: "x\n", b: "y\n" }, grep(), { text: "nothing matched hit" }],
  ["there is no hint of a file that the glob leaves out",
    { ".gitignore": "b*\n", "a.c": "x\n", "b.h": PRIVATE }, grep({ glob: "*.c" }), { text: "nothing matched hit" }],
  ["there is no hint of a match in .git",
    { ".git/config": PRIVATE }, grep(), { text: "nothing matched hit" }],
  ["there is no hint once something has matched",
    { ...hits("a", ".b") }, grep(), { kinds: [] }],
  ["there is no hint when hints are switched off",
    { a: "HIT\n", ".b": PRIVATE }, grep({ hints: false }), { text: "nothing matched hit" }],
]);

// deno-fmt-ignore
testCases([
  ["hints look at 5,000 files at most",
    { ...hits(...numbered(5000)), z: "MISS\n" }, grep({ pattern: "miss" }), { kinds: [] }],
], { slow: false });
