// The programs that the tests in tests/oracles take as oracles.
import { execFileSync, spawnSync } from "node:child_process";
import process from "node:process";

/** ripgrep 15: the one that `DOWSE_RG_PATH` names, or the one on `PATH`. */
export const RG = process.env.DOWSE_RG_PATH ?? "rg";

export function rg(cwd: string, args: string[], options = {}) {
  const run = spawnSync(RG, ["--no-config", ...args], { cwd, stdio: ["ignore", "pipe", "pipe"], ...options });
  if (run.error) throw run.error;
  return run;
}

export function git(cwd: string, ...args: string[]): string {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  return execFileSync("git", [...identity, ...args], {
    cwd,
    encoding: "utf8",
    env: process.env,
    stdio: "pipe",
    maxBuffer: 1 << 28,
  });
}
