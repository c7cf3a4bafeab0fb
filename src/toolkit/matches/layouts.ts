// How matches are written as rows.
import type { ContextLine } from "../../scan/hit.ts";
import { labelOf, type MatchSymbol } from "../../symbols/file_symbols.ts";
import { compareCodePoints, excerpt, printable } from "../../util/strings.ts";
import { trimmedLine } from "../lean_lines.ts";
import type { Match, ShownFile } from "../types.ts";

/** `previous` and `next` are the matches beside it in its file. `next` may be missing though another follows. */
export type MatchLayout = (file: ShownFile, match: Match, previous?: Match, next?: Pick<Match, "symbol">) => string[];

/** Returns a match's lines and their context, each after `lead(line, ":")` or `lead(line, "-")`. */
export function rowsOf(
  { line, text, end_line, before, after }: Match,
  lead: (line: number, sign: string) => string,
): string[] {
  const own = end_line ? text.split("\n").map((text, at) => lead(line + at, ":") + text) : [lead(line, ":") + text];
  const context = (lines: ContextLine[] = []): string[] => lines.map(({ line, text }) => lead(line, "-") + text);
  return before || after ? [...context(before), ...own, ...context(after)] : own;
}

/** `path:line:text`, with a label for the symbol. */
export const flatLayout: MatchLayout = ({ header }, match, previous) => {
  const path = printable(match.path);
  const label = match.symbol === undefined ? "" : `${labelOf(match.symbol)} `;
  const rows = rowsOf(match, (line, sign) => `${path}${sign}${line}${sign}${line === match.line ? label : ""}`);
  return header && !previous ? [header, ...rows] : rows;
};

/**
 * Puts each row under its path and its enclosing symbol. Unless the file has a tag, so that rows may be copied into
 * edits, lines are trimmed, and context that goes on from the row above has a space in place of its number.
 */
export function leanLayout(): MatchLayout {
  /** The symbol heading in force after each match's last row, and the line of that row. */
  const ends = new WeakMap<Match, { symbol?: MatchSymbol; line: number }>();
  return ({ path, file_hash }, match, previous, next) => {
    const { line, before = [], after = [] } = match;
    const symbol = labelledOf(match);
    const isExact = file_hash !== undefined;
    const rows = previous ? [] : [printable(path) + (file_hash ? `#${file_hash}` : "")];
    const last = { line: -1, ...previous && ends.get(previous) };
    const add = (line: number, sign: string, text: string, under: MatchSymbol | undefined): void => {
      const isNumbered = isExact || sign === ":" || line !== last.line + 1 || under !== last.symbol;
      if (under !== last.symbol) rows.push(under ? leanLabelOf(under) : labelOf(under));
      rows.push((isNumbered ? line + sign : " ") + (isExact ? text : trimmedLine(path, text, under)));
      Object.assign(last, { line, symbol: under });
    };
    const addContext = (lines: ContextLine[], neighbour: Match["symbol"]): void => {
      for (const { line, text } of lines) {
        const isBlank = text.trim() === "";
        if (isExact || !isBlank) add(line, "-", text, isBlank ? last.symbol : innermostAt(line, symbol, neighbour));
        else if (line === last.line + 1) last.line = line;
      }
    };
    addContext(before, last.symbol);
    const own = match.end_line ? match.text.split("\n") : [match.text];
    for (const [at, text] of own.entries()) add(line + at, ":", text, symbol ?? undefined);
    addContext(after, next?.symbol);
    ends.set(match, last);
    return rows;
  };
}

/** A definition of one line at the top level needs no label, since its row shows all that the label would. */
function labelledOf({ symbol, text }: Match): Match["symbol"] {
  const isShown = symbol && symbol.start_line === symbol.end_line && symbol.depth === undefined &&
    !symbol.name.includes("/") && text.includes(symbol.name);
  return isShown ? undefined : symbol;
}

function innermostAt(line: number, ...symbols: Match["symbol"][]): MatchSymbol | undefined {
  const holders = symbols.flatMap((each) => each && each.start_line <= line && line <= each.end_line ? each : []);
  return holders.sort((a, b) => b.start_line - a.start_line)[0];
}

export function leanLabelOf(symbol: MatchSymbol): string {
  const { start_line, end_line } = symbol;
  return `${labelOf(symbol).slice(0, -1)} ${start_line}${start_line === end_line ? "" : `-${end_line}`}]`;
}

/** Returns the folders with the highest counts, ready to print, and how many others there are. */
export function topFolders(counts: Map<string, number>, most: number): { top: [string, number][]; others: number } {
  const sorted = [...counts].sort((a, b) => b[1] - a[1] || compareCodePoints(a[0], b[0]));
  const top = sorted.slice(0, most).map(([folder, count]): [string, number] => [excerpt(folder || "./"), count]);
  return { top, others: counts.size - top.length };
}
