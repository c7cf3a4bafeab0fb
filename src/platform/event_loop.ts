import { RUNTIME } from "./runtime.ts";

/** While immediates keep its loop busy, Deno looks for messages and input only once in about this many rounds. */
const ROUNDS = RUNTIME === "deno" ? 32 : 1;

/** Lets the event loop deliver whatever has arrived. */
export async function turnEventLoop(): Promise<void> {
  // A timer is the web's way, but waits a millisecond at least.
  const soon = (globalThis as { setImmediate?: (callback: () => void) => unknown }).setImmediate ?? setTimeout;
  for (let round = 0; round < ROUNDS; round++) await new Promise<void>((resolve) => soon(resolve));
}

/** A timer that does not keep the process alive. Returns a function that cancels it. */
export function backgroundTimer(callback: () => void, ms: number): () => void {
  const timer = setTimeout(callback, ms) as unknown as number | { unref(): void };
  if (typeof timer === "object") timer.unref();
  else (globalThis as { Deno?: { unrefTimer(timer: number): void } }).Deno?.unrefTimer(timer);
  return () => clearTimeout(timer as number);
}

/** Blocks the whole thread, for a wait that must not yield to the event loop. */
export function block(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}
