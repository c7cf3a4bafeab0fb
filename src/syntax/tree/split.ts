// Splits a file of a language with braces into pieces that are parsed apart, by its brackets alone. That is some fifty
// times faster than parsing, so a question about a few lines parses only their pieces; and an error stays in its piece.
//
// A piece ends where an item ends and a blank line follows. To split too seldom only costs time.
import type { Steps } from "../../util/steps.ts";
import type { Span } from "../facts.ts";

/** A smaller class is not worth parsing in pieces. */
const MIN_CONTAINER_CHARS = 400;
const MAX_HEAD_CHARS = 2000;
const MAX_CONTAINER_DEPTH = 16;
const CHARS_PER_PAUSE = 1 << 18;
const GOES_ON = /[{;,.=)]|(?:else|catch|finally|while)\b/y;
const BLANK_LINE = /\n[ \t\r]*\n/;

/** What a piece of a file is parsed between, to put it in its context. */
export type Wrapper = [before: string, after: string];

export interface Lexicon {
  /** Sticky. It is tried at each quote and `#`, and matches a string, a character or a directive. */
  literal: RegExp;
  nestsComments?: boolean;
  /** The last characters of an item, where it is not only `;` or `}`. */
  itemEnds?: string;
  /** The heads of the blocks that hold items, without comments and literals; and what their items are parsed in. */
  containers: [head: RegExp, wrapper: Wrapper][];
  /** The heads of the other blocks whose insides mean nothing to the code outside them. */
  bodies?: RegExp;
}

export interface Piece extends Span {
  wrapper: Wrapper;
  /** The insides of its outermost braces. */
  blocks: Span[];
  /** Those of the blocks that are split in turn. The piece is parsed without them. */
  holes: Hole[];
  /** Those of the blocks that the lexicon takes for bodies. */
  bodies: Span[];
}

export interface Hole extends Span {
  pieces: Piece[];
  /** Those between the pieces. */
  comments: Span[];
}

export const NO_WRAPPER: Wrapper = ["", ""];

/** Returns undefined if the brackets do not balance. */
export function* split(text: string, lexicon: Lexicon): Steps<Hole | undefined> {
  for (const trustsMargin of [false, true]) {
    const file = yield* new Splitter(text, lexicon, trustsMargin).itemsFrom(0, NO_WRAPPER, 0);
    if (file?.to === text.length) return file;
  }
  return undefined;
}

class Splitter {
  readonly #text: string;
  readonly #lexicon: Lexicon;
  /** A `}` at the start of a line closes all that its item has opened. */
  readonly #trustsMargin: boolean;
  #pauseAt = CHARS_PER_PAUSE;

  constructor(text: string, lexicon: Lexicon, trustsMargin: boolean) {
    this.#text = text;
    this.#lexicon = lexicon;
    this.#trustsMargin = trustsMargin;
  }

