// What a file is to hold, and how the answer tells of it.
import type { Anchor } from "../toolkit/types.ts";
import type { FileRules } from "../redact/file_rules.ts";
import type { Steps } from "../util/steps.ts";
import type { Change } from "./write.ts";

export interface Plan extends Change {
  /** What may hide parts of the file, before or after. */
  rules?: FileRules;
  /** Rows for the answer. */
  remarks?: string[];
  /** The two halves of a move. */
  movedTo?: string;
  movedFrom?: string;
  /** How many names the file has. */
  links?: number;
  /** The ids of the edits whose change to this file it undoes. */
  undoes?: string[];
}

export interface Tagger {
  readonly isDryRun: boolean;
  /** That of the file as the request leaves it. */
  anchorAfter(plan: Plan): Steps<Anchor | undefined>;
}
