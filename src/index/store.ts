// What an index holds, and the picking of files from it: its table, its watches, and a catalog for each kind of walk.
import { LRUCache } from "lru-cache";
import type { DiskReader } from "../fs/disk.ts";
import { recordingDisk } from "./recording_disk.ts";
import { LINKS } from "../fs/stamp.ts";
import { threadDisk } from "../fs/thread_disk.ts";
import { WatchedTree } from "./watched_tree.ts";
import type { Steps } from "../util/steps.ts";
import type { Item } from "../search/items.ts";
import type { IndexView, Tuning } from "../search/job.ts";
import type { Indexed } from "../search/report.ts";
import { Catalog } from "./catalog.ts";
import type { Criteria, Question } from "./criteria.ts";
import { noteMissed } from "./stamp_filter.ts";
import { Table } from "./table.ts";

/** In entries, of all the catalogs; each takes about 20 bytes. */
const CATALOGS = { capacity: 1_000_000, least: 30_000 };

export class IndexStore {
  readonly #tuning: Tuning;
  readonly #table: Table;
  readonly #tree: WatchedTree;
  readonly #catalogs = new LRUCache<string, Catalog>({
    maxSize: CATALOGS.capacity,
    sizeCalculation: ({ size }) => Math.max(size, CATALOGS.least),
  });
  readonly #missed = new Int32Array(new SharedArrayBuffer(4));
  /** The records that have been tied to a file since `beginMarking`. */
  #isMarked = new Uint8Array();

  constructor(root: string, tuning: Tuning) {
    this.#tuning = tuning;
    this.#table = new Table(tuning.indexBytes);
    this.#tree = new WatchedTree(root, tuning, (stamp) => this.#table.retire(stamp));
  }

  get files(): number {
    return this.#table.files;
  }

  get bytes(): number {
    return this.#table.bytes;
  }

  get isWatching(): boolean {
    return this.#tree.isWatching;
  }

  /** The weight of the files that searches have met and that it has no record of. */
  get missed(): number {
    return this.#missed[0];
  }

  forgetMissed(): void {
    this.#missed[0] = 0;
  }

  watchAfresh(): void {
    this.#withDisk((disk) => this.#tree.restart(disk));
  }

  stopWatching(): void {
    this.#tree.stop();
  }

  /** Without `rulesOut`, every file is selected. With it and no criteria, those that have no current record are. */
  *select(question: Question, { rulesOut }: { rulesOut: boolean }): Steps<Item[]> {
    const { walk } = question;
    const disk = this.#disk();
    try {
      this.#tree.refresh(disk);
      const key = JSON.stringify(walk);
      let catalog = this.#catalogs.get(key);
      if (!catalog || !(yield* catalog.dependencies.areCurrent(disk))) {
        this.#catalogs.delete(key);
        // What is ignored may be huge and busy, so it gets no watches.
        catalog = yield* Catalog.of(walk, recordingDisk(this.#tree, disk, !walk.noIgnore));
        this.#catalogs.set(key, catalog);
      }
      return yield* rulesOut ? this.#notRuledOut(catalog, question, disk) : catalog.select(question, undefined);
    } finally {
      disk.release();
    }
  }

  viewFor(criteria: Criteria | undefined): IndexView {
    if (criteria) this.#withDisk((disk) => this.#tree.refresh(disk));
    const own = criteria && this.#table.verdicts(criteria).verdicts;
    const verdicts = own && new Uint8Array(new SharedArrayBuffer(own.length));
    if (own) verdicts?.set(own);
    return { records: this.#table.records.memory, verdicts, missed: this.#missed };
  }

  /** Comes before their files are read, so that a change between that and `add` is not missed. */
  expect(items: Item[]): void {
    for (const item of items) if (item.kind === "files") this.#tree.expect(item.folder, item.names);
  }

  /** False if there is no room. */
  add(file: Indexed): boolean {
    if (!file.stamp) return true;
    const record = this.#table.add(file.stamp, file);
    this.#tree.settle(file.folder, file.name, file.stamp, record);
    return record !== 0;
  }

  /** From now on, `select` marks each record that it looks up by its stamp and finds. */
  beginMarking(): void {
    this.#isMarked = new Uint8Array(this.#table.records.capacity);
  }

  dropUnmarked(): void {
    this.#table.keepOnly(this.#isMarked);
  }

  *#notRuledOut(catalog: Catalog, question: Question, disk: DiskReader): Steps<Item[]> {
    const table = this.#table;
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
    // Under its first name, that file has been taken for unchanged.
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
