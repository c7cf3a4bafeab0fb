import type { FileEnd } from "../../search/search.ts";
import type { Entry } from "../search/entries.ts";
import type { Stats } from "./stats.ts";

export interface FileResult {
  count: number;
  /** Missing for a file that was only listed, or in which the search stopped. */
  end: FileEnd | undefined;
  /** Whether the search stopped at a NUL. */
  wasCutShort: boolean;
  /** The statistics so far, without what `endFile` prints. */
  stats: Stats;
}

/** Receives a file's entries and then its outcome. Paths and texts are byte strings. */
export interface Printer {
  /** Yields whenever the output should be flushed. */
  entry(path: string, entry: Entry): Iterable<void>;
  endFile(path: string, result: FileResult): void;
  /** Ends the output, and returns notes on what was left out. */
  finish(total: Stats): string[];
}
