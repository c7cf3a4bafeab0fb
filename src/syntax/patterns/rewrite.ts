// Makes the text that replaces a match of a syntax pattern.
import { badInput } from "../../util/errors.ts";
import { partitionPoint } from "../../util/sorted.ts";
import { overlaps, type Span, type SpanList, spanListOf } from "../facts.ts";
import type { SyntaxTree } from "../tree/syntax_tree.ts";
import type { CodeMatch } from "./finder.ts";
import { metavariablesIn } from "./metavariables.ts";

/** Indentation is looked for this far before a match, so that a file of one long line costs no more than another. */
const MAX_LOOK_BACK = 512;
const NAME = /(\${1,3}[A-Z_][A-Z\d_]*|\$\$\$)/;
const STRING_TYPE = /string|heredoc_body|text_block/;

/** Text to write, or a capture with the indentation of the template's line. */
type Piece = string | { name: string; indent: string };

export interface Rewrite extends Span {
  text: string;
}

/** Throws if the replacement uses a name that one of the patterns does not capture. */
export function parseReplacement(replacement: string, patterns: string[]): Piece[] {
  const captured = patterns.map((pattern) => metavariablesIn(pattern).map(({ name }) => name));
  let before = "";
  return replacement.replaceAll("\r\n", "\n").split(NAME).map((part, at) => {
    const indent = indentAt(before, before.length);
    const name = part.replace(/^\$+/, "");
    before += part;
    if (at % 2 === 0) return part;
    if (captured.every((names) => names.includes(name))) return { name, indent };
    if (part === `$$${name}`) return `$${name}`;
    const advice = /^[A-Z]/.test(name) ? `write $$${name} for the text $${name}` : "name it there, as $A or $$$A";
    throw badInput(`${patterns.length > 1 ? "a" : "the"} pattern does not capture ${part}: ${advice}`, "replacement");
  });
}

function indentAt(text: string, at: number): string {
  const from = Math.max(0, at - MAX_LOOK_BACK);
  const before = text.slice(from, at);
  const start = before.lastIndexOf("\n") + 1;
  return start > 0 || from === 0 ? /^[ \t]*/.exec(before.slice(start))?.[0] ?? "" : "";
}

export class Rewriter {
  readonly #tree: SyntaxTree;
  readonly #pieces: Piece[];
  readonly #comments: Span[];
  /** White space in a string is part of its value, so these lines keep their indentation. */
  readonly #strings: SpanList;
  #lineEnd = -1;

  constructor(tree: SyntaxTree, pieces: Piece[]) {
    const strings = tree.types.flatMap((_, node) => {
      const type = tree.typeOf(node);
      return STRING_TYPE.test(type) && type !== "concatenated_string" ? tree.spanOf(node) : [];
    });
    this.#tree = tree;
    this.#pieces = pieces;
    this.#comments = tree.comments.toSorted((a, b) => a.from - b.from);
    this.#strings = spanListOf(strings);
  }

  /**
   * Whether a match has code between its parts, such as a modifier, that the pattern lacks and a rewrite would lose.
   */
  wouldLoseCode({ parts }: CodeMatch): boolean {
    const { text } = this.#tree;
    return parts.slice(1).some((part, previous) => {
      for (let at = parts[previous].to; at < part.from; at++) {
        if (/[\s,;\\]/.test(text[at])) continue;
        const comment = this.#commentEndingAfter(at);
        if (!comment || comment.from > at) return true;
        at = comment.to - 1;
      }
      return false;
    });
  }

  /**
   * Replaces what the pattern spells. The rest of the node stays, such as `async` before it or an `else` after it.
   * Matches must be given in order.
   */
  rewrite(match: CodeMatch): Rewrite {
    const { text: file } = this.#tree;
    const filled = match.parts.filter(({ from, to }) => from < to);
    const [from, end] = [filled[0].from, filled[filled.length - 1].to];
    const base = indentAt(file, from);
    const newline = this.#newlineAt(from);
    let text = "";
    let endsInLineComment = false;
    for (const piece of this.#pieces) {
      const capture = typeof piece === "string" ? undefined : match.parts.find(({ name }) => name === piece.name);
      const next = typeof piece === "string"
        ? piece.replaceAll("\n", newline + base)
        : this.#moved(capture as Span, base + piece.indent);
      if (next === "") continue;
      if (endsInLineComment && !/^[ \t]*\r?\n/.test(next)) text += newline + base;
      text += next;
      endsInLineComment = capture !== undefined && this.#endsInLineComment(capture);
    }
    if (endsInLineComment && !/^[ \t]*(?:\r?\n|$)/.test(file.slice(end, end + 80))) text += newline + base;
    const replacesEnd = /^\s*;$/.test(file.slice(end, match.to)) && (text === "" || text.endsWith(";"));
    return { from, to: replacesEnd ? match.to : end, text };
  }

  /** The text of a capture, with its later lines as far from `indent` as they were from its first line's. */
  #moved({ from, to }: Span, indent: string): string {
    const { text } = this.#tree;
    const own = indentAt(text, from);
    return text.slice(from, to).replace(/\n([ \t]*)(?![ \t\r\n])/g, (whole, old: string, at: number) => {
      const isInString = overlaps(this.#strings, { from: from + at, to: from + at + 1 });
      return isInString || !old.startsWith(own) ? whole : `\n${indent}${old.slice(own.length)}`;
    });
  }

  #endsInLineComment({ from, to }: Span): boolean {
    const comment = this.#commentEndingAfter(to - 1);
    return from < to && comment !== undefined && comment.from < to && !this.#tree.text.startsWith("/*", comment.from);
  }

  #commentEndingAfter(offset: number): Span | undefined {
    return this.#comments[partitionPoint(this.#comments.length, (at) => this.#comments[at].to > offset)];
  }

  /** The line end of the line at that offset, or of the line before it if it has none. */
  #newlineAt(offset: number): string {
    const { text } = this.#tree;
    if (this.#lineEnd < offset) this.#lineEnd = text.indexOf("\n", offset) >>> 0;
    return text[(this.#lineEnd < text.length ? this.#lineEnd : text.lastIndexOf("\n")) - 1] === "\r" ? "\r\n" : "\n";
  }
}
