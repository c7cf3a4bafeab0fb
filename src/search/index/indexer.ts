// Keeps a workspace's index, which spares a search the files that cannot match and, where it can, the walk itself.
//
// table.ts has a record (records.ts) and filters (grams.ts, slabs.ts) for each version of a file that builder.ts has
// read. Where the kernel tells of changes (fs/watched_tree.ts), catalog.ts keeps the outcome of each kind of walk and
// picks from it. Elsewhere a search walks, and stamp_filter.ts looks up each file. criteria.ts is what is asked.
//
// A pass brings it up to date, in slices, while no request runs. It trusts no event, so it is also the sweep that
// catches what events miss.
import { forgetCachedDisk } from "../../fs/cached_disk.ts";
import { disk as plainDisk, type DiskReader } from "../../fs/disk.ts";
import { recordingDisk } from "../../fs/recording_disk.ts";
import { LINKS, SETTLING_MS } from "../../fs/stamp.ts";
import { threadDisk } from "../../fs/thread_disk.ts";
import { WatchedTree } from "../../fs/watched_tree.ts";
import { backgroundTimer, turnEventLoop } from "../../platform/event_loop.ts";
import { collectGarbage } from "../../platform/runtime.ts";
import { Deadline } from "../../util/deadline.ts";
import { Lru } from "../../util/lru.ts";
import type { Steps } from "../../util/steps.ts";
import type { WalkPlan } from "../../walk/plan.ts";
import type { Item } from "../items.ts";
import { type IndexView, NO_BOUNDS, NO_OMISSIONS, type Tuning } from "../job.ts";
import type { Pool } from "../parallel/pool.ts";
import { runJob } from "../parallel/run.ts";
import type { Indexed } from "../report.ts";
import { Catalog } from "./catalog.ts";
import type { Criteria, FileIndex, Question } from "./criteria.ts";
import { noteMissed } from "./stamp_filter.ts";
import { Table } from "./table.ts";

/** After a pass, the next waits this many times as long as it took. */
const REST_FACTOR = 5;
/** A sweep waits this many times as long, within the bounds of the tuning. */
const SWEEP_FACTOR = 400;
/** Sweeps end when nothing has been asked for this long. */
const IDLE_MS = 30 * 60_000;
/** A collector lets garbage grow with the memory in use, which the filters make large, so it is told when to run. */
const GARBAGE = { bytes: 8 << 20, busyMs: 70 };
/** In entries, of all the catalogs; each takes about 20 bytes. */
const CATALOGS = { capacity: 1_000_000, least: 30_000 };

export interface IndexStatus {
  state: "building" | "ready";
  files: number;
  bytes: number;
  freshness: "events" | "stat";
}

export interface IndexSettings {
  root: string;
  /** The walk of all that is to be indexed. */
  plan(): WalkPlan;
  pool: Pool;
  tuning: Tuning;
  /** False keeps it from listening to the kernel. */
  usesEvents: boolean;
}

export class Indexer implements FileIndex {
  #state: IndexStatus["state"] = "building";
  readonly #settings: IndexSettings;
  readonly #table: Table;
  readonly #tree: WatchedTree;
  readonly #catalogs = new Lru<string, Catalog>(CATALOGS.capacity, ({ size }) => Math.max(size, CATALOGS.least));
  /** How much searches have met that it lacks. */
  readonly #missed = new Int32Array(new SharedArrayBuffer(4));
  readonly #closing = new AbortController();
  /** The records that have been tied to a file since a pass began. */
  #isInUse = new Uint8Array();
  #requests = 0;
  #busyMs = 0;
  #wake: (() => void) | undefined;
  #cancelSweep: (() => void) | undefined;
  #restUntil = Infinity;
  #lastAskedAt = Date.now();
  #lastWalk: WalkPlan | undefined;
  /** Since when it has relied on events. The wall clock, which goes on while the machine sleeps. */
  #watchedSince = Date.now();

  constructor(settings: IndexSettings) {
    const { root, tuning } = settings;
    this.#settings = settings;
    this.#table = new Table(tuning.indexBytes);
    this.#tree = new WatchedTree(root, tuning, (stamp) => this.#table.retire(stamp));
    this.#watchAfresh();
    this.#update();
  }

