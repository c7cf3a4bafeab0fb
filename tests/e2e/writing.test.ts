import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import process from "node:process";
import { test } from "node:test";
import * as fc from "fast-check";
import { runs } from "../support/arbitraries.ts";
import { assertAnswer } from "../support/cases.ts";
import { contentsOf } from "../support/edits.ts";
import { ask, COMMAND, converse, run, runProgram } from "../support/executable.ts";
import { tagOf } from "../support/internals.ts";
import { has, needs } from "../support/needs.ts";
import { namesUnder, numbered, plant, withTree } from "../support/trees.ts";

const REST = "a line of the file\n".repeat(5000);
const textOf = (first) => `${first}\n${REST}`;
const edit = (from, to) => ({
  tool: "edit",
  targets: [{ path: "a", file_hash: tagOf(textOf(from)), ops: `replace 1:\n+${to}` }],
});
const read = (root, name = "a") => fs.readFileSync(`${root}/${name}`, "utf8");

test("killed at any moment, an edit leaves the file wholly old or wholly new", () =>
  withTree({ a: textOf(0) }, async (root) => {
    // Starting cli.ts takes ten times as long as starting the executable.
    for (const delay of fc.sample(fc.nat(20), runs(process.env.DOWSE_COMMAND ? 200 : 10))) {
      const from = Number.parseInt(read(root));
      const running = converse(root, ["--write"]);
      running.child.stdin.on("error", () => {});
      for (let step = from; step < from + 30; step++) running.send(edit(step, step + 1));
      assert.equal((await running.next()).status, "ok");
      await new Promise((resolve) => setTimeout(resolve, delay));
      running.child.kill("SIGKILL");
      await running.exited;
      assert.ok(read(root) === textOf(Number.parseInt(read(root))));
    }
    const [last] = ask(root, [edit(Number.parseInt(read(root)), 0)], ["--write"]).answers;
    assert.deepEqual([last.status, fs.readdirSync(root)], ["ok", ["a"]]);
  }));

const NAMES = [...numbered(23, "d/"), ...numbered(23, "e/f/")];
const OLD_FILES = Object.fromEntries(
  [...NAMES, "gone", "from", "x/other", "old/in/file"].map((name) => [name, `old ${name}\n`]),
);
const LARGE_EDIT = {
  tool: "edit",
  targets: [
    { path: "new/deep/file", create: "new\n" },
    ...NAMES.map((path) => ({ path, old: "old", new: "new" })),
    { path: "gone", file_hash: tagOf("old gone\n"), delete: true },
    { path: "from", file_hash: tagOf("old from\n"), move_to: "to" },
    { path: "old", move_to: "moved" },
  ],
};
const OTHER_EDIT = { tool: "edit", targets: [{ path: "x/other", old: "old", new: "older" }] };
const ROLLBACK = { tool: "rollback" };
const isLitter = (name) => name.includes(".dowse-");
const litterIn = (root) => namesUnder(root).filter(isLitter);
const kindsOf = ({ notices }) => notices.map(({ kind }) => kind);

/**
 * Kills a request once it has begun to write: when `d/` holds `litter` files of its own, or else when the file
 * `NAMES[file]` is replaced. Returns false if the request came to its end first.
 */
async function kill(root, request, { litter, file }, flags = []) {
  const running = converse(root, ["--write", ...flags]);
  running.child.stdin.on("error", () => {});
  const idOf = () => fs.statSync(`${root}/${NAMES[file ?? 0]}`, { bigint: true, throwIfNoEntry: false })?.ino;
  const id = idOf();
  running.send({ tool: "status" });
  await running.next();
  running.send(request);
  await new Promise((resolve) => setTimeout(resolve, 1));
  const isDue = () => idOf() !== id || (litter && fs.readdirSync(`${root}/d`).filter(isLitter).length >= litter);
  for (const end = Date.now() + 30_000; !isDue();) {
    assert.ok(Date.now() < end);
    // There each look opens the file, and looks without a pause could keep it from being replaced.
    if (has("windows")) await new Promise((resolve) => setTimeout(resolve, 5));
  }
  running.child.kill("SIGKILL");
  await running.exited;
  return litterIn(root).length > 0;
}

/** Kills `LARGE_EDIT` when it has changed some of its files. */
async function killMidway(root, flags = []) {
  while (!await kill(root, LARGE_EDIT, { file: 0 }, flags) || !fs.existsSync(`${root}/gone`)) {
    for (const name of fs.readdirSync(root)) fs.rmSync(`${root}/${name}`, { recursive: true });
    plant(root, OLD_FILES);
  }
}

