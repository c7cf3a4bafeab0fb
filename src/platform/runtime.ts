// The edge of the program: the only folder that uses `node:` modules, or tells runtimes and systems apart.
//
// This file names the runtime and loads built-in modules. Each is loaded when a feature first needs it, so that a
// search of files in memory needs no module and no permission. files.ts, writes.ts and linux_folder.ts are the disk,
// for fs/ alone to use; paths leave them with `/` on every system. windows.ts has what differs there. Each other file
// wraps one further service.
import type * as NodeProcess from "node:process";
import { badInput } from "../util/errors.ts";

interface Globals {
  Bun?: { gc(waits: boolean): void; isStandaloneExecutable?: boolean };
  Deno?: { permissions: { querySync(permission: object): { state: string } }; build: { standalone?: boolean } };
  process: typeof NodeProcess;
}

const globals = globalThis as unknown as Globals;

/** A page's stand-in for `process` has no modules to give, and workerd's has no disk or threads behind them. */
const isNode = typeof globals.process?.getBuiltinModule === "function" && !("WebSocketPair" in globalThis);

/** `web` is a browser, or any other runtime that has only the web's standards. */
export const RUNTIME: "deno" | "bun" | "node" | "web" = globals.Deno
  ? "deno"
  : globals.Bun
  ? "bun"
  : isNode
  ? "node"
  : "web";

export function nodeProcess(): typeof NodeProcess {
  return globals.process;
}

export const builtin: typeof NodeProcess.getBuiltinModule = (name: string): never => {
  if (RUNTIME !== "web") return globals.process.getBuiltinModule(name) as never;
  throw badInput(`this needs ${name}, as in Deno, Bun or Node 20.16; elsewhere, search a source such as memorySource`);
};

/** Whether the program is one compiled file, be it dowse's own or its host's. */
export function isExecutable(): boolean {
  return (globals.Bun?.isStandaloneExecutable ?? globals.Deno?.build.standalone) === true;
}

export function runtimeVersion(): string {
  return RUNTIME === "web" ? RUNTIME : `${RUNTIME} ${globals.process.versions[RUNTIME]}`;
}

export function isSystem(name: "linux" | "win32"): boolean {
  return RUNTIME !== "web" && globals.process.platform === name;
}

/** Such as `linux-x64`. */
export function machineName(): string {
  return `${globals.process.platform}-${globals.process.arch}`;
}

/** Only Deno asks for permissions, and it is not made to prompt for one. The web has none to give. */
export function isGranted(
  permission: { name: "ffi" } | { name: "read" | "write"; path: string } | { name: "run"; command: string },
): boolean {
  return globals.Deno ? globals.Deno.permissions.querySync(permission).state === "granted" : RUNTIME !== "web";
}

let ownsProcess = false;

/** Only the executable calls this. A library must not force collections on its host's heap. */
export function takeOverProcess(): void {
  ownsProcess = true;
}

/** Forces a collection, which takes some 10 ms. Only Bun supports it. */
export function collectGarbage(): void {
  if (ownsProcess) globals.Bun?.gc(true);
}
