// One version of a file, and lists of them. A list is oldest first.

export interface Snapshot {
  /** Absent where the bytes are not UTF-8. */
  tag?: string;
  /** The file's bytes. */
  base64: string;
  /** An edit replaced it, and has not been undone. */
  isUndo?: boolean;
  /** The length of `base64`, where that is made only when it is asked for. It is not stored. */
  readonly size?: number;
}

/** What a store may hold. */
export interface Capacity {
  files: number;
  bytes: number;
}

export function sizeOf(snapshots: Snapshot[]): number {
  return snapshots.reduce((sum, snapshot) => sum + (snapshot.size ?? snapshot.base64.length), 0);
}

/** A file's weight in an `Lru` of `bytes`. None weighs less than an even share, which bounds their number too. */
export function weightOf(snapshots: Snapshot[], { files, bytes }: Capacity): number {
  return Math.max(sizeOf(snapshots), Math.floor(bytes / files));
}

/** The sound entries. Those older than a damaged one are left to be asked for by tag, or an undo would skip a step. */
export function withoutDamaged<Entry>(
  entries: Entry[],
  isSound: (entry: Entry) => entry is Entry & Snapshot,
): Snapshot[] {
  const lastDamaged = entries.findLastIndex((entry) => !isSound(entry));
  const older = entries.slice(0, lastDamaged + 1).filter(isSound);
  const newer = entries.slice(lastDamaged + 1) as Snapshot[];
  return [...older.map((snapshot) => ({ ...snapshot, isUndo: false })), ...newer];
}