  get status(): IndexStatus {
    const { files, bytes } = this.#table;
    return { state: this.#state, files, bytes, freshness: this.#tree.isWatching ? "events" : "stat" };
  }

  /** No record is added or renumbered until the function that this gives is called. */
  hold(): () => void {
    const began = performance.now();
    this.#requests++;
    return () => {
      this.#requests--;
      if (this.#requests > 0) return;
      this.#wake?.();
      this.#collectAfter(performance.now() - began);
      const isDue = this.#missed[0] >= this.#settings.tuning.indexMisses;
      if (isDue && performance.now() >= this.#restUntil) this.#update();
    };
  }

  /** With no events, a search is better off asking about each file on its own threads. */
  select(question: Question, deadline: Deadline): Promise<Item[] | undefined> {
    return this.#tree.isWatching ? this.selectEvenByStat(question, deadline) : Promise.resolve(undefined);
  }

  /** For a daemon, whose clients have no other way to use it. */
  async selectEvenByStat(question: Question, deadline: Deadline): Promise<Item[] | undefined> {
    const { root, tuning } = this.#settings;
    if (this.#state === "building" || !question.walk.starts.some(({ real }) => real.startsWith(root))) return undefined;
    this.#lastAskedAt = Date.now();
    this.#lastWalk = question.walk;
    if (Math.abs(Date.now() - this.#watchedSince) > 2 * tuning.maxSweepMs) this.#watchAfresh();
    this.#cancelSweep ??= this.#sweepIn(tuning.maxSweepMs);
    return await deadline.run(this.#select(question, question.criteria !== undefined));
  }

  viewFor(criteria: Criteria | undefined): IndexView {
    if (criteria) this.#withDisk((disk) => this.#tree.refresh(disk));
    const own = criteria && this.#table.verdicts(criteria).verdicts;
    const verdicts = own && new Uint8Array(new SharedArrayBuffer(own.length));
    if (own) verdicts?.set(own);
    return { records: this.#table.records.memory, verdicts, missed: this.#missed };
  }

  close(): void {
    this.#closing.abort();
    this.#cancelSweep?.();
    this.#wake?.();
    this.#tree.stop();
    forgetCachedDisk();
  }

  #collectAfter(busyMs: number): void {
    this.#busyMs += busyMs;
    if (this.#busyMs < GARBAGE.busyMs || this.#table.bytes < GARBAGE.bytes) return;
    this.#busyMs = 0;
    backgroundTimer(collectGarbage, 0);
  }

  #disk(): DiskReader {
    return threadDisk({ direct: this.#settings.tuning.directDisk, cached: true });
  }

  #withDisk(use: (disk: DiskReader) => void): void {
    const disk = this.#disk();
    try {
      use(disk);
    } finally {
      disk.release();
    }
  }

  #watchAfresh(): void {
    this.#watchedSince = Date.now();
    if (this.#settings.usesEvents) this.#withDisk((disk) => this.#tree.restart(disk));
  }

  /** Unless it `judges`, every file is selected. */
  *#select(question: Question, judges: boolean): Steps<Item[]> {
    const { walk } = question;
    const disk = this.#disk();
    try {
      this.#tree.refresh(disk);
      const key = JSON.stringify(walk);
      let catalog = this.#catalogs.get(key);
      if (!catalog || !(yield* catalog.dependencies.areCurrent(disk))) {
        this.#catalogs.delete(key);
        // What is ignored may be huge and busy, so it gets no watches.
        catalog = this.#catalogs.set(key, yield* Catalog.of(walk, recordingDisk(this.#tree, disk, !walk.noIgnore)));
      }
      return yield* judges ? this.#judged(catalog, question, disk) : catalog.select(question, undefined);
    } finally {
      disk.release();
    }
  }

  *#judged(catalog: Catalog, question: Question, disk: DiskReader): Steps<Item[]> {
    const table = this.#table;
    let hasMetNewLink = false;
    const items = yield* catalog.select(question, {
      records: table.records,
      ...table.verdicts(question.criteria),
      disk,
      onFound: (record) => this.#isInUse[record] = 1,
      onMissed: (stamp) => {
        noteMissed(this.#missed, stamp);
        if (stamp[LINKS] > 1 && table.retire(stamp)) hasMetNewLink = true;
      },
    });
    // Under its first name, that file has been taken for unchanged.
    return hasMetNewLink ? yield* this.#judged(catalog, question, disk) : items;
  }

  #sweepIn(ms: number): (() => void) | undefined {
    if (!this.#settings.usesEvents || !this.#tree.isWatching || this.#closing.signal.aborted) return undefined;
    return backgroundTimer(() => {
      this.#cancelSweep = undefined;
      if (Date.now() - this.#lastAskedAt < IDLE_MS && this.#restUntil < Infinity) this.#update();
    }, ms);
  }

  async #update(): Promise<void> {
    this.#restUntil = Infinity;
    const began = performance.now();
    try {
      await turnEventLoop();
      if (await this.#pass()) {
        await new Promise((resolve) => setTimeout(resolve, 2 * SETTLING_MS));
        await this.#build(await this.#lacking());
      }
      // A pass outdates every catalog, and the next request is likely to want the same one as the last.
      if (this.#lastWalk) await this.#selectWhileIdle(this.#lastWalk, false);
    } catch {
      // The index is only ever faster. What it lacks is scanned, and any fault is then reported.
    }
    const spentMs = performance.now() - began;
    const { minSweepMs, maxSweepMs } = this.#settings.tuning;
    this.#state = "ready";
    this.#missed[0] = 0;
    this.#restUntil = performance.now() + REST_FACTOR * spentMs;
    this.#cancelSweep?.();
    this.#cancelSweep = this.#sweepIn(Math.min(maxSweepMs, Math.max(minSweepMs, SWEEP_FACTOR * spentMs)));
  }

  /** Whether it had to leave files for later. */
  async #pass(): Promise<boolean> {
    const table = this.#table;
    if (this.#state === "building") return this.#build(await this.#lacking({ judges: false }));
    await this.#whenIdle(() => {
      this.#watchAfresh();
      this.#isInUse = new Uint8Array(table.records.capacity);
    });
    const lacking = await this.#lacking();
    await this.#whenIdle(() => table.keepOnly(this.#isInUse));
    return this.#build(lacking);
  }

  #lacking({ judges } = { judges: true }): Promise<Item[]> {
    return this.#selectWhileIdle(this.#settings.plan(), judges);
  }

  async #selectWhileIdle(walk: WalkPlan, judges: boolean): Promise<Item[]> {
    const steps = this.#select({ walk, folders: false, omissions: false }, judges);
    const slice = (): IteratorResult<unknown, Item[]> => {
      const end = performance.now() + this.#settings.tuning.taskMs;
      let step = steps.next();
      while (!step.done && performance.now() < end) step = steps.next();
      return step;
    };
    try {
      for (;; await turnEventLoop()) {
        const { done, value } = await this.#whenIdle(slice);
        if (done) return value;
      }
    } finally {
      steps.return([]);
    }
  }

  /** Whether it had to leave files for later. */
  async #build(items: Item[]): Promise<boolean> {
    const { plan, pool, tuning } = this.#settings;
    const deadline = new Deadline([this.#closing.signal], Infinity);
    const resources = {
      fileSystem: plainDisk,
      pool,
      deadline,
      quota: () => ({ ...NO_BOUNDS, omissions: NO_OMISSIONS }),
    };
    let hasLeftFiles = false;
    let collectedAt = this.#table.bytes;
    for (const item of items) if (item.kind === "files") this.#tree.expect(item.folder, item.names);
    try {
      for await (const batch of runJob({ walk: plan(), tuning, buildsIndex: true }, resources, items)) {
        const indexed = batch === "stopped" ? [] : batch.indexed ?? [];
        hasLeftFiles ||= indexed.some(({ stamp }) => !stamp);
        if (!await this.#whenIdle(() => indexed.every((file) => this.#add(file)))) return false;
        if (this.#table.bytes - collectedAt < GARBAGE.bytes) continue;
        collectedAt = this.#table.bytes;
        collectGarbage();
      }
    } finally {
      deadline.dispose();
    }
    return hasLeftFiles;
  }

  /** False if there is no room. */
  #add(file: Indexed): boolean {
    if (!file.stamp) return true;
    const record = this.#table.add(file.stamp, file);
    this.#tree.settle(file.folder, file.name, file.stamp, record);
    return record !== 0;
  }

  /** It throws once the index is closed. */
  async #whenIdle<Result>(work: () => Result): Promise<Result> {
    while (this.#requests > 0 && !this.#closing.signal.aborted) {
      await new Promise<void>((resolve) => this.#wake = resolve);
    }
    this.#closing.signal.throwIfAborted();
    return work();
  }
}
