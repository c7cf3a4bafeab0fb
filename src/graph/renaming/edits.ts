// Writes a new name into a text, and says where each offset then is.
import { partitionPoint } from "../../util/sorted.ts";
import type { Side } from "./sites.ts";

/** What may stand before the name in a shorthand, and belongs to its value: Rust's `S { ref mut a }`. */
const MODE = /(?<![\w$])(?:ref\s+)?(?:mut\s+)?$/;

export interface Change {
  at: number;
  side: Side;
}

export class Rewrite {
  readonly text: string;
  /** Where the new name stands for each change, by its old offset. */
  readonly renamed: Map<number, number> = new Map();
  /** The old end of each change, and by how much all that follows has moved. */
  readonly #shifts: [end: number, shift: number][] = [];

  /** `changes` are in the order of the text, one for each offset. */
  constructor(before: string, changes: Change[], old: string, fresh: string) {
    const parts: string[] = [];
    let [reached, length] = [0, 0];
    for (const { at, side } of changes) {
      const mode = side === "whole" || side === "alias"
        ? ""
        : MODE.exec(before.slice(Math.max(reached, at - 24), at))?.[0] ?? "";
      const lead = before.slice(reached, at - mode.length) +
        (side === "value" ? `${old}: ${mode}` : side === "alias" ? `${old} as ` : "");
      const part = lead + fresh + (side === "key" ? `: ${mode}${old}` : "");
      parts.push(part);
      this.renamed.set(at, length + lead.length);
      [reached, length] = [at + old.length, length + part.length];
      this.#shifts.push([reached, length - reached]);
    }
    this.text = parts.join("") + before.slice(reached);
  }

  /** For an offset that no change touches. */
  offsetAfter(offset: number): number {
    const shifts = this.#shifts;
    return offset + (shifts[partitionPoint(shifts.length, (at) => shifts[at][0] > offset) - 1]?.[1] ?? 0);
  }
}
