// One pass over a tree, which gives a filter to each file that lacks a current one.
import { Arena, TEXT_START } from "../../pattern/arena.ts";
import { hasBinaryName, looksBinary, SNIFFED_BYTES } from "../../scan/binary.ts";
import { LineBuffer } from "../../scan/line_buffer.ts";
import { isSettled, isStampAt, SIZE, type Stamp, STAMP_LENGTH } from "../../fs/stamp.ts";
import type { OpenFile } from "../../fs/file_system.ts";
import type { Steps } from "../../util/steps.ts";
import type { FoundFile, Visitor } from "../../walk/walker.ts";
import type { DiskAccess } from "../disk_access.ts";
import { filterOf } from "./grams.ts";
import type { Table } from "./index_table.ts";

/** So that one huge file cannot take the room of a whole tree. */
const MAX_FILE_BYTES = 256 << 20;

export class Builder implements Visitor {
  /** Some file had changed too lately to be trusted. */
  deferred = false;
  isFull = false;
  readonly #table: Table;
  readonly #access: DiskAccess;
  readonly #blockBytes: number;
  readonly #arena = Arena.take();

  constructor(table: Table, access: DiskAccess, blockBytes: number) {
    this.#table = table;
    this.#access = access;
    this.#blockBytes = blockBytes;
  }

  *file({ folder, name }: FoundFile): Steps<boolean> {
    yield;
    const { stamp: stamper, fileSystem } = this.#access;
    const nowMs = Date.now();
    const [stamp, after]: Stamp[] = [new Float64Array(STAMP_LENGTH), new Float64Array(STAMP_LENGTH)];
    if (hasBinaryName(name) || !stamper(folder, name, stamp) || this.#table.find(stamp) !== 0) return true;
    if (!isSettled(stamp, nowMs)) return this.deferred = true;
    let filters: Int32Array[] = [];
    let file: OpenFile | undefined;
    try {
      // Files that the system makes up as they are read have no size, and keep their stamps.
      if (stamp[SIZE] > 0 && stamp[SIZE] <= MAX_FILE_BYTES) {
        filters = yield* this.#filtersOf(file = fileSystem.open(folder, name) as OpenFile);
      }
    } catch {
      // With no filter, each search meets the fault itself and reports it.
    } finally {
      file?.close();
    }
    // Another file may have taken its name before it was opened.
    if (stamper(folder, name, after) && isStampAt(stamp, after, 0)) this.isFull = !this.#table.add(stamp, filters);
    return true;
  }

  /** None for a file of which a search has something to say, match or not. */
  *#filtersOf(file: OpenFile): Steps<Int32Array[]> {
    const buffer = new LineBuffer(file, this.#arena, this.#blockBytes);
    buffer.readAtLeast(SNIFFED_BYTES);
    if (looksBinary(this.#arena, TEXT_START, buffer.filled)) return [];
    const filters: Int32Array[] = [];
    while (yield* buffer.nextLines(false)) {
      filters.push(filterOf(this.#arena, TEXT_START, buffer.end).slice());
      if (buffer.exhausted) return filters;
      buffer.dropLines();
      yield;
    }
    return [];
  }

  omitted(): void {}

  unreadable(): void {}

  hasEnough(): boolean {
    return this.isFull;
  }
}
