import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { grep as search, grepStream, openWorkspace } from "../../mod.ts";
import { assertAnswer } from "../support/cases.ts";
import { withReplaced } from "../support/probes.ts";
import { CLIENT } from "../support/samples.ts";
import { collect } from "../support/streams.ts";
import { withTree } from "../support/trees.ts";

test("the journal tells what each conversation had seen before a search", () =>
  withTree(CLIENT, async (root) => {
    const options = { root, stateDir: `${root}/../state` };
    const depth = async (more = {}) =>
      (await search({ pattern: "hit", symbols: true }, { ...options, ...more })).matches[0].symbol.depth;
    const workspace = openWorkspace(options);
    await workspace.grep({ pattern: "Client|hit", symbols: true, limit: 1 });
    await workspace.grep({ pattern: "hit", symbols: true, mode: "count" });
    assert.deepEqual([await depth(), await depth(), await depth({ stateDir: undefined })], [
      null,
      "overview",
      undefined,
    ]);
    fs.appendFileSync(`${options.stateDir}/journal.ndjson`, '{"version":1,"conv');
    await workspace.read({ path: "a.ts", line_range: "2" });
    assert.equal(await depth(), "signature");
    await workspace.read({ path: "a.ts", symbol: "Client" });
    assert.deepEqual([await depth(), await depth({ conversation: "other" })], ["full", null]);
    fs.writeFileSync(`${root}/a.ts`, `\n${CLIENT["a.ts"]}`);
    assert.equal(await depth(), "full");
    fs.writeFileSync(`${root}/a.ts`, CLIENT["a.ts"].replace("hit", "hit + 1"));
    const [event] = await collect(grepStream({ pattern: "hit", symbols: true }, options));
    assert.deepEqual([event.symbol.depth, await depth()], [null, "overview"]);
    const { notices, matches } = await search({ pattern: "hit", symbols: true }, { root, stateDir: `${root}/a.ts/x` });
    assert.deepEqual([notices[0].kind, matches.length], ["state_failed", 1]);
  }));

test("a long journal is read in steps, so that a cancel gets through", () =>
  withTree({ "a.md": "# A\nhit\n" }, async (root) => {
    const record = JSON.stringify({ version: 1, conversation: "default", path: "/b", symbol: "B", depth: "full" });
    const stateDir = `${root}/../state`;
    fs.mkdirSync(stateDir);
    fs.writeFileSync(`${stateDir}/journal.ndjson`, `${record}\n`.repeat(100_000));
    const controller = new AbortController();
    let reads = 0;
    const cancelling = (read) => (descriptor, bytes, ...rest) => {
      const got = read(descriptor, bytes, ...rest);
      if (bytes[0] === "{".charCodeAt(0) || reads > 0) reads++;
      if (reads > 0) controller.abort();
      return got;
    };
    await using workspace = openWorkspace({ root, stateDir });
    const search = (options) => workspace.grep({ pattern: "hit", symbols: true }, options);
    const stopped = await withReplaced(fs, "readSync", cancelling, () => search(controller));
    assertAnswer(stopped, { rows: ["a.md:2:[-] hit"], kinds: ["cancelled"] });
    assert.equal(reads, 1);
    assertAnswer(await search(), { text: "a.md:2:[— A] hit" });
  }));
