// Picks the cheapest prefilter: for a few literals (prefilter.ts), for a long run of one class (runs.ts), or for a long
// list of words (word_list.ts). There is none where running the DFA over every byte is estimated to be cheaper.
import type { LiteralSet } from "./literals.ts";
import { cheapestLiteralSet, literalPrefilter, type Prefilter } from "./prefilter.ts";
import { RUN_COST_PER_BYTE, runPrefilter } from "./runs.ts";
import type { Node } from "./syntax/ast.ts";
import { WORDS_COST_PER_BYTE, wordsPrefilter } from "./word_list.ts";

const DFA_COST_PER_BYTE = 3;

/** Each with the least that it can cost. */
const ALTERNATIVES = [
  { build: runPrefilter, leastCost: RUN_COST_PER_BYTE },
  { build: wordsPrefilter, leastCost: WORDS_COST_PER_BYTE },
];

export function choosePrefilter(node: Node, literalSets: LiteralSet[]): Prefilter | undefined {
  const literalSet = cheapestLiteralSet(literalSets);
  let best = literalSet && literalPrefilter(literalSet);
  if (best && best.cost > DFA_COST_PER_BYTE) best = undefined;
  for (const { build, leastCost } of ALTERNATIVES) {
    const costToBeat = best?.cost ?? DFA_COST_PER_BYTE;
    const other = leastCost < costToBeat ? build(node) : undefined;
    if (other && other.cost < costToBeat) best = other;
  }
  return best;
}
