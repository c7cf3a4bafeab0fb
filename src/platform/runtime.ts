// The edge of the program: the only folder that uses `node:` modules, or tells runtimes and systems apart.
//
// This file names the runtime and loads built-in modules. Each is loaded when a feature first needs it, so that a
// search of files in memory needs no module and no permission. files.ts, writes.ts and linux_folder.ts are the disk,
// for fs/ alone to use; paths leave them with `/` on every system. threads.ts, programs.ts, stdio.ts, environment.ts,
// event_loop.ts, hash.ts, zlib.ts, assets.ts, sockets.ts, user.ts and own_program.ts each wrap one further service.
import type * as NodeProcess from "node:process";

interface Globals {
  Bun?: { gc(waits: boolean): void };
  Deno?: { permissions: { querySync(permission: object): { state: string } } };
  process: typeof NodeProcess;
}

const globals = globalThis as unknown as Globals;

export const RUNTIME: "deno" | "bun" | "node" = globals.Deno ? "deno" : globals.Bun ? "bun" : "node";

export function nodeProcess(): typeof NodeProcess {
  return globals.process;
}

export const builtin: typeof NodeProcess.getBuiltinModule = (name: string): never =>
  globals.process.getBuiltinModule(name) as never;

export function runtimeVersion(): string {
  return `${RUNTIME} ${globals.process.versions[RUNTIME]}`;
}

export function isSystem(name: "linux" | "win32"): boolean {
  return globals.process.platform === name;
}

/** Only Deno asks for permissions. It is not made to prompt for one. */
export function isGranted(permission: { name: "ffi" } | { name: "read"; path: string }): boolean {
  return !globals.Deno || globals.Deno.permissions.querySync(permission).state === "granted";
}

let ownsProcess = false;

/** The executable says so. A library must leave its host's heap alone. */
export function takeOverProcess(): void {
  ownsProcess = true;
}

/** It takes some 10 ms, and does nothing where the runtime takes no such request. */
export function collectGarbage(): void {
  if (ownsProcess) globals.Bun?.gc(true);
}