  /** The items up to the closing brace of their block, or the end of the file. */
  *itemsFrom(from: number, wrapper: Wrapper, depth: number): Steps<Hole | undefined> {
    const text = this.#text;
    const { itemEnds = ";}" } = this.#lexicon;
    const hole: Hole = { from, to: from, pieces: [], comments: [] };
    let piece: Piece | undefined;
    let gapComments: Span[] = [];
    let [hasEnded, headFrom] = [true, from];
    let at = from;
    while (at < text.length && text[at] !== "}") {
      const char = text[at];
      if (char <= " ") {
        at++;
        continue;
      }
      const afterComment = char === "/" ? this.#afterComment(at) : at;
      if (afterComment > at) {
        gapComments.push({ from: at, to: at = afterComment });
        continue;
      }
      if (!piece || (hasEnded && this.#startsItem(piece.to, at))) {
        hole.pieces.push(piece = { from: at, to: at, wrapper, blocks: [], holes: [], bodies: [] });
        for (const comment of gapComments) hole.comments.push(comment);
      }
      if (gapComments.length > 0) gapComments = [];
      if (hasEnded) headFrom = at;
      const end = char === "{" ? yield* this.#afterBlock(at, piece, headFrom, depth) : this.#afterToken(at);
      if (end === undefined) return undefined;
      // A directive leaves an item as ended, or as open, as it was.
      if (char !== "#" || end === at + 1) hasEnded = itemEnds.includes(text[end - 1]);
      piece.to = at = end;
      if (at < this.#pauseAt) continue;
      this.#pauseAt = at + CHARS_PER_PAUSE;
      yield;
    }
    return { ...hole, to: at, comments: hole.comments.concat(gapComments) };
  }

  #startsItem(previousEnd: number, at: number): boolean {
    GOES_ON.lastIndex = at;
    return at - previousEnd > 1 && BLANK_LINE.test(this.#text.slice(previousEnd, at)) && !GOES_ON.test(this.#text);
  }

  *#afterBlock(at: number, piece: Piece, headFrom: number, depth: number): Steps<number | undefined> {
    const { containers, bodies } = this.#lexicon;
    const head = this.#codeBetween(Math.max(headFrom, at - MAX_HEAD_CHARS), at);
    const wrapper = depth < MAX_CONTAINER_DEPTH ? containers.find(([pattern]) => pattern.test(head))?.[1] : undefined;
    const hole = wrapper && (yield* this.itemsFrom(at + 1, wrapper, depth + 1));
    const end = wrapper ? hole && hole.to + 1 : this.#afterBrackets(at);
    if (end === undefined || end > this.#text.length) return undefined;
    piece.blocks.push({ from: at + 1, to: end - 1 });
    if (hole && end - at >= MIN_CONTAINER_CHARS) piece.holes.push(hole);
    if (!wrapper && at - headFrom <= MAX_HEAD_CHARS && bodies?.test(head)) {
      piece.bodies.push({ from: at + 1, to: end - 1 });
    }
    return end;
  }

  /** Without comments and literals. */
  #codeBetween(from: number, to: number): string {
    const written = this.#text.slice(from, to);
    if (!/[/"'#]/.test(written)) return written;
    let code = "";
    for (let at = from; at < to;) {
      const end = Math.max(this.#afterComment(at), this.#afterLiteral(at));
      code += end > at ? " " : this.#text[at];
      at = Math.max(end, at + 1);
    }
    return code;
  }

  /** Returns undefined at a bracket that closes nothing, or that is never closed. */
  #afterToken(at: number): number | undefined {
    const char = this.#text[at];
    if (char === "(" || char === "[") return this.#afterBrackets(at);
    if (char === ")" || char === "]") return this.#trustsMargin ? at + 1 : undefined;
    return Math.max(at + 1, this.#afterLiteral(at));
  }

  #afterBrackets(from: number): number | undefined {
    const text = this.#text;
    for (let at = from, depth = 0; at < text.length; at++) {
      switch (text.charCodeAt(at)) {
        case 0x28:
        case 0x5b:
        case 0x7b:
          depth++;
          break;
        case 0x7d:
          if (this.#trustsMargin && text[at - 1] === "\n") return at + 1;
          // falls through
        case 0x29:
        case 0x5d:
          if (--depth === 0) return at + 1;
          break;
        case 0x2f:
          at = Math.max(at, this.#afterComment(at) - 1);
          break;
        case 0x22:
        case 0x23:
        case 0x27:
        case 0x60:
          at = Math.max(at, this.#afterLiteral(at) - 1);
      }
    }
    return undefined;
  }

  /** Returns `at` if no comment starts there. */
  #afterComment(at: number): number {
    const text = this.#text;
    if (text[at] !== "/") return at;
    if (text[at + 1] === "/") {
      const end = text.indexOf("\n", at);
      return end < 0 ? text.length : end - Number(text[end - 1] === "\r");
    }
    if (text[at + 1] !== "*") return at;
    if (!this.#lexicon.nestsComments) return (text.indexOf("*/", at + 2) + 1 || text.length - 1) + 1;
    let end = at + 2;
    for (let depth = 1; depth > 0 && end < text.length; end++) {
      const change = Number(text.startsWith("/*", end)) - Number(text.startsWith("*/", end));
      depth += change;
      end += Math.abs(change);
    }
    return end;
  }

  /** Returns `at` if no literal starts there. */
  #afterLiteral(at: number): number {
    const char = this.#text[at];
    if (char !== '"' && char !== "'" && char !== "#" && char !== "`") return at;
    const { literal } = this.#lexicon;
    literal.lastIndex = at;
    return literal.test(this.#text) ? literal.lastIndex : at;
  }
}
