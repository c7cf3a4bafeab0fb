// Whatever is wrong with a rules file, and however a file is asked for, its secret is in no output.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import * as fc from "fast-check";
import { openWorkspace, tools } from "../../mod.ts";
import { allRuns, runs } from "../support/arbitraries.ts";
import { run } from "../support/executable.ts";
import { withHistory } from "../support/history.ts";
import { has } from "../support/needs.ts";
import { namesUnder, withTree } from "../support/trees.ts";

const PATH = "config/prod.py";
const TEXT = 'import os\ndef connect(key="s3cret"):\n    return key\n';
const SECRET = /s3cret/i;
const LINES = [{ start: 2, end: 2 }];
const SPANS = [{ start_line: 2, start_column: 18, end_line: 2, end_column: 23 }];
const PATHS = [PATH, ` ${PATH} `, "CONFIG/Prod.py", "prod.py", "config\\prod.py", "/config", "*.py", `${PATH}:2`];

const rules = fc.constantFrom(...PATHS).chain((path) =>
  fc.constantFrom(
    ...[path, { path }, { path, lines: LINES }, { path, spans: SPANS }, { path, lines: [], spans: [] }],
    ...[{ path, pattern: 'key="(\\w+)' }, { pattern: "s3c[a-z]+" }, { path, pattern: "(s3c" }, { file: path }],
    ...[2, "2", "2-3", [2], [[2, 2]], LINES[0], [{ start: 2 }], [{ start: 3, end: 2 }], [{ start: 0, end: 2 }]]
      .map((lines) => ({ path, lines })),
    ...[{ path, line: 2 }, { path: [path] }, [path], { path, spans: LINES }, { path, pattern: ["s3cret"] }],
  )
);

/** Slips in the punctuation and the names of fields. One inside a path or a number would be another, valid rule. */
const SLIPS = [
  ...['"', "{", "}", "[", "]", ",", ":"].flatMap((sign) =>
    ["", sign + sign, "'", "“", ";"].map((typed) => [sign, typed])
  ),
  ...["hide", "path", "lines", "spans", "start", "end", "pattern", "version"].flatMap((name) =>
    [name.slice(1), name.toUpperCase(), `${name} `].map((typed) => [`"${name}"`, `"${typed}"`])
  ),
];

/** The offsets at which a token of the JSON starts or ends with `part`. */
function offsetsOf(part: string, text: string): number[] {
  return Array.from(text.matchAll(/"(?:[^"\\]|\\.)*"|[^]/g)).flatMap(({ 0: token, index }) => [
    ...token.startsWith(part) ? [index] : [],
    ...part === '"' && token.length > 1 ? [index + token.length - 1] : [],
  ]);
}

const rulesFiles = fc.tuple(rules, fc.constantFrom(...SLIPS), fc.nat(), fc.constantFrom("none", "slip", "slip", "cut"))
  .map(([rule, [part, typed], pick, damage]) => {
    const text = JSON.stringify({ version: 1, hide: [rule] }, null, pick % 2);
    const offsets = offsetsOf(part, text);
    const at = offsets[pick % offsets.length];
    if (damage === "cut") return text.slice(0, pick % text.length);
    return damage === "none" || at === undefined ? text : text.slice(0, at) + typed + text.slice(at + part.length);
  });

const REQUESTS = [
  ["read", { path: PATH }],
  ["read", { symbol: "connect" }],
  ["grep", { pattern: "key|os", context: 2, bodies: true }],
  ["grep", { pattern: "S3CRE." }],
  ["grep", { pattern: "def $F($$$): $$$", syntax: true }],
  ["grep", { pattern: "return $A", syntax: true, bodies: true }],
  ["code_search", { pattern: "connect" }],
  ["find", { query: "connect with a key" }],
  ["outline", { path: ".", signatures: true }],
  ["references", { symbol: ["connect", "key", "os", PATH], depth: 2 }],
  ["references", { symbol: "s3crex" }],
  ["trace", { from: "connect" }],
  ["trace", { from: "connect", to: `${PATH}:2` }],
  ["changes", {}],
  ["changes", { since: "HEAD^!", callers: true, path: PATH }],
  ["changes", { since: "HEAD..HEAD~1" }],
  ["read", { path: PATH, rev: "HEAD" }],
  ["grep", { pattern: "key", rev: "HEAD", bodies: true }],
  ["outline", { path: ".", signatures: true, rev: "HEAD" }],
  ["glob", { pattern: "*" }],
  ["tree", {}],
  ["status", {}],
  ["edit", { targets: [{ path: PATH, old: "import os", new: "import re" }], dry_run: true }],
  ["edit", { targets: [{ path: PATH, old: 'def connect(key=""):', new: "" }] }],
  ["edit", { targets: [{ path: PATH, file_hash: "0000", ops: "delete 1" }] }],
  ["replace", { pattern: "def $F(key=$A): $$$B", replacement: "$F = [$A, $A]", syntax: true, dry_run: true }],
  ["edit", { targets: [{ path: "config/os.py", move_to: "config/system.py" }], dry_run: true }],
  ["edit", { targets: [{ path: PATH, delete: true }], dry_run: true }],
  ["edit", { targets: [{ path: PATH, move_to: "moved.py", old: "return", new: "yield" }], dry_run: true }],
  ["edit", { targets: [{ path: "config", move_to: "settings" }], dry_run: true }],
  ["replace", { pattern: "return (key)", replacement: "yield $1" }],
  ["replace", { pattern: "connect\\((.*)\\)", replacement: "open($1, $1)" }],
  ["rename", { symbol: "connect", to: "open_link", dry_run: true }],
  ["rollback", {}],
  ["read", { path: PATH }],
];

