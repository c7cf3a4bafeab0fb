// Whose process this is, and what it may see. None of it holds on Windows.
import { quietly } from "../util/errors.ts";
import { nodeFs } from "./files.ts";
import { isGranted, nodeProcess } from "./runtime.ts";

const [FOR_OTHERS, WRITABLE_BY_OTHERS, STICKY] = [0o077, 0o022, 0o1000];

export function userId(): number | undefined {
  return nodeProcess().geteuid?.();
}

/** Whether it is a folder, through links, in which no other user can rename what this one has made. */
export function isSafeFromOtherUsers(folder: string): boolean {
  const stats = quietly(() => nodeFs().statSync(folder));
  if (!stats?.isDirectory()) return false;
  const isSticky = (stats.mode & STICKY) !== 0;
  if ((stats.mode & WRITABLE_BY_OTHERS) !== 0 && !isSticky) return false;
  return stats.uid === userId() || (stats.uid === 0 && isSticky);
}

/** Why it is not a folder that only this user can enter. Returns undefined if it is one, or is missing. */
export function whyNotPrivate(folder: string): string | undefined {
  const stats = nodeFs().lstatSync(folder, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isDirectory()) return stats.isSymbolicLink() ? "is a link" : "is not a folder";
  if (stats.uid !== userId()) return "is another user's";
  return (stats.mode & FOR_OTHERS) === 0 ? undefined : "is open to others";
}

/** Its groups, capabilities and mounts, in which two processes of one user may differ. Only Linux tells. */
export function accessOfProcess(): string | undefined {
  return quietly(() => {
    const rights = nodeFs().readFileSync("/proc/self/status", "latin1").match(/^(Gid|Groups|CapEff):.*/gm);
    return [rights, nodeFs().readlinkSync("/proc/self/ns/mnt")].join();
  });
}

/** Whether the process has ended, though its parent has not collected it yet. Only Linux tells. */
export function isZombie(pid: number): boolean {
  const path = `/proc/${pid}/status`;
  const status = isGranted({ name: "read", path }) && quietly(() => nodeFs().readFileSync(path, "latin1"));
  return /^State:\s*[ZX]/m.test(status || "");
}
