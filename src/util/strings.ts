// Strings as code points, and the small words that messages are made of.

const MAX_LISTED_NAMES = 5;
const SURROGATE = /[\ud800-\udfff]/;
const NON_ASCII = /[\u0080-\uffff]/;
const CONTROL = /[\p{Cc}\u2028\u2029]/gu;

export function isAscii(text: string): boolean {
  return !NON_ASCII.test(text);
}

/** Whether a UTF-16 code unit is the second half of a character. */
export function isLowSurrogate(unit: number): boolean {
  return unit >> 10 === 0x37;
}

export function countChars(text: string): number {
  if (!SURROGATE.test(text)) return text.length;
  let count = text.length;
  for (let at = 0; at < text.length; at++) if (isLowSurrogate(text.charCodeAt(at))) count--;
  return count;
}

/** The place in the string after this many characters from `from`, or its end. */
export function placeAfter(text: string, chars: number, from = 0): number {
  let at = from;
  for (; chars > 0 && at < text.length; chars--) at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
  return at;
}

/** Orders by code point, as UTF-8 bytes do. The default order puts emoji before U+E000. */
export function compareCodePoints(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

export function sortByCodePoint(texts: string[]): string[] {
  return SURROGATE.test(texts.join("")) ? texts.sort(compareCodePoints) : texts.sort();
}

/** Depth first: a folder's files come before a sibling whose name only begins like the folder's. */
export function comparePaths(a: string, b: string): number {
  return compareCodePoints(a.replaceAll("/", "\0"), b.replaceAll("/", "\0"));
}

/** Text with a control character is written as a JSON string, so that it cannot pass for two rows. */
export function printable(text: string): string {
  if (text.search(CONTROL) < 0) return text;
  return JSON.stringify(text).replace(CONTROL, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** A user's text as a message may hold it: one short line. */
export function excerpt(text: string, maxChars = 120): string {
  const chars = Array.from(text.slice(0, maxChars * 2 + 1).toWellFormed());
  return printable(chars.length > maxChars ? chars.slice(0, maxChars).join("") + "…" : chars.join(""));
}

/** Such as `a or b or …`. */
export function listedInWords(texts: string[]): string {
  return texts.slice(0, MAX_LISTED_NAMES).map((text) => excerpt(text, 200)).join(" or ") +
    (texts.length > MAX_LISTED_NAMES ? " or …" : "");
}

/** A text's lines, without their ends. */
export function splitLines(text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

/** A lone CR would let a line overwrite its row. `␍` stands in for it, which keeps the columns right. */
export function withoutCr(text: string): string {
  return text.includes("\r") ? text.replaceAll("\r", "␍") : text;
}

/** Such as `1 file` or `2 files`. */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** A noun, such as a tool's name, after "a" or "an". */
export function withArticle(noun: string): string {
  return `${/^[aeiou]/i.test(noun) ? "an" : "a"} ${noun}`;
}

/** The candidate that is fewest edits away from `word`, if within `maxEdits`. */
export function nearest(word: string, candidates: Iterable<string>, maxEdits = Infinity): string | undefined {
  const fold = (text: string): string => text.slice(0, 64).normalize().toLowerCase();
  let best: string | undefined;
  let fewest = maxEdits + 1;
  for (const candidate of candidates) {
    const edits = editsBetween(fold(word), fold(candidate));
    if (edits >= fewest) continue;
    best = candidate;
    fewest = edits;
  }
  return best;
}

/** The edit distance, in insertions, deletions, replacements and swaps of neighbours. */
export function editsBetween(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(rows[i - 1][j] + 1, row[j - 1] + 1, rows[i - 1][j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1));
      if (i > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) row[j] = Math.min(row[j], rows[i - 2][j - 2] + 1);
    }
  }
  return rows[a.length][b.length];
}

/** A count, with the first few names. */
export class NameList {
  count = 0;
  readonly #names: string[] = [];

  static of(names: Iterable<string>): NameList {
    const list = new NameList();
    for (const name of names) list.add(name);
    return list;
  }

  add(name: string): void {
    if (this.count < MAX_LISTED_NAMES) this.#names.push(name);
    this.count++;
  }

  toString(): string {
    const more = this.count > MAX_LISTED_NAMES ? ` and ${this.count - MAX_LISTED_NAMES} more` : "";
    return this.#names.map((name) => excerpt(name, 200)).join(", ") + more;
  }
}
