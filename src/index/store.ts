// The index's data, and the selection of files from it: the table, the watches, and a catalog for each kind of walk.
import { LRUCache } from "lru-cache";
import type { DiskReader } from "../fs/disk.ts";
import { LINKS } from "../fs/stamp.ts";
import { threadDisk } from "../fs/thread_disk.ts";
import type { Item } from "../search/items.ts";
import type { IndexView, Tuning } from "../search/job.ts";
import type { Indexed } from "../search/report.ts";
import type { Steps } from "../util/steps.ts";
import { Catalog } from "./catalog.ts";
import type { Criteria, Question } from "./criteria.ts";
import { recordingDisk } from "./recording_disk.ts";
import { noteMissed } from "./stamp_filter.ts";
import { Table } from "./table.ts";
import { WatchedTree } from "./watched_tree.ts";

/** The size of the catalog cache, in entries of about 20 bytes, and the least that one catalog counts for. */
const CATALOGS = { capacity: 1_000_000, least: 30_000 };

export class IndexStore {
  readonly #tuning: Tuning;
  readonly table: Table;
  readonly tree: WatchedTree;
  readonly #catalogs = new LRUCache<string, Catalog>({
    maxSize: CATALOGS.capacity,
    sizeCalculation: ({ size }) => Math.max(size, CATALOGS.least),
  });
  readonly #missed = new Int32Array(new SharedArrayBuffer(4));
  /** The records that have been tied to a file since `beginMarking`. */
  #isMarked = new Uint8Array();

  constructor(root: string, tuning: Tuning) {
    this.#tuning = tuning;
    this.table = new Table(tuning.indexBytes);
    this.tree = new WatchedTree(root, tuning, (stamp) => this.table.retire(stamp));
  }

  /** A weighted count of the unindexed files that searches have met. */
  get missed(): number {
    return this.#missed[0];
  }

  forgetMissed(): void {
    this.#missed[0] = 0;
  }

  restartWatching(): void {
    this.#withDisk((disk) => this.tree.restart(disk));
  }

  /** Without `rulesOut`, selects every file. With it and no criteria, selects those that have no current record. */
  *select(question: Question, { rulesOut }: { rulesOut: boolean }): Steps<Item[]> {
    const { walk } = question;
    const disk = this.#disk();
    try {
      this.tree.refresh(disk);
      const key = JSON.stringify(walk);
      let catalog = this.#catalogs.get(key);
      if (!catalog || !(yield* catalog.dependencies.areCurrent(disk))) {
        this.#catalogs.delete(key);
        // Ignored folders may be huge and change often, so they get no watches.
        catalog = yield* Catalog.of(walk, recordingDisk(this.tree, disk, !walk.noIgnore));
        this.#catalogs.set(key, catalog);
      }
      return yield* rulesOut ? this.#notRuledOut(catalog, question, disk) : catalog.select(question, undefined);
    } finally {
      disk.release();
    }
  }

  viewFor(criteria: Criteria | undefined): IndexView {
    if (criteria) this.#withDisk((disk) => this.tree.refresh(disk));
    const own = criteria && this.table.verdicts(criteria).verdicts;
    const verdicts = own && new Uint8Array(new SharedArrayBuffer(own.length));
    if (own) verdicts?.set(own);
    return { records: this.table.records.memory, verdicts, missed: this.#missed };
  }

  /** Call this before the files are read, so that a change between the read and `add` is not missed. */
  expect(items: Item[]): void {
    for (const item of items) if (item.kind === "files") this.tree.expect(item.folder, item.names);
  }

  /** Returns false if the index is full. */
  add(file: Indexed): boolean {
    if (!file.stamp) return true;
    const record = this.table.add(file.stamp, file);
    this.tree.settle(file.folder, file.name, file.stamp, record);
    return record !== 0;
  }

  /** From now on, `select` marks each record that it looks up by its stamp and finds. */
  beginMarking(): void {
    this.#isMarked = new Uint8Array(this.table.records.capacity);
  }

  dropUnmarked(): void {
    this.table.keepOnly(this.#isMarked);
  }

  *#notRuledOut(catalog: Catalog, question: Question, disk: DiskReader): Steps<Item[]> {
    const table = this.table;
    let hasMetNewLink = false;
    const items = yield* catalog.select(question, {
      records: table.records,
      ...table.verdicts(question.criteria),
      disk,
      onFound: (record) => this.#isMarked[record] = 1,
      onMissed: (stamp) => {
        noteMissed(this.#missed, stamp);
        if (stamp[LINKS] > 1 && table.retire(stamp)) hasMetNewLink = true;
      },
    });
    // The file was already taken for unchanged under its other hard link, so select again.
    return hasMetNewLink ? yield* this.#notRuledOut(catalog, question, disk) : items;
  }

  #disk(): DiskReader {
    return threadDisk({ direct: this.#tuning.directDisk, cached: true });
  }

  #withDisk(use: (disk: DiskReader) => void): void {
    const disk = this.#disk();
    try {
      use(disk);
    } finally {
      disk.release();
    }
  }
}
