import { DowseError } from "../../util/errors.ts";
import { onAbort } from "../../util/signals.ts";

/**
 * Aborts a call when its time is up, or when `closing` fires. It has a timer of its own, since Node 20 collects an
 * `AbortSignal.timeout` that only `AbortSignal.any` refers to.
 */
export class TimeLimit {
  readonly #controller = new AbortController();
  readonly #timer: ReturnType<typeof setTimeout>;
  readonly #unlisten: () => void;

  constructor(ms: number, closing: AbortSignal) {
    closing.throwIfAborted();
    this.#unlisten = onAbort(closing, () => this.#abort(closing.reason));
    const words = `GitHub did not finish answering within ${ms / 1000} s`;
    this.#timer = setTimeout(() => this.#abort(new DowseError("ESOURCE", words)), ms);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Runs a step of the call. If it fails, the call ends, and with the abort's reason, which runtimes may reword. */
  async run<Result>(step: () => Promise<Result>): Promise<Result> {
    try {
      return await step();
    } catch (error) {
      this.#abort(error);
      throw this.signal.reason;
    }
  }

  /** Runs the last step, and then frees the timer and what is left of the connection. */
  async finish<Result>(step: () => Promise<Result>): Promise<Result> {
    const result = await this.run(step);
    this.#abort(undefined);
    return result;
  }

  #abort(reason: unknown): void {
    clearTimeout(this.#timer);
    this.#unlisten();
    this.#controller.abort(reason);
  }
}

/** Ends early, with a failure, when `closing` fires. */
export function sleep(ms: number, closing: AbortSignal): Promise<void> {
  const { signal } = new TimeLimit(ms, closing);
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => closing.aborted ? reject(closing.reason) : resolve());
  });
}
