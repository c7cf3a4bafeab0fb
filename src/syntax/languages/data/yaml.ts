// The keys of YAML's block mappings, by their indentation. The items of a list add nothing to a path.
import type { Span } from "../../facts.ts";
import type { ScannedLanguage } from "../../language.ts";
import { matchAt } from "../../scanned/lexer.ts";
import { type Draft, type Findings, JoinedLines, MAX_DEPTH } from "../../scanned/drafts.ts";

const DOCUMENT_MARK = /^(?:---|\.\.\.)(?:\s|$)/;
const DASH = /-(?:\s+|$)/y;
/** An anchor or a tag, which may come before a key or a value. */
const PROPERTIES = /\s*(?:[&!]\S*\s*){0,2}/y;
const QUOTED_KEY = /(?:"(?:[^"\\]|\\.){0,1024}"|'(?:[^']|''){0,1024}')(?=\s*:(?:\s|$))/y;
const AFTER_PLAIN_KEY = /:(?:\s|$)|\s#/g;
const BLOCK_SCALAR = /[|>][-+\d]{0,2}(?=\s|$)/y;
const NO_STRING = /^(?:\*\S+|[-+]?\.?\d[\w.+-]*|true|false|null|~)$/i;

/** The key that starts at a column, and the column of its colon. */
function keyAt(line: string, from: number): (Span & { colon: number }) | undefined {
  const quoted = matchAt(QUOTED_KEY, line, from);
  if (quoted) {
    const to = from + quoted.length;
    const quotes = quoted.length > 2 ? 1 : 0;
    return { from: from + quotes, to: to - quotes, colon: line.indexOf(":", to) };
  }
  if (/["'[{#|>]/.test(line.charAt(from))) return undefined;
  AFTER_PLAIN_KEY.lastIndex = from;
  const colon = AFTER_PLAIN_KEY.exec(line)?.index ?? from;
  if (colon === from || line[colon] !== ":") return undefined;
  return { from, to: from + line.slice(from, colon).trimEnd().length, colon };
}

class YamlReader {
  readonly findings: Findings = { drafts: [], comments: [], strings: [], calls: [] };
  readonly #open: { column: number; draft: Draft }[] = [];
  /** Of the key or dash that the last value belongs to. Lines that are indented further may go on with the value. */
  #owner = -1;
  /** A block scalar, with the indentation of its first line. */
  #block: { indent?: number; span?: Span } | undefined;
  #quote: { mark: string; span: Span } | undefined;
  #brackets = 0;
  #isInPlain = false;
  #line = "";
  #start = 0;

  read(line: string, start: number, indent: number): void {
    if (indent === line.length) return;
    this.#line = line;
    this.#start = start;
    const isMark = DOCUMENT_MARK.test(line);
    const isDeeper = !isMark && indent > this.#owner;
    if (this.#block && isDeeper && indent >= (this.#block.indent ??= indent)) return this.#readBlockLine(this.#block);
    this.#block = undefined;
    const closesFlow = this.#brackets > 0 && "]}".includes(line[indent]);
    if (closesFlow || (isDeeper && (this.#quote || this.#brackets > 0 || this.#isInPlain))) {
      if (this.#readValue(indent)) this.#extend();
      return;
    }
    if (line[indent] === "#") return void this.#readValue(indent);
    this.#quote = undefined;
    this.#brackets = 0;
    this.#isInPlain = false;
    if (!isMark) return this.#readEntry(indent);
    this.#open.length = 0;
    this.#owner = -1;
    this.#startValue(3);
  }

  #readEntry(indent: number): void {
    const line = this.#line;
    // A list may stand at the indentation of its key.
    const depth = matchAt(DASH, line, indent) ? indent + 1 : indent;
    while ((this.#open.at(-1)?.column ?? -1) >= depth) this.#open.pop();
    const parent = this.#open.at(-1)?.draft;
    let column = indent;
    for (let dash = matchAt(DASH, line, column); dash; dash = matchAt(DASH, line, column)) {
      this.#owner = column;
      column += dash.length;
    }
    const key = keyAt(line, column + (matchAt(PROPERTIES, line, column)?.length ?? 0));
    if (parent) {
      parent.body ??= this.#start + indent;
      if (key || column > indent) parent.kind = "property";
    }
    if (key) {
      this.#owner = column;
      const name = { from: this.#start + key.from, to: this.#start + key.to };
      if (/["']/.test(line.charAt(key.from - 1))) this.findings.strings.push({ from: name.from - 1, to: name.to + 1 });
      const draft: Draft = { kind: "variable", names: [name], from: this.#start + column, to: name.to, parent };
      if (this.#open.length < MAX_DEPTH) {
        this.findings.drafts.push(draft);
        this.#open.push({ column, draft });
      }
      const value = this.#startValue(key.colon + 1);
      if (value !== undefined) draft.body = this.#start + value;
    } else this.#startValue(column);
    this.#extend();
  }

  /** The column at which the value starts, if it does in this line. */
  #startValue(after: number): number | undefined {
    const column = after + (matchAt(PROPERTIES, this.#line, after)?.length ?? 0);
    if (matchAt(BLOCK_SCALAR, this.#line, column)) this.#block = {};
    else this.#isInPlain = /[^"'[{#]/.test(this.#line.charAt(column));
    return this.#readValue(column) ? column : undefined;
  }

  /** Notes the strings and the comment in the rest of the line. False if it has no more than a comment. */
  #readValue(column: number): boolean {
    const line = this.#line;
    // A quote opens a string only where a scalar starts: not in `it's`.
    let mayOpen = !this.#isInPlain;
    if (this.#isInPlain) this.#notePlain(column);
    for (let at = column; at < line.length; at++) {
      const char = line[at];
      const offset = this.#start + at;
      if (this.#quote) {
        const { mark, span } = this.#quote;
        if (mark === '"' ? char === "\\" : line.startsWith("''", at)) at++;
        else if (char === mark) this.#quote = undefined;
        span.to = this.#start + Math.min(at + 1, line.length);
      } else if (char === "#" && (at === column || /\s/.test(line[at - 1]))) {
        this.findings.comments.push({ from: offset, to: this.#start + line.length });
        return at > column;
      } else if (this.#isInPlain || char === " ") continue;
      else if (mayOpen && (char === '"' || char === "'")) {
        this.#quote = { mark: char, span: { from: offset, to: offset + 1 } };
        this.findings.strings.push(this.#quote.span);
      } else {
        if ("[{".includes(char)) this.#brackets++;
        if ("]}".includes(char)) this.#brackets--;
        mayOpen = "[{,:".includes(char);
      }
    }
    return column < line.length;
  }

  /** Text without quotes is a string too, unless it is a number, a constant or an alias. */
  #notePlain(column: number): void {
    const text = this.#line.slice(column).split(/(?:^|\s)#/, 1)[0].trimEnd();
    const from = this.#start + column;
    if (text !== "" && !NO_STRING.test(text)) this.findings.strings.push({ from, to: from + text.length });
  }

  #readBlockLine(block: { indent?: number; span?: Span }): void {
    const to = this.#start + this.#line.length;
    if (block.span) block.span.to = to;
    else this.findings.strings.push(block.span = { from: this.#start + (block.indent ?? 0), to });
    this.#extend();
  }

  #extend(): void {
    for (const { draft } of this.#open) draft.to = this.#start + this.#line.length;
  }
}

export const YAML_KEYS: ScannedLanguage = {
  *scan(text) {
    const source = new JoinedLines(text);
    const reader = new YamlReader();
    for (const [at, line] of source.lines.entries()) {
      if (at % 64 === 0) yield;
      reader.read(line, source.starts[at], source.indents[at]);
    }
    return yield* source.factsOf(reader.findings);
  },
};
