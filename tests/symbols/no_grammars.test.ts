// As in a bundle with no assets. The parser is loaded once in a process, so these tests have a file of their own.
import { grep, testCases } from "../support/cases.ts";
import { CARRIED } from "../support/internals.ts";

CARRIED.set("web-tree-sitter.wasm", "/none");

const FILES = { "a.ts": "function hit() {}\n// hit\n" };
const NAMED = { kinds: ["unparsed"], has: ["grammars are missing (status says why): a.ts"] };

// deno-fmt-ignore
testCases([
  ["with no grammars, status says why",
    {}, { tool: "status" }, { status: "ok", has: ["missing: grammars: ", "none"] }],
  ["with no grammars, a plain search is as ever",
    FILES, grep(), { total_matches: 2, kinds: [] }],
  ["with no grammars, grep gives its lines and names the files that have no symbols",
    FILES, grep({ symbols: true }), { ...NAMED, total_matches: 2, complete: true }],
  ["with no grammars, only keeps every match and says so",
    FILES, grep({ only: "comments" }), { total_matches: 2, has: ["grammars are missing), so all matches"] }],
  ["with no grammars, find still ranks",
    FILES, { tool: "find", query: "hit" }, { ...NAMED, paths: ["a.ts"] }],
  ["with no grammars, an outline is not taken for empty",
    FILES, { tool: "outline", path: "a.ts" }, { complete: false, has: ["grammars are missing"] }],
  ["with no grammars, a symbol is not said to be missing",
    FILES, { tool: "read", symbol: "hit" }, { ...NAMED, status: "incomplete" }],
  ["with no grammars, a name path is not said to be missing",
    { "a.ts": "class A { hit() {} }" }, { tool: "code_search", pattern: "A/hit" }, { ...NAMED, status: "incomplete" }],
  ["with no grammars, a replace that needs them writes nothing",
    FILES, { tool: "replace", pattern: "hit", replacement: "x", only: "code" },
    { status: "incomplete", total_matches: 0, has: ["grammars are missing", "nothing was replaced"] }, { write: true }],
  ["with no grammars, a language that dowse parses itself has its symbols",
    { "a.kt": "fun hit() {}\n" }, grep({ symbols: true }), { kinds: [], has: ["[hit]"] }],
], { slow: false });
