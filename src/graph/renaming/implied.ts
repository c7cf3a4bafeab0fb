// The uses that no change of a name can mend, since they spell it another way or not at all.
import type { CodeGraph } from "../graph.ts";
import type { Renaming } from "./renaming.ts";

export interface ImpliedLine {
  path: string;
  line: number;
  text: string;
}

export async function impliedLinesOf({ project }: CodeGraph, { family, resolver }: Renaming): Promise<ImpliedLine[]> {
  const implied = family && resolver?.dialect.naming.impliedUse?.(family.definitions[0][0]);
  if (!implied) return [];
  const found = new Map<string, ImpliedLine>();
  for (const path of (await project.sources.search(implied.words)).filter((path) => implied.files.test(path))) {
    const lines = (await project.file(path))?.lines() ?? [];
    const text = lines.join("\n");
    let [line, end] = [1, lines[0]?.length ?? 0];
    for (const { 0: { length }, index } of text.matchAll(implied.pattern)) {
      while (end < index + length) end += lines[line++].length + 1;
      found.set(`${path}:${line}`, { path, line, text: lines[line - 1] });
    }
  }
  return [...found.values()];
}
