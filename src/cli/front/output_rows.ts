// Cuts an entry into the rows that are printed of it: its lines, or with -o and --vimgrep one for each match. A line
// may have millions, so they are made one at a time.
import { type Entry, pairsOf, type Spans } from "../../api/lines/entries.ts";
import { partitionPoint } from "../../util/sorted.ts";
import type { Command } from "./command.ts";

/** Texts are byte strings. */
export interface Row {
  text: string;
  /** Of the matches that reach into it. They may start before `text`, and end after it. */
  spans: Spans;
  line: number;
  column: number | undefined;
  ending: string;
}

export interface RowSettings {
  command: Command;
  multiline: boolean;
  hasColors: boolean;
  isTerminal: boolean;
  newline: string;
}

/** A line of an entry, and where it lies in that. */
interface Line extends Row {
  from: number;
  to: number;
}

export function* rowsOf(entry: Entry, settings: RowSettings): Generator<Row, void> {
  const { onlyMatching, vimgrep, dialect, invert = false } = settings.command;
  const { spans } = entry.replacement ?? entry;
  const isByMatch = (onlyMatching || vimgrep) && (spans.length > 0 || dialect === "grep");
  if (!isByMatch) yield* linesOf(entry, settings);
  else if (dialect === "grep" && entry.isMatch === invert) return;
  else yield* onlyMatching ? matchesAlone(entry, settings) : lineForEachMatch(entry, settings);
}

function isSpread(entry: Entry, { multiline }: RowSettings): boolean {
  return multiline && entry.isMatch;
}

function* linesOf(entry: Entry, settings: RowSettings): Generator<Line, void> {
  const { text, spans } = entry.replacement ?? entry;
  const spread = isSpread(entry, settings);
  const column = spans.length > 0 ? spans[0] + 1 : undefined;
  const keepsEnding = spans.length === 0 || !(spread || settings.hasColors);
  let from = 0;
  let line = entry.line;
  do {
    const to = (spread && text.indexOf("\n", from) + 1) || text.length;
    const whole = text.slice(from, to);
    const ending = endingOf(whole, settings);
    yield {
      text: whole.slice(0, whole.length - ending.length),
      spans: spread ? spansWithin(spans, from, to) : spans,
      line: line++,
      column,
      ending: ending && keepsEnding ? ending : settings.newline,
      from,
      to,
    };
    from = to;
  } while (from < text.length);
}

function endingOf(line: string, { command, isTerminal }: RowSettings): string {
  if (!line.endsWith("\n")) return "";
  return (command.crlf || isTerminal) && line.endsWith("\r\n") ? "\r\n" : "\n";
}

/** Those that reach from `from` to `to`, counted from `from`. */
function spansWithin(spans: Spans, from: number, to: number): Spans {
  const count = spans.length / 2;
  const first = partitionPoint(count, (at) => spans[2 * at + 1] >= from);
  const last = partitionPoint(count, (at) => spans[2 * at] > to);
  const within = new Int32Array(2 * Math.max(0, last - first));
  for (let at = 0; at < within.length; at++) within[at] = spans[2 * first + at] - from;
  return within;
}

function* lineForEachMatch(entry: Entry, settings: RowSettings): Generator<Row, void> {
  const spread = isSpread(entry, settings);
  for (const line of linesOf(entry, settings)) {
    for (const [from, to] of pairsOf(line.spans)) {
      const startsHere = from >= 0 && from < line.to - line.from && to > 0;
      if (!spread || startsHere) yield { ...line, spans: [from, to], column: from + 1 };
    }
  }
}

function* matchesAlone(entry: Entry, settings: RowSettings): Generator<Row, void> {
  const spread = isSpread(entry, settings);
  const showsEmpty = settings.command.dialect === "rg" && !spread;
  for (const line of linesOf(entry, settings)) {
    const text = spread ? line.text : (entry.replacement ?? entry).text;
    for (const [from, to] of pairsOf(line.spans)) {
      const part = text.slice(Math.max(from, 0), Math.max(to, 0));
      if (part === "" && !showsEmpty) continue;
      const ending = part.endsWith("\n") ? "" : settings.newline;
      yield { text: part, spans: [0, part.length], line: line.line, column: line.from + from + 1, ending };
    }
  }
}
