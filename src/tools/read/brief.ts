// Shortens a file's lines for `brief`: no comments, imports, blank lines or indentation, and no text in log calls.
import type { FileSymbols } from "../../symbols/file_symbols.ts";
import { firstEndingAfter, overlaps, type SpanList } from "../../syntax/facts.ts";
import { isIndented } from "../../toolkit/lean_lines.ts";

const IMPORT = /^(?:import\s|from \S+ import\b|#\s*include\b|use [\w\\{].*[;{]$|using [\w.]+;$)/;
const LOG_CALL = new RegExp(
  String.raw`^\s*(?:(?:\w+\.)*(?:_?log(?:ger|ging|r)?|LOG(?:GER)?|[ks]log|console)\.` +
    String.raw`(?:log|[Tt]race|[Dd]ebug|[Ii]nfo|[Ww]arn|[Ee]rror|[Pp]rint|exception|fine)\w*` +
    String.raw`|(?:\w+::)?(?:trace|debug|info|warn|error)!|(?:pr|dev)_(?:dbg|debug|info|warn|err)|printk|syslog` +
    String.raw`|dbg|logit|(?:log|LOG)_(?:debug|info|warn|error|DEBUG|INFO|WARN|ERROR)\w*)\(`,
);
/** A comment that a compiler or the system obeys. */
const DIRECTIVE = /^(?:\/\/go:|#!)/;
const MAX_STATEMENT_LINES = 60;
/** A shorter log call stays, since its mark would save nothing. */
const MIN_LOG_CHARS = 50;

export interface BriefLine {
  text: string;
  /** A definition is named in it, so its row has its number. */
  isHead: boolean;
}

/** Returns an entry for each line that stays. `shown` are the lines after redaction: one that differs stays whole. */
export function briefLinesOf(symbols: FileSymbols, shown: string[]): Map<number, BriefLine> {
  const { lines, index, path, facts: { regions, unparsed } } = symbols;
  const heads = new Set(symbols.definitions.map(({ nameRanges, start }) => (nameRanges.at(-1)?.start ?? start).line));
  const startOf = (line: number): number => index.offsetOf({ line, at: 0 });
  const isKeptWhole = (line: number): boolean =>
    shown[line - 1] !== lines[line - 1] || DIRECTIVE.test(lines[line - 1]) ||
    overlaps(unparsed, { from: startOf(line), to: startOf(line) + 1 });
  const code = lines.map((text, at) =>
    isKeptWhole(at + 1) ? shown[at] : blanked(text, startOf(at + 1), regions?.comments ?? [])
  );
  const outsideStrings = (line: number): string =>
    blanked(code[line - 1], startOf(line), regions?.strings ?? []).trimEnd();
  /** Returns the line that closes the brackets which `first` opens, if the statement ends there. */
  const endOf = (first: number): number | undefined => {
    let open = 0;
    for (let line = first; line <= Math.min(lines.length, first + MAX_STATEMENT_LINES) && !isKeptWhole(line); line++) {
      const text = outsideStrings(line);
      for (const { 0: bracket, index: at } of text.matchAll(/[({]|[)}]/g)) {
        open += "({".includes(bracket) ? 1 : -1;
        if (open === 0 && bracket === ")" && !/^[;,]?$/.test(text.slice(at + 1))) return undefined;
      }
      if (open <= 0) return /;./.test(text) ? undefined : line;
    }
    return undefined;
  };

  const kept = new Map<number, BriefLine>();
  for (let line = 1; line <= lines.length; line++) {
    const isHead = heads.has(line);
    const own = code[line - 1].trimEnd();
    const isStatement = !overlaps(regions?.strings ?? [], { from: startOf(line) - 1, to: startOf(line) });
    const logCall = LOG_CALL.exec(own)?.[0];
    const last = isStatement && !isHead && (logCall || IMPORT.test(own)) ? endOf(line) : undefined;
    const isLongLog = logCall && last && (last > line || own.trim().length >= MIN_LOG_CHARS);
    const text = isLongLog ? `${logCall}…)` : last && !logCall ? "" : own;
    if (text !== "") kept.set(line, { text: isIndented(path) ? text : ` ${text.trimStart()}`, isHead });
    line = last ?? line;
  }
  return kept;
}

/** Returns a line that starts at offset `start`, with spaces in place of what the spans cover. */
function blanked(text: string, start: number, spans: SpanList): string {
  let result = "";
  for (let at = firstEndingAfter(spans, start); spans[at] < start + text.length; at += 2) {
    const [from, to] = [Math.max(spans[at] - start, 0), Math.min(spans[at + 1] - start, text.length)];
    result += text.slice(result.length, from) + " ".repeat(to - from);
  }
  return result + text.slice(result.length);
}
