// A file's tokens with their brackets paired, and the ways to move over them. A place is the index of a token.
import type { Steps } from "../../util/steps.ts";
import type { Span } from "../facts.ts";
import type { Token } from "./lexer.ts";

/** How many tokens a guess may read. As it may fail at every token, this keeps a parse linear. */
export const MAX_LOOKAHEAD = 64;
const CLOSERS = new Map([["(", ")"], ["[", "]"], ["{", "}"]]);
const NO_TOKEN: Token = { kind: "mark", text: "", from: -1, to: -1, startsLine: true, indent: 0 };

export function setOf(words: string): Set<string> {
  return new Set(words.split(/\s+/));
}

export class Code {
  readonly tokens: Token[];
  /** The last place of the definition that is being read inside. No statement is followed past it. */
  bound = Infinity;
  /** For what opens a group, the group's last token; for any other token, itself. */
  readonly #lasts: number[] = [];
  readonly #openers: number[] = [];

  constructor(tokens: Token[]) {
    this.tokens = tokens;
  }

  *pair(): Steps<this> {
    const awaited = new Map(Array.from(CLOSERS.values(), (closer) => [closer, 0]));
    const open: { at: number; closer: string }[] = [];
    const count = (closer: string, more: number) => awaited.set(closer, (awaited.get(closer) ?? 0) + more);
    for (const [at, { text }] of this.tokens.entries()) {
      if (at % 1024 === 0) yield;
      this.#lasts.push(at);
      this.#openers.push(open.at(-1)?.at ?? -1);
      const closer = CLOSERS.get(text);
      if (closer) {
        open.push({ at, closer });
        count(closer, 1);
      } else if (awaited.get(text) && (open.at(-1)?.closer === text || text === "}")) {
        // The end of a block also ends what was left open in it, so that one slip does not spoil the rest.
        for (let group = open.pop(); group; group = open.pop()) {
          count(group.closer, -1);
          this.#lasts[group.at] = group.closer === text ? at : at - 1;
          if (group.closer === text) break;
        }
      }
    }
    for (const { at } of open) this.#lasts[at] = this.tokens.length - 1;
    return this;
  }

  token(at: number): Token {
    return this.tokens[at] ?? NO_TOKEN;
  }

  text(at: number): string {
    return this.token(at).text;
  }

  isWord(at: number): boolean {
    return this.token(at).kind === "word";
  }

  isString(at: number): boolean {
    return this.token(at).kind === "string";
  }

  /** No space comes before it. */
  isJoined(at: number): boolean {
    return at < this.tokens.length && this.token(at - 1).to === this.token(at).from;
  }

  /** The last token of the group that opens here, or else this one. */
  last(at: number): number {
    return this.#lasts[at] ?? at;
  }

  /** The place after this token, or after the group that it opens. */
  next(at: number): number {
    return this.last(at) + 1;
  }

  /** What opens the innermost group around it, or -1. */
  opener(at: number): number {
    return this.#openers[at] ?? -1;
  }

  /** The last place in the innermost group around it, before the closer. */
  limit(at: number): number {
    const opener = this.opener(at);
    if (opener < 0) return this.tokens.length - 1;
    const last = this.last(opener);
    return /^[)\]}]$/.test(this.text(last)) && this.opener(last) === opener ? last - 1 : last;
  }

  /** The place after the `<…>` that starts here, if one does. */
  afterAngles(start: number): number {
    if (this.text(start) !== "<") return start;
    for (let at = start, depth = 0, count = 0; count < MAX_LOOKAHEAD; at = this.next(at), count++) {
      const text = this.text(at);
      if (text === "<") depth++;
      else if (text === ">" && --depth === 0) return at + 1;
      else if (/^[;{})=|]/.test(text)) break;
    }
    return start;
  }

  /** The first place from here in this line, and outside further groups, that fits. */
  findInLine(start: number, fits: (at: number) => boolean): number | undefined {
    for (let at = start, count = 0; count < MAX_LOOKAHEAD && !this.token(at).startsLine; at = this.next(at), count++) {
      if (fits(at)) return at;
    }
    return undefined;
  }

  /** The name that a token gives: without its quotes, unless that leaves nothing. */
  name(at: number): Span {
    const token = this.token(at);
    return token.inner && token.inner.from < token.inner.to ? token.inner : token;
  }

  span(first: number, last: number): Span {
    return { from: this.token(first).from, to: this.token(last).to };
  }
}
