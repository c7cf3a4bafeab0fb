import type { Entry } from "../search/entries.ts";
import type { FileEnd } from "../../search/search.ts";
import type { Stats } from "./stats.ts";

/** What became of a file. */
export interface FileResult {
  count: number;
  /** Missing for a file that was only listed, or in which the search stopped. */
  end: FileEnd | undefined;
  /** The search of it ended at a NUL. */
  wasCutShort: boolean;
  /** So far: what is printed of the file's end is not among them. */
  stats: Stats;
}

/** Takes a file's entries, and then what became of the file. Paths and texts are byte strings. */
export interface Printer {
  /** Yields whenever the output should be flushed. */
  entry(path: string, entry: Entry): Iterable<void>;
  endFile(path: string, result: FileResult): void;
  /** Ends the output, and says what it left out. */
  finish(total: Stats): string[];
}
