import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import picomatch from "picomatch";
import { runs } from "../support/arbitraries.ts";
import { glob, grep, testCases } from "../support/cases.ts";
import { fileSets, listed, wildcardPaths } from "../support/globbing.ts";
import { SOURCES } from "../support/samples.ts";
import { hits } from "../support/trees.ts";

const DOTS = hits(".env", "d/.env.local", ".ci/job.yml", ".ci/.secret.yml", "job.yml", "d/.ci/deep.yml");

// deno-fmt-ignore
testCases([
  ["a glob with no slash matches a name at any depth",
    SOURCES, glob("?.js"), { text: "b.js", total_files: 1 }],
  ["a glob with a slash matches a path from the root",
    SOURCES, glob("src/*.ts"), { paths: ["src/c.ts"] }],
  ["a glob with a slash also matches from the request's path",
    SOURCES, glob("d/e.*", { path: "src" }), { paths: ["src/d/e.ts"] }],
  ["a glob matches from the root even when a path is given",
    SOURCES, glob("src/d/e.*", { path: "src" }), { paths: ["src/d/e.ts"] }],
  ["a leading ./ anchors a glob",
    SOURCES, glob("./*.ts"), { paths: ["a.ts"] }],
  ["a leading slash anchors a glob",
    SOURCES, glob("/*.ts"), { paths: ["a.ts"] }],
  ["a trailing slash selects all below a folder",
    SOURCES, glob("src/d/"), { paths: ["src/d/e.ts", "src/d/f.test.ts"] }],
  ["an absolute glob inside the root is accepted",
    SOURCES, glob("$ROOT/src/*"), { paths: ["src/c.ts"] }],
  ["a glob that climbs out of the root is refused",
    SOURCES, glob("../*"), { code: "EOUTSIDE" }],
  ["an absolute glob outside the root is refused",
    SOURCES, glob("/etc/*"), { code: "EOUTSIDE" }],
  ["a glob matches inside an allowed folder",
    hits("../o/d/a", "../o/b"), glob("d/*", { path: "../o" }),
    { total_files: 1, has: ["/o/d/a"] }, { allow: ["$ROOT/../o"] }],
  ["a glob with ! excludes, wherever it stands in the list",
    SOURCES, glob(["!*.test.ts", "src/d/*"]), { paths: ["src/d/e.ts"] }],
  ["exclude prunes whole folders",
    SOURCES, glob("*", { exclude: ["src", "*.js"] }), { paths: ["a.ts"] }],
  ["semicolons and commas separate the globs in one string",
    SOURCES, glob("*.js; *.test.ts,!b*"), { paths: ["src/d/f.test.ts"] }],
  ["a comma can be part of a name in a glob",
    hits("qcom,a.yaml", "b.yaml"), glob("qcom,*.yaml"), { paths: ["qcom,a.yaml"] }],
  ["braces may nest, and may hold slashes",
    SOURCES, glob("{src/{c,x},lib/**/g}.ts"), { paths: ["lib/src/g.ts", "src/c.ts"] }],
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
  ["a type may be given by name or by extension",
    hits("a.py", "b.tsx", "c.zzz", "Makefile", "d.c"), grep({ type: ["python", ".tsx", "zzz", "make"] }),
    { paths: ["Makefile", "a.py", "b.tsx", "c.zzz"] }],
  ["a type and a glob both narrow a search",
    SOURCES, grep({ type: "ts", glob: "lib/**" }), { paths: ["lib/src/g.ts"] }],
  ["a type that holds a slash is refused",
    {}, grep({ type: "a/b" }), { code: "EBADINPUT", field: "type" }],
]);

test("globs match as picomatch's do", () =>
  fc.assert(
    fc.asyncProperty(fileSets, wildcardPaths(["{a,out}", "*.{c,log}"]), async (files, pattern) => {
      const spelled = (pattern.includes("/") ? pattern : `**/${pattern}`).replace(/\*\*$/, "**/*");
      const matches = picomatch(spelled, { dot: true, posix: true, strictSlashes: true, fastpaths: false });
      assert.deepEqual(await listed(files, pattern), Object.keys(files).filter((path) => matches(path)).sort());
    }),
    runs(400),
  ));
