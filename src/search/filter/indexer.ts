// Keeps a workspace's index: builds it in slices while no request runs, and goes over the tree again once searches
// have met enough files that it lacks. Nothing watches the tree, and nothing runs while nothing is asked.
import { turnEventLoop } from "../../platform/event_loop.ts";
import { SETTLING_MS } from "../../fs/stamp.ts";
import { forgetCachedDisk } from "../../fs/cached_disk.ts";
import type { WalkPlan } from "../../walk/plan.ts";
import { Walker, wholeWalk } from "../../walk/walker.ts";
import { threadDisk } from "../../fs/thread_disk.ts";
import type { Tuning } from "../job.ts";
import { IndexBuilder } from "./index_builder.ts";
import { Table } from "./index_table.ts";

const SLICE_MS = 4;
/** After a pass, the next waits this many times as long as it took. */
const REST_FACTOR = 5;

export interface IndexStatus {
  state: "building" | "ready";
  files: number;
  bytes: number;
}

export class Indexer {
  table: Table;
  #state: IndexStatus["state"] = "building";
  readonly #plan: () => WalkPlan;
  readonly #tuning: Tuning;
  #requests = 0;
  #wake: (() => void) | undefined;
  #isClosed = false;
  #isFull = false;
  #restUntil = Infinity;
  #missed = 0;

  constructor(plan: () => WalkPlan, tuning: Tuning) {
    this.#plan = plan;
    this.#tuning = tuning;
    this.table = new Table(new SharedArrayBuffer(tuning.indexBytes));
    this.#update();
  }

  get status(): IndexStatus {
    return { state: this.#state, files: this.table.files, bytes: this.table.bytes };
  }

  /** The table does not change until the function that this gives is called. */
  hold(): () => void {
    this.#requests++;
    return () => {
      this.#requests--;
      if (this.#requests > 0) return;
      this.#wake?.();
      this.#missed += this.table.takeMissed();
      if (this.#missed < this.#tuning.indexMisses || performance.now() < this.#restUntil) return;
      if (this.#isFull && this.table.outdatedBytes < this.table.bytes / 4) return;
      if (this.#isFull) this.table = new Table(new SharedArrayBuffer(this.#tuning.indexBytes));
      this.#update();
    };
  }

  close(): void {
    this.#isClosed = true;
    this.#wake?.();
    forgetCachedDisk();
  }

  async #update(): Promise<void> {
    this.#restUntil = Infinity;
    let spentMs = 0;
    try {
      for (let tries = 0, again = true; again && tries < 2; tries++) {
        if (tries > 0) await new Promise((resolve) => setTimeout(resolve, 2 * SETTLING_MS));
        const began = performance.now();
        again = await this.#pass();
        spentMs = performance.now() - began;
      }
    } catch {
      // The index is only ever faster. What it lacks is scanned, and any fault is then reported.
    }
    this.#state = "ready";
    this.#missed = 0;
    this.#restUntil = performance.now() + REST_FACTOR * spentMs;
  }

  #nextRelease(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }

  /** Whether it had to leave files for later. */
  async #pass(): Promise<boolean> {
    await turnEventLoop();
    const plan = this.#plan();
    const disk = threadDisk({ direct: this.#tuning.directDisk, cached: true });
    const builder = new IndexBuilder(this.table, disk, this.#tuning.chunkBytes);
    const steps = new Walker(plan, disk).walk(wholeWalk(plan), builder);
    try {
      while (true) {
        while (this.#requests > 0 && !this.#isClosed) await this.#nextRelease();
        if (this.#isClosed) return false;
        for (const end = performance.now() + SLICE_MS; performance.now() < end;) {
          if (!steps.next().done) continue;
          this.#isFull = builder.isFull;
          return !builder.isFull && builder.hasLeftFiles;
        }
        await turnEventLoop();
      }
    } finally {
      steps.return([]);
      disk.release();
    }
  }
}
