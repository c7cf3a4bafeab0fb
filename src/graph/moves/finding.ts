// What the parts of this folder take, and what they report.
import { firstEndingAfter, overlaps, type Span } from "../../syntax/facts.ts";
import type { Project } from "../project.ts";
import type { Unit } from "../unit.ts";
import type { Relocation } from "./relocation.ts";

/** The workspace in three states. */
export interface Trees {
  relocation: Relocation;
  /** As it is on the disk. Imports are resolved against it. */
  before: Project;
  /** With the request's changes to text, but each file at its old path. Imports are read from it. */
  edited: Project;
  /** With each file at its new path. A new specifier must resolve in it. */
  after: Project;
}

/** A file that may import or mention what is moved. */
export interface Importer {
  path: string;
  newPath: string;
  text: string;
  /** Whether this text of an import was written by the request itself, and so perhaps for the new tree. */
  isFresh(written: string): boolean;
}

export interface TextEdit extends Span {
  text: string;
}

export interface Finding extends Span {
  /** `left` needs a change that was not made, and `broken` imports what is deleted. `sound` needs nothing. */
  kind: "rewritten" | "left" | "broken" | "mention" | "sound";
  /** The old path of what it imports. */
  target?: string;
  edits?: TextEdit[];
  /** Why it is left. */
  why?: string;
}

export function isInCode({ symbols: { facts: { regions } } }: Unit, at: number): boolean {
  const span = { from: at, to: at + 1 };
  return !regions || !(overlaps(regions.comments, span) || overlaps(regions.strings, span));
}

/** The text of the comment around an offset, up to that offset. Returns undefined outside a comment. */
export function commentUpTo({ symbols: { facts, text } }: Unit, at: number): string | undefined {
  const comments = facts.regions?.comments ?? [];
  const from = comments[firstEndingAfter(comments, at)];
  return from <= at ? text.slice(from, at) : undefined;
}

/** The edits must be in order, and must not overlap. */
export function withEdits(text: string, edits: TextEdit[]): string {
  return edits.map((edit, at) => text.slice(edits[at - 1]?.to ?? 0, edit.from) + edit.text).join("") +
    text.slice(edits.at(-1)?.to ?? 0);
}
