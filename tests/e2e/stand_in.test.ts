// `--compat` and the names `rg` and `grep`, without ripgrep or GNU grep installed.
// tests/oracles/stand_in.test.ts compares with them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { COMMAND, run } from "../support/executable.ts";
import { needs } from "../support/needs.ts";
import { withTree } from "../support/trees.ts";

const FILES = {
  "a.ts": "function f() {\n  return a+b;\n}\naab\n",
  ".hidden": "a+b\n",
  "node_modules/m": "a+b\n",
  "keys": "token=a+b\n",
  "many": "x\n".repeat(300),
  "parts": "aa\nSECRET\nbb\n",
  "blob": "a\0b\0c\nSECRET\nvisible\n",
  "../.ignore": "above\n",
  "above": "kept\n",
  "../outside": "a+b\n",
  ".dowse.json": JSON.stringify({
    version: 1,
    hide: [["keys", 1], ["parts", 2], ["blob", 2]].map(([path, start]) => ({ path, lines: [{ start, end: start }] })),
  }),
};

// deno-fmt-ignore
const COMMANDS = [
  ["--compat drops symbols, numbers and pruning",
    "rg --compat -F a+b", 0, "a.ts:  return a+b;\nnode_modules/m:a+b\n"],
  ["--compat may come before the subcommand",
    "--compat rg -F a+b a.ts", 0, "  return a+b;\n"],
  ["--compat lifts the cap",
    "rg --compat x many", 0, "x\n".repeat(300)],
  ["--compat gives no hint",
    "rg --compat AAB a.ts", 1, ""],
  ["--compat says that text is redacted",
    "rg --compat token", 1, "", /redacted/],
  ["--compat keeps to --root",
    "rg --compat --root . a ../outside", 2, "", /outside/],
  ["--compat reads the ignore files above",
    "rg --compat kept", 1, "", /redacted/],
  ["--compat reads none above --root",
    "rg --compat --root . kept", 0, "above:kept\n"],
  ["a NUL does not move the lines that are redacted",
    "rg --json -B1 SECRET|visible blob node_modules", 0, /^(?![^]*SECRET)[^]*hidden[^]*visible/],
  ["nor does it for the count of grep",
    "grep -c SECRET blob", 1, "0\n", /redacted/],
  ["--passthru shows a redacted line as its mark, which matches nothing",
    "rg --compat -n --passthru aa|hidden parts", 0, "1:aa\n2-[hidden]\n3-bb\n"],
  ["--passthru -U matches nothing across a redacted line",
    "rg --compat -nU --passthru aa\\n(.*\\n)?bb parts", 1, "1-aa\n2-[hidden]\n3-bb\n", /redacted/],
  ["-P refuses look-behind by name, and quotes what was typed",
    "grep --compat -oP (?<=a)\\w a.ts", 2, "", /look-around is not supported .*\(\?<=a\)\\w/],
  ["--compat is refused elsewhere",
    "--compat glob a", 2, /only for rg and grep/],
  ["grep --compat reads basic patterns, and every file",
    "grep --compat -rl a+b", 0, ".hidden\na.ts\nnode_modules/m\n"],
  ["grep --compat -o gives the longest match",
    "grep --compat -oE a|aa|aab a.ts", 0, "a\naab\n"],
  ["grep --compat takes a flag that is cut short",
    "grep --compat --line-n aab a.ts", 0, "4:aab\n"],
  ["grep --compat refuses one that may be either of two",
    "grep --compat --line aab a.ts", 2, "", /unknown flag --line;/],
  ["grep --compat refuses a backreference",
    "grep --compat \\(a\\)\\1 a.ts", 2, "", /backreference/],
  ["grep --compat takes braces with nothing before them for text",
    "grep --compat -cE {}|^{ a.ts", 1, "0\n"],
  ["grep --compat refuses two syntaxes",
    "grep --compat -EF a a.ts", 2, "", /-E and -F/],
  ["dowse rg takes -P without --compat",
    "rg -oP --no-symbol \\Qa+\\E\\w a.ts", 0, "2:10:a+b\n"],
  ["-P refuses what cannot be rewritten",
    "rg -P a\\Kb", 2, "", /\\K is not supported/],
  ["a bad glob is an error",
    "rg -g [ a", 2, "", /glob/],
  ["--stats counts past the head limit",
    "rg --stats --head-limit 1 x many", 0, /^1:1:\[-\] x\n\n300 matches\n/, /299 more matching lines/],
  ["--passthru keeps to the head limit",
    "rg --passthru --head-limit 2 --no-symbol aab a.ts", 0, "1-function f() {\n2-  return a+b;\n", /2 more lines/],
  ["a bad --colors is refused",
    "rg --colors match:fg:pink a", 2, "", /--colors takes/],
  ["hyperlinks are refused where they would show",
    "rg --color always --hyperlink-format default a", 2, "", /--hyperlink-format is not supported/],
];

for (const [name, args, status, stdout, stderr = /^$/] of COMMANDS) {
  test(name, () =>
    withTree(FILES, (cwd) => {
      const ran = run(args.split(" "), { cwd });
      if (typeof stdout === "string") assert.equal(ran.stdout, stdout);
      else assert.match(ran.stdout, stdout);
      assert.match(ran.stderr, stderr);
      assert.equal(ran.status, status);
    }));
}

test("the file that takes the output is left out only where the emulated program leaves it out", () =>
  withTree({ log: "hit\n" }, (cwd) => {
    const statusOf = (line) => {
      const log = fs.openSync(`${cwd}/log`, "a");
      const { status } = run(["--compat", ...line.split(" ")], { cwd, stdio: ["ignore", log, "ignore"] });
      fs.closeSync(log);
      return status;
    };
    const lines = ["grep -q hit log", "grep -c hit log", "grep hit log", "rg -l hit log", "rg hit ."];
    assert.deepEqual(lines.map(statusOf), [0, 0, 2, 0, 1]);
  }));

// Deno and Bun resolve a link to a script before they name it. scripts/check_packages.ts tries the npm command.
test("a link named rg or grep stands in for it", needs("executable", "links"), () =>
  withTree(FILES, (cwd) => {
    const printed = (name, ...args) => {
      fs.symlinkSync(COMMAND[0], `${cwd}/../${name}`);
      return spawnSync(name, args, { cwd, env: { PATH: `${cwd}/..` }, encoding: "utf8" }).stdout;
    };
    assert.equal(printed("rg", "a+b", "a.ts"), "aab\n");
    assert.equal(printed("grep", "a+b", "a.ts"), "  return a+b;\n");
  }));