const COMMANDS = [
  ["rg", "-C2", "key"],
  ["rg", "--json", "--passthru", "os"],
  ["rg", "--compat", "-o", "-r", "$0", '".*'],
  ["grep", "-rv", "zzz"],
  ["grep", "--compat", "", PATH],
  ["rg", "-f", PATH],
  ["outline", PATH],
  ["find", "connect"],
  ...has("git") ? [["changes"]] : [],
];

const COMMITS = [{ "config/os.py": "" }, { [PATH]: TEXT.replace("key=", "old=1, key=") }];
/** The files of a repository whose last commit added an older version of the secret's file. */
const HISTORY = !has("git") ? { ".git/HEAD": "ref: refs/heads/main\n" } : await withHistory(COMMITS, (root) => {
  const names = namesUnder(`${root}/.git`).filter((name) => fs.statSync(`${root}/.git/${name}`).isFile());
  return Object.fromEntries(names.map((name) => [`.git/${name}`, fs.readFileSync(`${root}/.git/${name}`)]));
});

function withRules(text: string, use) {
  return withTree({ ...HISTORY, ".dowse.json": text, [PATH]: TEXT, "config/os.py": "" }, use);
}

test("the requests cover every tool, and show the secret where no rule hides it", () =>
  withRules("{}", async (root) => {
    assert.deepEqual(new Set(REQUESTS.map(([name]) => name)), new Set(tools.map(({ name }) => name)));
    const workspace = openWorkspace({ root, write: true });
    let shown = 0;
    for (const [tool, request] of REQUESTS) {
      shown += Number(SECRET.test(JSON.stringify(await workspace.call(tool, request))));
    }
    assert.ok(shown >= (has("git") ? 18 : 12), `only ${shown} answers show it`);
  }));

test("no tool or diff shows a planted secret, whatever the mistake in the rules", async () => {
  const outcomes = { denied: 0, hidden: 0 };
  await fc.assert(
    fc.asyncProperty(
      rulesFiles,
      fc.boolean(),
      fc.boolean(),
      (text, lean, startsBelow) =>
        withRules(text, async (top) => {
          const root = startsBelow ? `${top}/config` : top;
          // `status` would start each workspace's threads, which no search of one file uses.
          await using workspace = openWorkspace({ root, write: true, lean, threads: 1 });
          const answers = [];
          for (const [tool, request] of REQUESTS) {
            const asked = JSON.stringify(request).replaceAll(PATH, startsBelow ? "prod.py" : PATH);
            answers.push(await workspace.call(tool, JSON.parse(asked)));
          }
          assert.doesNotMatch(JSON.stringify(answers), SECRET);
          assert.deepEqual(answers.filter(({ error }) => error?.code === "EINTERNAL"), []);
          const isDenied = answers[0].error?.code === "EDENIED";
          outcomes[isDenied ? "denied" : "hidden"]++;
          if (isDenied) assert.match(answers[0].text, /\.dowse\.json has a mistake: at line \d+, column \d+/);
          assert.equal(fs.readFileSync(`${top}/${PATH}`, "utf8"), TEXT);
        }),
    ),
    allRuns(100),
  );
  assert.ok(outcomes.denied > 30 && outcomes.hidden > 5, JSON.stringify(outcomes));
});

test("nor does a command, which exits with 2 for a mistake", () =>
  fc.assert(
    fc.asyncProperty(rulesFiles, fc.constantFrom(...COMMANDS), (text, args) =>
      withRules(text, async (cwd) => {
        const { stdout, stderr, status } = run(args, { cwd });
        assert.doesNotMatch(stdout + stderr, SECRET);
        const { error } = await openWorkspace({ root: cwd }).call("read", { path: PATH });
        if (error) assert.deepEqual([status, /has a mistake/.test(stdout + stderr)], [2, true]);
      })),
    runs(24),
  ));

test("a mistake does not stop a listing, nor a search of standard input", () =>
  withRules("{", (cwd) => {
    assert.equal(run(["rg", "--files"], { cwd }).stdout, `config/os.py\n${PATH}\n`);
    assert.equal(run(["rg", "zzz"], { cwd, input: "one\n" }).status, 1);
  }));
