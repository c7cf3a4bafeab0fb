// A stamp is the part of a file's stat that reveals a change. Every write updates the change time (ctime), which no
// program can set back.

/** Device, inode, size, mtime and ctime in whole milliseconds, and the number of hard links. */
export type Stamp = Float64Array;
export const STAMP_LENGTH = 6;
export const [DEVICE, INODE, SIZE, CHANGED, LINKS] = [0, 1, 2, 4, 5];

export function newStamp(): Stamp {
  return new Float64Array(STAMP_LENGTH);
}

export function isStampAt(stamp: Stamp, others: Float64Array, at: number): boolean {
  for (let field = 0; field < STAMP_LENGTH; field++) if (stamp[field] !== others[at + field]) return false;
  return true;
}

export const SETTLING_MS = 50;
const COARSE_SETTLING_MS = 2100;
const WRITTEN_BYTES_PER_MS = 20_000;

/**
 * Whether the last change lies far enough before `nowMs` that it is over, and the next one must get another time.
 * A time in whole seconds may come from a file system that knows no better.
 */
export function isSettled(stamp: Stamp, nowMs: number): boolean {
  const margin = stamp[CHANGED] % 1000 === 0 ? COARSE_SETTLING_MS : SETTLING_MS;
  return stamp[CHANGED] > 0 && nowMs - stamp[CHANGED] > margin + stamp[SIZE] / WRITTEN_BYTES_PER_MS;
}
