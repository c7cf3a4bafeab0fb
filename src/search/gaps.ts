// Skips the blocks of a large file that the index has ruled out. The scan gets blank lines of the same number and
// length in their place, so that line numbers and offsets stay right.
import { disk } from "../fs/disk.ts";
import type { OpenFile } from "../fs/file_system.ts";
import { isStampAt, newStamp } from "../fs/stamp.ts";
import { LF } from "../pattern/syntax/char_set.ts";

const SPACE = 0x20;

/** A block of whole lines. */
export interface Block {
  start: number;
  end: number;
  lines: number;
}

/** The blocks, in order, that cannot hold a match in the version of a file that has this stamp. */
export interface Gaps {
  stamp: number[];
  blocks: Block[];
}

export function openWithGaps(folder: string, name: string, { stamp, blocks }: Gaps): OpenFile {
  const file = disk.open(folder, name);
  const now = newStamp();
  // The file may have changed since the index selected it, which for a stream can be long ago.
  if (!disk.stamp(folder, name, now) || !isStampAt(now, Float64Array.from(stamp), 0)) return file;
  let position = 0;
  let next = 0;
  return {
    read(bytes, at, length) {
      if (position === blocks[next]?.end) next++;
      const { start = Infinity, end = Infinity, lines = 0 } = blocks[next] ?? {};
      let got = Math.min(length, (position < start ? start : end) - position);
      if (position < start) got = file.read(bytes, at, got, position);
      else {
        const spaces = Math.min(got, Math.max(0, end - lines - position));
        bytes.fill(SPACE, at, at + spaces).fill(LF, at + spaces, at + got);
      }
      position += got;
      return got;
    },
    size: () => file.size(),
    close: () => file.close(),
  };
}
