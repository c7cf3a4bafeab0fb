import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import ignore from "ignore";
import picomatch from "picomatch";
import * as dowse from "../mod.ts";
import { paths, plantable, runs } from "./support/arbitraries.ts";
import { glob, grep, testCases } from "./support/cases.ts";
import { hits, numbered } from "./support/trees.ts";

const PROJECT = hits("a.ts", "b.js", "src/c.ts", "src/d/e.ts", "src/d/f.test.ts", "lib/src/g.ts");
const DOTS = hits(".env", "d/.env.local", ".ci/job.yml", ".ci/.secret.yml", "job.yml", "d/.ci/deep.yml");
const at = (mtime) => ({ text: "", mtime });
const TIMES = { a: at(1e9), b: at(1.2e9), c: at(1.1e9), d: at(1.2e9) };

// deno-fmt-ignore
testCases([
  ["with no slash, a name at any depth", PROJECT, glob("?.js"), { text: "b.js", total_files: 1 }],
  ["with a slash, a path from the root", PROJECT, glob("src/*.ts"), { paths: ["src/c.ts"] }],
  ["or from path", PROJECT, glob("d/e.*", { path: "src" }), { paths: ["src/d/e.ts"] }],
  ["from the root although path is given", PROJECT, glob("src/d/e.*", { path: "src" }), { paths: ["src/d/e.ts"] }],
  ["./ anchors", PROJECT, glob("./*.ts"), { paths: ["a.ts"] }],
  ["so does a leading slash", PROJECT, glob("/*.ts"), { paths: ["a.ts"] }],
  ["a trailing slash means all below", PROJECT, glob("src/d/"), { paths: ["src/d/e.ts", "src/d/f.test.ts"] }],
  ["an absolute glob", PROJECT, glob("$ROOT/src/*"), { paths: ["src/c.ts"] }],
  ["a glob outside the root", PROJECT, glob("../*"), { code: "EOUTSIDE" }],
  ["an absolute glob outside the root", PROJECT, glob("/etc/*"), { code: "EOUTSIDE" }],
  ["a glob in an allowed folder", hits("../o/d/a", "../o/b"), glob("d/*", { path: "../o" }), { total_files: 1, has: ["/o/d/a"] }, { allow: ["$ROOT/../o"] }],
  ["! excludes, wherever it stands", PROJECT, glob(["!*.test.ts", "src/d/*"]), { paths: ["src/d/e.ts"] }],
  ["exclude prunes folders", PROJECT, glob("*", { exclude: ["src", "*.js"] }), { paths: ["a.ts"] }],
  ["lists", PROJECT, glob("*.js; *.test.ts,!b*"), { paths: ["src/d/f.test.ts"] }],
  ["a comma in a name", hits("qcom,a.yaml", "b.yaml"), glob("qcom,*.yaml"), { paths: ["qcom,a.yaml"] }],
  ["nested braces, with slashes", PROJECT, glob("{src/{c,x},lib/**/g}.ts"), { paths: ["lib/src/g.ts", "src/c.ts"] }],
  ["a range in braces", hits("v1", "v2", "v4"), glob("v{1..3}"), { paths: ["v1", "v2"] }],
  ["braces as a name", hits("{{name}}/a"), glob("{{name}}/*"), { paths: ["{{name}}/a"] }],
  ["too many expansions", {}, glob("{a,b}".repeat(10)), { code: "EBADINPUT", has: ["1000"] }],
  ["sets", hits("a1", "b1", "c1"), glob("[!a-b][[:digit:]]"), { paths: ["c1"] }],
  ["? is one character", hits("😀", "ab"), glob("?"), { paths: ["😀"] }],
  ["route folders", hits("app/[...all]/(a|b)/@m/+page.ts"), glob("app/[...all]/(a|b)/@m/+*.ts"), { total_files: 1 }],
  ["an open bracket is plain", hits("a[b"), glob("a[*"), { paths: ["a[b"] }],
  ["an escape", hits("a*", "ab"), glob("a\\*"), { paths: ["a*"] }],
  ["accents, composed or not", hits("cafe\u0301/a", "th\u00e9"), glob(["caf\u00e9/*", "the\u0301"]), { total_files: 2 }],
  ["many stars do not hang", hits("a".repeat(250)), glob(`${"*?".repeat(100)}b`), { status: "no_match" }],
  ["a wildcard does not reach dot names", DOTS, glob("**/*.yml"), { paths: ["job.yml"] }],
  ["a spelled dot file is reached", DOTS, glob(".env*"), { paths: [".env", "d/.env.local"] }],
  ["a spelled dot folder is reached, by that glob only", DOTS, glob(["**/.ci/deep*", "j*"]), { paths: ["d/.ci/deep.yml", "job.yml"] }],
  ["a glob lifts no ignore rule", { ...DOTS, ".gitignore": ".env\n" }, glob(".env"), { status: "no_match", has: ["no path matched .env"] }],
  ["a named file must match in glob", PROJECT, glob("*.js", { path: ["a.ts", "b.js"] }), { paths: ["b.js"] }],
  ["but not in grep", PROJECT, grep({ glob: "*.js", path: "a.ts" }), { paths: ["a.ts"] }],
  ["types, by name and by extension", hits("a.py", "b.tsx", "c.zzz", "Makefile", "d.c"), grep({ type: ["python", ".tsx", "zzz", "make"] }), { paths: ["Makefile", "a.py", "b.tsx", "c.zzz"] }],
  ["a type and a glob both narrow", PROJECT, grep({ type: "ts", glob: "lib/**" }), { paths: ["lib/src/g.ts"] }],
  ["a type that cannot be one", {}, grep({ type: "a/b" }), { code: "EBADINPUT", field: "type" }],
  ["an empty pattern", {}, glob(""), { code: "EBADINPUT", field: "pattern" }],

  ["the limit", hits(...numbered(5)), glob("*", { limit: 2 }), { paths: ["f000", "f001"], total_files: 5, next: { offset: 2 }, has: ["[3 more: narrow the pattern or raise limit]"] }],
  ["exactly the limit is no cut", hits("a", "b"), glob("*", { limit: 2 }), { text: "a\nb", complete: true }],
  ["a full answer", hits(...numbered(5)), glob("*"), { paths: ["f000", "f001"], has: ["[3 more: the answer was full at 9 bytes, narrow the pattern]"] }, { maxBytes: 9 }],
  ["past the end", hits("a"), glob("*", { offset: 1 }), { status: "no_match", kinds: ["past_end"] }],
  ["newest first, ties in path order", TIMES, glob("*", { sort: "modified" }), { paths: ["b", "d", "c", "a"] }],
  ["the newest of the whole tree", { ...TIMES, z: at(1.3e9) }, glob("*", { sort: "modified", limit: 1, offset: 1 }), { paths: ["b"], total_files: 5 }],
]);

