// What a task reports of the entries that it meets, in path order. All of it can cross threads.
import type { Entry } from "../fs/file_system.ts";
import type { Stamp } from "../fs/stamp.ts";
import type { HiddenText } from "../redact/redactor.ts";
import type { FileHead, TextFile } from "../redact/text_file.ts";
import type { BinaryFile } from "../scan/binary.ts";
import type { ScannedHit } from "../scan/hit.ts";
import type { Content } from "../util/encoding.ts";
import type { Omission, OmissionCounts } from "../walk/omission.ts";
import type { Block } from "./gaps.ts";

/** A file, in a job that only lists. */
export interface Listed {
  kind: "listed";
  path: string;
  /** `real`, `named` and `modifiedMs` are present only if the job asks for them. */
  real?: string;
  named?: boolean;
  modifiedMs?: number;
}

/** The matches of a file. A large one may come in several parts. */
export interface Searched {
  kind: "searched";
  path: string;
  /** With `content`, or where the job asks for it. */
  real?: string;
  /** How many files were reached since the last such report, this one included. */
  reached: number;
  /** The matches in this part, of which the first are in `hits`. */
  count: number;
  hits: ScannedHit[];
  /** Sent with the first part if the quota asks for it. `Search` replaces it with `file`. */
  content?: Content;
  hidden?: HiddenText;
  file?: TextFile;
  /** Sent instead of `content` for a file larger than the quota keeps. */
  large?: FileHead;
  /** With the last part. */
  end?: FileEnd;
}

export interface FileEnd {
  isBinary: boolean;
  /** Whether the request names the file, so that the binary policy for named files applied. */
  named: boolean;
  /** Where a NUL was met, under a policy that looks for one. */
  nulAt?: number;
  /** Single matches, as far as they were located. */
  occurrences: number;
  /** How far the file was searched. */
  bytes: number;
  /** Where the job has terms, and the file holds any. */
  termCounts?: number[];
}

/** An entry that was left out, though not by the request's own filters. */
export interface Omitted {
  kind: "omitted";
  path: string;
  real: string;
  why: Omission;
  entry: Entry;
}

/** A file that was searched only because the request names it. */
export interface NamedBinary extends BinaryFile {
  kind: "binary";
  path: string;
  matches: boolean;
}

export type Report =
  | Listed
  | Searched
  | Omitted
  | NamedBinary
  /** A folder that was entered, where the job asks for those. */
  | { kind: "folder"; path: string }
  /** A file that could not be read completely, or is too large for the scan. */
  | { kind: "skipped"; path: string; cause: string }
  /** A file, or a line of one, that has the words of a syntax pattern but could not be compared with it. */
  | { kind: "unchecked"; path: string; cause: string; line?: number }
  /** A file over the job's `skipsOverBytes`. */
  | { kind: "oversized"; path: string }
  /** A file whose search stopped at an overlong line. */
  | { kind: "partial"; path: string }
  /** A file that was searched and has redacted text. */
  | { kind: "redacted"; path: string }
  /** A file under a broken rules file. `Search` throws when the caller reaches this report. */
  | { kind: "denied"; path: string; message: string };

/** A file's Bloom filters. It has no stamp if the file changed too recently to be trusted. */
export interface Indexed {
  folder: string;
  name: string;
  stamp?: Stamp;
  /** One for each block of lines. */
  filters: Int32Array[];
  /** Only for a large file whose blocks can be skipped. */
  blocks?: Block[];
}

export interface Batch {
  /** Only in a job that builds an index. */
  indexed?: Indexed[];
  reports: Report[];
  /** How many files were reached after the last `searched`. */
  reached: number;
  /** The count of every omitted entry, with or without a report. */
  account: OmissionCounts;
  /** The batch's approximate size in memory. */
  bytes: number;
}
