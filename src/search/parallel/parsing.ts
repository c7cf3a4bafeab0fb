// Shares the parsing of some files between the calling thread and a pool's workers.
import { CARRIED } from "../../platform/assets.ts";
import type { Found } from "../../symbols/definition.ts";
import type { ParseJob } from "../../symbols/loader.ts";
import type { RemoteParser } from "../../symbols/parse.ts";
import type { Deadline } from "../../util/deadline.ts";
import type { ParseReply } from "./messages.ts";
import type { Pool, PoolListener, Worker } from "./pool.ts";

/** Longer than a parse may take. The front ends have no deadline, and must not wait for a worker for ever. */
const MAX_WAIT_MS = 4000;

let lastId = 0;

/** A worker may first have to start the parser, so it takes a file only while `minChars` of them are waiting. */
export async function shareParsing(jobs: ParseJob[], pool: Pool, minChars: number, deadline: Deadline): Promise<void> {
  const scheduler = new ParseScheduler(jobs, pool, minChars, deadline);
  pool.listen(scheduler);
  try {
    await scheduler.run();
  } finally {
    pool.unlisten(scheduler);
  }
}

class ParseScheduler implements PoolListener {
  /** The largest is last, and is taken first, so that the threads end together. */
  readonly #waiting: ParseJob[];
  readonly #pool: Pool;
  readonly #minChars: number;
  readonly #deadline: Deadline;
  readonly #working = new Map<Worker, Promise<void>>();
  readonly #asked = new Map<number, { worker: Worker; answer(found: Found | undefined): void }>();
  #waitingChars: number;

  constructor(jobs: ParseJob[], pool: Pool, minChars: number, deadline: Deadline) {
    this.#waiting = jobs.toSorted((a, b) => a.chars - b.chars);
    this.#waitingChars = jobs.reduce((sum, { chars }) => sum + chars, 0);
    this.#pool = pool;
    this.#minChars = minChars;
    this.#deadline = deadline;
  }

  async run(): Promise<void> {
    const own = this.#work(0);
    if (this.#waiting.length > 0 && this.#waitingChars >= this.#minChars) this.#pool.start();
    this.onChange();
    await own;
    await Promise.all(this.#working.values());
  }

  onChange(): void {
    for (const { worker, answer } of this.#asked.values()) if (!this.#pool.ready.has(worker)) answer(undefined);
    for (const worker of this.#pool.ready) {
      // The calling thread meets the same error when it opens that file.
      if (!this.#working.has(worker)) this.#working.set(worker, this.#work(this.#minChars, worker).catch(() => {}));
    }
  }

  onReply(): void {}

  onParsed({ parseId, found }: ParseReply): void {
    this.#asked.get(parseId)?.answer(found);
  }

  async #work(minChars: number, worker?: Worker): Promise<void> {
    while (this.#waitingChars >= minChars && !this.#deadline.reason && (!worker || this.#pool.ready.has(worker))) {
      const job = this.#waiting.pop();
      if (!job) return;
      this.#waitingChars -= job.chars;
      await job.run(worker && this.#parserOn(worker));
      // The workers are heard only in a turn of the event loop.
      if (!worker && this.#deadline.shouldYield) await this.#deadline.yieldToEventLoop();
    }
  }

  #parserOn(worker: Worker): RemoteParser {
    return (path, text, wanted) => {
      const parseId = ++lastId;
      let timer: ReturnType<typeof setTimeout> | undefined;
      const reply = new Promise<Found | undefined>((answer) => {
        if (!this.#pool.ready.has(worker)) return answer(undefined);
        this.#asked.set(parseId, { worker, answer });
        timer = setTimeout(answer, MAX_WAIT_MS, undefined);
        worker.post({ type: "parse", parseId, path, text, wanted, carried: CARRIED });
      });
      return this.#deadline.race(reply).finally(() => {
        clearTimeout(timer);
        this.#asked.delete(parseId);
      });
    };
  }
}
