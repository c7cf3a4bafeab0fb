// Remembers which lines this process's latest edits removed and added, which a diff could only guess.
import { LRUCache } from "lru-cache";
// Which lines this process's latest edits took out and put in, which a diff of their outcomes could only guess.

const MAX_HUNKS = 100_000;
const MAX_STEPS = 20;

/** The lines from `from` up to `to`, counted from 0, were replaced by `added` lines. */
export interface Hunk {
  from: number;
  to: number;
  added: number;
}

/** One edit of one file. Its versions are known by their digests. */
export interface Step {
  before: string;
  after: string;
  lineCount: number;
  hunks: Hunk[];
}

export class LineHistory {
  readonly #steps = new LRUCache<string, Step[]>({
    maxSize: MAX_HUNKS,
    sizeCalculation: (steps) => steps.reduce((sum, { hunks }) => sum + hunks.length + MAX_STEPS, 0),
  });

  note(path: string, step: Step): void {
    this.#steps.set(path, [...this.#steps.get(path) ?? [], step].slice(-MAX_STEPS));
  }

  /** Returns the edits that led from one version to another, or undefined if anything else changed the file. */
  between(path: string, before: string, after: string): Step[] | undefined {
    const chain: Step[] = [];
    for (const step of this.#steps.get(path)?.toReversed() ?? []) {
      if (step.after !== (chain[0]?.before ?? after)) continue;
      chain.unshift(step);
      if (step.before === before) return chain;
    }
    return undefined;
  }
}
