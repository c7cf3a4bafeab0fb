// Definitions and regions by line and column, which is how hits and answers speak of places.
import type { DefinitionFact, SpanList, SymbolKind } from "../syntax/facts.ts";
import { partitionPoint } from "../util/sorted.ts";

/** A place in a text: a line from 1, and an offset in that line's string. */
export interface Point {
  line: number;
  at: number;
}

export interface Extent {
  start: Point;
  end: Point;
}

/** A file's definitions come in the order of their starts, so that each follows those that hold it. */
export interface Definition extends Extent {
  kind: SymbolKind;
  /** Its own part of a name path: one name, or more where it names its owner too. */
  names: string[];
  /** Where those names are written, its own last. */
  nameRanges: Extent[];
  parent: Definition | undefined;
  /** Where its head ends. Undefined if it has no body. */
  body?: Point;
  /** It only declares what is defined elsewhere: an overload's signature, a prototype, an abstract method. */
  isDeclaration?: true;
  /** What it is assigned to a member of: `res` in `res.send = function`. */
  receiver?: string[];
}

export function comparePoints(a: Point, b: Point): number {
  return a.line - b.line || a.at - b.at;
}

/** Turns the offsets of a text's facts into points, and back. */
export class LineIndex {
  readonly #starts = [0];

  constructor(text: string) {
    for (let at = text.indexOf("\n"); at >= 0 && at + 1 < text.length; at = text.indexOf("\n", at + 1)) {
      this.#starts.push(at + 1);
    }
  }

  pointAt(offset: number): Point {
    const starts = this.#starts;
    const line = partitionPoint(starts.length, (at) => starts[at] > offset);
    return { line, at: offset - starts[line - 1] };
  }

  offsetOf({ line, at }: Point): number {
    return (this.#starts[line - 1] ?? Infinity) + at;
  }

  extentsOf(list: SpanList): Extent[] {
    const extents: Extent[] = [];
    for (let at = 0; at < list.length; at += 2) {
      extents.push({ start: this.pointAt(list[at]), end: this.pointAt(list[at + 1]) });
    }
    return extents;
  }

  definitionsOf(facts: DefinitionFact[]): Definition[] {
    const definitions: Definition[] = [];
    for (const [kind, names, nameSpans, from, to, parent, headEnd, isDeclaration, receiver] of facts) {
      definitions.push({
        kind,
        names,
        nameRanges: this.extentsOf(nameSpans),
        start: this.pointAt(from),
        end: this.pointAt(to),
        parent: definitions[parent],
        body: headEnd > 0 ? this.pointAt(headEnd) : undefined,
        isDeclaration: isDeclaration ? true : undefined,
        receiver,
      });
    }
    return definitions;
  }
}
