import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import process from "node:process";
import { test } from "node:test";
import { assertAnswer, glob, grep } from "../support/cases.ts";
import { ask, COMMAND, converse, run } from "../support/executable.ts";
import { needs } from "../support/needs.ts";
import { hits, numbered, withTree } from "../support/trees.ts";

/** A match, and then text on which this pattern's DFA thrashes for minutes. */
const ENDLESS = { pattern: "hit|[ab]*a[ab]{900}[^ab]", timeout_ms: 0 };
const endlessTree = () => {
  let state = 1;
  const noise = Uint8Array.from(
    { length: 8 << 20 },
    () => 97 + ((state = Math.imul(state, 1103515245) + 12345) >>> 30 & 1),
  );
  noise.set(new TextEncoder().encode("hit\n"));
  return { a: noise };
};

test("answers come in order, and the last gives the exit code", () =>
  withTree(hits("a"), (root) => {
    const { status, answers, stderr } = ask(root, [grep({ id: 1 }), { id: "x", tool: "nope" }, glob("*.c")]);
    const outcomes = answers.map(({ id, status }) => [id, status]);
    assert.deepEqual(outcomes, [[1, "ok"], ["x", "error"], [undefined, "no_match"]]);
    assert.deepEqual([status, stderr], [1, ""]);
    assert.deepEqual([ask(root, [grep()]).status, ask(root, [{}]).status, ask(root, []).status], [0, 2, 0]);
  }));

test("a request is answered while stdin stays open", () =>
  withTree(hits("a"), async (root) => {
    const dowse = converse(root);
    dowse.child.stdin.write("nonsense\n");
    assertAnswer(await dowse.next(), { code: "EBADINPUT" });
    dowse.child.stdin.write(JSON.stringify(grep(), null, 2));
    assertAnswer(await dowse.next(), { text: "a:1:hit" });
    assert.equal(await dowse.end(), 0);
  }));

test("a cancel stops a request inside one line, or before it starts", () =>
  withTree(endlessTree(), async (root) => {
    const dowse = converse(root);
    dowse.send(grep({ id: 1, stream: true, ...ENDLESS }));
    dowse.send(grep({ id: 2, ...ENDLESS }));
    assert.deepEqual(await dowse.next(), { id: 1, event: "match", path: "a", line: 1, column: 1, text: "hit" });
    for (const cancel of [99, 2, 1]) dowse.send({ cancel });
    assertAnswer(await dowse.next(), { id: 1, status: "ok", rows: ["a:1:hit"], kinds: ["cancelled"] });
    assertAnswer(await dowse.next(), { id: 2, status: "incomplete" });
    assert.equal(await dowse.end(), 3);
  }));

for (const signal of ["SIGINT", "SIGTERM"]) {
  test(
    `on ${signal}, dowse answers with what it has found, and ends`,
    needs("signals"),
    () =>
      withTree(endlessTree(), async (root) => {
        const dowse = converse(root);
        dowse.send(grep({ stream: true, ...ENDLESS }));
        await dowse.next();
        process.kill(dowse.child.pid, signal);
        assertAnswer(await dowse.next(), { paths: ["a"], kinds: ["cancelled"] });
        assert.equal(await dowse.exited, 0);
      }),
  );
}

for (const args of [[], ["mcp"]]) {
  test(
    `SIGTERM ends ${["dowse", ...args].join(" ")} while nobody reads its answer`,
    needs("signals"),
    () =>
      withTree({ a: `hit ${"x".repeat(300)}\n`.repeat(20_000) }, async (cwd) => {
        const child = spawn(COMMAND[0], [...COMMAND.slice(1), "--max-bytes=0", ...args], {
          cwd,
          stdio: ["pipe", "pipe", "inherit"],
        });
        const call = {
          jsonrpc: "2.0",
          id: 1,
          method: "tools/call",
          params: { name: "grep", arguments: { pattern: "hit", limit: 0 } },
        };
        child.stdin.write(`${JSON.stringify(args.length > 0 ? call : grep({ limit: 0 }))}\n`);
        await once(child.stdout, "readable");
        child.kill("SIGTERM");
        const giveUp = setTimeout(() => child.kill("SIGKILL"), 20_000);
        const [, signal] = await once(child, "exit");
        clearTimeout(giveUp);
        child.stdout.destroy();
        child.stdin.destroy();
        assert.notEqual(signal, "SIGKILL");
      }),
  );
}

