// The index lets a search skip the files that cannot match and, where file events are available, the walk itself.
//
// criteria.ts turns a search's job into a question. store.ts answers it: table.ts has a record (records.ts) and Bloom
// filters (grams.ts, slabs.ts) for each file that builder.ts has read. With file events (watched_tree.ts), catalog.ts
// caches each kind of walk, and recording_disk.ts notes what that walk depends on. Without them a search walks, and
// stamp_filter.ts looks up each file. hooks.ts hands the search the parts that run inside its tasks.
//
// This file schedules updates. An update pass runs in short slices while no request is running. It trusts no event, so
// it also serves as the periodic sweep that catches what events miss.
import { forgetCachedDisk } from "../fs/cached_disk.ts";
import { disk } from "../fs/disk.ts";
import { SETTLING_MS } from "../fs/stamp.ts";
import { backgroundTimer, turnEventLoop } from "../platform/event_loop.ts";
import { collectGarbage } from "../platform/runtime.ts";
import type { Item } from "../search/items.ts";
import { type IndexView, NO_BOUNDS, type Tuning } from "../search/job.ts";
import type { Pool } from "../search/parallel/pool.ts";
import { runJob } from "../search/parallel/run.ts";
import { Deadline } from "../util/deadline.ts";
import type { WalkPlan } from "../walk/plan.ts";
import type { Criteria, FileIndex, Question } from "./criteria.ts";
import { INDEX_HOOKS } from "./hooks.ts";
import { IndexStore } from "./store.ts";

/** After a pass, the next waits this many times as long as it took. */
const BACKOFF_FACTOR = 5;
/** A sweep waits this many times as long as the last pass took, within the bounds of the tuning. */
const SWEEP_FACTOR = 400;
/** Sweeps stop when there has been no question for this long. */
const IDLE_MS = 30 * 60_000;
/** The runtime lets garbage grow with the heap, which filters make large, so the index triggers collections. */
const GARBAGE = { bytes: 8 << 20, busyMs: 70 };

export interface IndexStatus {
  state: "building" | "ready";
  files: number;
  bytes: number;
  freshness: "events" | "stat";
}

export interface IndexSettings {
  root: string;
  /** The walk that covers everything to be indexed. */
  plan(): WalkPlan;
  pool: Pool;
  tuning: Tuning;
  /** False turns file events off. */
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
  #nextUpdateAt = Infinity;
  #lastAskedAt = Date.now();
  #lastWalk: WalkPlan | undefined;
  /** When the watches were last restarted. It is wall-clock time, which keeps running while the machine sleeps. */
  #watchedSince = Date.now();

  constructor(settings: IndexSettings) {
    this.#settings = settings;
    this.#store = new IndexStore(settings.root, settings.tuning);
    this.#restartWatching();
    this.#update();
  }

