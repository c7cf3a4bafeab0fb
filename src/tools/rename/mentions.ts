// The comments, strings and documents that still have the old name. Those just above a renamed definition
// come first, and then those that look most like code.
import type { CodeGraph } from "../../graph/graph.ts";
import type { Changed } from "../../graph/renaming/overlay.ts";
import type { Renaming } from "../../graph/renaming/renaming.ts";
import { offsetsOf } from "../../graph/spelling.ts";
import { shortLineOf, useAt } from "../../graph/use.ts";
import { Page } from "../../toolkit/page.ts";
import { groupedBy } from "../../util/groups.ts";
import { getOrInsert } from "../../util/maps.ts";
import { counted, NameList, printable, splitLines } from "../../util/strings.ts";

const MAX_SHOWN = 10;
/** A longer line is generated, and is only counted. */
const MAX_LINE_CHARS = 1000;
/** A mention so close above a renamed definition is in its comment, and outranks any likeness to code. */
const [MAX_DOC_LINES, DOC_RANK] = [5, 3];
/** Further files are only named. */
const MAX_FILES_READ = 200;

interface Mention {
  path: string;
  line: number;
  text: string;
  /** Of the whole line, since `text` may be cut. */
  length: number;
}

/** `changed` gives the paths and lines as they are once written. */
export async function mentionRows(
  graph: CodeGraph,
  { subject, mentions, spellings, sites }: Renaming,
  { changed, maxBytes }: { changed: Changed; maxBytes: number },
): Promise<string[]> {
  const [{ name }] = subject.targets;
  const all = new Map<string, Mention>();
  const linesOf = new Map<string, string[][]>();
  for (const place of mentions) {
    const use = useAt(place.unit, place.file, { ...place, kind: "other" });
    const { path, line } = use;
    const change = changed.get(path);
    const [before, after] = change
      ? getOrInsert(linesOf, path, () => [change.before, change.text].map(splitLines))
      : [];
    // A line that differs from the file's is cut or redacted.
    const text = after && before[line - 1] === use.text ? after[line - 1] : use.text;
    all.set(`${path}:${line}`, {
      path: change?.path ?? path,
      line,
      text,
      length: place.unit.symbols.lines[line - 1].length,
    });
  }
  for (const path of spellings.otherFiles.slice(0, MAX_FILES_READ)) {
    for (const [at, text] of (await graph.project.file(path))?.lines().entries() ?? []) {
      if (offsetsOf(name, text, undefined).length > 0) {
        all.set(`${path}:${at + 1}`, { path, line: at + 1, text, length: text.length });
      }
    }
  }
  const heads = groupedBy(
    sites.filter(({ doubt, bindings }) => !doubt && bindings.length > 0),
    ({ unit }) => changed.get(unit.path)?.path ?? unit.path,
  );
  const isDoc = ({ path, line }: Mention): boolean =>
    (heads.get(path) ?? []).some(({ unit, at }) => {
      const above = unit.symbols.index.pointAt(at).line - line;
      return above > 0 && above <= MAX_DOC_LINES;
    });
  const rankOf = (mention: Mention): number =>
    mention.length > MAX_LINE_CHARS ? -1 : isDoc(mention) ? DOC_RANK : likenessToCode(name, mention.text);
  const ranked = Array.from(all.values(), (mention) => ({ ...mention, rank: rankOf(mention) }))
    .sort((a, b) => b.rank - a.rank);
  // Where a plain word is all over the prose, a sample of those lines says nothing.
  const leastRank = Number(ranked.length > MAX_SHOWN && /^[a-z]+$/.test(name));
  const page = new Page(maxBytes);
  for (const { path, line, text } of ranked.slice(0, MAX_SHOWN).filter(({ rank }) => rank >= leastRank)) {
    page.add([`${printable(path)}:${line}:${shortLineOf({ text, name })}`]);
  }
  const rest = ranked.slice(page.shown);
  const unread = spellings.otherFiles.slice(MAX_FILES_READ);
  const files = NameList.of(new Set([...rest.map(({ path }) => path), ...unread]));
  return ranked.length + unread.length === 0 ? ["no other mention of the old name was found"] : [
    "still in comments, strings or other files:",
    ...page.rows,
    ...files.count > 0 ? [`and ${unread.length > 0 ? "more" : counted(rest.length, "more line")} in ${files}`] : [],
  ];
}

function likenessToCode(name: string, line: string): number {
  return offsetsOf(name, line, undefined).slice(0, 20).reduce((best, at) => {
    const [before, after] = [line[at - 1] ?? " ", line[at + name.length] ?? " "];
    return Math.max(best, Number(/["'`.#:{[]/.test(before)) + Number(/["'`(}\]]/.test(after)));
  }, 0);
}
