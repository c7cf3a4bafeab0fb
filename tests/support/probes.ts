// Ways to watch what dowse does inside.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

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

/** While `work` runs, `before` hears of each call of the method. It may throw in the method's place. */
export function withSpy(object, name: string, before, work) {
  return withReplaced(object, name, (original) => (...args) => (before(...args), original(...args)), work);
}

export function withFsSpy(name: string, before, work) {
  return withSpy(fs, name, before, work);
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
