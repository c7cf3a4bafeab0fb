// A workspace's worker threads. They start when a job first needs them and stay until the workspace closes, without
// keeping the process alive. One that cannot start or dies is not replaced: the others do its work.
import { startThread, type Thread } from "../runtime/threads.ts";
import type { FromWorker, ToWorker } from "./messages.ts";

/** How long a thread may idle where it cannot be told to let the process end. */
const MAX_HELD_IDLE_MS = 500;

export interface Worker {
  post(message: ToWorker): void;
}

export interface PoolListener {
  /** A worker is ready, or is gone. */
  onChange(): void;
  onReply(reply: FromWorker & { taskId: number }): void;
}

export class Pool {
  /** How many workers there may be, besides the calling thread. */
  readonly size: number;
  readonly ready: Set<Worker> = new Set();
  readonly #url: URL;
  readonly #threads = new Set<Thread>();
  readonly #listeners = new Set<PoolListener>();
  /** Those started since the last `end`, and how many of them may yet become ready. */
  #crew: { starting: number } | undefined;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(size: number, url?: URL) {
    this.size = size;
    this.#url = url ?? new URL(import.meta.url.endsWith(".ts") ? "./worker.ts" : "./worker.js", import.meta.url);
  }

  get isStarting(): boolean {
    return (this.#crew?.starting ?? 0) > 0;
  }

  start(): void {
    if (this.#crew) return;
    this.#crew = { starting: this.size };
    for (let count = 0; count < this.size; count++) this.#startOne(this.#crew);
  }

  /** While anyone listens, the workers keep the process alive. */
  listen(listener: PoolListener): void {
    clearTimeout(this.#idleTimer);
    this.#listeners.add(listener);
    this.#hold();
  }

  unlisten(listener: PoolListener): void {
    this.#listeners.delete(listener);
    this.#hold();
  }

  end(): void {
    clearTimeout(this.#idleTimer);
    this.#crew = undefined;
    for (const thread of this.#threads) thread.end();
    this.#threads.clear();
    this.ready.clear();
    this.#changed();
  }

  async #startOne(crew: { starting: number }): Promise<void> {
    let thread: Thread | undefined;
    let starting = true;
    const worker: Worker = { post: (message) => thread!.post(message) };
    const settle = (isReady: boolean): void => {
      if (starting) crew.starting--;
      starting = false;
      if (isReady && crew === this.#crew) this.ready.add(worker);
      else this.ready.delete(worker);
      this.#changed();
    };
    const onMessage = (message: FromWorker): void => {
      if (message.type === "ready") settle(true);
      else for (const listener of this.#listeners) listener.onReply(message);
    };
    try {
      thread = await startThread(this.#url, {
        onMessage: (data) => onMessage(data as FromWorker),
        onLost: () => settle(false),
      });
    } catch {
      return settle(false);
    }
    if (crew !== this.#crew) return thread.end();
    this.#threads.add(thread);
    this.#hold();
  }

  #changed(): void {
    for (const listener of this.#listeners) listener.onChange();
  }

  #hold(): void {
    const held = this.#listeners.size > 0;
    for (const thread of this.#threads) thread.hold?.(held);
    if (held || [...this.#threads].every((thread) => thread.hold)) return;
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => this.end(), MAX_HELD_IDLE_MS);
  }
}
