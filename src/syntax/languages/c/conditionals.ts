// Makes one text that a grammar can read out of the branches of `#if`.
import type { Steps } from "../../../util/steps.ts";
import type { Span } from "../../facts.ts";
import type { Mask } from "../../tree/masks.ts";
import { COMMENT, DIRECTIVE, STRING } from "./tokens.ts";

const LITERALS = new RegExp(String.raw`${COMMENT}|${STRING}|(?<=(?:^|\n)[ \t]{0,80})${DIRECTIVE}`, "y");
/** Most of a file is passed over by this alone. */
const NEXT_LITERAL = /[/"'#]/g;
const NEXT_LITERAL_OR_BRACKET = /[/"'#(){}]/g;
const CONDITIONAL = /#[ \t]*(if|el|endif)/y;
const DEAD = /#\s*if\s+0\b/y;
const BLOCK_NEXT = /\s{0,80}\{/y;
const TOKENS_PER_PAUSE = 4096;

interface Branch extends Span {
  /** How many more brackets it opens than it closes. */
  depth: number;
  isDead: boolean;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/**
 * Hides the directives of conditionals, so that their branches follow each other. Where that would open a bracket twice
 * or give a body two heads, only the first branch is kept.
 */
export function* maskConditionals(text: string): Steps<Mask[]> {
  const masks: Mask[] = [];
  const open: Branch[][] = [];
  const end = text.lastIndexOf("endif");
  for (let at = 0, count = 1; at <= end; count++) {
    if (count % TOKENS_PER_PAUSE === 0) yield;
    const branch = open.at(-1)?.at(-1);
    const next = branch ? NEXT_LITERAL_OR_BRACKET : NEXT_LITERAL;
    next.lastIndex = at;
    if (!next.test(text)) break;
    const from = (at = next.lastIndex) - 1;
    const depth = Number("({".includes(text[from])) - Number(")}".includes(text[from]));
    if (branch) branch.depth += depth;
    LITERALS.lastIndex = from;
    if (depth !== 0 || !LITERALS.test(text)) continue;
    at = LITERALS.lastIndex;
    const directive = text[from] === "#" && matchAt(CONDITIONAL, text, from)?.[1];
    if (!directive) continue;
    masks.push({ from, to: at });
    if (directive === "if") open.push([]);
    else if (branch) branch.to = from;
    const branches = open.at(-1) ?? [];
    if (directive !== "endif") {
      branches.push({ from: at, to: at, depth: 0, isDead: matchAt(DEAD, text, from) !== null });
      continue;
    }
    open.pop();
    if (branches.every(({ depth }) => depth === 0) && !matchAt(BLOCK_NEXT, text, at)) continue;
    const kept = branches.find(({ isDead }) => !isDead);
    for (const { from, to } of branches.filter((each) => each !== kept)) masks.push({ from, to, role: "unparsed" });
    const outer = open.at(-1)?.at(-1);
    if (outer) outer.depth += kept?.depth ?? 0;
  }
  return masks;
}
