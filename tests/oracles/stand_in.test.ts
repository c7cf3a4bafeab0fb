// Under --compat, stdout and the exit code are those of ripgrep 15 and of GNU grep.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import process from "node:process";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { joined, runs } from "../support/arbitraries.ts";
import { run, runProgram } from "../support/executable.ts";
import { GREP_FLAGS, outcomes, posixNoise, posixPatterns, RG_FLAGS, someOf, texts } from "../support/emulated.ts";
import { RG } from "../support/oracles.ts";
import { PROJECT } from "../support/project.ts";
import { plant, withTree } from "../support/trees.ts";

// Starting cli.ts takes ten times as long as starting the executable.
const RUNS = process.env.DOWSE_COMMAND ? 600 : 40;

function agrees(name, args, options) {
  const [got, wanted] = outcomes(name, args, options);
  assert.deepEqual(got, wanted, `${name} ${JSON.stringify(args)}\n${JSON.stringify({ got, wanted }).slice(0, 2000)}`);
  return got;
}

const RG_TEXTS = [
  "a.c",
  "b.md",
  "d/c.c",
  "d/e/f",
  "d.c",
  ".h.c",
  "x.log",
  "node_modules/n.c",
  "d/v.c",
  "E.C",
  "g",
  "r.c",
];
const RG_FIXED = {
  "../.ignore": "n.c\n",
  "../config/git/ignore": "g\n",
  ".ignore": "*.log\n",
  ".gitignore": "v.c\ne.c\n",
  "d/.rgignore": "!x.log\n",
  "d/x.log": "foo a\n",
  rules: "r.c\n!b.md\n",
  patterns: "foo\n-\n",
  link: { link: "d" },
  wide: Buffer.from("\ufeffa foo\nb\n", "utf16le"),
};
const REPOSITORY = { ".git/HEAD": "a\n", ".git/info/exclude": "d.c\n" };

/** Gives each file times of its own. A time of access in the future is not changed by reading. */
function rgOptionsIn(cwd) {
  const files = fs.readdirSync(cwd, { recursive: true }).filter((name) => !name.startsWith("link")).sort();
  for (const [at, name] of files.entries()) fs.utimesSync(`${cwd}/${name}`, 4e9 + at * 11 % 97, 1e9 + at * 7 % 97);
  return { cwd, env: { XDG_CONFIG_HOME: `${cwd}/../config`, HOME: `${cwd}/..`, GIT_CONFIG_GLOBAL: undefined } };
}

