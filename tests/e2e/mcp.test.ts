import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import { toolsFor } from "../../mod.ts";
import { ask, converse } from "../support/executable.ts";
import { CLIENTS, openingOf, rpc, withClient } from "../support/mcp.ts";
import { hits, withTree } from "../support/trees.ts";

for (const [name, kind] of Object.entries(CLIENTS)) {
  test(`mcp serves ${name}`, () =>
    withTree(hits("a"), (cwd) =>
      withClient(kind, { cwd, args: ["--no-lean"] }, async (client) => {
        const { tools } = await client.listTools();
        assert.deepEqual(tools.map(({ name }) => name), [
          "grep",
          "glob",
          "code_search",
          "tree",
          "read",
          "outline",
          "find",
          "references",
          "trace",
          "changes",
          "status",
        ]);
        assert.ok(tools.every(({ annotations }) => annotations.readOnlyHint));
        assert.ok(Buffer.byteLength(JSON.stringify({ tools })) < 15_000);
        const call = async (args) => {
          const { content, isError = false, structuredContent } = await client.callTool({
            name: "grep",
            arguments: args,
          });
          assert.deepEqual([content.length, structuredContent], [1, undefined]);
          return [content[0].text, isError];
        };
        assert.deepEqual(await call({ query: "hit", head_limit: "5" }), ["a:1:hit", false]);
        assert.deepEqual(await call({ pattern: "none" }), ["nothing matched none", false]);
        assert.deepEqual(await call({}), ["a grep request needs the field pattern", true]);
        await assert.rejects(client.callTool({ name: "grpe" }), { code: -32602, message: /Unknown tool: grpe.* grep/ });
        assert.match(client.getInstructions(), /^code_search: /m);
        assert.deepEqual(tools[0].inputSchema, toolsFor()[0].input_schema);
      })));
}

test("with --write, mcp offers edit, replace, rename and rollback, as destructive tools", () =>
  withTree({}, (cwd) =>
    withClient(CLIENTS["the 1.x SDK"], { cwd, args: ["--write"] }, async (client) => {
      const { tools } = await client.listTools();
      assert.deepEqual(tools.filter(({ annotations }) => annotations.destructiveHint).map(({ name }) => name), [
        "edit",
        "replace",
        "rename",
        "rollback",
      ]);
    })));

test("by default, mcp lists and tells of the lean tools only, and still serves the others", () =>
  withTree(
    hits("a"),
    (cwd) =>
      withClient(CLIENTS["the current protocol"], { cwd }, async (client) => {
        const { tools } = await client.listTools();
        assert.deepEqual(
          tools.map(({ name, description, inputSchema }) => ({ name, description, input_schema: inputSchema })),
          toolsFor({ lean: true }),
        );
        const instructions = client.getInstructions();
        assert.deepEqual(instructions.match(/^\w+(?=: )/gm), tools.map(({ name }) => name));
        assert.ok(instructions.length < 800 && !/code_search|\{/.test(instructions), instructions);
        const { isError, content } = await client.callTool({ name: "code_search", arguments: { pattern: "hit" } });
        assert.ok(!isError && content[0].text.includes("hit"));
      }),
  ));

const OPENING = openingOf({});
const search = (args) => rpc("tools/call", { name: "grep", arguments: args }, 1);

test("in the home folder with no --root, mcp says so and searches nothing", () =>
  withTree(hits("a"), (home) => {
    const resultWith = (...args) =>
      ask(home, [...OPENING, search({ pattern: "hit" })], ["mcp", "--no-lean", ...args], { env: { HOME: home } })
        .answers[1].result;
    assert.match(resultWith().content[0].text, /no --root/);
    // Deno keeps its cache in the home folder, which earns a hint.
    assert.equal(resultWith("--root", home).content[0].text.split("\n")[0], "a:1:hit");
  }));

test("a cancel over MCP stops the search", () => {
  // No DFA can hold this pattern's states, so the search would take minutes.
  let seed = 1;
  const text = Array.from({ length: 4e6 }, () => "ab"[(seed = seed * 48271 % 2147483647) & 1]).join("");
  return withTree({ a: text }, async (cwd) => {
    const running = converse(cwd, ["mcp"]);
    for (const message of [...OPENING, search({ pattern: "a[ab]{3000}[^ab]", timeout_ms: 0 }), rpc("ping", {}, 2)]) {
      running.send(message);
    }
    assert.deepEqual([(await running.next()).id, (await running.next()).id], [0, 2]);
    running.send(rpc("notifications/cancelled", { requestId: 1 }));
    assert.equal(await running.end(), 0);
  });
});

test("mcp keeps an index only with --index, whatever DOWSE_DAEMON says", () =>
  withTree(hits("a"), (cwd) => {
    const statusWith = (...args) =>
      ask(cwd, [...OPENING, rpc("tools/call", { name: "status" }, 1)], ["mcp", ...args], { env: { DOWSE_DAEMON: "1" } })
        .answers[1].result.content[0].text;
    assert.doesNotMatch(statusWith(), /building|ready/);
    assert.match(statusWith("--index"), /building|ready/);
  }));

test("a message that is too long or malformed gets an error, with its id if that can be read", () =>
  withTree(hits("a"), (cwd) => {
    const long = "x".repeat(10 << 20);
    const idLast = (fields, id) => JSON.stringify({ method: "tools/call", ...fields, jsonrpc: "2.0", id });
    const refused = [
      [idLast({ params: { id: 9, name: "grep", arguments: { pattern: long } } }, "é"), "é", -32600, /10 MiB/],
      [idLast({ padding: long }, 3), 3, -32600, /10 MiB/],
      [long + "xxx", null, -32600, /10 MiB/],
      [String.raw`{"jsonrpc": "2.0", "id": 4, "method": "ping", "params": {"a": "\w"}}`, 4, -32700, /backslash/],
      ['{"jsonrpc": "2.0", "id": 5, "meth', null, -32700, /not valid JSON/],
      ["[]", null, -32600, /JSON object/],
      ['{"id": 6}', 6, -32600, /not JSON-RPC/],
    ];
    const unanswered = ["", '{"jsonrpc": "2.0", "id": null, "error": {}}'];
    const lines = [...OPENING, ...refused.map(([line]) => line), ...unanswered, search({ pattern: "hit" })];
    const input = lines.map((line) => `${typeof line === "string" ? line : JSON.stringify(line)}\r\n`).join("");
    const { status, answers } = ask(cwd, [], ["mcp"], { input });
    const errors = answers.filter(({ error }) => error);
    assert.deepEqual(errors.map(({ id, error }) => [id, error.code]), refused.map(([, id, code]) => [id, code]));
    errors.forEach(({ error }, at) => assert.match(error.message, refused[at][3]));
    assert.match(answers.find(({ id }) => id === 1).result.content[0].text, /1:hit/);
    assert.equal(status, 0);
  }));
