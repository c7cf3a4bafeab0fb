import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { spawnSync } from "node:child_process";
import process from "node:process";
import { test } from "node:test";
import * as fc from "fast-check";
import { joined, runs } from "../support/arbitraries.ts";
import { run } from "../support/executable.ts";
import { rg } from "../support/oracles.ts";
import { numbered, plant, withTree } from "../support/trees.ts";

const WORDS = ["a", "ab", "b", "A", "foo", "Foo", "é", " ", " ", "-", "\n", "\n", "\n"];
const PLAIN = ["--no-symbol", "--head-limit=0", "-M0"];
// Starting cli.ts takes ten times as long as starting the executable.
const RUNS = process.env.DOWSE_COMMAND ? 600 : 40;

function trees(names: string[], words: string[]) {
  const text = joined([...WORDS, ...words], 24).map((text) =>
    Buffer.from(Buffer.from(text).toString("latin1").replaceAll("%", "\xff"), "latin1")
  );
  return fc.record(Object.fromEntries(names.map((name) => [name, text])));
}

function argsOf(flags: string, patterns: string[], paths: string[]) {
  const chosen = fc.array(fc.constantFrom(...flags.split(/,\s+/)), { maxLength: 5 });
  return fc.tuple(chosen, fc.constantFrom(...patterns), fc.constantFrom(...paths))
    .map((
      [flags, pattern, path],
    ) => [...flags.flatMap((flag) => flag.split(" ")), "-e", pattern, ...path ? path.split(" ") : []]);
}

function eventsOf(stdout: string) {
  const varies = ["elapsed", "elapsed_total", "coverage"];
  return stdout.split("\n").filter(Boolean).map((line) =>
    JSON.parse(line, (key, value) => varies.includes(key) ? undefined : value)
  );
}

test("dowse rg prints what ripgrep prints", () => {
  const flags = `-F, -i, -s, -S, -w, -x, -v, -U, -A1, -B2, -C1, -o, -r <$1|$0>, -r X, -l, -c, -q, -m1, -m2, -g *.c,
    -g !d, -g d/**, -g *.{log,md}, --iglob *.C, -t c, -T c, -t md, -n, -N, -H, -I, -0, -a, -u, -uu, -L, -d1,
    --files-without-match, --count-matches, --hidden, --no-ignore, --crlf, --multiline-dotall, --max-filesize 20,
    --heading, --no-heading, --column, --no-column, --vimgrep, --color always, --json, --json, -e b, -f patterns`;
  const patterns = [
    "a",
    "foo",
    "Foo",
    "(a)(b)?",
    "^a",
    "b$",
    "a|é",
    "\\w+",
    "a.",
    "o*",
    "^$",
    "a\\s+b",
    "(b)\\n",
    "a.b",
    "zzz",
    "(",
  ];
  const paths = ["", "", "", ".", "d", "a.c", "d/ a.c", "a.c missing"];
  const files = trees(["a.c", "b.md", "d/c.c", "d/e/f", ".h.c", "x.log"], ["\r\n", "%"]);
  const fixed = { ".ignore": "*.log\n", patterns: "foo\n-\n", link: { link: "d" } };
  return fc.assert(
    fc.asyncProperty(files, argsOf(flags, patterns, paths), (files, args) =>
      withTree({ ...files, ...fixed }, (cwd) => {
        const wanted = rg(cwd, ["--sort=path", "-n", "--column", "--no-require-git", ...args], { encoding: "latin1" });
        const got = run(["rg", ...PLAIN, ...args], { cwd, encoding: "latin1" });
        const view = wanted.stdout.startsWith("{") ? eventsOf : (stdout) => stdout;
        assert.deepEqual([view(got.stdout), got.status], [view(wanted.stdout), wanted.status]);
      })),
    runs(RUNS),
  );
});

