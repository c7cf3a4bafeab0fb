// Markdown's headings, as CommonMark has them.
import { shortened } from "../../extract/names.ts";
import { type DefinitionFact, MAX_NAME_CHARS } from "../../facts.ts";
import type { ScannedLanguage } from "../../language.ts";
import { JoinedLines } from "../../scanned/drafts.ts";

const FENCE = /^\s*(?:[-*+] +|\d+[.)] +)?(`{3,}(?!.*`)|~{3,})/;
const HASHES = /^ {0,3}(#{1,6})(?:[ \t]|$)/;
const UNDERLINE = /^ {0,3}(?:(=+)|-+)\s*$/;
/** What starts a list, quote, table, tag or code, and so is no heading's text. */
const NO_PARAGRAPH = /^(?: {4}|\t| {0,3}(?:[-*+]\s|\d+[.)]\s|[>|<]))/;

/** What a line is shows in its start, and some of the patterns above are slow on a long one. */
const MAX_READ_CHARS = 500;

interface Heading {
  level: number;
  name: string;
  /** Each is a line, from 0, and an offset in it. */
  start: [number, number];
  end: [number, number];
}

function headingsIn(lines: string[]): Heading[] {
  const headings: Heading[] = [];
  const frontMatterEnd = lines[0]?.trimEnd() === "---"
    ? lines.findIndex((text, at) => at > 0 && /^---\s*$/.test(text))
    : -1;
  let closes: ((text: string) => boolean) | undefined;
  let paragraph: number | undefined;
  let inOtherBlock = false;
  for (let at = frontMatterEnd + 1; at < lines.length; at++) {
    const text = lines[at];
    if (closes) {
      if (closes(text.trim())) closes = undefined;
      continue;
    }
    const fence = FENCE.exec(text)?.[1];
    const hashes = HASHES.exec(text);
    const underline = UNDERLINE.exec(text);
    if (fence) closes = (last) => last.startsWith(fence) && last.replaceAll(fence[0], "") === "";
    else if (/^ {0,3}<!--/.test(text) && !text.includes("-->")) closes = (last) => last.includes("-->");
    else if (hashes) {
      const name = text.slice(hashes[0].length).trim().replace(/(^|\s)#+$/, "").trim();
      const from = text.indexOf(name, hashes[0].length);
      if (name !== "") {
        headings.push({ level: hashes[1].length, name, start: [at, from], end: [at, from + name.length] });
      }
    } else if (underline && paragraph !== undefined) {
      const name = lines.slice(paragraph, Math.min(at, paragraph + MAX_NAME_CHARS)).map((part) => part.trim()).join(
        " ",
      );
      const [from, to] = [lines[paragraph].search(/\S/), lines[at - 1].trimEnd().length];
      headings.push({ level: underline[1] ? 1 : 2, name, start: [paragraph, from], end: [at - 1, to] });
    } else if (text.trim() !== "" && !underline) {
      inOtherBlock ||= NO_PARAGRAPH.test(text);
      paragraph = inOtherBlock ? undefined : paragraph ?? at;
      continue;
    }
    paragraph = undefined;
    inOtherBlock = false;
  }
  return headings;
}

/** A heading holds all up to the next one of its level or above. */
export const MARKDOWN: ScannedLanguage = {
  *scan(text) {
    const source = new JoinedLines(text);
    const { lines, starts } = source;
    const offsetOf = (line: number, at = lines[line].length): number => source.inFile(starts[line] + at);
    const definitions: DefinitionFact[] = [];
    const open: { level: number; index: number }[] = [];
    yield;
    for (const { level, name, start, end } of headingsIn(lines.map((line) => line.slice(0, MAX_READ_CHARS)))) {
      for (let last = open.at(-1); last && last.level >= level; last = open.at(-1)) {
        definitions[last.index][4] = offsetOf(start[0] - 1);
        open.pop();
      }
      const [from, to, parent] = [offsetOf(start[0], 0), offsetOf(lines.length - 1), open.at(-1)?.index ?? -1];
      open.push({ level, index: definitions.length });
      definitions.push(["heading", [shortened(name)], [offsetOf(...start), offsetOf(...end)], from, to, parent, 0, 0]);
    }
    return { unparsed: [], definitions };
  },
};
