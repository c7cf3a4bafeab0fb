// Cuts a text into words, marks and strings, and sets its comments aside.
import type { Steps } from "../../util/steps.ts";
import type { Span } from "../facts.ts";
import type { JoinedLines } from "./drafts.ts";

/** How a string or a comment goes on, once it has opened. */
export interface Quote {
  /** Nothing where it runs to the end of its line. */
  close?: string;
  /** What escapes the next character. */
  escape?: string;
  /** What opens code in it. The last character is the bracket. */
  code?: string;
  /** `$name` is code too. */
  hasNames?: boolean;
  /** What opens another inside it. */
  nests?: string;
  isMultiline?: boolean;
  isComment?: boolean;
}

/** Every pattern is sticky. */
export interface Syntax {
  word: RegExp;
  /** What opens each kind of string or comment. The first that fits is taken. */
  quotes: [RegExp, (opening: string) => Quote][];
}

export interface Token extends Span {
  kind: "word" | "mark" | "string";
  /** Empty for a string. */
  text: string;
  /** A string without its quotes, or a word without its backticks. */
  inner?: Span;
  startsLine: boolean;
  /** Of the line that it starts in. */
  indent: number;
}

export interface Lexed {
  tokens: Token[];
  /** The tokens that are interpolated in strings. */
  embedded: Token[];
  comments: Span[];
  strings: Span[];
}

const SPACE = /\s+/y;
const MARK = /[=!<>~]=|[=-]>|::|\|>|\.\.|[^]/y;
const NAME = /\$[A-Za-z_]\w*/y;

export function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.test(text) ? text.slice(at, pattern.lastIndex) : undefined;
}

interface OpenQuote {
  quote: Quote;
  token: Token;
  /** Where its text began, or went on after code. */
  from: number;
  /** How many brackets of code in it are open. */
  brackets: number;
  /** How many comments in it are open. */
  nested: number;
}

class Lexer {
  readonly #lexed: Lexed = { tokens: [], embedded: [], comments: [], strings: [] };
  readonly #source: JoinedLines;
  readonly #syntax: Syntax;
  readonly #open: OpenQuote[] = [];
  #at = 0;
  #line = 0;
  #lastEnd = -1;

  constructor(source: JoinedLines, syntax: Syntax) {
    this.#source = source;
    this.#syntax = syntax;
  }

  *run(): Steps<Lexed> {
    for (let count = 1; this.#at < this.#source.text.length; count++) {
      if (count % 1024 === 0) yield;
      const open = this.#open.at(-1);
      if (open?.brackets === 0) this.#stepInQuote(open);
      else this.#stepInCode(open);
    }
    this.#at = this.#source.text.length;
    for (let open = this.#open.at(-1); open; open = this.#open.at(-1)) this.#close(open, 0);
    return this.#lexed;
  }

  #stepInCode(open: OpenQuote | undefined): void {
    const { text } = this.#source;
    const from = this.#at;
    this.#at += matchAt(SPACE, text, from)?.length ?? 0;
    if (this.#at > from) return;
    for (const [pattern, quoteOf] of this.#syntax.quotes) {
      const opening = matchAt(pattern, text, from);
      if (!opening) continue;
      const quote = quoteOf(opening);
      const token = this.#take("string", opening);
      token.text = "";
      token.inner = { from: token.to, to: token.to };
      if (!quote.isComment) this.#keep(token);
      this.#open.push({ quote, token, from, brackets: 0, nested: 0 });
      return;
    }
    const word = matchAt(this.#syntax.word, text, from);
    const token = this.#take(word ? "word" : "mark", word ?? matchAt(MARK, text, from) ?? text[from]);
    if (word?.startsWith("`")) token.inner = { from: from + 1, to: token.to - 1 };
    this.#keep(token);
    if (!open) return;
    const brackets = open.quote.code?.endsWith("(") ? "()" : "{}";
    if (token.text === brackets[0]) open.brackets++;
    if (token.text === brackets[1] && --open.brackets === 0) open.from = this.#at;
  }

  #stepInQuote(open: OpenQuote): void {
    const { text } = this.#source;
    const { close, escape, code, hasNames, nests, isMultiline } = open.quote;
    const at = this.#at;
    const name = hasNames && text[at] === "$" && matchAt(NAME, text, at);
    if (text[at] === "\n" && !isMultiline) this.#close(open, 0);
    else if (code && text.startsWith(code, at)) {
      this.#endPart(open);
      this.#at += code.length;
      open.brackets = 1;
    } else if (name) {
      this.#endPart(open);
      open.from = this.#at += name.length;
    } else if (escape && text.startsWith(escape, at)) this.#at += escape.length + 1;
    else if (nests && text.startsWith(nests, at)) {
      this.#at += nests.length;
      open.nested++;
    } else if (!close || !text.startsWith(close, at)) this.#at++;
    else if (open.nested-- > 0) this.#at += close.length;
    else if (close === '"""' && text[at + 3] === '"') {
      // Of four quotes, the first is text.
      this.#at++;
    } else this.#close(open, close.length);
  }

  #close(open: OpenQuote, length: number): void {
    const { text } = this.#source;
    const { inner } = open.token;
    if (inner) {
      if (text[inner.from] === "\n") inner.from += matchAt(SPACE, text, inner.from)?.length ?? 0;
      inner.to = this.#at;
    }
    open.token.to = this.#at += length;
    if (open.brackets === 0) this.#endPart(open);
    if (!open.quote.isComment) this.#lastEnd = this.#at;
    this.#open.pop();
  }

  #endPart({ quote, from }: OpenQuote): void {
    if (from < this.#at) this.#lexed[quote.isComment ? "comments" : "strings"].push({ from, to: this.#at });
  }

  #take(kind: Token["kind"], text: string): Token {
    const { starts, indents } = this.#source;
    const from = this.#at;
    while (this.#line + 1 < starts.length && starts[this.#line + 1] <= from) this.#line++;
    this.#at += text.length;
    const startsLine = this.#lastEnd < starts[this.#line];
    return { kind, text, from, to: this.#at, inner: undefined, startsLine, indent: indents[this.#line] };
  }

  #keep(token: Token): void {
    this.#lexed[this.#open.length > 0 ? "embedded" : "tokens"].push(token);
    this.#lastEnd = token.to;
  }
}

export function lex(source: JoinedLines, syntax: Syntax): Steps<Lexed> {
  return new Lexer(source, syntax).run();
}
