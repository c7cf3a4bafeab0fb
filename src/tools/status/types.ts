import type { Answer } from "../../toolkit/types.ts";

/** The answer of `status`. */
export interface StatusAnswer extends Answer {
  /** The version of dowse. */
  version: string;
  /** The runtime's name and version, such as `bun 1.5.0`. */
  runtime: string;
  /** The workspace. */
  root: string;
  /** How far the index is, and what it holds. */
  index: {
    state: "off" | "building" | "ready";
    files: number;
    bytes: number;
    /** Unless it is off: whether the kernel reports changes, or each request checks each file. */
    freshness?: "events" | "stat";
    /**
     * Only where a daemon keeps it: its process, and how many of this process's searches it has answered. `files` and
     * `bytes` are 0 if it is the daemon of a folder above the root.
     */
    daemon?: { pid?: number; answers: number };
  };
  /** How many threads a large search runs on, the calling one included. */
  threads: number;
  /** Only where something cannot be loaded, as in a bundle with no assets: why not, and what to do. */
  missing?: { threads?: string; grammars?: string };
}
