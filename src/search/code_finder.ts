// Connects a scanner to the finder of syntax patterns, which is loaded only when a file holds a pattern's word.
import type { FindCode } from "../scan/code_blocks.ts";
import type { ScanPlan } from "../scan/plan.ts";
import type { CodeFinder } from "../syntax/patterns/finder.ts";

export function findCodeFor({ syntax }: Pick<ScanPlan, "syntax">): FindCode | undefined {
  let finder: CodeFinder | undefined;
  return syntax && function* (path, text, visible) {
    // A scan hands no value back to a pause.
    if (!finder) yield import("../syntax/patterns/finder.ts").then(({ CodeFinder }) => finder = new CodeFinder(syntax));
    return yield* (finder as CodeFinder).find(path, text, visible);
  };
}
