// Gives each writing request an id from which another process can tell whether it was killed.
import { hostName, isRunning, processId } from "../platform/environment.ts";
import { digestOf } from "../platform/hash.ts";
import { isZombie } from "../platform/user.ts";
import { ageOf } from "./stored.ts";

const ABANDONED_AFTER_MS = 20_000;
/** How often a writer must touch its files to count as alive. */
export const RENEW_AFTER_MS = 5_000;

function hostId(): string {
  return digestOf(hostName()).slice(0, 8);
}

export function newWriter(): string {
  return `${hostId()}-${processId()}-${crypto.randomUUID().slice(0, 8)}`;
}

/** Checks the age of the writer's `files` too, since its process may be on another host or its id reused. */
export function isAlive(writer: string, files: string[]): boolean {
  const [host, pid] = writer.split("-");
  if (host === hostId() && (!isRunning(Number(pid)) || isZombie(Number(pid)))) return false;
  return files.some((path) => ageOf(path) < ABANDONED_AFTER_MS);
}
