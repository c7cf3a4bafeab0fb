// One pass over a tree, which puts the grams of each file in the table, unless they are there and current.
import type { DiskReader } from "../../fs/disk.ts";
import type { OpenFile } from "../../fs/file_system.ts";
import { isSettled, isStampAt, SIZE, STAMP_LENGTH } from "../../fs/stamp.ts";
import { Arena, TEXT_START } from "../../pattern/arena.ts";
import { hasBinaryName, startsBinary } from "../../scan/binary.ts";
import { LineBuffer } from "../../scan/line_buffer.ts";
import type { Steps } from "../../util/steps.ts";
import type { FoundFile, Visitor } from "../../walk/walker.ts";
import { filterOf } from "./grams.ts";
import type { Table } from "./index_table.ts";

/** So that one huge file cannot take the room of a whole tree. */
const MAX_FILE_BYTES = 256 << 20;

export class IndexBuilder implements Visitor {
  /** Some file had changed too lately to be trusted. */
  hasLeftFiles = false;
  isFull = false;
  readonly #table: Table;
  readonly #disk: DiskReader;
  readonly #blockBytes: number;
  readonly #arena = Arena.take();

  constructor(table: Table, disk: DiskReader, blockBytes: number) {
    this.#table = table;
    this.#disk = disk;
    this.#blockBytes = blockBytes;
  }

  *file({ folder, name }: FoundFile): Steps<boolean> {
    yield;
    const disk = this.#disk;
    const nowMs = Date.now();
    const stamp = new Float64Array(STAMP_LENGTH);
    if (hasBinaryName(name) || !disk.stamp(folder, name, stamp) || this.#table.find(stamp) !== 0) return true;
    if (!isSettled(stamp, nowMs)) {
      this.hasLeftFiles = true;
      return true;
    }
    // Files that the system makes up as they are read have no size, and keep their stamps.
    const isIndexed = stamp[SIZE] > 0 && stamp[SIZE] <= MAX_FILE_BYTES;
    const filters = isIndexed ? yield* this.#read(folder, name) : [];
    // Another file may have taken its name before it was opened.
    const after = new Float64Array(STAMP_LENGTH);
    if (disk.stamp(folder, name, after) && isStampAt(stamp, after, 0)) this.isFull = !this.#table.add(stamp, filters);
    return true;
  }

  /** None for a file of which a search has something to say, match or not. */
  *#read(folder: string, name: string): Steps<Int32Array[]> {
    let file: OpenFile | undefined;
    try {
      file = this.#disk.open(folder, name);
      const buffer = new LineBuffer(file, this.#arena, this.#blockBytes);
      if (startsBinary(buffer)) return [];
      const filters: Int32Array[] = [];
      while (yield* buffer.nextLines(false)) {
        filters.push(filterOf(this.#arena, TEXT_START, buffer.end).slice());
        if (buffer.exhausted) return filters;
        buffer.dropLines();
        yield;
      }
      return [];
    } catch {
      // Each search then meets the fault itself, and reports it.
      return [];
    } finally {
      file?.close();
    }
  }

  omitted(): void {}

  unreadable(): void {}

  hasEnough(): boolean {
    return this.isFull;
  }
}
