// Keeps two writers from one file. Each leaves a mark of its own beside it and then looks for others', so that the
// mark of one that was killed can be cleared with no race.
import os from "node:os";
import process from "node:process";
import { digestOf } from "../digest.ts";
import { codeOf } from "../errors.ts";
import { nodeFs } from "../runtime/disk_calls.ts";
import { factsOf } from "../source/disk.ts";
import { splitPath } from "../source/volume.ts";

const ABANDONED_AFTER_MS = 20_000;
const MAX_BACKOFF_MS = 20;

/** The start of the names of its holder's temporary files. */
export type Claim = string;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== "ESRCH";
  }
}

/** Waits until no other writer holds the file. Nothing if the signal fires first. */
export async function claimFile(path: string, signal: AbortSignal): Promise<Claim | undefined> {
  const fs = nodeFs();
  const [folder, name] = splitPath(path);
  const stem = `.dowse-${digestOf(name).slice(0, 12)}-`;
  const host = digestOf(os.hostname()).slice(0, 8);
  const own = `${stem}${host}-${process.pid}-${crypto.randomUUID().slice(0, 8)}`;
  const isHeld = (mark: string): boolean => {
    const [itsHost, pid] = mark.slice(stem.length).split("-");
    const age = Date.now() - (factsOf(folder + mark)?.modifiedMs ?? 0);
    if (age < ABANDONED_AFTER_MS && (itsHost !== host || isRunning(Number(pid)))) return true;
    fs.rmSync(folder + mark, { force: true });
    return false;
  };
  while (!signal.aborted) {
    fs.writeFileSync(folder + own, "", { flag: "wx", mode: 0o600 });
    let isFree = false;
    try {
      isFree = fs.readdirSync(folder).filter((mark) =>
        mark.startsWith(stem) && mark !== own && isHeld(mark)
      ).length === 0;
    } finally {
      if (!isFree) fs.rmSync(folder + own, { force: true });
    }
    if (isFree) return folder + own;
    await new Promise((resolve) => setTimeout(resolve, Math.random() * MAX_BACKOFF_MS));
  }
  return undefined;
}

export function releaseClaim(claim: Claim): void {
  for (const ending of [".new", ".old", ""]) nodeFs().rmSync(claim + ending, { force: true });
}
