// The name in the files that is nearest to one that matched nothing.
import type { PatternSpec } from "../../pattern/compile.ts";
import type { LineSink } from "../../scan/scanner.ts";
import { decodeUtf8 } from "../../util/bytes.ts";
import { editsBetween } from "../../util/strings.ts";

/** Shorter names have too many neighbours. A longer one is likely a key or a hash, which must not be shown. */
const LONE_NAME = /^(?:\\b)?([A-Za-z_]\w{4,39})(?:\\b|\\\(|\()?$/;
const TWO_EDITS_FROM = 12;

export class NearNames implements LineSink {
  /** Matches every line that may hold a similar name. */
  readonly pattern: PatternSpec;
  readonly #name: string;
  readonly #maxEdits: number;
  /** How often each near name occurs. */
  readonly #counts = new Map<string, number>();

  private constructor(name: string) {
    this.#name = name;
    this.#maxEdits = name.length >= TWO_EDITS_FROM ? 2 : 1;
    this.pattern = { patterns: patternsNear(name, this.#maxEdits) };
  }

  /** Returns undefined unless the pattern is one name. */
  static of({ patterns }: PatternSpec): NearNames | undefined {
    const name = patterns.length === 1 ? LONE_NAME.exec(patterns[0])?.[1] : undefined;
    return name === undefined ? undefined : new NearNames(name);
  }

  /** The most frequent of the names with the smallest edit distance. */
  get nearest(): string | undefined {
    const edits = (name: string): number => editsBetween(name, this.#name);
    return [...this.#counts].sort(([a, ofA], [b, ofB]) => edits(a) - edits(b) || ofB - ofA)[0]?.[0];
  }

  addLine(bytes: Uint8Array, start: number, end: number): void {
    const name = this.#name;
    for (const word of decodeUtf8(bytes, start, end).match(/[\p{L}\p{M}\p{N}_]+/gu) ?? []) {
      if (Math.abs(word.length - name.length) > this.#maxEdits || word.toLowerCase() === name.toLowerCase()) continue;
      const count = this.#counts.get(word);
      if (count || editsBetween(word, name) <= this.#maxEdits) this.#counts.set(word, (count ?? 0) + 1);
    }
  }
}

/** Cut into `edits + 1` pieces, a name keeps one intact. A letter separates the pieces, as a swap changes two. */
function patternsNear(name: string, edits: number): string[] {
  const letters = (count: number): string => `(?-u:\\w){${Math.max(0, count - edits)},${count + edits}}`;
  const step = (name.length + 1) / (edits + 1);
  return Array.from({ length: edits + 1 }, (_, piece) => {
    const [from, to] = [Math.ceil(piece * step), Math.ceil((piece + 1) * step) - 1];
    return `(?-u:\\b)${letters(from)}${name.slice(from, to)}${letters(name.length - to)}(?-u:\\b)`;
  });
}
