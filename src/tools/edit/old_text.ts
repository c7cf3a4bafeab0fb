// Replaces a text that occurs exactly once, whatever the file's line ends.
import { REDACTED_MARK } from "../../redact/redactor.ts";
import { clip } from "../../scan/clip.ts";
import { encodeUtf8 } from "../../util/bytes.ts";
import { badInput } from "../../util/errors.ts";
import { partitionPoint } from "../../util/sorted.ts";
import type { Steps } from "../../util/steps.ts";
import { splitLines } from "../../util/strings.ts";
import { redactorOf, type RuledFile, touchesHiddenText, visibleTextOf } from "../../write/hidden_text.ts";

const MAX_PLACES = 10;
const MAX_NEAR_ROWS = 12;
/** The share of its words that the nearest text must have. */
const MIN_SIMILARITY = 0.5;

/** Two views of a text with hidden parts, both with LF line ends. */
interface VisibleText {
  /** What an error may quote. */
  masked: string;
  /** The text with hidden parts blanked out, so that offsets stay the same. */
  blanked: string;
}

/** Replaces each old text in turn. An occurrence in hidden text does not make a visible one ambiguous. */
export function* withPairsReplaced(file: RuledFile, text: string, pairs: [string, string][]): Steps<string> {
  const bytes = file.rules && encodeUtf8(text);
  if (!bytes || !(yield* redactorOf(file, bytes))) {
    return pairs.reduce((edited, pair) => withOldReplaced(edited, ...pair), text);
  }
  if (pairs.some(([old]) => old.includes(REDACTED_MARK) && !text.includes(old))) throw touchesHiddenText(file);
  // Errors quote the text as it was, since an earlier pair may have revealed hidden text.
  const masked = yield* visibleTextOf(file, bytes);
  for (const pair of pairs) {
    const redactor = yield* redactorOf(file, encodeUtf8(text));
    const blanked = text.split(/\r?\n/).map((line, at) => redactor?.blank(at + 1, line) ?? line).join("\n");
    text = withOldReplaced(text, ...pair, { masked, blanked });
  }
  return text;
}

function withOldReplaced(text: string, oldText: string, newText: string, visible?: VisibleText): string {
  const [plain, wanted] = [text, oldText].map((each) => each.replaceAll("\r\n", "\n"));
  const places: number[] = [];
  const scope = visible?.blanked.includes(wanted) ? visible.blanked : plain;
  for (let at = scope.indexOf(wanted); at >= 0 && places.length <= MAX_PLACES; at = scope.indexOf(wanted, at + 1)) {
    places.push(at);
  }
  if (places.length === 0) throw badInput(`old does not occur${nearestIn(visible?.masked ?? plain, wanted)}`, "old");
  if (places.length > 1) {
    const lines = new Set(places.slice(0, MAX_PLACES).map((at) => plain.slice(0, at).split("\n").length));
    const more = places.length > MAX_PLACES ? " and more" : "";
    const where = `on line${lines.size > 1 ? "s" : ""} ${[...lines].join(", ")}${more}`;
    throw badInput(`old occurs more than once, ${where}: add some of the text around it`, "old");
  }
  // Where each CR would stand in the plain text.
  const dropped = Array.from(text.matchAll(/\r\n/g), ({ index }, earlier) => index - earlier);
  const inText = (at: number): number => at + partitionPoint(dropped.length, (each) => dropped[each] >= at);
  const [from, to] = [inText(places[0]), inText(places[0] + wanted.length)];
  // As with ops, a new line ends like the one that it replaces or follows.
  const ends = text.slice(from, to).match(/\r?\n/g) ?? [lineEndAt(text, from)];
  let line = 0;
  const fresh = newText.replace(/\r?\n/g, () => ends[Math.min(line++, ends.length - 1)]);
  return text.slice(0, from) + fresh + text.slice(to);
}

/** Returns the ending of the line at an offset or, if it has none, of the line before. */
function lineEndAt(text: string, at: number): string {
  const next = text.indexOf("\n", at);
  return text[(next >= 0 ? next : text.lastIndexOf("\n")) - 1] === "\r" ? "\r\n" : "\n";
}

/** Quotes the run of lines that shares the most words with `wanted`, for an error message. */
function nearestIn(text: string, wanted: string): string {
  const wordsOf = (line: string): string[] => line.match(/[\p{L}\p{N}_]+|\S/gu) ?? [];
  const lines = splitLines(text);
  const height = Math.max(1, splitLines(wanted).length);
  const words = wordsOf(wanted);
  const lacking = new Map<string, number>();
  for (const word of words) lacking.set(word, (lacking.get(word) ?? 0) + 1);
  let [shared, size] = [0, 0];
  const slide = (line: string | undefined, by: 1 | -1): void => {
    for (const word of wordsOf(line ?? "")) {
      size += by;
      const count = lacking.get(word);
      if (count === undefined) continue;
      if (Math.max(count, count - by) > 0) shared += by;
      lacking.set(word, count - by);
    }
  };
  let best = { last: 0, shared: 0, size: 0 };
  for (const [at, line] of lines.entries()) {
    slide(line, 1);
    slide(lines[at - height], -1);
    if (shared > best.shared || (shared === best.shared && size < best.size)) best = { last: at + 1, shared, size };
  }
  if (best.shared < Math.max(1, MIN_SIMILARITY * words.length)) return ", nor anything like it: read the file";
  const first = Math.max(0, best.last - height);
  const rows = lines.slice(first, best.last).map((line, at) => `${first + at + 1}:${clip(line).text}`);
  const cut = rows.length > MAX_NEAR_ROWS ? [`[and on to line ${best.last}]`] : [];
  return [". The nearest text is:", ...rows.slice(0, MAX_NEAR_ROWS), ...cut].join("\n");
}
