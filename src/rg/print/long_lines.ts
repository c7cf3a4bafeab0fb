// What is printed of a row that is longer than `-M`. Texts are byte strings.
import { pairsOf } from "../../pattern/spans.ts";
import { asByteString, decodeUtf8, fromByteString } from "../../util/bytes.ts";
import { countChars } from "../../util/strings.ts";
import type { Entry } from "../search/entries.ts";
import type { Spanned } from "../search/replace.ts";
import type { Layout } from "./layout.ts";
import { isMultilineMatch, type Row, terminatorOf } from "./output_rows.ts";

const ELLIPSIS = asByteString("…");
/** A character, or as much of one as a decoder replaces at once. */
const CHARACTER = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{1,2}|[\xf0-\xf4][\x80-\xbf]{1,3}|[^]/g;
const MAX_GRAPHEME_BYTES = 64;

export interface Shortened extends Spanned {
  /** Printed after the text, such as `[Omitted long line]`. */
  remark: string;
}

/** dowse's own clipping: a window that holds the first match, cut between characters. */
export function clipped({ text, spans }: Row, maxColumns: number): Shortened | undefined {
  if (text.length <= maxColumns) return undefined;
  const whole = (at: number): number => {
    for (let back = 0; back < 3 && at > 0 && (text.charCodeAt(at) & 0xc0) === 0x80; back++) at--;
    return at;
  };
  const start = spans[0] ?? 0;
  const end = spans[1] ?? 0;
  const from = end <= maxColumns ? 0 : whole(Math.max(0, start - (maxColumns >> 2)));
  const to = whole(from + maxColumns);
  const lead = from > 0 ? ELLIPSIS : "";
  return {
    text: lead + text.slice(from, to) + (to < text.length ? ELLIPSIS : ""),
    spans: spans.map((at) => Math.min(Math.max(at, from), to) - from + lead.length),
    remark: "",
  };
}

/** ripgrep's clipping: a remark in place of the line, or after a preview of it. */
export function omitted(row: Row, entry: Entry, layout: Layout): Shortened | undefined {
  const { maxColumns, previewsLongLines, onlyMatching } = layout.command;
  const all = layout.locatesMatches ? (entry.replacement ?? entry).spans : [];
  const spread = isMultilineMatch(entry, layout);
  const isPainted = layout.paintsMatches && all.length > 0 && !spread;
  const whole = row.text + row.terminator;
  if (whole.length + (isPainted ? row.trimmed : 0) <= maxColumns) return undefined;
  if (!previewsLongLines) {
    const what = all.length > 0 && !onlyMatching
      ? `line with ${entry.spans.length / 2} matches`
      : `${entry.isMatch ? "matching" : "context"} line`;
    return { text: "", spans: [], remark: `[Omitted long ${what}]` };
  }
  const start = whole.slice(0, graphemesEnd(whole, maxColumns));
  const text = start.slice(0, start.length - terminatorOf(start, layout).length);
  if (all.length === 0) return { text, spans: [], remark: " [... omitted end of long line]" };
  // Without colours, ripgrep counts by positions in the whole line, whichever part of it the row is.
  const spans = isPainted || spread ? row.spans : all;
  let more = 0;
  for (const [from] of pairsOf(spans)) more += Number(from >= start.length && from < whole.length);
  return { text, spans, remark: ` [... ${more} more ${more === 1 ? "match" : "matches"}]` };
}

let segmenter: Intl.Segmenter | undefined;

function graphemesEnd(text: string, count: number): number {
  const start = text.slice(0, count * MAX_GRAPHEME_BYTES);
  let [characters, end] = [0, 0];
  for (const { segment } of (segmenter ??= new Intl.Segmenter()).segment(decodeUtf8(fromByteString(start)))) {
    if (count-- === 0) break;
    characters += countChars(segment);
  }
  for (const [bytes] of start.matchAll(CHARACTER)) {
    if (characters-- === 0) break;
    end += bytes.length;
  }
  return end;
}
