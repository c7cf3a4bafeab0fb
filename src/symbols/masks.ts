// Hides from a grammar the text that would mislead it. Every offset and line stays where it is.
import type { Steps } from "../util/steps.ts";
import type { Definition, Span } from "./definition.ts";

export interface Mask extends Span {
  /** What the grammar is to read at its start. The rest is blank. */
  text?: string;
}

export interface Masker {
  masksOf(text: string): Steps<Mask[]>;
  /** What more to mask for a second try, given the masked text and what was found in it. */
  moreMasksOf?(text: string, definitions: Definition[]): Steps<Mask[]>;
  /** Finds the regions in what is masked, as the groups `comment`, `string` and `called`. */
  tokens: RegExp;
  /** What is masked is in another language. */
  hidesMarkup?: boolean;
}

/** A text as the grammar is to see it. */
export interface Masked {
  text: string;
  masks: Mask[];
}

export function* maskedBy(masker: Masker | undefined, text: string): Steps<Masked> {
  return yield* masked(text, masker ? yield* masker.masksOf(text) : []);
}

/** Sorts the masks, and drops those that start inside another. */
export function* masked(text: string, masks: Mask[]): Steps<Masked> {
  const parts: string[] = [];
  const kept: Mask[] = [];
  let reached = 0;
  for (const mask of masks.sort((a, b) => a.from - b.from || b.to - a.to)) {
    yield;
    const { from, to, text: start = "" } = mask;
    if (from < reached) continue;
    const blank = text.slice(from + start.length, to).replace(/[^\r\n]+/g, ({ length }) => " ".repeat(length));
    parts.push(text.slice(reached, from), start, blank);
    kept.push(mask);
    reached = to;
  }
  return { text: parts.join("") + text.slice(reached), masks: kept };
}
