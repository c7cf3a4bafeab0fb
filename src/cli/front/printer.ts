import type { Entry } from "../../api/lines/entries.ts";
import type { FileEnd } from "../../search/search.ts";

/** Takes a file's entries, and then what became of the file. Paths and texts are byte strings. */
export interface Printer {
  /** Yields whenever the output should be flushed. */
  entry(path: string, entry: Entry): Iterable<void>;
  /** `end` is missing for a file that was only listed, or in which the search stopped. */
  endFile(path: string, count: number, end: FileEnd | undefined): void;
}