test("dowse rg leaves large files early as ripgrep does, across buffers, pauses and threads", () => {
  // A pause comes after 400 KB, a buffer ends after 128 KiB, and 300 files start the threads.
  const filler = fc.constantFrom(0, 0, 70_000, 300_000).map((lines) => "x\n".repeat(lines));
  const text = fc.tuple(joined(WORDS, 12), filler, joined(WORDS, 12), filler).map((parts) => parts.join(""));
  const small = Object.fromEntries(numbered(320, "m/").map((name, at) => [name, at % 9 ? "b a\n" : "a\nb\n"]));
  const modes = fc.constantFrom("-l", "--files-without-match", "-q", "-m1", "-m2 -A1", "-m2 -c", "-v -l", "-v -m2 -c");
  const patterns = fc.constantFrom("a\\s+b", "[ab]\\n", "\\w\\s+[^x\\s]", "foo", "[^x\\n]");
  const agrees = (cwd) => (texts, mode, pattern, multiline, threads) => {
    plant(cwd, Object.fromEntries(texts.map((text, at) => [["a", "b", "m/100a", "m/300a", "z"][at], text])));
    const args = [...mode.split(" "), ...multiline ? ["-U"] : [], "-e", pattern];
    const wanted = rg(cwd, ["--sort=path", "-n", "--column", ...args], { encoding: "utf8" });
    const got = run(["--threads", threads, "rg", ...PLAIN, ...args], { cwd });
    assert.deepEqual([got.stdout, got.status], [wanted.stdout, wanted.status]);
  };
  const cases = [
    fc.array(text, { minLength: 5, maxLength: 5 }),
    modes,
    patterns,
    fc.constantFrom(true, true, false),
    fc.constantFrom("1", "2", "4"),
  ];
  return withTree(small, (cwd) => fc.assert(fc.asyncProperty(...cases, agrees(cwd)), runs(RUNS / 4)));
});

test("dowse rg prints the many matches of a long line as ripgrep does", () =>
  withTree({ a: `${"ab é ".repeat(9000)}\n`.repeat(2) }, (cwd) => {
    for (const flags of ["-o", "-r<$1>", "-o -r$1", "--color=always", "--json -rX", "-U -o", "--count-matches"]) {
      const args = [...flags.split(" "), "(a)b|é\\s*"];
      const view = flags.includes("json") ? eventsOf : (stdout) => stdout;
      const wanted = rg(cwd, ["-n", "--column", "--sort=path", ...args], { encoding: "utf8", maxBuffer: 1 << 26 });
      assert.deepEqual(view(run(["rg", ...PLAIN, ...args], { cwd }).stdout), view(wanted.stdout));
    }
  }));

test("dowse rg lists the files and the types that ripgrep lists", () =>
  withTree({ "a.c": "", "d/b.md": "", ".h": "", ".ignore": "d\n" }, (cwd) => {
    const commands = [
      ["--type-list"],
      ["--files"],
      ["--files", "-uu0"],
      ["--files", "-tc", "d", "."],
      ["--files", "-gz"],
    ];
    for (const args of commands) {
      const [wanted, got] = [rg(cwd, ["--sort=path", ...args]), run(["rg", ...PLAIN, ...args], { cwd })];
      assert.deepEqual([got.stdout, got.status], [String(wanted.stdout), wanted.status]);
    }
  }));

test("dowse grep prints what GNU grep prints", () => {
  const flags = `-i, -w, -x, -v, -A1, -B2, -C1, -1, -C0, -o, -l, -L, -c, -q, -m1, -m2, -n, -H, -h, -Z, -s, -a, -I, -e b,
    --include=*.c, --exclude=a*, --exclude-dir=e, --color=always`;
  const patterns = ["a", "foo", "^a", "b$", "a|é", "[a-z]+", "o*", "^$", "zzz"];
  // GNU grep walks in the order of the disk, so each folder has one entry.
  const paths = ["a.c", "a.c b.md", "d", "b.md d ./a.c", "a.c missing", "a.c binary"];
  return fc.assert(
    fc.asyncProperty(
      trees(["a.c", "b.md", "d/e/f.c"], []),
      argsOf(flags, patterns, paths),
      (files, args) =>
        withTree({ ...files, binary: "-foo\0-\n" }, (cwd) => {
          const env = { PATH: process.env.PATH, LC_ALL: "C.UTF-8" };
          const wanted = spawnSync("grep", ["-rE", ...args], { cwd, env, encoding: "utf8" });
          const got = run(["grep", ...PLAIN, "-rE", ...args], { cwd });
          assert.deepEqual([got.stdout, got.status], [wanted.stdout, wanted.status]);
        }),
    ),
    runs(RUNS),
  );
});
