// Keeps a workspace's index, which spares a search the files that cannot match and, where it can, the walk itself.
//
// store.ts holds it. There, table.ts has a record (records.ts) and filters (grams.ts, slabs.ts) for each version of a
// file that builder.ts has read. Where the kernel tells of changes (fs/watched_tree.ts), catalog.ts keeps the outcome
// of each kind of walk and picks from it. Elsewhere a search walks, and stamp_filter.ts looks up each file. criteria.ts
// is what is asked, and gaps.ts spares reading parts of a large file.
//
// This file says when it is used and when it is brought up to date: by a pass, in slices, while no request runs. A pass
// trusts no event, so it is also the sweep that catches what events miss.
import { forgetCachedDisk } from "../fs/cached_disk.ts";
import { disk } from "../fs/disk.ts";
import { SETTLING_MS } from "../fs/stamp.ts";
import { backgroundTimer, turnEventLoop } from "../platform/event_loop.ts";
import { collectGarbage } from "../platform/runtime.ts";
import { Deadline } from "../util/deadline.ts";
import type { WalkPlan } from "../walk/plan.ts";
import type { Item } from "../search/items.ts";
import { type IndexView, NO_BOUNDS, type Tuning } from "../search/job.ts";
import type { Pool } from "../search/parallel/pool.ts";
import { runJob } from "../search/parallel/run.ts";
import type { Criteria, FileIndex, Question } from "./criteria.ts";
import { INDEX_HOOKS } from "./hooks.ts";
import { IndexStore } from "./store.ts";

/** After a pass, the next waits this many times as long as it took. */
const REST_FACTOR = 5;
/** A sweep waits this many times as long, within the bounds of the tuning. */
const SWEEP_FACTOR = 400;
/** Sweeps end when nothing has been asked for this long. */
const IDLE_MS = 30 * 60_000;
/** A collector lets garbage grow with the memory in use, which the filters make large, so it is told when to run. */
const GARBAGE = { bytes: 8 << 20, busyMs: 70 };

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
  readonly #store: IndexStore;
  readonly #closing = new AbortController();
  #requests = 0;
  #busyMs = 0;
  #wake: (() => void) | undefined;
  #cancelSweep: (() => void) | undefined;
  #restUntil = Infinity;
  #lastAskedAt = Date.now();
  #lastWalk: WalkPlan | undefined;
  /** Since when it has relied on events, by the wall clock, which goes on while the machine sleeps. */
  #watchedSince = Date.now();

  constructor(settings: IndexSettings) {
    this.#settings = settings;
    this.#store = new IndexStore(settings.root, settings.tuning);
    this.#watchAfresh();
    this.#update();
  }

  get status(): IndexStatus {
    const { files, bytes, isWatching } = this.#store;
    return { state: this.#state, files, bytes, freshness: isWatching ? "events" : "stat" };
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
      const isDue = this.#store.missed >= this.#settings.tuning.indexMisses;
      if (isDue && performance.now() >= this.#restUntil) this.#update();
    };
  }

  /** With no events, a search is better off asking about each file on its own threads. */
  select(question: Question, deadline: Deadline): Promise<Item[] | undefined> {
    return this.#store.isWatching ? this.selectEvenByStat(question, deadline) : Promise.resolve(undefined);
  }

  /** For a daemon, whose clients have no other way to use it. */
  async selectEvenByStat(question: Question, deadline: Deadline): Promise<Item[] | undefined> {
    const { root, tuning } = this.#settings;
    if (this.#state === "building" || !question.walk.starts.some(({ real }) => real.startsWith(root))) return undefined;
    this.#lastAskedAt = Date.now();
    this.#lastWalk = question.walk;
    if (Math.abs(Date.now() - this.#watchedSince) > 2 * tuning.maxSweepMs) this.#watchAfresh();
    this.#cancelSweep ??= this.#sweepIn(tuning.maxSweepMs);
    return await deadline.run(this.#store.select(question, { rulesOut: question.criteria !== undefined }));
  }

  viewFor(criteria: Criteria | undefined): IndexView {
    return this.#store.viewFor(criteria);
  }

  close(): void {
    this.#closing.abort();
    this.#cancelSweep?.();
    this.#wake?.();
    this.#store.stopWatching();
    forgetCachedDisk();
  }

  #collectAfter(busyMs: number): void {
    this.#busyMs += busyMs;
    if (this.#busyMs < GARBAGE.busyMs || this.#store.bytes < GARBAGE.bytes) return;
    this.#busyMs = 0;
    backgroundTimer(collectGarbage, 0);
  }

  #watchAfresh(): void {
    this.#watchedSince = Date.now();
    if (this.#settings.usesEvents) this.#store.watchAfresh();
  }

  #sweepIn(ms: number): (() => void) | undefined {
    if (!this.#settings.usesEvents || !this.#store.isWatching || this.#closing.signal.aborted) return undefined;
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
      if (this.#lastWalk) await this.#selectWhileIdle(this.#lastWalk, { rulesOut: false });
    } catch {
      // The index is only ever faster. What it lacks is scanned, and any fault is then reported.
    }
    const spentMs = performance.now() - began;
    const { minSweepMs, maxSweepMs } = this.#settings.tuning;
    this.#state = "ready";
    this.#store.forgetMissed();
    this.#restUntil = performance.now() + REST_FACTOR * spentMs;
    this.#cancelSweep?.();
    this.#cancelSweep = this.#sweepIn(Math.min(maxSweepMs, Math.max(minSweepMs, SWEEP_FACTOR * spentMs)));
  }

  /** Whether it had to leave files for later. */
  async #pass(): Promise<boolean> {
    if (this.#state === "building") {
      return this.#build(await this.#selectWhileIdle(this.#settings.plan(), { rulesOut: false }));
    }
    await this.#whenIdle(() => {
      this.#watchAfresh();
      this.#store.beginMarking();
    });
    const lacking = await this.#lacking();
    await this.#whenIdle(() => this.#store.dropUnmarked());
    return this.#build(lacking);
  }

  /** The files of which it has no current record. */
  #lacking(): Promise<Item[]> {
    return this.#selectWhileIdle(this.#settings.plan(), { rulesOut: true });
  }

  async #selectWhileIdle(walk: WalkPlan, how: { rulesOut: boolean }): Promise<Item[]> {
    const steps = this.#store.select({ walk, folders: false, omissions: false }, how);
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
    const resources = { fileSystem: disk, pool, deadline, quota: () => NO_BOUNDS, hooks: INDEX_HOOKS };
    let hasLeftFiles = false;
    let collectedAt = this.#store.bytes;
    this.#store.expect(items);
    try {
      for await (const batch of runJob({ walk: plan(), tuning, buildsIndex: true }, resources, items)) {
        const indexed = batch === "stopped" ? [] : batch.indexed ?? [];
        hasLeftFiles ||= indexed.some(({ stamp }) => !stamp);
        if (!await this.#whenIdle(() => indexed.every((file) => this.#store.add(file)))) return false;
        if (this.#store.bytes - collectedAt < GARBAGE.bytes) continue;
        collectedAt = this.#store.bytes;
        collectGarbage();
      }
    } finally {
      deadline.dispose();
    }
    return hasLeftFiles;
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
