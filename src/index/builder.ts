// Makes the filters of one file after another, on whichever thread.
import type { DiskReader } from "../fs/disk.ts";
import type { OpenFile } from "../fs/file_system.ts";
import { isSettled, isStampAt, newStamp, SIZE } from "../fs/stamp.ts";
import { Arena, TEXT_START } from "../pattern/arena.ts";
import { hasBinaryName, startsBinary } from "../scan/binary.ts";
import { LineBuffer } from "../scan/line_buffer.ts";
import { BY_DEFAULT, isAsIs } from "../util/encoding.ts";
import type { Steps } from "../util/steps.ts";
import type { WalkedFile } from "../walk/walker.ts";
import type { BatchBuilder } from "../search/batch_builder.ts";
import type { Indexed } from "../search/report.ts";
import type { Block } from "../search/gaps.ts";
import { filterOf } from "./grams.ts";

/** So that one huge file cannot take the room of a whole tree. */
const MAX_FILE_BYTES = 256 << 20;

type Filters = Pick<Indexed, "filters" | "blocks">;

const NO_FILTERS: Filters = { filters: [] };

export class FilterBuilder {
  readonly #disk: DiskReader;
  readonly #blockBytes: number;
  readonly #arena = Arena.take();
  readonly #before = newStamp();
  readonly #after = newStamp();

  constructor(disk: DiskReader, blockBytes: number) {
    this.#disk = disk;
    this.#blockBytes = blockBytes;
  }

  /** A file that has changed too lately to be trusted gets a report with no stamp. */
  *file({ folder, name }: WalkedFile, batch: BatchBuilder): Steps<true> {
    const [disk, stamp, nowMs] = [this.#disk, this.#before, Date.now()];
    if (!disk.stamp(folder, name, stamp)) return true;
    // Files that the system makes up as they are read have no size, and keep their stamps.
    const isRead = isSettled(stamp, nowMs) && stamp[SIZE] > 0 && stamp[SIZE] <= MAX_FILE_BYTES && !hasBinaryName(name);
    const indexed = isRead ? yield* this.#read(folder, name) : NO_FILTERS;
    // Another file may have taken its name before it was opened.
    const isTrusted = isSettled(stamp, nowMs) && disk.stamp(folder, name, this.#after) &&
      isStampAt(stamp, this.#after, 0);
    batch.addIndexed(isTrusted ? { folder, name, stamp: stamp.slice(), ...indexed } : { folder, name, ...NO_FILTERS });
    return true;
  }

  release(): void {
    this.#arena.release();
  }

  /** None for a file of which a search has something to say, match or not. */
  *#read(folder: string, name: string): Steps<Filters> {
    let file: OpenFile | undefined;
    try {
      file = this.#disk.open(folder, name);
      const buffer = new LineBuffer(file, this.#arena, this.#blockBytes);
      // UTF-16 has other bytes than its text, and a scan may ask for either.
      if (!isAsIs(buffer.decoding) || startsBinary(buffer)) return NO_FILTERS;
      const filters: Int32Array[] = [];
      // A block's place is its place in the file only with no BOM. A NUL anywhere makes it binary to the front ends.
      let blocks: Block[] | undefined = buffer.decoding === BY_DEFAULT && !buffer.exhausted ? [] : undefined;
      const { kernels } = this.#arena;
      while (yield* buffer.nextLines(false)) {
        const { offset, end } = buffer;
        filters.push(filterOf(this.#arena, TEXT_START, end).slice());
        if (blocks && kernels.findByte(TEXT_START, end, 0) < end) blocks = undefined;
        blocks?.push({ start: offset, end: offset + end - TEXT_START, lines: kernels.countLines(TEXT_START, end) });
        // The last may lack its line end, and so is always read.
        if (buffer.exhausted) return { filters, blocks: blocks?.slice(0, -1) };
        buffer.dropLines();
        yield;
      }
      return NO_FILTERS;
    } catch {
      // Each search then meets the fault itself, and reports it.
      return NO_FILTERS;
    } finally {
      file?.close();
    }
  }
}
