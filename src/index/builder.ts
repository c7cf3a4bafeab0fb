// Reads files and computes their Bloom filters. It runs inside tasks, on any thread.
import type { DiskReader } from "../fs/disk.ts";
import type { OpenFile } from "../fs/file_system.ts";
import { isSettled, isStampAt, newStamp, SIZE } from "../fs/stamp.ts";
import { Arena, TEXT_START } from "../pattern/arena.ts";
import { hasBinaryName, startsBinary } from "../scan/binary.ts";
import { LineBuffer } from "../scan/line_buffer.ts";
import type { BatchBuilder } from "../search/batch_builder.ts";
import type { Block } from "../search/gaps.ts";
import type { Indexed } from "../search/report.ts";
import { BY_DEFAULT, isAsIs } from "../util/encoding.ts";
import type { Steps } from "../util/steps.ts";
import type { WalkedFile } from "../walk/walker.ts";
import { filterOf } from "./grams.ts";

/** Keeps one huge file from using up the index's memory. */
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

  /** A file that changed too recently for its stamp to be trusted is reported without one. */
  *file({ folder, name }: WalkedFile, batch: BatchBuilder): Steps<true> {
    const [disk, stamp, nowMs] = [this.#disk, this.#before, Date.now()];
    if (!disk.stamp(folder, name, stamp)) return true;
    // Virtual files, as in /proc, report size 0 and keep their stamps when their contents change.
    const isRead = isSettled(stamp, nowMs) && stamp[SIZE] > 0 && stamp[SIZE] <= MAX_FILE_BYTES && !hasBinaryName(name);
    const indexed = isRead ? yield* this.#read(folder, name) : NO_FILTERS;
    // The file may have been replaced between the first stamp and the read.
    const isTrusted = isSettled(stamp, nowMs) && disk.stamp(folder, name, this.#after) &&
      isStampAt(stamp, this.#after, 0);
    batch.addIndexed(isTrusted ? { folder, name, stamp: stamp.slice(), ...indexed } : { folder, name, ...NO_FILTERS });
    return true;
  }

  release(): void {
    this.#arena.release();
  }

  /** Returns no filters for a file that every search must open, such as a binary one that produces a notice. */
  *#read(folder: string, name: string): Steps<Filters> {
    let file: OpenFile | undefined;
    try {
      file = this.#disk.open(folder, name);
      const buffer = new LineBuffer(file, this.#arena, this.#blockBytes);
      // A filter cannot serve UTF-16, since a scan may search either its bytes or its decoded text.
      if (!isAsIs(buffer.decoding) || startsBinary(buffer)) return NO_FILTERS;
      const filters: Int32Array[] = [];
      // Offsets of blocks are right only without a BOM. To `dowse rg`, a NUL in any block makes a file binary.
      let blocks: Block[] | undefined = buffer.decoding === BY_DEFAULT && !buffer.exhausted ? [] : undefined;
      const { kernels } = this.#arena;
      while (yield* buffer.nextLines(false)) {
        const { offset, end } = buffer;
        filters.push(filterOf(this.#arena, TEXT_START, end).slice());
        if (blocks && kernels.findByte(TEXT_START, end, 0) < end) blocks = undefined;
        blocks?.push({ start: offset, end: offset + end - TEXT_START, lines: kernels.countLines(TEXT_START, end) });
        // The last block may lack a line ending, so it is always read.
        if (buffer.exhausted) return { filters, blocks: blocks?.slice(0, -1) };
        buffer.dropLines();
        yield;
      }
      return NO_FILTERS;
    } catch {
      // Each search will hit the same error, and report it.
      return NO_FILTERS;
    } finally {
      file?.close();
    }
  }
}
