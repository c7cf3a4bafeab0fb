// How the scripts start the runtimes.
import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import process from "node:process";

const BUN_VERSION = "1.5.0";

export const DENO: string[] = [process.execPath];

/** The pinned Bun: the one on `PATH` if it is that version, or else fetched from npm. */
export function bun(): string[] {
  const installed = spawnSync("bun", ["--version"], { encoding: "utf8" }).stdout?.trim();
  // On Windows npx is a batch file, which only a shell can start.
  const npx = process.platform === "win32" ? ["cmd", "/c", "npx"] : ["npx"];
  return installed === BUN_VERSION ? ["bun"] : [...npx, "-y", `bun@${BUN_VERSION}`];
}

/** Runs a command with its output shown, and throws if it fails. */
export function run([program, ...args]: string[], options: SpawnSyncOptions = {}): void {
  const { status, error } = spawnSync(program, args, { stdio: "inherit", ...options });
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed: ${error?.message ?? `exit code ${status}`}`);
}