test("a deadline stops a request", () =>
  withTree(
    endlessTree(),
    (root) => assertAnswer(ask(root, [grep({ ...ENDLESS, timeout_ms: 50 })]).answers[0], { kinds: ["timed_out"] }),
  ));

test("one thread and four give the same large answer", () =>
  withTree(
    Object.fromEntries(
      numbered(60).flatMap((folder) => numbered(50, `${folder}/`)).map((path) => [path, "hit 😀\n".repeat(9)]),
    ),
    (root) => {
      const [one, four] = ["1", "4"].map((threads) =>
        ask(root, Array(3).fill(grep({ limit: 0 })), ["--threads", threads, "--max-bytes=0"]).answers
      );
      assert.equal(one[0].matches.length, 27000);
      assert.equal(one[0].text, one[0].matches.map(({ path, line, text }) => `${path}:${line}:${text}`).join("\n"));
      assert.deepEqual(four, one);
    },
  ));

test("the flags -p, --allow, --ignore-name and --prune set the workspace's options", () =>
  withTree({ ".mine": "b\n", ...hits("a", "b", "vendor/c", "node_modules/d", "../out/e") }, (root) => {
    const flags = ["-p", root, "--allow", `${root}/../out`, "--ignore-name", ".mine", "--prune", "vendor"];
    const { answers } = ask("/", [grep(), grep({ path: "../out" })], flags);
    assert.deepEqual(answers.map(({ total_matches }) => total_matches), [1, 1]);
  }));

test("a bad flag gives one error answer", () => {
  const mistakes = [
    [["--max-byte", "1"], "--max-bytes"],
    [["--threads", "x"], "whole number"],
    [["--root"], "value"],
    [["shema"], "schema"],
  ];
  for (const [args, part] of mistakes) {
    const { status, stdout } = run(args);
    assertAnswer(JSON.parse(stdout), { code: "EBADINPUT", has: [part] });
    assert.equal(status, 2);
  }
});

test("schema, --help and --version print the tools, the flags and the version", () => {
  assert.deepEqual(JSON.parse(run(["schema"]).stdout).slice(0, 2).map(({ name }) => name), ["grep", "glob"]);
  assert.match(run(["--help"]).stdout, /--max-bytes N/);
  assert.match(run(["--version"]).stdout, /^dowse \d+\.\d+\.\d+\n$/);
});

// From source, the runtime reads these files itself.
test("the executable takes no settings from the folder it runs in", needs("executable"), () =>
  withTree({
    "bunfig.toml": 'preload = ["./p.js"]\n',
    "p.js": "process.exit(9)",
    ".env": "GIT_CONFIG_GLOBAL=config\n",
    config: "[core]\nexcludesFile=r\n",
    r: "a\n",
    ...hits("a"),
  }, (root) => {
    assertAnswer(ask(root, [grep()], [], { env: { GIT_CONFIG_GLOBAL: undefined, HOME: root } }).answers[0], {
      paths: ["a"],
    });
  }));

test("an unreadable file or folder is a notice", needs("modes"), () =>
  withTree(hits("a", "b", "d/c"), (root) => {
    for (const name of ["a", "d"]) fs.chmodSync(`${root}/${name}`, 0);
    const { answers } = ask(root, [grep(), grep({ path: "d/c" })], [], { unprivileged: true });
    fs.chmodSync(`${root}/d`, 0o700);
    assertAnswer(answers[0], { paths: ["b"], complete: false, has: ["permission denied: a, d/"] });
    assertAnswer(answers[1], { code: "ESOURCE", has: ["permission denied"] });
  }));

test("the command has its threads and its grammars", () =>
  withTree({}, (root) => {
    const [{ threads, missing }] = ask(root, [{ tool: "status" }], ["--threads=2"]).answers;
    assert.deepEqual([threads, missing], [2, undefined]);
  }));
