import { type Case, glob, grep, testCases } from "../support/cases.ts";
import { hits, numbered } from "../support/trees.ts";

const hinted = (...has: string[]) => ({ status: "no_match", complete: true, kinds: ["hint"], has, lacks: ["private"] });
const PRIVATE = "hit private\n";
const LATIN_1 = Uint8Array.from("caf\xe9\n", (char) => char.charCodeAt(0));
const link = (to) => ({ link: to });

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
  ["a hint tells of a binary file in a hidden folder",
    { ".d/a": "hit private\0" }, grep(), hinted("(.d/a)", "hidden and binary", "name one in path")],
  ["a hint names all that stands before a match",
    { ".gitignore": "*.gen\n", "real/a.gen": PRIVATE, "app/.l": link("../real") }, grep({ path: "app" }),
    hinted("(app/.l/a.gen)", "hidden: true and no_ignore: true and follow: true")],
  ["a link that leaves the workspace is named and not read",
    { "../out/a": PRIVATE, l: link("../out") }, grep(), { ...hinted("1 link was not read (l)"), lacks: ["l/a"] }],
  ["a link that leads nowhere earns no hint", { a: "x\n", l: link("gone") }, grep(), { kinds: [] }],
  ["a lean hint names no field that a lean list lacks",
    { "real/a": PRIVATE, "app/l": link("../real") }, grep({ path: "app" }),
    { ...hinted("app/l/a", "name one in path"), lacks: ["follow"] }, { lean: true }],
  ["a hint tells of the other normal form",
    { a: "cafe\u0301 private\n" }, grep({ pattern: "caf\u00e9" }), hinted("NFD", "(a)")],
  ["a hint tells of other white space",
    { a: "int\tx=1 private\n" }, grep({ pattern: "int x = 1" }), hinted("int\\s+x\\s*=\\s*1", "(a)")],
  ["a hint tells of other white space in plain text",
    { a: "f(a,b) private\n" }, grep({ pattern: "f(a, b)", fixed: true }), hinted("f\\(a\\s*,\\s*b\\)", "(a)")],
  ["a hint tells of words that a line end parts",
    { a: "one\n  two private\n" }, grep({ pattern: "one two" }), hinted("across lines", "multiline: true")],
  ...["getUsr", "getUesr", "gteUser", "getUserr", "\\bgetUsr\\b"].map((pattern): Case => [
    `the nearest name to ${pattern} is given`,
    { a: "getUser(); private\n" }, grep({ pattern }), hinted("the nearest name is getUser]")]),
  ["a long name may be two edits away",
    { a: "parseRequestHeader private\n" }, grep({ pattern: "prseRequestHeaders" }), hinted("is parseRequestHeader]")],
  ["a name that is hidden is not given as the nearest",
    { a: "getUser\n" }, grep({ pattern: "getUsr" }), { lacks: ["getUser"] }, { hide: [{ path: "a" }] }],
  ["a hint names the files that are not UTF-8 where the pattern is beyond ASCII",
    { a: LATIN_1, b: "é\n" }, grep({ pattern: "café" }), hinted("1 file is not UTF-8 (a)", "encoding")],
  ["files that are not UTF-8 earn no hint for an ASCII pattern", { a: LATIN_1 }, grep(), { kinds: [] }],
  ["a hint names Git LFS pointers",
    { "a.csv": "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n" }, grep(), hinted("a.csv", "LFS")],
  ["a hint names a submodule that is not checked out",
    { ".git/": "", ".gitmodules": '[submodule "l"]\n\tpath = lib\n', "lib/": "" }, grep(), hinted("(lib/)")],
  ["a glob that matches only folders says so",
    hits("src/mw/cors/a"), glob("src/mw/*"), hinted("(src/mw/cors/)", "/**")],
  ["so does a glob of grep", hits("a/cors/b"), grep({ glob: "cors" }), { has: ["selected no file", "(a/cors/)"] }],
  ["a glob that matches only a link says so",
    { "AGENTS.md": "", "CLAUDE.md": link("AGENTS.md") }, glob("CLAUDE.*"), hinted("(CLAUDE.md)", "follow: true")],
  ["a glob is tried in another case", hits("Docs/README.md"), glob("docs/read*.md"), hinted("(Docs/README.md)")],
  ["the nearest file name is given", hits("a/config.ts", "b"), glob("confg.ts"), hinted("name is a/config.ts")],
  ["so is the same name with another extension", hits("a/config.ts"), glob("config.js"), hinted("is a/config.ts")],
  ["no file name is given that is not near", hits("a/config.ts"), glob("server.ts"), { kinds: [] }],
  ["there is no hint when hints are switched off",
    { a: "HIT\n", ".b": PRIVATE }, grep({ hints: false }), { text: "nothing matched hit" }],
]);

const beside = (text) => ({ status: "ok", complete: true, text: `a:1:hit\n[hint: ${text}]` });

// deno-fmt-ignore
testCases([
  ["a hidden file is named beside matches",
    hits("a", ".github/ci.yml"), grep(),
    beside("1 more file matches (.github/ci.yml), skipped as hidden; set hidden: true, or name one in path")],
  ["hidden files and links share one row of three names",
    { ...hits("a", ".b", ".c", ".d", "x/e"), l: link("x") }, grep({ exclude: "x" }),
    { kinds: ["hint"], has: ["4 more files match (.b, .c, .d, …)", "hidden: true and follow: true"] }],
  ["glob names them too", hits("a.yml", ".github/ci.yml"), glob("*.yml"), { has: ["(.github/ci.yml)"] }],
  ["what is ignored, pruned or binary earns no word beside matches",
    { ".gitignore": ".env\n*.gen\n", ".venv/.gitignore": "*\n", ".bin": "hit\0", l: link("node_modules/p"),
      ...hits("a", ".env", ".d/a.gen", ".venv/a", ".d/node_modules/a", "node_modules/q/a"), "node_modules/p/": "" },
    grep(), { text: "a:1:hit" }],
  ["a link whose target is searched anyway earns none",
    { ...hits("a", "d/b"), l: link("a"), m: link("d"), "d/up": link("..") }, grep(), { kinds: [] }],
  ["nor does a link that leaves the workspace",
    { ...hits("a", "../out/b"), l: link("../out") }, grep(), { kinds: [] }],
  ["nor does hidden text", hits("a", ".b"), grep(), { kinds: [] }, { hide: [{ path: ".b" }] }],
  ["nor does anything when hints are switched off", hits("a", ".b"), grep({ hints: false }), { kinds: [] }],
]);

const empty = (count, prefix) => Object.fromEntries(numbered(count, prefix).map((name) => [name, ""]));

// deno-fmt-ignore
testCases([
  ["hints look at 5,000 files at most, and say so",
    { ...empty(5000, "f"), z: "MISS\n" }, grep({ pattern: "miss" }), hinted("only the first files were checked")],
  ["a huge hidden folder does not keep a small one from being checked",
    { ...empty(2600, ".cache/"), ...hits("a", ".github/ci.yml") }, grep(),
    { kinds: ["hint"], has: ["(.github/ci.yml)", "not all skipped files were checked (.cache/); set hidden: true"] }],
  ["more ignored files than can be listed are not passed over in silence",
    { ...empty(2600, "o"), ".gitignore": "o*\n", oz: PRIVATE }, grep(), hinted("not all skipped", "no_ignore: true")],
], { slow: false });
