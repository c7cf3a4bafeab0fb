// The planned change to one file, and what else the tools that write have in common.
import type { Access } from "../fs/disk.ts";
import type { FileRules } from "../redact/file_rules.ts";
import { isBinary } from "../scan/binary.ts";
import { MAX_READ_BYTES } from "../toolkit/spill.ts";
import type { Answer, Notice, ShownFile } from "../toolkit/types.ts";
import { equalBytes } from "../util/bytes.ts";
import { contentOf } from "../util/encoding.ts";
import { badInput, DowseError } from "../util/errors.ts";
import { excerpt } from "../util/strings.ts";
import type { Place } from "../walk/plan.ts";

export interface Plan {
  real: string;
  shown: string;
  /** Undefined where there is no file. */
  before: Uint8Array | undefined;
  after: Uint8Array | undefined;
  /** A symbolic link, whose bytes are its text. */
  isLink?: boolean;
  /** The answer gives it no row of its own, since another row covers it. */
  isImplied?: boolean;
  /** Plans with the same `inode` are to be names of one file. Undefined for a file that is to have one name. */
  inode?: string;
  /** The file that it is to become, as in a move: another name of it if the bytes are the same, or else a copy. */
  source?: LockedFile;
  /** The access that a deleted file had, for bringing it back. */
  access?: Partial<Access>;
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

export type LockedFile = Place & Pick<Plan, "before" | "isLink" | "inode" | "links" | "rules">;

/** The folders of an edit that moves or deletes some, or of its undo. Each path ends in `/`. */
export interface FolderPlan {
  /** To exist afterwards, even if empty. One that has to be made gets its `access`. */
  made: (Place & { access: Partial<Access> })[];
  /** To be gone afterwards. The plans must take away all their files. */
  removed: (Place & { access: Partial<Access> })[];
}

export interface Report {
  rows: string[];
  notices: Notice[];
  files: ShownFile[];
  diff: string;
}

/** The answer of `edit` and `rollback`. */
export interface EditAnswer extends Answer {
  /** Each file, with the tag that it now has. */
  files: ShownFile[];
  /** What changed, as a unified diff. */
  diff: string;
}

export function isSame(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  return a && b ? equalBytes(a, b) : a === b;
}

export function planOf(file: LockedFile, after: Uint8Array | undefined): Plan {
  if (after && after.length > MAX_READ_BYTES) throw badInput(`${excerpt(file.shown, 300)} would be over 10 MiB`, "ops");
  return { ...file, after };
}

/** Plans that `from` moves to `to` and has these bytes there. Throws if `to` exists. */
export function plansOfMove(from: LockedFile, to: LockedFile, after: Uint8Array): Plan[] {
  checkIsNew(to);
  const inode = from.inode ?? `at ${from.real}`;
  return [
    { ...from, after: undefined, inode, movedTo: to.shown },
    { ...after === from.before ? { ...to, after } : planOf(to, after), inode, source: from, movedFrom: from.shown },
  ];
}

export function checkIsNew(file: LockedFile): void {
  if (file.before) throw existsAlready(file);
}

export function existsAlready({ shown }: Place): DowseError {
  return new DowseError("ESTALE", `${excerpt(shown, 300)} exists already, so nothing was written`, "path");
}

/** The file that a plan changes, which for the second half of a move is the file at its old place. */
export function originOf(plan: Plan): LockedFile {
  return plan.movedFrom !== undefined && plan.source ? plan.source : plan;
}

/** Returns a file's text and its BOM. Throws unless it is UTF-8 text. */
export function textOf({ real, shown, before = new Uint8Array() }: LockedFile): { text: string; lead: string } {
  const { text, lead } = contentOf(before);
  if (lead !== undefined && !isBinary(real, before)) return { text, lead };
  throw badInput(`${excerpt(shown, 300)} cannot be edited: only UTF-8 text can`, "path");
}

export function checkIsText(text: string, field: string): string {
  if (text.isWellFormed() && !text.includes("\0")) return text;
  throw badInput(`${field} holds a NUL or half of a surrogate pair, which is not text`, field);
}
