// The types that the answers of all tools share. mod.ts exports every one of them.
import type { Hit } from "../scan/hit.ts";
import type { MatchSymbol } from "../symbols/file_symbols.ts";
import type { ErrorCode } from "../util/errors.ts";

/**
 * `no_match`: everything in scope was searched and nothing matched.
 * `incomplete`: nothing was found, but not everything was searched.
 */
export type Status = "ok" | "no_match" | "incomplete";

/** What a notice is about. Later releases may add kinds. */
export type NoticeKind =
  | "limit_reached"
  | "bytes_reached"
  | "partial_file"
  | "cancelled"
  | "timed_out"
  | "file_limit_reached"
  | "per_file_limit_reached"
  | "past_end"
  | "next_page"
  | "skipped"
  | "overview"
  | "hint"
  | "spilled"
  | "spill_failed"
  | "redacted"
  | "state_failed"
  | "interrupted"
  | "hard_link"
  | "unparsed"
  | "left_unchanged"
  | "unsure"
  | "syntax";

/** Something that an answer left out, or that the reader should know, with its remedy. */
export interface Notice {
  /** What it is about. */
  kind: NoticeKind;
  /** One line, which is also in the answer's `text`. */
  message: string;
}

/** What every tool answers. */
export interface Answer {
  /** Whether anything was found, and if not, whether that is proof. */
  status: Status;
  /** False if a bound, a stop or an unreadable file left anything out. */
  complete: boolean;
  /** What the model reads: the rows, then the notices. It is never empty. */
  text: string;
  /** Each bound, skip and early stop. */
  notices: Notice[];
  /** Add this to the same request for the next page. */
  next?: { offset?: number; skip?: number; line_range?: string; path?: string[]; symbol?: string[] };
  /** The files that hold the whole text, where it was too long and the host has a `spillDir`. */
  spill?: string[];
}

/** A failed request, as `call` and the executable answer it. */
export interface ErrorAnswer {
  /** Always `error`. */
  status: "error";
  /** Always false. */
  complete: false;
  /** The message, for the model. */
  text: string;
  /** Always empty. */
  notices: Notice[];
  /** What went wrong, and in which field. */
  error: { code: ErrorCode; message: string; field?: string };
}

/** A matching line, or the lines of a match that spans several. */
export interface Match extends Hit {
  /** Its file: relative to the root with `/`, or absolute when outside it. */
  path: string;
  /** With `symbols`: null where it lies in none, or its file has no parser. */
  symbol?: MatchSymbol | null;
}

/** What `edit` needs to know of a file. One over 512 KiB, not UTF-8 or with hidden text has none. */
export interface Anchor {
  /** The tag of its content: four hex digits. */
  file_hash?: string;
  /** The row that gives its absolute path and its tag, such as `¶/src/a.rs#AE23`. */
  header?: string;
}

/** A file that an answer shows. */
export interface ShownFile extends Anchor {
  /** Relative to the root with `/`, or absolute when outside it. */
  path: string;
  /** In `count` mode, how many of its lines match. */
  count?: number;
}

/** A file, in a stream. */
export interface FileEvent extends ShownFile {
  /** Always `file`. */
  event: "file";
}

/** The last event of a stream. */
export interface DoneEvent extends Pick<Answer, "status" | "complete" | "notices"> {
  /** Always `done`. */
  event: "done";
}
