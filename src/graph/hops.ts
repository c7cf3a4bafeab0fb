// One call of a chain. callers.ts finds those into a definition, and callees.ts those out of it.
import type { Subject } from "./subject.ts";
import type { Use } from "./use.ts";
import type { Doubt } from "./doubt.ts";

export type HopDoubt = Doubt | "callback" | `via .${string}`;

export interface Hop {
  caller: Subject;
  callee: Subject;
  /** The calling line. */
  use: Use;
  doubt: HopDoubt | undefined;
}

/** Which calls a trace follows. */
export interface HopOptions {
  /** Where the calls must lie, and the test for that. */
  paths: string[];
  isInScope(path: string): boolean;
  skipsTests: boolean;
  maxHops: number;
}