test("after a kill in mid-edit, the next process says so, and one rollback restores all and leaves no litter", () =>
  withTree(OLD_FILES, async (root) => {
    // A rollback that went too far back would undo this.
    ask(root, [OTHER_EDIT], ["--write"]);
    const first = contentsOf(root);
    const moments = fc.oneof(fc.record({ litter: fc.integer({ min: 1, max: 40 }) }), fc.record({ file: fc.nat(40) }));
    const asks = [{ tool: "glob", pattern: "**", hidden: true, no_ignore: true }, { tool: "read", path: "x/other" }];
    const wanted = runs(process.env.DOWSE_COMMAND ? 100 : 6).numRuns;
    let [kills, halfway] = [0, 0];
    for (const moment of fc.sample(moments, runs(2000))) {
      if (kills === wanted) break;
      const wasKilled = await kill(root, LARGE_EDIT, moment);
      const changed = NAMES.filter((name) => read(root, name) === `new ${name}\n`);
      for (const name of NAMES) assert.ok(changed.includes(name) || read(root, name) === `old ${name}\n`);
      assert.ok(fs.existsSync(`${root}/from`) || read(root, "to") === "old from\n");
      const [told, next, undone] = ask(root, [asks[kills % 2], asks[0], ROLLBACK], ["--write"]).answers;
      if (wasKilled) assertAnswer(told, { complete: true, kinds: ["interrupted"], has: ["rollback with no path"] });
      assertAnswer(next, { kinds: [], lacks: [".dowse-"] });
      assert.deepEqual([undone.status, contentsOf(root)], ["ok", first]);
      kills += Number(wasKilled);
      halfway += Number(changed.length > 0 && changed.length < NAMES.length);
    }
    assert.equal(kills, wanted);
    if (process.env.DOWSE_COMMAND) assert.ok(halfway > 0);
    assert.deepEqual(kindsOf(ask(root, [asks[1]], ["--write"]).answers[0]), []);
  }));

test("what a killed edit left is in no answer, and each process that may write tells of it", () =>
  withTree(OLD_FILES, async (root) => {
    await killMidway(root);
    const all = { hidden: true, no_ignore: true };
    const requests = [{ tool: "grep", pattern: "^(old|new)", ...all }, { tool: "tree", ...all }, {
      tool: "glob",
      pattern: "*.old",
    }];
    for (const answer of ask(root, requests).answers) assertAnswer(answer, { lacks: [".dowse-", "interrupted"] });
    assert.ok(!run(["rg", "-uuu", "--files"], { cwd: root }).stdout.includes(".dowse-"));
    for (const request of [{ tool: "status" }, { tool: "read", path: "missing" }]) {
      assertAnswer(ask(root, [request], ["--write"]).answers[0], { has: ["was interrupted", "rollback"] });
    }
    const [other] = ask(root, [{ tool: "status" }], ["--write", "--conversation", "other"]).answers;
    assertAnswer(other, { has: ["was interrupted", "conversation default"] });
    ask(root, [{ ...ROLLBACK, path: NAMES[0] }], ["--write"]);
    assertAnswer(ask(root, [{ tool: "status" }], ["--write"]).answers[0], { has: ["rollback with no path"] });
  }));

test("the next edit clears what a killed one left in other folders, and two rollbacks undo both", () =>
  withTree(OLD_FILES, async (root) => {
    const first = contentsOf(root);
    await killMidway(root);
    assertAnswer(ask(root, [OTHER_EDIT], ["--write"]).answers[0], { kinds: ["interrupted"], has: ["a second"] });
    assert.deepEqual(litterIn(root), []);
    assert.deepEqual(ask(root, [ROLLBACK, ROLLBACK], ["--write"]).answers.map(kindsOf), [[], ["interrupted"]]);
    assert.deepEqual(contentsOf(root), first);
  }));

test("with no state folder too, a kill is told of, and the next edit clears what it left", () =>
  withTree(OLD_FILES, async (root) => {
    await killMidway(root, ["--no-state"]);
    const [answer] = ask(root, [OTHER_EDIT], ["--write", "--no-state"]).answers;
    assertAnswer(answer, { kinds: ["interrupted"], has: ["check the files"] });
    assert.deepEqual(litterIn(root), []);
  }));

test("a rollback that is killed is finished by the next, which goes no further back", () =>
  withTree(OLD_FILES, async (root) => {
    ask(root, [OTHER_EDIT], ["--write"]);
    const first = contentsOf(root);
    do ask(root, [LARGE_EDIT], ["--write"]); while (!await kill(root, ROLLBACK, { file: 0 }));
    const [told] = ask(root, [{ tool: "status" }, ROLLBACK], ["--write"]).answers;
    assertAnswer(told, { has: ["a rollback of", "send it again"] });
    assert.deepEqual(contentsOf(root), first);
  }));

