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
  ["a glob with no slash matches a name at any depth",
    PROJECT, glob("?.js"), { text: "b.js", total_files: 1 }],
  ["a glob with a slash matches a path from the root",
    PROJECT, glob("src/*.ts"), { paths: ["src/c.ts"] }],
  ["a glob with a slash also matches from the request's path",
    PROJECT, glob("d/e.*", { path: "src" }), { paths: ["src/d/e.ts"] }],
  ["a glob matches from the root even when a path is given",
    PROJECT, glob("src/d/e.*", { path: "src" }), { paths: ["src/d/e.ts"] }],
  ["a leading ./ anchors a glob",
    PROJECT, glob("./*.ts"), { paths: ["a.ts"] }],
  ["a leading slash anchors a glob",
    PROJECT, glob("/*.ts"), { paths: ["a.ts"] }],
  ["a trailing slash selects all below a folder",
    PROJECT, glob("src/d/"), { paths: ["src/d/e.ts", "src/d/f.test.ts"] }],
  ["an absolute glob inside the root is accepted",
    PROJECT, glob("$ROOT/src/*"), { paths: ["src/c.ts"] }],
  ["a glob that climbs out of the root is refused",
    PROJECT, glob("../*"), { code: "EOUTSIDE" }],
  ["an absolute glob outside the root is refused",
    PROJECT, glob("/etc/*"), { code: "EOUTSIDE" }],
  ["a glob matches inside an allowed folder",
    hits("../o/d/a", "../o/b"), glob("d/*", { path: "../o" }),
    { total_files: 1, has: ["/o/d/a"] }, { allow: ["$ROOT/../o"] }],
  ["a glob with ! excludes, wherever it stands in the list",
    PROJECT, glob(["!*.test.ts", "src/d/*"]), { paths: ["src/d/e.ts"] }],
  ["exclude prunes whole folders",
    PROJECT, glob("*", { exclude: ["src", "*.js"] }), { paths: ["a.ts"] }],
  ["semicolons and commas separate the globs in one string",
    PROJECT, glob("*.js; *.test.ts,!b*"), { paths: ["src/d/f.test.ts"] }],
  ["a comma can be part of a name in a glob",
    hits("qcom,a.yaml", "b.yaml"), glob("qcom,*.yaml"), { paths: ["qcom,a.yaml"] }],
  ["braces may nest, and may hold slashes",
    PROJECT, glob("{src/{c,x},lib/**/g}.ts"), { paths: ["lib/src/g.ts", "src/c.ts"] }],
  ["a range in braces matches each number in it",
    hits("v1", "v2", "v4"), glob("v{1..3}"), { paths: ["v1", "v2"] }],
  ["braces with no choice in them match themselves",
    hits("{{name}}/a"), glob("{{name}}/*"), { paths: ["{{name}}/a"] }],
  ["a glob of over 1,000 expansions is refused",
    {}, glob("{a,b}".repeat(10)), { code: "EBADINPUT", has: ["1000"] }],
  ["a set may be negated, and may name a POSIX class",
    hits("a1", "b1", "c1"), glob("[!a-b][[:digit:]]"), { paths: ["c1"] }],
  ["? matches one character, however many bytes it has",
    hits("😀", "ab"), glob("?"), { paths: ["😀"] }],
  ["route folders with brackets, parentheses and signs match as they are spelled",
    hits("app/[...all]/(a|b)/@m/+page.ts"), glob("app/[...all]/(a|b)/@m/+*.ts"), { total_files: 1 }],
  ["a bracket that is never closed matches itself",
    hits("a[b"), glob("a[*"), { paths: ["a[b"] }],
  ["a backslash makes a wildcard plain",
    hits("a*", "ab"), glob("a\\*"), { paths: ["a*"] }],
  ["an accent matches whether or not it is composed",
    hits("cafe\u0301/a", "th\u00e9"), glob(["caf\u00e9/*", "the\u0301"]), { total_files: 2 }],
  ["a glob of many stars does not hang",
    hits("a".repeat(250)), glob(`${"*?".repeat(100)}b`), { status: "no_match" }],
  ["a wildcard does not reach dot names",
    DOTS, glob("**/*.yml"), { paths: ["job.yml"] }],
  ["a glob that spells a dot file reaches it",
    DOTS, glob(".env*"), { paths: [".env", "d/.env.local"] }],
  ["a dot folder that one glob spells is reached by that glob only",
    DOTS, glob(["**/.ci/deep*", "j*"]), { paths: ["d/.ci/deep.yml", "job.yml"] }],
  ["a glob lifts no ignore rule",
    { ...DOTS, ".gitignore": ".env\n" }, glob(".env"), { status: "no_match", has: ["no path matched .env"] }],
  ["glob lists a named file only if it matches the pattern",
    PROJECT, glob("*.js", { path: ["a.ts", "b.js"] }), { paths: ["b.js"] }],
  ["grep searches a named file even if it does not match the glob",
    PROJECT, grep({ glob: "*.js", path: "a.ts" }), { paths: ["a.ts"] }],
  ["a type may be given by name or by extension",
    hits("a.py", "b.tsx", "c.zzz", "Makefile", "d.c"), grep({ type: ["python", ".tsx", "zzz", "make"] }),
    { paths: ["Makefile", "a.py", "b.tsx", "c.zzz"] }],
  ["a type and a glob both narrow a search",
    PROJECT, grep({ type: "ts", glob: "lib/**" }), { paths: ["lib/src/g.ts"] }],
  ["a type that holds a slash is refused",
    {}, grep({ type: "a/b" }), { code: "EBADINPUT", field: "type" }],
  ["glob refuses an empty pattern",
    {}, glob(""), { code: "EBADINPUT", field: "pattern" }],

  ["glob stops at its limit, and says how many more there are",
    hits(...numbered(5)), glob("*", { limit: 2 }),
    {
      paths: ["f000", "f001"], total_files: 5, next: { offset: 2 },
      has: ["[3 more: narrow the pattern or raise limit]"],
    }],
  ["a list of exactly as many paths as the limit is complete",
    hits("a", "b"), glob("*", { limit: 2 }), { text: "a\nb", complete: true }],
  ["glob says so when its answer is full",
    hits(...numbered(5)), glob("*"),
    { paths: ["f000", "f001"], has: ["[3 more: the answer was full at 9 bytes, narrow the pattern]"] },
    { maxBytes: 9 }],
  ["an offset past the last path is reported as past the end",
    hits("a"), glob("*", { offset: 1 }), { status: "no_match", kinds: ["past_end"] }],
  ["sorting by time gives the newest first, and ties in path order",
    TIMES, glob("*", { sort: "modified" }), { paths: ["b", "d", "c", "a"] }],
  ["sorting by time orders the whole tree before a page is cut",
    { ...TIMES, z: at(1.3e9) }, glob("*", { sort: "modified", limit: 1, offset: 1 }), { paths: ["b"], total_files: 5 }],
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
