// Clients of `dowse mcp`: one for each SDK and generation of the protocol, and messages to send by hand.
import process from "node:process";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { COMMAND } from "./executable.ts";

const INFO = { name: "test", version: "1" };

export const CLIENTS = {
  "the current protocol": [
    (options) => new Client(INFO, { ...options, versionNegotiation: { mode: { pin: "2026-07-28" } } }),
    StdioClientTransport,
    "roots/list",
  ],
  "an older protocol": [(options) => new Client(INFO, options), StdioClientTransport, "roots/list"],
  "the 1.x SDK": [(options) => new OldClient(INFO, options), OldTransport, ListRootsRequestSchema],
};

/** `roots` gives the URIs of the client's roots, each time that it is asked. */
export async function withClient([make, Transport, listRoots], { cwd, args = [], roots = undefined }, use) {
  const client = make(roots && { capabilities: { roots: { listChanged: true } } });
  if (roots) client.setRequestHandler(listRoots, () => ({ roots: roots().map((uri) => ({ uri })) }));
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

export const rpc = (method, params?, id?) => ({ jsonrpc: "2.0", id, method, params });

export const openingOf = (capabilities) => [
  rpc("initialize", { protocolVersion: "2024-11-05", capabilities, clientInfo: INFO }, 0),
  rpc("notifications/initialized"),
];
