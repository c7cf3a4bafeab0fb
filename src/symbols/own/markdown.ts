// Markdown's headings, as CommonMark has them.
import type { Definition, Point } from "../definition.ts";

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
  line: number;
  nameEnd: Point;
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
      const nameEnd = { line: at + 1, at: text.indexOf(name, hashes[0].length) + name.length };
      if (name !== "") headings.push({ level: hashes[1].length, name, line: at + 1, nameEnd });
    } else if (underline && paragraph !== undefined) {
      const name = lines.slice(paragraph, at).map((part) => part.trim()).join(" ");
      const nameEnd = { line: at, at: lines[at - 1].trimEnd().length };
      headings.push({ level: underline[1] ? 1 : 2, name, line: paragraph + 1, nameEnd });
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
export function sectionsOf(lines: string[]): Definition[] {
  const starts = lines.map((text) => text.slice(0, MAX_READ_CHARS));
  const endOf = (line: number): Point => ({ line, at: lines[line - 1].length });
  const open: { level: number; section: Definition }[] = [];
  return headingsIn(starts).map(({ level, name, line, nameEnd }) => {
    for (let last = open.at(-1); last && last.level >= level; last = open.at(-1)) {
      last.section.end = endOf(line - 1);
      open.pop();
    }
    const start = { line, at: 0 };
    const section: Definition = {
      kind: "heading",
      names: [name],
      nameRanges: [{ start, end: nameEnd }],
      start,
      end: endOf(lines.length),
      parent: open.at(-1)?.section,
    };
    open.push({ level, section });
    return section;
  });
}
