import type { Answer } from "../../toolkit/types.ts";

/** A question about how one definition reaches another. */
export interface TraceRequest {
  /** A name as code spells it, such as `Client.send`, `a.ts:send` or `a.ts:42`. */
  from: string;
  /** Without it, the answer is what `from` calls. */
  to?: string;
  /** Files or folders in which the calls must lie. */
  path?: string | string[];
  /** True lets chains go through tests. */
  tests?: boolean;
  /** The most hops of a chain, 20 by default; or with no `to`, the levels of the tree, 2 by default. */
  depth?: number;
  /** Stops after this long and answers with what it has. 30000 by default; 0 means no limit. */
  timeout_ms?: number;
}

/** One call of a chain. */
export interface TraceHop {
  /** The file of the calling line. */
  path: string;
  /** The calling line, from 1. */
  line: number;
  /** The name path of the definition that holds the line. */
  caller: string;
  /** The name path of what it calls. */
  callee: string;
  /** False for a hop through an interface, an override, a callback, a field or an unknown receiver. */
  sure: boolean;
  /** If it is not sure: why, in a word or two. */
  reason?: string;
}

/** The answer of `trace`. */
export interface TraceAnswer extends Answer {
  /** The best first. With no `to`, there is one from `from` to each leaf of the tree. */
  chains: TraceHop[][];
}
