// Finds code that may import a moved file but counts as binary, as with a NUL in a string. Other searches skip it.
import { WORDS_PER_SEARCH } from "../../graph/moves/moves.ts";
import { type Move, stemOf } from "../../graph/moves/relocation.ts";
import { baseNameOf, folderOf } from "../../graph/project.ts";
import { NO_BOUNDS } from "../../search/job.ts";
import type { Context } from "../../toolkit/context.ts";
import { planWalk } from "../../toolkit/scope.ts";

const CODE = "*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte,py,pyi}";
const COUNTED = { detect: "content", then: "count" } as const;

export async function binaryCodeNaming(moves: Move[], context: Context): Promise<string[]> {
  const names = new Set(moves.map(({ from, isFolder }) => {
    const name = isFolder ? baseNameOf(from) : stemOf(baseNameOf(from));
    return /^(?:index|__init__)$/.test(name) && folderOf(from) ? baseNameOf(folderOf(from).slice(0, -1)) : name;
  }));
  const walk = await planWalk({ hidden: true }, { globs: { glob: CODE } }, context);
  const quota = { ...NO_BOUNDS, hitsPerFile: 0, countPerFile: 1 };
  const [words, paths] = [[...names], new Set<string>()];
  for (let from = 0; from < words.length; from += WORDS_PER_SEARCH) {
    const pattern = { patterns: words.slice(from, from + WORDS_PER_SEARCH), fixed: true, word: true };
    const scan = { lines: "text", binary: { walked: COUNTED, named: COUNTED }, pattern, before: 0, after: 0 } as const;
    for await (const reports of context.newSearch().run({ walk, scan }, () => quota)) {
      for (const each of reports) {
        if (each.kind === "searched" && each.count > 0 && each.end?.isBinary) paths.add(each.path);
      }
    }
  }
  return [...paths];
}
