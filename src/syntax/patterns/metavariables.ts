// What the text of a syntax pattern says in any language: its metavariables, and the words that every match holds.
import { escapeRegex } from "../../pattern/syntax/quote.ts";
import type { Span } from "../facts.ts";

const PHP_SUPERGLOBAL = String.raw`(?:_(?:GET|POST|SERVER|SESSION|COOKIE|FILES|REQUEST|ENV)|GLOBALS)\b`;
const METAVARIABLE = new RegExp(
  String.raw`(?<![\w$])(?:(\${1,3})(?!${PHP_SUPERGLOBAL})([A-Z_][A-Z\d_]*)|(\$\$\$))(?![\w$])`,
  "g",
);

export interface Metavariable extends Span {
  /** Undefined if it is not captured, as `$_` and `$$$` are not. */
  name: string | undefined;
  /** `$A` is one named node, `$$A` one node or token, and `$$$A` any number of either. */
  takes: "node" | "token" | "many";
}

export function metavariablesIn(pattern: string): Metavariable[] {
  return Array.from(pattern.matchAll(METAVARIABLE), ({ 0: { length }, 1: signs = "$$$", 2: name, index }) => ({
    from: index,
    to: index + length,
    name: name?.startsWith("_") ? undefined : name,
    takes: signs === "$" ? "node" : signs === "$$" ? "token" : "many",
  }));
}

export class PatternWords {
  /** The longest word, or a sign if the pattern has no word. Undefined if it has only metavariables. */
  readonly key: string | undefined;
  readonly #words: RegExp[];
  readonly #tokens: string[];

  constructor(pattern: string) {
    // A match need not have the separators beside an empty `$$$`.
    this.#tokens = pattern.replace(METAVARIABLE, " ").match(/\w+|[^\s,;]/gu) ?? [];
    const words = this.#tokens.filter((token) => /\w/.test(token));
    const required = [...new Set(words.length > 0 ? words : this.#tokens)].sort((a, b) => b.length - a.length);
    this.key = required[0];
    this.#words = required.map((word) => new RegExp(words.length > 0 ? `\\b${word}\\b` : escapeRegex(word), "g"));
  }

  get hasDirective(): boolean {
    return this.#tokens.includes("#");
  }

  areAllIn(text: string): boolean {
    return this.#words.every((word) => text.search(word) >= 0);
  }

  /** Whether the text has the pattern's words and signs in order, with anything between them. */
  areInOrderIn(text: string): boolean {
    let at = 0;
    return this.#tokens.every((token) => (at = text.indexOf(token, at) + token.length) >= token.length);
  }

  /** The places of the word that is rarest in the text. Every match holds one of them. */
  rarestIn(text: string): Span[] {
    const places = this.#words.map((word) =>
      Array.from(text.matchAll(word), ({ 0: { length }, index }) => ({ from: index, to: index + length }))
    );
    return places.reduce((rarest, each) => each.length < rarest.length ? each : rarest);
  }
}
