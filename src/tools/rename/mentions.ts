// The comments, strings and documents that still have the old name. Those that look most like code come first.
import type { CodeGraph } from "../../graph/graph.ts";
import type { Renaming } from "../../graph/renaming/renaming.ts";
import { offsetsOf } from "../../graph/spelling.ts";
import { shortLineOf, useAt } from "../../graph/use.ts";
import { counted, NameList, printable } from "../../util/strings.ts";

const MAX_SHOWN = 10;
/** Further files are only named. */
const MAX_FILES_READ = 200;

interface Mention {
  path: string;
  line: number;
  text: string;
}

export async function mentionRows(graph: CodeGraph, { subject, mentions, spellings }: Renaming): Promise<string[]> {
  const [{ name }] = subject.targets;
  const all = new Map<string, Mention>();
  for (const place of mentions) {
    const use = useAt(place.unit, place.file, { ...place, kind: "other" });
    all.set(`${use.path}:${use.line}`, use);
  }
  for (const path of spellings.otherFiles.slice(0, MAX_FILES_READ)) {
    for (const [at, text] of (await graph.project.file(path))?.lines().entries() ?? []) {
      if (offsetsOf(name, text, undefined).length > 0) all.set(`${path}:${at + 1}`, { path, line: at + 1, text });
    }
  }
  const ranked = Array.from(all.values(), (mention) => ({ ...mention, rank: likenessToCode(name, mention.text) }))
    .sort((a, b) => b.rank - a.rank);
  const rest = ranked.slice(MAX_SHOWN);
  const unread = spellings.otherFiles.slice(MAX_FILES_READ);
  const files = NameList.of(new Set([...rest.map(({ path }) => path), ...unread]));
  return ranked.length === 0 ? [] : [
    "still in comments, strings or other files:",
    ...ranked.slice(0, MAX_SHOWN).map(({ path, line, text }) =>
      `${printable(path)}:${line}:${shortLineOf({ text, name })}`
    ),
    ...files.count > 0 ? [`and ${unread.length > 0 ? "more" : counted(rest.length, "more line")} in ${files}`] : [],
  ];
}

function likenessToCode(name: string, line: string): number {
  return offsetsOf(name, line, undefined).slice(0, 20).reduce((best, at) => {
    const [before, after] = [line[at - 1] ?? " ", line[at + name.length] ?? " "];
    return Math.max(best, Number(/["'`.#:{[]/.test(before)) + Number(/["'`(}\]]/.test(after)));
  }, 0);
}