test("path order reads no times, and a file without one sorts last", async () => {
  const asked = [];
  const modified = (path) => asked.push(path) && path === "a" ? Promise.reject(new Error("no time")) : 5;
  const source = { ...dowse.memorySource(hits("a", "b")), modified };
  assert.equal((await dowse.glob({ pattern: "*" }, { source })).text, "a\nb");
  assert.deepEqual(asked, []);
  assert.equal((await dowse.glob({ pattern: "*", sort: "modified" }, { source })).text, "b\na");
});

const fileSets = fc.array(paths(), { maxLength: 30, size: "max" })
  .map((names) => plantable(names.filter((name) => /^[\w./ -]+$/.test(name)).map((name) => [name, ""])));
const wildcardPaths = (more) =>
  fc.array(fc.constantFrom("a", "b", "*", "**", "?", "a*", "*.c", "*b*", "[ab]", "[!a]*", "a?c", ...more), {
    minLength: 1,
    maxLength: 3,
  })
    .map((names) => names.join("/"));
const listed = async (files, pattern) =>
  (await dowse.glob({ pattern }, { source: dowse.memorySource(files) })).files.map(({ path }) => path).sort();

test("globs match as picomatch's do", () =>
  fc.assert(
    fc.property(fileSets, wildcardPaths(["{a,out}", "*.{c,log}"]), async (files, pattern) => {
      const spelled = (pattern.includes("/") ? pattern : `**/${pattern}`).replace(/\*\*$/, "**/*");
      const matches = picomatch(spelled, { dot: true, posix: true, strictSlashes: true, fastpaths: false });
      assert.deepEqual(await listed(files, pattern), Object.keys(files).filter((path) => matches(path)).sort());
    }),
    runs(400),
  ));

test("ignore rules match as those of the ignore package do", () => {
  const rule = fc.tuple(
    fc.constantFrom("", "!", "/"),
    wildcardPaths([]).filter((path) => !/\[!|\*\*\/\*\*|^\*\*$/.test(path)),
    fc.constantFrom("", "/"),
  );
  return fc.assert(
    fc.property(
      fileSets,
      fc.array(rule.map((parts) => parts.join("")), { maxLength: 5 }),
      async (files, rules) => {
        const wanted = ignore({ ignorecase: false }).add(rules).filter(Object.keys(files)).sort();
        const found = await listed({ ...files, ".gitignore": rules.join("\n") }, "!.gitignore");
        assert.deepEqual(found, wanted);
      },
    ),
    runs(300),
  );
});
