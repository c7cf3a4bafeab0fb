// Splits an entry into output rows: its lines, or with -o and --vimgrep one row for each match. A line may have
// millions of matches, so rows are made lazily.
import { pairsOf, type Spans } from "../../pattern/spans.ts";
import { partitionPoint } from "../../util/sorted.ts";
import type { Entry } from "../search/entries.ts";
import type { Layout } from "./layout.ts";

/** Texts are byte strings. */
export interface Row {
  text: string;
  /** The matches that overlap the row. They may start before `text` and end after it. */
  spans: Spans;
  line: number;
  column: number | undefined;
  offset: number;
  /** The row's line ending in the file, and the one to print. */
  terminator: string;
  ending: string;
  /** How many blanks `--trim` took from its start. */
  trimmed: number;
}

/** One line of an entry, with its range in the entry's text. */
interface Line extends Row {
  from: number;
  to: number;
}

export function* rowsOf(entry: Entry, layout: Layout): Generator<Row, void> {
  const { onlyMatching, vimgrep, dialect, trim, invert = false } = layout.command;
  const { spans } = entry.replacement ?? entry;
  const isByMatch = (onlyMatching || vimgrep) && (spans.length > 0 || dialect === "grep");
  if (isByMatch && dialect === "grep" && entry.isMatch === invert) return;
  const cut = !isByMatch ? linesOf : onlyMatching ? matchesAlone : lineForEachMatch;
  if (!trim || (cut === matchesAlone && isMultilineMatch(entry, layout))) yield* cut(entry, layout);
  else for (const row of cut(entry, layout)) yield trimmed(row, layout);
}

/** Whether the entry is a multiline match, whose lines are printed one by one. */
export function isMultilineMatch(entry: Entry, { multiline }: Layout): boolean {
  return multiline && entry.isMatch;
}

function blanksOf(text: string, { command }: Layout): number {
  return command.trim ? text.search(command.crlf ? /[^\t\v\f ]|$/ : /[^\t\v\f\r ]|$/) : 0;
}

function trimmed(row: Row, layout: Layout): Row {
  const blanks = blanksOf(row.text, layout);
  return { ...row, text: row.text.slice(blanks), spans: Array.from(row.spans, (at) => at - blanks), trimmed: blanks };
}

function* linesOf(entry: Entry, layout: Layout): Generator<Line, void> {
  const { text, spans } = entry.replacement ?? entry;
  const spread = isMultilineMatch(entry, layout);
  const column = spans.length > 0 ? spans[0] + 1 : undefined;
  const keepsEnding = spans.length === 0 || !layout.locatesMatches || !(spread || layout.paintsMatches);
  let from = 0;
  let line = entry.line;
  do {
    const to = (spread && text.indexOf("\n", from) + 1) || text.length;
    const whole = text.slice(from, to);
    const terminator = terminatorOf(whole, layout);
    yield {
      text: whole.slice(0, whole.length - terminator.length),
      spans: spread ? spansWithin(spans, from, to) : spans,
      line: line++,
      column,
      offset: entry.offset + from,
      terminator,
      ending: terminator && keepsEnding ? terminator : layout.newline,
      trimmed: 0,
      from,
      to,
    };
    from = to;
  } while (from < text.length);
}

export function terminatorOf(line: string, { endsInCrlf }: Layout): string {
  if (!line.endsWith("\n")) return "";
  return endsInCrlf && line.endsWith("\r\n") ? "\r\n" : "\n";
}

/** The spans that overlap the range from `from` to `to`, relative to `from`. */
function spansWithin(spans: Spans, from: number, to: number): Spans {
  const count = spans.length / 2;
  const first = partitionPoint(count, (at) => spans[2 * at + 1] >= from);
  const last = partitionPoint(count, (at) => spans[2 * at] > to);
  const within = new Int32Array(2 * Math.max(0, last - first));
  for (let at = 0; at < within.length; at++) within[at] = spans[2 * first + at] - from;
  return within;
}

function* lineForEachMatch(entry: Entry, layout: Layout): Generator<Row, void> {
  const spread = isMultilineMatch(entry, layout);
  for (const line of linesOf(entry, layout)) {
    for (const [from, to] of pairsOf(line.spans)) {
      const startsHere = from >= 0 && from < line.to - line.from && to > 0;
      const row = { ...line, spans: [from, to], column: from + 1 };
      if (!spread) yield { ...row, offset: line.offset + from };
      else if (startsHere) yield { ...row, terminator: "" };
    }
  }
}

function* matchesAlone(entry: Entry, layout: Layout): Generator<Row, void> {
  const spread = isMultilineMatch(entry, layout);
  const showsEmpty = layout.command.dialect === "rg" && !spread;
  for (const { line, offset, ...whole } of linesOf(entry, layout)) {
    const text = spread ? whole.text : (entry.replacement ?? entry).text;
    const first = spread ? blanksOf(text, layout) : 0;
    for (const [from, to] of pairsOf(whole.spans)) {
      const part = text.slice(Math.max(from, first), Math.max(to, 0));
      if (part === "" && !showsEmpty) continue;
      const terminator = terminatorOf(part, layout);
      yield {
        text: part.slice(0, part.length - terminator.length),
        spans: [0, part.length],
        line,
        column: whole.from + from + 1,
        offset: offset + from,
        terminator,
        ending: terminator && !layout.paintsMatches ? terminator : layout.newline,
        trimmed: 0,
      };
    }
  }
}