/** See "Known differences" in docs/front-ends.md. */
function isKnownToDiffer(args) {
  const has = (names) => args.some((arg) => names.test(arg));
  const [inverts, limits, spreads] = [/^(-v|--invert-match)$/, /^(-m\d|--max-count)/, /^(-U|--multiline)$/].map(has);
  return (limits && inverts && spreads) ||
    (limits && (inverts || has(/^-[AC]|context=|^--passt/)) && has(/^--(json|stats)$/)) ||
    (has(/^-P$|pcre2$|hybrid|engine=auto/) && has(/\\n|^\^\$$/)) ||
    // A file and a link to it have the same times, which leaves their order to the disk.
    (has(/^(-L|--follow|link)$/) && has(/modified|accessed/)) ||
    (has(/^--type-list$/) && has(/^\[$/));
}

test("rg agrees on random flags, files and patterns", () => {
  const patterns = String.raw`a foo Foo (a)(b)? ^a b$ a|é \w+ a. o* ^$ a\s+b (b)\n a.b zzz (`.split(" ");
  const paths = ["", "", "", "", ".", "d", "a.c", "d/ a.c", "a.c missing", "-", "link ./b.md", "../w/d"];
  const files = fc.record(Object.fromEntries(RG_TEXTS.map((name) => [name, texts(["\r\n", "%"])])));
  const parts = [files, fc.boolean(), someOf(RG_FLAGS), fc.constantFrom(...patterns), fc.constantFrom(...paths)];
  return fc.assert(
    fc.asyncProperty(...parts, (files, isRepository, flags, pattern, path) => {
      const args = [...flags.flat(), "-e", pattern, ...path ? path.split(" ") : []];
      fc.pre(!isKnownToDiffer(args));
      const isPerl = args.some((arg) => /^-P$|pcre2$/.test(arg));
      if (isPerl) {
        for (const text of Object.values(files)) text.forEach((byte, at) => text[at] = byte === 255 ? 37 : byte);
      }
      const marked = !args.some((arg) => arg.startsWith("-E")) && { marked: "\ufeffa\n" };
      return withTree({ ...files, ...RG_FIXED, ...marked, ...isRepository && REPOSITORY }, (cwd) => {
        agrees("rg", args, { ...rgOptionsIn(cwd), input: path === "-" ? files["a.c"] : undefined });
      });
    }),
    runs(2 * RUNS),
  );
});

const SAMPLE = " a foo\nb\n\n-\nFoo ab é\r\n\tfoo\nx\nx\nx\nx\nx\nfoo";

test("rg agrees on each flag by itself", () => {
  const files = Object.fromEntries(RG_TEXTS.map((name) => [name, SAMPLE]));
  return withTree({ ...files, ...RG_FIXED, ...REPOSITORY, binary: "foo\0" }, (cwd) => {
    for (const flag of Object.values(RG_FLAGS).flat()) agrees("rg", [...flag, "-e", "fo+"], rgOptionsIn(cwd));
  });
});

test("rg agrees on files that are binary from their start, or turn so later", () => {
  const filler = "x\n".repeat(100_000);
  const files = { early: "foo\n\0foo\n", late: `foo\n${filler}foo\0\nfoo\n`, none: `${filler}\0\n`, text: "foo\n" };
  const flags = ["", "-c", "-l", "--files-without-match", "-c --include-zero", "-q", "--binary", "-a", "-m1", "-I -n"];
  return withTree(files, (cwd) => {
    for (const flag of [...flags, "--binary -c", "--no-mmap", "--mmap", "--heading", "-A1"]) {
      for (const paths of [[], ["early"], ["late", "none", "text"]]) {
        agrees("rg", [...flag.split(" ").filter(Boolean), "foo", ...paths], { cwd });
      }
    }
    const offsets = ({ stdout }) => stdout.match(/"binary_offset":\w+/g);
    for (const paths of [[], ["early", "late", "text"]]) {
      const [got, wanted] = outcomes("rg", ["--json", "foo", ...paths], { cwd }).map(offsets);
      assert.deepEqual(got, wanted);
      assert.match(got.join(), /\d/);
    }
  });
});

test("rg orders files by when they were made", () =>
  withTree({}, async (cwd) => {
    for (const name of ["b", "d/c", "a"]) await sleep(20, plant(cwd, { [name]: "" }));
    assert.equal(agrees("rg", ["--files", "--sort=created"], { cwd }).stdout, "b\nd/c\na\n");
    agrees("rg", ["--files", "--sortr=created"], { cwd });
  }));

test("rg reads its configuration file", () =>
  withTree({ a: SAMPLE, ".b": SAMPLE, "../rc": "# a comment\r\n\r\n  --hidden \r\n-C\r\n1\r\n--glob=!a b" }, (cwd) => {
    for (const file of ["../rc", "../missing", "", "/dev/null"]) {
      for (const flags of [[], ["--no-config"], ["--no-hidden", "-C0"]]) {
        agrees("rg", [...flags, "foo"], { cwd, env: { RIPGREP_CONFIG_PATH: file } });
      }
    }
  }));

test("rg takes the calls that agents and editors make", () => {
  const calls = {
    opencode: [
      "-nH --hidden --follow --no-messages --field-match-separator=| --regexp fo+ --glob *.c .",
      "--files --glob=!.git/* --follow --hidden --max-depth=3",
      "--json --hidden --glob=!.git/* --follow --max-count=2 -- foo",
    ],
    geminiCli: [
      "--json --ignore-case --regexp foo --hidden --no-ignore-vcs --no-ignore-exclude --ignore-file rules -j4 .",
      "--json --fixed-strings foo --context 1 --glob !node_modules --max-count 5 --threads 4 d",
    ],
    codex: ["--files-with-matches --sortr=modified --regexp foo --no-messages --glob *.c -- .", "--files"],
    vsCode: [
      "--files --hidden --case-sensitive --no-require-git -g !**/.git --no-ignore-parent --follow --no-config",
      "--hidden --no-require-git --ignore-case -g !**/.git --max-filesize 17179869184 --no-ignore-parent --follow " +
      "--crlf --engine auto --regexp fo+\\b --no-config --no-ignore-global --json --multiline -- .",
      "--hidden --no-require-git --case-sensitive --no-ignore --encoding windows-1252 --crlf --pcre2 " +
      "--regexp \\bfoo\\b --no-config --json --before-context 1 --after-context 1 -- .",
    ],
  };
  const files = Object.fromEntries(RG_TEXTS.map((name) => [name, SAMPLE]));
  return withTree({ ...files, ...RG_FIXED, ...REPOSITORY }, (cwd) => {
    for (const call of Object.values(calls).flat()) {
      assert.equal(agrees("rg", call.split(" "), rgOptionsIn(cwd)).status, 0, call);
    }
  });
});

// GNU grep walks in the order of the disk, so each folder has one entry.
const GREP_TEXTS = ["a.c", "b.md", "d/e/f.c", "h/.git/.f"];
const GREP_FIXED = { binary: "-foo\0-\n", patterns: "foo\n-\n", rules: "*.md\n", "l/link": { link: "../d" } };
const LOCALES = fc.constantFrom("C.UTF-8", "C");

test("grep agrees on random flags, files and patterns", () => {
  const patterns = String.raw`a foo ^a b$ a\|é a|b [a-z]\+ o* ^$ . zzz \(`.split(" ");
  const paths = ["a.c", "a.c b.md", "d", "b.md d/ ./a.c", "a.c missing", "a.c binary", "- h", "l l/link", "d/e/f.c"];
  const files = fc.record(Object.fromEntries(GREP_TEXTS.map((name) => [name, texts(["\r\n"])])));
  const parts = [files, LOCALES, someOf(GREP_FLAGS), fc.constantFrom(...patterns), fc.constantFrom(...paths)];
  return fc.assert(
    fc.asyncProperty(...parts, (files, LC_ALL, flags, pattern, path) => {
      const args = [...flags.flat(), "-e", pattern, ...path.split(" ")];
      // GNU grep 3.8 then selects nothing.
      fc.pre(!args.includes("-m") || !args.some((arg) => /^-v|^--inv/.test(arg)));
      return withTree({ ...files, ...GREP_FIXED }, (cwd) => {
        agrees("grep", args, { cwd, env: { LC_ALL }, input: files["a.c"] });
      });
    }),
    runs(2 * RUNS),
  );
});

test("grep agrees on each flag by itself", () =>
  withTree({ ...Object.fromEntries(GREP_TEXTS.map((name) => [name, SAMPLE])), ...GREP_FIXED }, (cwd) => {
    for (const flag of Object.values(GREP_FLAGS).flat()) {
      agrees("grep", [...flag, "-e", "foo*", "a.c", "-", "b.md", "binary", "d", "l"], { cwd, input: SAMPLE });
    }
  }));

test("grep -r searches every file of the working directory, and not stdin", () => {
  const files = { ...RG_FIXED, ...REPOSITORY, "node_modules/a": "a\n", latin: Buffer.from("a\xe9\na\n", "latin1") };
  return withTree({ ...files, "d/loop": { link: ".." } }, (cwd) => {
    for (const flags of ["-r", "-R", "-rc", "-rI", "-ra", "-rlZ --include=*.log", "-ro", "-rL --exclude-dir=.git"]) {
      for (const LC_ALL of ["C", "C.UTF-8"]) {
        agrees("grep", [...flags.split(" "), "a"], { cwd, env: { LC_ALL }, input: "a\n", sortsLines: true });
      }
    }
  });
});

const SUBJECTS = joined([..."aaabbbcAé.-,1 _]*\\^$(){}|+?", "\n", "\n", "\n", "\n", "\n"], 400, 300);

for (const [syntax, flag] of [["basic", "-G"], ["extended", "-E"]]) {
  const agreesOn = (patterns, flagged) => {
    const flags = fc.constantFrom("-n", ...flagged.split(" "));
    const property = fc.property(patterns, SUBJECTS, flags, LOCALES, (pattern, input, flags, LC_ALL) => {
      // See "Known differences" in docs/front-ends.md.
      fc.pre(flags !== "-w" || runProgram(["grep", flag, "-e", pattern], { input: "\n" }).status !== 0);
      fc.pre(flag === "-E" || !/\$[)|]/.test(pattern));
      agrees("grep", [flag, flags, "-e", pattern], { env: { LC_ALL }, input: Buffer.from(input) });
    });
    fc.assert(property, runs(RUNS / 2));
  };
  test(`grep agrees on random ${syntax} patterns`, () =>
    agreesOn(posixPatterns(syntax === "basic"), "-o -o -ob -io -w -x -vc"));
  test(`grep agrees on which ${syntax} patterns are bad, and on the lines that odd ones select`, () =>
    agreesOn(posixNoise(), "-i"));
}

