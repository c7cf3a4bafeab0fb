// Shares the parsing of some files between the calling thread and a pool's workers.
import { CARRIED } from "../../platform/assets.ts";
import type { ParseResult, ParseTask } from "../../syntax/facts.ts";
import type { Deadline } from "../../util/deadline.ts";
import type { ParseReply } from "./messages.ts";
import type { Pool, PoolListener, Worker } from "./pool.ts";

/** Longer than a parse may take. The front ends have no deadline, and must not wait for a worker for ever. */
const MAX_WAIT_MS = 6000;
/** A worker's reply is heard only between the calling thread's files, so a second batch keeps it busy meanwhile. */
const BATCHES_PER_WORKER = 2;
const MAX_BATCH_CHARS = 256 << 10;

let lastId = 0;

export interface ParseSharing {
  pool: Pool;
  /** A worker may first have to start the parser, so none is asked for less text than this. */
  minChars: number;
  deadline: Deadline;
}

/** A result is missing if the request stopped first. */
export async function shareParsing(
  tasks: ParseTask[],
  parseHere: (task: ParseTask) => Promise<ParseResult>,
  sharing: ParseSharing,
): Promise<ParseResult[]> {
  const scheduler = new ParseScheduler(tasks, sharing);
  sharing.pool.listen(scheduler);
  try {
    return await scheduler.run(parseHere);
  } finally {
    sharing.pool.unlisten(scheduler);
  }
}

class ParseScheduler implements PoolListener {
  readonly #tasks: ParseTask[];
  readonly #sharing: ParseSharing;
  readonly #results: ParseResult[] = [];
  /** Indexes of tasks. The largest is last, and is taken first, so that the threads end together. */
  readonly #waiting: number[];
  readonly #isWorthSharing: boolean;
  readonly #working = new Map<Worker, Promise<unknown>>();
  readonly #asked = new Map<number, { worker: Worker; answer(results: ParseResult[] | undefined): void }>();
  #waitingChars: number;

  constructor(tasks: ParseTask[], sharing: ParseSharing) {
    this.#tasks = tasks;
    this.#sharing = sharing;
    this.#waiting = [...tasks.keys()].sort((a, b) => tasks[a].text.length - tasks[b].text.length);
    this.#waitingChars = tasks.reduce((sum, { text }) => sum + text.length, 0);
    this.#isWorthSharing = this.#waitingChars >= sharing.minChars;
  }

  async run(parseHere: (task: ParseTask) => Promise<ParseResult>): Promise<ParseResult[]> {
    const { pool, deadline } = this.#sharing;
    const parse = async (at: number): Promise<void> => {
      if (deadline.shouldYield) await deadline.yieldToEventLoop();
      if (!deadline.reason) this.#results[at] ??= await parseHere(this.#tasks[at]);
    };
    if (this.#isWorthSharing) pool.start();
    let own = this.#take(0);
    this.onChange();
    for (; own.length > 0; own = this.#take(0)) await parse(own[0]);
    await Promise.all(this.#working.values());
    // What a worker failed at is done again here, where an error can be reported.
    for (const at of this.#tasks.keys()) await parse(at);
    return this.#results;
  }

  onChange(): void {
    const { ready } = this.#sharing.pool;
    for (const { worker, answer } of this.#asked.values()) if (!ready.has(worker)) answer(undefined);
    for (const worker of this.#isWorthSharing ? ready : []) {
      if (this.#working.has(worker)) continue;
      this.#working.set(worker, Promise.all(Array.from({ length: BATCHES_PER_WORKER }, () => this.#work(worker))));
    }
  }

  onReply(): void {}

  onParsed({ parseId, results }: ParseReply): void {
    this.#asked.get(parseId)?.answer(results);
  }

  /** Takes at least one waiting task, if there is any, and more up to that much text. */
  #take(chars: number): number[] {
    const taken: number[] = [];
    for (const leaves = this.#waitingChars - chars; this.#waiting.length > 0 && !this.#sharing.deadline.reason;) {
      const at = this.#waiting.pop() as number;
      taken.push(at);
      this.#waitingChars -= this.#tasks[at].text.length;
      if (this.#waitingChars <= leaves) break;
    }
    return taken;
  }

  async #work(worker: Worker): Promise<void> {
    const { ready } = this.#sharing.pool;
    while (ready.has(worker)) {
      const batch = this.#take(Math.min(MAX_BATCH_CHARS, this.#waitingChars / (4 * (ready.size + 1))));
      const results = batch.length > 0 ? await this.#ask(worker, batch.map((at) => this.#tasks[at])) : undefined;
      if (!results) return;
      for (const [each, at] of batch.entries()) {
        if (typeof results[each] !== "string") this.#results[at] = results[each];
      }
    }
  }

  #ask(worker: Worker, tasks: ParseTask[]): Promise<ParseResult[] | undefined> {
    const parseId = ++lastId;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const reply = new Promise<ParseResult[] | undefined>((answer) => {
      this.#asked.set(parseId, { worker, answer });
      timer = setTimeout(answer, MAX_WAIT_MS, undefined);
      worker.post({ type: "parse", parseId, tasks, carried: CARRIED });
    });
    return this.#sharing.deadline.race(reply).finally(() => {
      clearTimeout(timer);
      this.#asked.delete(parseId);
    });
  }
}
