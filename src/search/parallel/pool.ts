// A workspace's worker threads. They start when a job first needs them and stay until the workspace closes, without
// keeping the process alive. One that cannot start or dies is not replaced: the others do its work.
import { workerUrl } from "../../platform/assets.ts";
import { turnEventLoop } from "../../platform/event_loop.ts";
import { startThread, type Thread } from "../../platform/threads.ts";
import type { Deadline } from "../../util/deadline.ts";
import { messageOf } from "../../util/errors.ts";
import { BUILD } from "../../util/version.ts";
import type { FromWorker, ParseReply, TaskReply, ToWorker } from "./messages.ts";

/** How long a thread may idle on a runtime where it cannot be unref'd, and so keeps the process alive. */
const MAX_HELD_IDLE_MS = 500;
/** How long a thread gets to close its files, which would leak if it were just terminated. */
const MAX_CLOSING_MS = 2000;

export interface Worker {
  post(message: ToWorker): void;
}

export interface PoolListener {
  /** Called when a worker becomes ready or is lost. */
  onChange(): void;
  onReply(reply: TaskReply): void;
  onParsed?(reply: ParseReply): void;
}

export class Pool {
  /** How many workers there may be, besides the calling thread. */
  readonly size: number;
  readonly ready: Set<Worker> = new Set();
  /** Why the first lost worker failed. */
  fault: string | undefined;
  readonly #url: URL | undefined;
  readonly #threads = new Map<Thread, () => Promise<unknown>>();
  readonly #listeners = new Set<PoolListener>();
  /** The threads started since the last `end`, with the count of those still starting. */
  #generation: { starting: number } | undefined;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(size: number, url?: URL) {
    this.size = size;
    this.#url = url;
  }

  get isStarting(): boolean {
    return (this.#generation?.starting ?? 0) > 0;
  }

  get hasEnded(): boolean {
    return !this.#generation;
  }

  start(): void {
    if (this.#generation) return;
    this.#generation = { starting: this.size };
    this.#startAll(this.#generation);
  }

  /** Starts the workers, and waits until each is ready or lost. */
  async settle(deadline: Deadline): Promise<void> {
    let wake = (): void => {};
    const listener = { onChange: () => wake(), onReply() {} };
    this.listen(listener);
    this.start();
    while (this.isStarting && !deadline.reason) await deadline.race(new Promise<void>((resolve) => wake = resolve));
    this.unlisten(listener);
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

  async end(): Promise<void> {
    clearTimeout(this.#idleTimer);
    this.#generation = undefined;
    const closing = Array.from(this.#threads.values(), (close) => close());
    this.#threads.clear();
    this.ready.clear();
    this.#changed();
    await Promise.all(closing);
  }

  /** Starting a thread blocks the event loop for longer than a task does, so they are started one turn apart. */
  async #startAll(generation: { starting: number }): Promise<void> {
    for (let count = 0; count < this.size; count++) {
      if (count > 0) await turnEventLoop();
      if (generation !== this.#generation) return;
      this.#startOne(generation);
    }
  }

  #startOne(generation: { starting: number }): void {
    let thread: Thread | undefined;
    let starting = true;
    let onClosed = (): void => {};
    const worker: Worker = { post: (message) => thread?.post(message) };
    const settle = (isReady: boolean): void => {
      if (starting) generation.starting--;
      starting = false;
      if (isReady && generation === this.#generation) this.ready.add(worker);
      else this.ready.delete(worker);
      this.#changed();
    };
    const onMessage = (message: FromWorker): void => {
      if (message.type === "ready" && message.build === BUILD) settle(true);
      else if (message.type === "ready") onLost(`their code is build ${message.build}, not ${BUILD}: restart dowse`);
      else if (message.type === "closed") onClosed();
      else if (message.type === "parsed") this.#listeners.forEach((listener) => listener.onParsed?.(message));
      else for (const listener of this.#listeners) listener.onReply(message);
    };
    const onLost = (cause: string): void => {
      if (generation === this.#generation) this.fault ??= cause;
      settle(false);
      onClosed();
    };
    try {
      thread = startThread(this.#url ?? workerUrl(), { onMessage: (data) => onMessage(data as FromWorker), onLost });
    } catch (error) {
      return onLost(messageOf(error));
    }
    const started = thread;
    const close = async (): Promise<unknown> => {
      // Only a worker that became ready can have opened files.
      if (this.ready.has(worker)) {
        let timer: ReturnType<typeof setTimeout> | undefined;
        await new Promise<void>((resolve) => {
          onClosed = resolve;
          timer = setTimeout(resolve, MAX_CLOSING_MS);
          worker.post({ type: "close" });
        });
        clearTimeout(timer);
      }
      return started.end();
    };
    this.#threads.set(started, close);
    this.#hold();
  }

  #changed(): void {
    for (const listener of this.#listeners) listener.onChange();
  }

  #hold(): void {
    const held = this.#listeners.size > 0;
    for (const thread of this.#threads.keys()) thread.hold?.(held);
    if (held || [...this.#threads.keys()].every((thread) => thread.hold)) return;
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => this.end(), MAX_HELD_IDLE_MS);
  }
}