test(
  "a folder that is read-only, or has no room, leaves the file untouched",
  needs("shell", "modes"),
  () =>
    withTree({ a: textOf(0) }, (root) => {
      // A limit on the size of files fails a write partway, as a full disk does.
      const limited = ["-c", 'trap "" XFSZ; ulimit -f 64; exec "$@" --write', "sh", ...COMMAND];
      const full = JSON.parse(
        spawnSync("sh", limited, { cwd: root, input: JSON.stringify(edit(0, 1)), encoding: "utf8" }).stdout,
      );
      fs.chmodSync(root, 0o555);
      const [denied] = ask(root, [edit(0, 1)], ["--write"], { unprivileged: true }).answers;
      fs.chmodSync(root, 0o755);
      assert.deepEqual([full.error.code, denied.error.code, fs.readdirSync(root)], ["ESOURCE", "ESOURCE", ["a"]]);
      assert.ok(read(root) === textOf(0));
    }),
);

test(
  "an edit is refused where the file's group cannot be kept, and another would gain by that",
  needs("root", "linux"),
  () =>
    withTree({ a: "old\n", b: "old\n" }, (root) => {
      for (const [name, mode] of [["a", 0o640], ["b", 0o644]]) {
        fs.chownSync(`${root}/${name}`, 0, 4242);
        fs.chmodSync(`${root}/${name}`, mode);
      }
      const [a, b] = ["a", "b"].map((path) => {
        const input = JSON.stringify({ tool: "edit", targets: [{ path, old: "old", new: "new" }] });
        const command = ["setpriv", "--bounding-set=-chown", ...COMMAND, "--write"];
        return JSON.parse(runProgram(command, { cwd: root, input }).stdout);
      });
      assertAnswer(a, { code: "ESOURCE", has: ["group 4242 cannot be kept"] });
      assert.deepEqual([b.status, read(root), fs.readdirSync(root).sort()], ["ok", "old\n", ["a", "b"]]);
    }),
);

test("of two processes that edit from one tag, one wins", () =>
  withTree({}, async (root) => {
    const both = [0, 1].map(() => converse(root, ["--write"]));
    for (let round = 0; round < 30; round++) {
      fs.writeFileSync(`${root}/a`, textOf(0));
      both.forEach((running, at) => running.send(edit(0, at + 1)));
      const outcomes = (await Promise.all(both.map((running) => running.next()))).map(({ error }) =>
        error?.code ?? "ok"
      );
      assert.deepEqual(outcomes.toSorted(), ["ESTALE", "ok"]);
      assert.ok(read(root) === textOf(outcomes.indexOf("ok") + 1));
    }
    await Promise.all(both.map((running) => running.end()));
  }));

test("of two processes that edit the same hundred files in opposite orders, one wins them all", () =>
  withTree({}, async (root) => {
    const names = numbered(100);
    const both = [0, 1].map(() => converse(root, ["--write"]));
    for (let round = 0; round < runs(5).numRuns; round++) {
      for (const name of names) fs.writeFileSync(`${root}/${name}`, "old\n");
      for (const [at, paths] of [names, names.toReversed()].entries()) {
        const targets = paths.map((path) => ({ path, file_hash: tagOf("old\n"), ops: `replace 1:\n+${at}` }));
        both[at].send({ tool: "edit", targets });
      }
      const answers = await Promise.all(both.map((running) => running.next()));
      const outcomes = answers.map(({ status, error }) => error?.code ?? status);
      const texts = fs.readdirSync(root).map((name) => fs.readFileSync(`${root}/${name}`, "utf8"));
      assert.deepEqual(outcomes.toSorted(), ["ESTALE", "ok"]);
      assert.deepEqual(texts, names.map(() => `${outcomes.indexOf("ok")}\n`));
    }
    await Promise.all(both.map((running) => running.end()));
  }));

test(
  "two processes that write the journal at once lose nothing",
  needs("atomicAppends"),
  () =>
    withTree({ "a.md": Array.from({ length: 100 }, (_, at) => `# h${at}\nx\n`).join("") }, async (root) => {
      const both = [0, 1].map(() => converse(root, ["--state", "../state"]));
      for (let at = 0; at < 100; at++) both[at % 2].send({ tool: "read", path: "a.md", symbol: `h${at}` });
      await Promise.all(both.map((running) => running.end()));
      const [{ matches }] = ask(root, [{ tool: "grep", pattern: "x", symbols: true }], ["--state", "../state"]).answers;
      assert.deepEqual(matches.map(({ symbol }) => symbol.depth), Array(100).fill("full"));
    }),
);
