// How matches are written as rows.
import type { ContextLine } from "../scan/hit.ts";
import { labelOf, type MatchSymbol } from "../symbols/file_symbols.ts";
import { printable } from "../util/strings.ts";
import type { Mode, Picked } from "./match_collector.ts";
import type { Match, ShownFile } from "./wire.ts";

export interface MatchLayout {
  /** The rows that come before a match; `previous` is the one before it in its file. */
  heading(file: ShownFile, match: Match, previous: Match | undefined): string[];
  rows(file: ShownFile, match: Match): string[];
}

/** The row of a result that is a whole file. */
export function fileRow({ path, count }: Picked, mode: Mode): string {
  const name = printable(path);
  return { content: `binary file ${name} matches`, files: name, count: `${name}:${count}` }[mode];
}

/** A match's lines and their context, each after `lead(line, ":")` or `lead(line, "-")`. */
function rowsOf(
  { line, text, end_line, before, after }: Match,
  lead: (line: number, sign: string) => string,
): string[] {
  const own = end_line ? text.split("\n").map((text, at) => lead(line + at, ":") + text) : [lead(line, ":") + text];
  const context = (lines: ContextLine[] = []): string[] => lines.map(({ line, text }) => lead(line, "-") + text);
  return before || after ? [...context(before), ...own, ...context(after)] : own;
}

/** `path:line:text`, with a label for the symbol. */
export const FLAT_LAYOUT: MatchLayout = {
  heading: ({ header }, _, previous) => header && !previous ? [header] : [],
  rows(_, match) {
    const path = printable(match.path);
    const label = match.symbol === undefined ? "" : `${labelOf(match.symbol)} `;
    return rowsOf(match, (line, sign) => `${path}${sign}${line}${sign}${line === match.line ? label : ""}`);
  },
};

/** Rows under their file, and under their symbol. */
export const GROUPED_LAYOUT: MatchLayout = {
  heading({ path, header }, { symbol }, previous) {
    const rows = previous ? [] : [header ?? printable(path)];
    const place = symbol ? ` ${symbol.kind}, lines ${symbol.start_line}-${symbol.end_line}` : "";
    const isNewSymbol = symbol !== undefined && symbol !== (previous ? previous.symbol : null);
    return isNewSymbol ? [...rows, `  ${labelOf(symbol)}${place}`] : rows;
  },
  rows: (_, match) => rowsOf(match, (line, sign) => `    ${line}${sign}`),
};

/** A path and a symbol each stand once over their rows. Indentation goes, unless the rows may be edited or copied. */
export function leanLayout({ keepsIndent }: { keepsIndent: boolean }): MatchLayout {
  return {
    heading({ path, file_hash }, { symbol }, previous) {
      const rows = previous ? [] : [printable(path) + (file_hash ? `#${file_hash}` : "")];
      if ((symbol ?? null) === (previous?.symbol ?? null)) return rows;
      return [...rows, symbol ? leanLabelOf(symbol) : labelOf(symbol)];
    },
    rows({ file_hash }, match) {
      const rows = rowsOf(match, (line, sign) => `${line}${sign}`);
      if (keepsIndent || file_hash) return rows;
      return rows.map((row) => row.replace(/^(\d+[:-])\s+/, "$1")).filter((row) => !/^\d+-$/.test(row));
    },
  };
}

export function leanLabelOf(symbol: MatchSymbol): string {
  const { start_line, end_line } = symbol;
  return `${labelOf(symbol).slice(0, -1)} ${start_line}${start_line === end_line ? "" : `-${end_line}`}]`;
}
