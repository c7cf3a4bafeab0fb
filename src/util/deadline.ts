// Cancels and deadlines, and the pauses that let a host's event loop deliver them.
import { turnEventLoop } from "../platform/event_loop.ts";
import { onAbort } from "./signals.ts";
import type { Steps } from "./steps.ts";

export type StopReason = "cancelled" | "timed_out";

/** How long the calling thread works before it lets the event loop turn. */
const SLICE_MS = 4;
const MAX_TIMER_MS = 2 ** 31 - 1;

/** One request's clock. Dispose of it when the request ends. */
export class Deadline {
  readonly #controller = new AbortController();
  #endMs = Infinity;
  readonly #unlisten: (() => void)[];
  #timer: ReturnType<typeof setTimeout> | undefined;
  #sliceEnd = performance.now() + SLICE_MS;

  constructor(signals: (AbortSignal | undefined)[], timeoutMs: number) {
    this.#startClock(timeoutMs);
    const cancel = (): void => this.#controller.abort("cancelled");
    this.#unlisten = signals.flatMap((signal) => signal ? onAbort(signal, cancel) : []);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get reason(): StopReason | undefined {
    if (performance.now() >= this.#endMs) this.#controller.abort("timed_out");
    return this.signal.reason;
  }

  /** Whether this thread has worked for long enough that it should `yieldToEventLoop`. */
  get shouldYield(): boolean {
    return performance.now() >= this.#sliceEnd;
  }

  async yieldToEventLoop(): Promise<void> {
    await turnEventLoop();
    this.#sliceEnd = performance.now() + SLICE_MS;
  }

  /** Resolves to the promise's value, or to undefined as soon as the request is cancelled or times out. */
  race<Value>(promise: Promise<Value>): Promise<Value | undefined> {
    return new Promise((resolve, reject) => {
      const unlisten = onAbort(this.signal, () => resolve(undefined));
      promise.then(resolve, reject).finally(unlisten);
    });
  }

  /** As `race`, but the time that it takes does not count against the timeout. */
  async untimed<Value>(start: () => Promise<Value>): Promise<Value | undefined> {
    if (this.reason) return undefined;
    const leftMs = this.#endMs - performance.now();
    this.#startClock(Infinity);
    try {
      return await this.race(start());
    } finally {
      if (!this.reason) this.#startClock(leftMs);
    }
  }

  /** Runs the steps, yielding after each turn of the event loop. Returns undefined if the request stops first. */
  async *drive<Result>(steps: Steps<Result>): AsyncGenerator<void, Result | undefined> {
    try {
      let step = steps.next();
      while (!step.done) {
        const resume = step.value && await this.race(resumptionOf(steps, step.value));
        if (this.shouldYield) {
          await this.yieldToEventLoop();
          yield;
        }
        if (this.reason) return undefined;
        step = resume ? resume() : steps.next();
      }
      return step.value;
    } finally {
      steps.return(undefined as Result);
    }
  }

  async run<Result>(steps: Steps<Result>): Promise<Result | undefined> {
    const driven = this.drive(steps);
    while (true) {
      const { done, value } = await driven.next();
      if (done) return value;
    }
  }

  dispose(): void {
    clearTimeout(this.#timer);
    for (const unlisten of this.#unlisten) unlisten();
  }

  #startClock(timeoutMs: number): void {
    clearTimeout(this.#timer);
    this.#endMs = performance.now() + timeoutMs;
    if (timeoutMs <= MAX_TIMER_MS) this.#timer = setTimeout(() => this.#controller.abort("timed_out"), timeoutMs);
  }
}

/** Once `awaited` has settled, a function that resumes the steps with its value or its error. */
function resumptionOf<Result>(
  steps: Steps<Result>,
  awaited: Promise<unknown>,
): Promise<() => ReturnType<Steps<Result>["next"]>> {
  return awaited.then((value) => () => steps.next(value), (error) => () => steps.throw(error));
}
