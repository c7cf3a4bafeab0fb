import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import process from "node:process";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { toolsFor } from "../../mod.ts";
import { ask, COMMAND, converse } from "../support/executable.ts";
import { hits, withTree } from "../support/trees.ts";

const INFO = { name: "test", version: "1" };
const CLIENTS = {
  "the current protocol": [
    () => new Client(INFO, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
    StdioClientTransport,
  ],
  "an older protocol": [() => new Client(INFO), StdioClientTransport],
  "the 1.x SDK": [() => new OldClient(INFO), OldTransport],
};

async function withClient([make, Transport], { cwd, args = [] }, use) {
  const client = make();
  await client.connect(
    new Transport({
      command: COMMAND[0],
      args: [...COMMAND.slice(1), "mcp", ...args],
      cwd,
      env: { ...process.env },
      stderr: "ignore",
    }),
  );
  try {
    await use(client);
  } finally {
    await client.close();
  }
}

for (const [name, kind] of Object.entries(CLIENTS)) {
  test(`mcp serves ${name}`, () =>
    withTree(hits("a"), (cwd) =>
      withClient(kind, { cwd }, async (client) => {
        const { tools } = await client.listTools();
        assert.deepEqual(tools.map(({ name }) => name), [
          "grep",
          "glob",
          "code_search",
          "tree",
          "read",
          "outline",
          "find",
          "status",
        ]);
        assert.ok(tools.every(({ annotations }) => annotations.readOnlyHint));
        assert.ok(Buffer.byteLength(JSON.stringify({ tools })) < 10_500);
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

test("with --write, mcp offers edit, replace and rollback, as destructive tools", () =>
  withTree({}, (cwd) =>
    withClient(CLIENTS["the 1.x SDK"], { cwd, args: ["--write"] }, async (client) => {
      const { tools } = await client.listTools();
      assert.deepEqual(tools.filter(({ annotations }) => annotations.destructiveHint).map(({ name }) => name), [
        "edit",
        "replace",
        "rollback",
      ]);
    })));

test("with --lean, mcp lists and tells of the lean tools only, and still serves the others", () =>
  withTree(
    hits("a"),
    (cwd) =>
      withClient(CLIENTS["the current protocol"], { cwd, args: ["--lean"] }, async (client) => {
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

const rpc = (method, params, id) => ({ jsonrpc: "2.0", id, method, params });
const OPENING = [
  rpc("initialize", { protocolVersion: "2024-11-05", capabilities: {}, clientInfo: INFO }, 0),
  rpc("notifications/initialized"),
];
const search = (args) => rpc("tools/call", { name: "grep", arguments: args }, 1);

test("in the home folder with no --root, mcp says so and searches nothing", () =>
  withTree(hits("a"), (home) => {
    const resultWith = (...args) =>
      ask(home, [...OPENING, search({ pattern: "hit" })], ["mcp", ...args], { env: { HOME: home } }).answers[1].result;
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
