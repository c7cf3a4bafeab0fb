import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import process from "node:process";
import { test } from "node:test";
import * as fc from "fast-check";
import { runs } from "../support/arbitraries.ts";
import { contentsOf } from "../support/edits.ts";
import { ask, COMMAND, converse } from "../support/executable.ts";
import { tagOf } from "../support/internals.ts";
import { has, needs } from "../support/needs.ts";
import { numbered, withTree } from "../support/trees.ts";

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

test("killed at any moment, a change of 50 files leaves each wholly old or new, and one rollback restores all", () => {
  const names = numbered(46, "d/");
  return withTree(
    Object.fromEntries([...names, "gone", "from"].map((name) => [name, `old ${name}\n`])),
    async (root) => {
      const flags = ["--write", "--state", "../state"];
      const targets = [
        { path: "new/deep/file", create: "new\n" },
        ...names.map((path) => ({ path, old: "old", new: "new" })),
        { path: "gone", file_hash: tagOf("old gone\n"), delete: true },
        { path: "from", file_hash: tagOf("old from\n"), move_to: "to" },
      ];
      const first = contentsOf(root);
      const isNew = (name) => fs.readFileSync(`${root}/${name}`, "utf8") === `new ${name}\n`;
      const idOf = (name) => fs.statSync(`${root}/${name}`, { bigint: true, throwIfNoEntry: false })?.ino;
      // Most of an edit is over before its first rename, so most kills wait for some file to change.
      const moments = fc.oneof(fc.record({ delay: fc.nat(150) }), ...Array(3).fill(fc.record({ file: fc.nat(30) })));
      let halfway = 0;
      for (const { delay, file } of fc.sample(moments, runs(process.env.DOWSE_COMMAND ? 200 : 10))) {
        const running = converse(root, flags);
        running.child.stdin.on("error", () => {});
        running.send({ tool: "status" });
        await running.next();
        const id = idOf(names[file ?? 0]);
        running.send({ tool: "edit", targets });
        await new Promise((resolve) => setTimeout(resolve, delay ?? 1));
        // Once edited, a file has another number.
        for (const end = Date.now() + 20_000; file !== undefined && idOf(names[file]) === id;) {
          assert.ok(Date.now() < end);
          // There each look opens the file, and looks without a pause could keep it from being replaced.
          if (has("windows")) await new Promise((resolve) => setTimeout(resolve, 5));
        }
        running.child.kill("SIGKILL");
        await running.exited;
        const changed = names.filter(isNew);
        for (const name of names) assert.ok(changed.includes(name) || read(root, name) === `old ${name}\n`);
        assert.ok(fs.existsSync(`${root}/from`) || read(root, "to") === "old from\n");
        halfway += Number(changed.length > 0 && changed.length < names.length);
        ask(root, [{ tool: "rollback" }], flags);
        assert.deepEqual(contentsOf(root), first);
      }
      if (process.env.DOWSE_COMMAND) assert.ok(halfway > 0);
    },
  );
});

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
