// Ways to watch what dowse does inside.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Pool } from "../../src/search/parallel/pool.ts";

/** Runs `work` with a method replaced by what `wrap` makes of it. */
export async function withReplaced(object, name: string, wrap, work) {
  const own = Object.getOwnPropertyDescriptor(object, name);
  Object.defineProperty(object, name, { value: wrap(object[name].bind(object)), configurable: true, writable: true });
  try {
    return await work();
  } finally {
    if (own) Object.defineProperty(object, name, own);
    else delete object[name];
  }
}

/** Waits until the tree is old enough for the index to trust it. */
export async function whenSettled(root: string): Promise<void> {
  const paths = [root, ...fs.readdirSync(root, { recursive: true }).map((name) => `${root}/${name}`)];
  const isInWholeSeconds = paths.some((path) => Math.floor(fs.lstatSync(path).ctimeMs) % 1000 === 0);
  await sleep(isInWholeSeconds ? 2200 : 70);
}

export async function whenIndexed(workspace) {
  while ((await workspace.status()).index.state === "building") await sleep(5);
  return (await workspace.status()).index;
}

/** Counts the tasks that workers finish. Closing a workspace leaves it running. */
export class WatchedPool extends Pool {
  finished = 0;
  #answered = 0;
  #posted = 0;
  readonly #watched = new Set();

  constructor(size: number, url?: URL) {
    super(size, url);
    this.listen({
      onChange: () => this.ready.forEach((worker) => this.#watch(worker)),
      onReply: ({ type }) => {
        this.#answered++;
        if (type === "done") this.finished++;
      },
    });
  }

  async whenIdle(): Promise<void> {
    while (this.#answered < this.#posted) await sleep(5);
  }

  override end() {
    return Promise.resolve();
  }

  dispose() {
    return super.end();
  }

  #watch(worker) {
    if (this.#watched.has(worker)) return;
    this.#watched.add(worker);
    const { post } = worker;
    worker.post = (message) => {
      if (message.type === "task") this.#posted++;
      post(message);
    };
  }
}
