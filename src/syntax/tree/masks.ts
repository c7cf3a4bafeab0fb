// Hides from a grammar the text that would mislead it. Every offset stays where it is.
import type { Steps } from "../../util/steps.ts";
import type { Span, SymbolKind } from "../facts.ts";

export interface Mask extends Span {
  /** What the grammar is to read at its start. The rest is blank. */
  text?: string;
  /** What the hidden text is. By default it is code, whose regions the language's `tokens` find. */
  role?: "comment" | "string" | "call" | "unparsed";
  /** For a macro that defines: what the definition is that `text` stands in for, and where its names are. */
  defines?: { kind: SymbolKind; names: Span[] };
}

/** Sorts the masks, and drops those that start inside another. */
export function applyMasks(text: string, masks: Mask[]): { text: string; masks: Mask[] } {
  if (masks.length === 0) return { text, masks };
  const parts: string[] = [];
  const kept: Mask[] = [];
  let reached = 0;
  for (const mask of masks.sort((a, b) => a.from - b.from || b.to - a.to)) {
    const { from, to, text: start = "" } = mask;
    if (from < reached) continue;
    const blank = text.slice(from + start.length, to).replace(/[^\r\n]+/g, ({ length }) => " ".repeat(length));
    parts.push(text.slice(reached, from), start, blank);
    kept.push(mask);
    reached = to;
  }
  return { text: parts.join("") + text.slice(reached), masks: kept };
}

/** A language's `repair` that reads each pattern's text in the place of its matches. */
export function rewriting(rules: [pattern: RegExp, text: string][]): (text: string) => Steps<Mask[]> {
  return function* (text) {
    const masks: Mask[][] = [];
    for (const [pattern, replacement] of rules) {
      masks.push(masksOf(text, pattern, replacement));
      yield;
    }
    return masks.flat();
  };
}

/** A mask for each match of a global pattern. */
export function masksOf(text: string, pattern: RegExp, replacement = ""): Mask[] {
  return Array.from(text.matchAll(pattern), ({ 0: { length }, index }) => (
    { from: index, to: index + length, text: replacement }
  ));
}