  get status(): IndexStatus {
    const { table: { files, bytes }, tree: { isWatching } } = this.#store;
    return { state: this.#state, files, bytes, freshness: isWatching ? "events" : "stat" };
  }

  /** Pauses updates, so that no record is added or renumbered, until the returned function is called. */
  hold(): () => void {
    const began = performance.now();
    this.#requests++;
    return () => {
      this.#requests--;
      if (this.#requests > 0) return;
      this.#wake?.();
      this.#collectAfter(performance.now() - began);
      const isDue = this.#store.missed >= this.#settings.tuning.indexMisses;
      if (isDue && performance.now() >= this.#nextUpdateAt) this.#update();
    };
  }

  /** Declines without file events, since a search then does better to stat each file on its own threads. */
  select(question: Question, deadline: Deadline): Promise<Item[] | undefined> {
    return this.#store.tree.isWatching ? this.selectEvenWithoutEvents(question, deadline) : Promise.resolve(undefined);
  }

  /** Answers even without file events. A daemon needs this, since its clients cannot use `viewFor`. */
  async selectEvenWithoutEvents(question: Question, deadline: Deadline): Promise<Item[] | undefined> {
    const { root, tuning } = this.#settings;
    if (this.#state === "building" || !question.walk.starts.some(({ real }) => real.startsWith(root))) return undefined;
    this.#lastAskedAt = Date.now();
    this.#lastWalk = question.walk;
    if (Math.abs(Date.now() - this.#watchedSince) > 2 * tuning.maxSweepMs) this.#restartWatching();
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
    this.#store.tree.stop();
    forgetCachedDisk();
  }

  #collectAfter(busyMs: number): void {
    this.#busyMs += busyMs;
    if (this.#busyMs < GARBAGE.busyMs || this.#store.table.bytes < GARBAGE.bytes) return;
    this.#busyMs = 0;
    backgroundTimer(collectGarbage, 0);
  }

  #restartWatching(): void {
    this.#watchedSince = Date.now();
    if (this.#settings.usesEvents) this.#store.restartWatching();
  }

  #sweepIn(ms: number): (() => void) | undefined {
    if (!this.#settings.usesEvents || !this.#store.tree.isWatching || this.#closing.signal.aborted) return undefined;
    return backgroundTimer(() => {
      this.#cancelSweep = undefined;
      if (Date.now() - this.#lastAskedAt < IDLE_MS && this.#nextUpdateAt < Infinity) this.#update();
    }, ms);
  }

  async #update(): Promise<void> {
    this.#nextUpdateAt = Infinity;
    const began = performance.now();
    try {
      await turnEventLoop();
      if (await this.#pass()) {
        await new Promise((resolve) => setTimeout(resolve, 2 * SETTLING_MS));
        await this.#build(await this.#unindexed());
      }
      // A pass outdates every catalog, and the next request is likely to want the same one as the last.
      if (this.#lastWalk) await this.#selectWhileIdle(this.#lastWalk, { rulesOut: false });
    } catch {
      // The index only saves work. Files that it lacks are scanned, and any error is reported then.
    }
    const spentMs = performance.now() - began;
    const { minSweepMs, maxSweepMs } = this.#settings.tuning;
    this.#state = "ready";
    this.#store.forgetMissed();
    this.#nextUpdateAt = performance.now() + BACKOFF_FACTOR * spentMs;
    this.#cancelSweep?.();
    this.#cancelSweep = this.#sweepIn(Math.min(maxSweepMs, Math.max(minSweepMs, SWEEP_FACTOR * spentMs)));
  }

  /** Returns whether some files changed too recently to be indexed yet. */
  async #pass(): Promise<boolean> {
    if (this.#state === "building") {
      return this.#build(await this.#selectWhileIdle(this.#settings.plan(), { rulesOut: false }));
    }
    await this.#whenIdle(() => {
      this.#restartWatching();
      this.#store.beginMarking();
    });
    const unindexed = await this.#unindexed();
    await this.#whenIdle(() => this.#store.dropUnmarked());
    return this.#build(unindexed);
  }

  /** The files that have no current record. */
  #unindexed(): Promise<Item[]> {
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

  /** Indexes the files. Returns whether some changed too recently to be indexed yet. */
  async #build(items: Item[]): Promise<boolean> {
    const { plan, pool, tuning } = this.#settings;
    const deadline = new Deadline([this.#closing.signal], Infinity);
    const resources = { fileSystem: disk, pool, deadline, quota: () => NO_BOUNDS, hooks: INDEX_HOOKS };
    let hasLeftFiles = false;
    let collectedAt = this.#store.table.bytes;
    this.#store.expect(items);
    try {
      for await (const batch of runJob({ walk: plan(), tuning, buildsIndex: true }, resources, items)) {
        const indexed = batch === "stopped" ? [] : batch.indexed ?? [];
        hasLeftFiles ||= indexed.some(({ stamp }) => !stamp);
        if (!await this.#whenIdle(() => indexed.every((file) => this.#store.add(file)))) return false;
        if (this.#store.table.bytes - collectedAt < GARBAGE.bytes) continue;
        collectedAt = this.#store.table.bytes;
        collectGarbage();
      }
    } finally {
      deadline.dispose();
    }
    return hasLeftFiles;
  }

  /** Runs `work` once no request is running. Throws if the index has been closed. */
  async #whenIdle<Result>(work: () => Result): Promise<Result> {
    while (this.#requests > 0 && !this.#closing.signal.aborted) {
      await new Promise<void>((resolve) => this.#wake = resolve);
    }
    this.#closing.signal.throwIfAborted();
    return work();
  }
}