for (const [name, program, groups] of [["rg", RG, RG_FLAGS], ["grep", "grep", GREP_FLAGS]]) {
  const said = (flag) => spawnSync(program, [flag], { encoding: "utf8" }).stdout;

  test(`each flag in the help of ${name} is compared above, or is refused by name as the manual says`, () => {
    const compared = Object.values(groups).flat(2).map((word) => /^--[\w-]+|^-./.exec(word)?.[0]);
    const asks = ["--help", "-V", "--version", ...name === "rg" ? ["-h"] : []];
    const help = said("--help");
    const heads = help.match(/^ {2,6}-.*/gm).flatMap((line) => line.trim().split(/ {2}/)[0].match(/(?<!\S)-[\w.-]+/g));
    const undoing = name === "rg" ? [...help.matchAll(/disabled\s+with\s+(--[\w-]+)/g)].map(([, flag]) => flag) : [];
    const listed = new Set([...heads, ...undoing].filter((flag) => flag !== "-NUM"));
    assert.ok(listed.size > 70, `only ${listed.size} flags were read from the help`);
    const refused = [...listed].filter((flag) => !compared.includes(flag) && !asks.includes(flag));
    const manual = fs.readFileSync(`${PROJECT}docs/front-ends.md`, "utf8");
    const row = new RegExp(`^\\| \`${name}\` .*`, "gm");
    const documented = manual.split("## What is refused")[1].split("\n## ")[0].match(row).join().match(
      /(?<=`)-[\w-]+/g,
    );
    assert.deepEqual(documented.sort(), refused.sort());
    for (const flag of refused) {
      const { status, stdout, stderr } = run(["--compat", name, flag, "x", "x"]);
      assert.deepEqual([status, stdout], [2, ""]);
      assert.match(stderr, new RegExp(`^dowse ${name}: ${flag} is not supported: `));
    }
    for (const flag of asks) assert.equal(run(["--compat", name, flag, "-l"]).status, 0);
  });

  test(`${name} --version opens as a program that reads it expects`, () => {
    const shape = (text) => /^\D+\d+\./.exec(text)[0];
    assert.equal(shape(run(["--compat", name, "--version"]).stdout), shape(said("--version")));
  });
}
