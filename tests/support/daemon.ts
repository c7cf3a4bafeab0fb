// Daemons that a test starts, under a runtime folder of its own, and that end with it.
import assert from "node:assert/strict";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { converse, run } from "./executable.ts";

const PATIENCE_MS = 60_000;

/** The first truthy value that `look` gives. */
export async function until(what: string, look) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(25)) {
    const value = await look();
    if (value) return value;
  }
  assert.fail(`it never came about that ${what}`);
}

/** The processes that are daemons of this runtime folder. One that has ended has no environment left. */
export function daemonsOf(runtime: string): number[] {
  const holds = (pid, file, text) => fs.readFileSync(`/proc/${pid}/${file}`, "utf8").split("\0").includes(text);
  return fs.readdirSync("/proc").map(Number).filter((pid) => {
    try {
      return holds(pid, "cmdline", "--as-daemon") && holds(pid, "environ", `TMPDIR=${runtime}`);
    } catch {
      return false;
    }
  });
}

/** Gives `use` the variables that lead to a new runtime folder, and then kills the daemons that were started there. */
export async function withRuntime(use) {
  const runtime = fs.mkdtempSync(path.join(os.tmpdir(), "dw-"));
  const folder = path.join(runtime, `dowse-${process.getuid()}`);
  try {
    return await use({
      env: { XDG_RUNTIME_DIR: runtime, TMPDIR: runtime },
      runtime,
      folder,
      daemons: () => daemonsOf(runtime),
      sockets: () => fs.readdirSync(folder).map((name) => path.join(folder, name)),
    });
  } finally {
    await until("the daemons are gone", () => {
      const left = daemonsOf(runtime);
      for (const pid of left) {
        try {
          process.kill(pid, "SIGKILL");
        } catch {
          // It has just ended by itself.
        }
      }
      return left.length === 0;
    });
    fs.rmSync(runtime, { recursive: true, force: true });
  }
}

/** A long-lived JSON client with --daemon, for as long as `use` runs. */
export async function withClient(root: string, { flags = [], env }, use) {
  const client = converse(root, ["--daemon", ...flags], env);
  const ask = (request: object) => (client.send(request), client.next());
  const index = async () => (await ask({ tool: "status" })).index;
  // The status says nothing of a daemon that has just kept the client waiting.
  const daemon = () => until("the daemon replies", async () => (await index()).daemon);
  try {
    return await use({
      ask,
      index,
      send: client.send,
      next: client.next,
      /** How many of this client's questions a daemon has answered, with items that passed the client's check. */
      answered: async (): Promise<number> => (await daemon()).answers,
      /** The process id of the daemon, once it is ready. */
      ready: async (): Promise<number> =>
        await until("the daemon is ready", async () => {
          const { state, daemon } = await index();
          return state === "ready" && daemon.pid;
        }),
    });
  } finally {
    await client.end();
  }
}

/**
 * Starts a daemon for the root, waits until it is ready, and stops it afterwards. `use` gets what `withClient` and
 * `withRuntime` give, and `pid`. `flags` and `env` are those of the client that starts it.
 */
export function withDaemon(root: string, use, { flags = [], env = {} } = {}) {
  return withRuntime((runtime) =>
    withClient(root, { flags, env: { ...env, ...runtime.env } }, async (client) => {
      const result = await use({ ...runtime, ...client, pid: await client.ready() });
      if (fs.existsSync(root)) run(["daemon", "stop"], { cwd: root, env: runtime.env });
      return result;
    })
  );
}

/** Sends bytes to a socket, and gives all that comes back before it is closed. */
export function talkTo(socket: string, data: string | Uint8Array): Promise<string> {
  return new Promise((resolve) => {
    let text = "";
    const connection = net.connect(socket).setEncoding("utf8").on("data", (chunk) => text += chunk);
    connection.on("error", () => {}).on("close", () => resolve(text)).write(data);
  });
}

/** Takes the place of a socket while `use` runs. `reply` gets each request's line, and the connection. */
export async function withImpostor(socket: string, reply, use) {
  const connections = new Set();
  const server = net.createServer((connection) => {
    let line = "";
    connections.add(connection);
    connection.on("error", () => {}).setEncoding("utf8").on("data", (chunk) => {
      line += chunk;
      if (line.endsWith("\n")) reply(line, connection);
    });
  });
  await new Promise((resolve) => server.listen(`${socket}x`, resolve));
  fs.renameSync(`${socket}x`, socket);
  try {
    return await use();
  } finally {
    for (const connection of connections) connection.destroy();
    await new Promise((resolve) => server.close(resolve));
  }
}
