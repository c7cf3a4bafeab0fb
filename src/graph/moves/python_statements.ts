// Reads the import statements of a Python file, and edits them without disturbing their layout.
import { type Span, spanListOf } from "../../syntax/facts.ts";
import type { Unit } from "../unit.ts";
import { type TextEdit, withEdits } from "./finding.ts";

export const NAME: string = String.raw`[\p{L}\p{N}\p{M}_]+`;
const SPACE = String.raw`(?:[ \t]|\\\r?\n)`;
const STATEMENT = new RegExp(
  String.raw`(?:\bfrom\b${SPACE}*(?<module>(?:[.\p{L}\p{N}\p{M}_]|${SPACE}){1,1000}?)${SPACE}{0,100})?` +
    String.raw`(?<![\p{L}\p{N}_])import(?![\p{L}\p{N}_])${SPACE}*` +
    String.raw`(?:\((?<enclosed>[^()]*)\)|(?<bare>(?:[^\r\n;\\]|\\\r?\n)*))`,
  "dgu",
);
const ITEM = new RegExp(
  String.raw`(?<name>\*|${NAME}(?:[ \t]*\.[ \t]*${NAME})*)(?:[\s\\]+as[\s\\]+(?<alias>${NAME}))?`,
  "dgu",
);

export interface Written extends Span {
  name: string;
}

/** One of the names that a statement imports. Its span includes the alias. */
export interface Item extends Span {
  imported: Written;
  alias: Written | undefined;
}

export interface Statement extends Span {
  /** Undefined for a plain `import`. */
  module: Written | undefined;
  items: Item[];
}

export function statementsOf(unit: Unit): Statement[] {
  const code = codeOf(unit);
  const written = ([from, to]: number[], base = 0): Written => (
    { from: base + from, to: base + to, name: code.slice(base + from, base + to).replace(/[\s\\]/g, "") }
  );
  return Array.from(code.matchAll(STATEMENT), (match): Statement => {
    const { module, enclosed, bare } = match.indices?.groups ?? {};
    const [start, end] = enclosed ?? bare;
    const items = Array.from(code.slice(start, end).matchAll(ITEM), (item): Item => {
      const { name, alias } = item.indices?.groups ?? {};
      const from = start + item.index;
      return { from, to: from + item[0].length, imported: written(name, start), alias: alias && written(alias, start) };
    });
    const to = enclosed ? end + 1 : items.at(-1)?.to ?? end;
    return { from: match.index, to, module: module && written(module), items };
  }).filter(({ items }) => items.length > 0);
}

/** The text with its comments and strings blanked. */
function codeOf({ symbols: { text, facts: { regions } } }: Unit): string {
  const spansOf = (list: number[] = []): Span[] =>
    list.flatMap((from, at) => at % 2 === 0 ? { from, to: list[at + 1] } : []);
  const spans = spansOf(spanListOf([...spansOf(regions?.comments), ...spansOf(regions?.strings)]));
  return withEdits(
    text,
    spans.map((span) => ({ ...span, text: text.slice(span.from, span.to).replace(/[^\r\n]/g, " ") })),
  );
}

/** Takes items out of a statement that keeps at least one. A comment on an item's line stays. */
export function withoutItems(text: string, { items }: Statement, gone: Set<Item>): TextEdit[] {
  const lastKept = items.findLast((item) => !gone.has(item)) ?? items[0];
  const edits: TextEdit[] = [];
  for (const item of gone) {
    const [comma] = /^(?:[ \t]*,)?[ \t]*/.exec(text.slice(item.to, item.to + 200)) ?? [""];
    const lineStart = text.lastIndexOf("\n", item.from) + 1;
    const [lineEnd] = /^\\?\r?\n/.exec(text.slice(item.to + comma.length, item.to + comma.length + 3)) ?? [];
    const hasOwnLine = lineEnd && text.slice(lineStart, item.from).trim() === "";
    const to = item.to + comma.length;
    edits.push(hasOwnLine ? { from: lineStart, to: to + lineEnd.length, text: "" } : { from: item.from, to, text: "" });
  }
  const last = items[items.length - 1];
  const endsInComma = /^\s*,/.test(text.slice(last.to, last.to + 200));
  // Without parentheses a last comma is an error. With a comment in between, there are parentheses.
  if (last === lastKept || endsInComma || text.slice(lastKept.to, last.to).includes("#")) return edits;
  return [...edits.filter(({ from }) => from < lastKept.to), { from: lastKept.to, to: last.to, text: "" }];
}

/** Adds statements after one: on lines of their own if it has its lines to itself. */
export function addedAfter(text: string, { from, to }: Statement, statements: string[]): TextEdit[] {
  const indent = text.slice(text.lastIndexOf("\n", from) + 1, from);
  const [rest, comment = ""] = /^[ \t]*(#[^\r\n]*)?(?=\r?\n|$)/.exec(text.slice(to, to + 2000)) ?? [];
  if (indent.trim() !== "" || rest === undefined) {
    return statements.map((each) => ({ from: to, to, text: `; ${each}` }));
  }
  const lineEnd = /\r?\n/.exec(text.slice(to, to + 2002))?.[0] ?? /\r?\n/.exec(text)?.[0] ?? "\n";
  // A comment that silences a checker was about the names that leave too.
  const directive = /^#\s*(?:noqa|type:|pyright:|pylint:|isort:)/.test(comment) ? rest : "";
  const at = to + rest.length;
  return statements.map((each) => ({ from: at, to: at, text: `${lineEnd}${indent}${each}${directive}` }));
}
