// Picks the lines of a definition that explain some of its lines: its head, their whole statements, and the conditions
// around those. It goes by indentation, which every language has and which needs no second parse.
import { type LineRange, united } from "../util/ranges.ts";
import type { Definition } from "./definition.ts";

const MAX_HEAD_LINES = 10;
const MAX_STATEMENT_LINES = 16;
const MAX_COMMENT_LINES = 10;
const COMMENT = /^\s*(?:\/\/|\/?\*|#(?:\s|$)|--)/;
/** A line that ends what a line at its own indentation opened. */
const CLOSES = /^\s*(?:[)\]}]|end\b)/;
/** A line whose statement goes on in the deeper lines below it, which are then no block. */
const GOES_ON = /(?:[([,=+?&|\\.]|(?:[(,=]|\breturn)\s*[\w.&:<>[\]]*\s*\{)\s*$/;
const OPENS_BLOCK = /^\s*(?:\}\s*)?(?:if|else|for|while|switch|match|select|case|when)\b/;
/** A branch that means nothing without the one before it. */
const LAST_BRANCH = /^\s*(?:\}\s*)?(?:else\b(?!\s*if)|catch|except|finally|rescue)/;
const OTHER_BRANCH = /^\s*(?:\}\s*)?(?:else|elif|elsif|catch|except|finally|rescue)\b/;
/** The preprocessor's lines and labels stand at the margin, whatever their depth. */
const AT_MARGIN = /^(?:#\s*[a-z]+\b|\w+:\s*$)/;

export function gistOf(definition: Definition, wanted: LineRange[], lines: string[]): LineRange[] {
  const { start, body, nameRanges } = definition;
  const headEnd = Math.min((body ?? nameRanges.at(-1)?.end ?? start).line, start.line + MAX_HEAD_LINES - 1);
  const layout = new Layout(lines, { first: headEnd + 1, last: definition.end.line });
  const inBody = wanted.filter(({ first }) => first > headEnd);
  return united([{ first: start.line, last: headEnd }, ...wanted, ...inBody.flatMap((each) => layout.explain(each))]);
}

class Layout {
  readonly #lines: string[];
  readonly #body: LineRange;
  /** The lines whose conditions have been given, so that many matches cost no more than the body's length. */
  readonly #explained = new Set<number>();

  constructor(lines: string[], body: LineRange) {
    this.#lines = lines;
    this.#body = body;
  }

  explain({ first: line, last }: LineRange): LineRange[] {
    const first = this.#startOf(line);
    const end = Math.max(last, this.#endOf(first));
    let top = first;
    while (top > Math.max(this.#body.first, first - MAX_COMMENT_LINES) && COMMENT.test(this.#text(top - 1))) top--;
    const ranges = [{ first: top, last: end }];
    for (let at: number | undefined = first; at !== undefined && !this.#explained.has(at);) {
      this.#explained.add(at);
      const above = this.#above(at, LAST_BRANCH.test(this.#text(at)));
      at = above === undefined ? undefined : this.#openerOf(above);
      if (at !== undefined) ranges.push({ first: at, last: this.#endOfHead(at) });
    }
    return ranges;
  }

  #startOf(line: number): number {
    let first = this.#openerOf(line);
    for (let above = this.#above(first); above !== undefined; above = this.#above(first)) {
      const goesOn = GOES_ON.test(this.#text(above)) &&
        !(OPENS_BLOCK.test(this.#text(above)) && this.#text(above).trimEnd().endsWith("{"));
      const isChained = /^\s*(?:\??\.\w|&&|\|\||[?:+] )/.test(this.#text(first));
      if (!(goesOn || isChained) || line - above >= MAX_STATEMENT_LINES) break;
      first = this.#openerOf(above);
    }
    return first;
  }

  /** With all that is indented under it, as far as that is short. */
  #endOf(first: number): number {
    const depth = this.#depth(first);
    let last = first;
    for (let line = first + 1; line <= Math.min(this.#body.last, first + MAX_STATEMENT_LINES - 1); line++) {
      const own = this.#depth(line);
      const text = this.#text(line);
      if (own < depth || (own === depth && !CLOSES.test(text) && text.trim() !== "{" && !OTHER_BRANCH.test(text))) {
        break;
      }
      if (own < Infinity) last = line;
    }
    return last;
  }

  /** The last line of a condition, which may take several. */
  #endOfHead(first: number): number {
    const opened = (line: number): number => this.#text(line).split("(").length - this.#text(line).split(")").length;
    let last = first;
    for (let open = opened(first); open > 0 && last < Math.min(this.#body.last, first + MAX_HEAD_LINES - 1);) {
      open += opened(++last);
    }
    return last;
  }

  /** For `) {` or a lone brace, the line that it belongs to. */
  #openerOf(line: number): number {
    return /^\s*(?:[)\]]|\{\s*$)/.test(this.#text(line)) ? this.#above(line, true) ?? line : line;
  }

  /** The nearest line of code above that is indented less, or with `orAsMuch` no more. */
  #above(line: number, orAsMuch = false): number | undefined {
    const depth = this.#depth(line) + Number(orAsMuch);
    for (let at = line - 1; at >= this.#body.first; at--) {
      if (this.#depth(at) < depth && !COMMENT.test(this.#text(at)) && this.#text(at).trim() !== "}") return at;
    }
    return undefined;
  }

  /** It is infinite for a line whose indentation says nothing. */
  #depth(line: number): number {
    const text = this.#text(line);
    return text.trim() === "" || AT_MARGIN.test(text) ? Infinity : text.search(/\S/);
  }

  #text(line: number): string {
    return this.#lines[line - 1]?.slice(0, 400) ?? "";
  }
}
