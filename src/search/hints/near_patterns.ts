// Patterns that differ a little from the one that matched nothing, each with the words that advise it.
import { compilePattern, type PatternSpec } from "../../pattern/compile.ts";
import { escapeRegex } from "../../pattern/syntax/quote.ts";
import { excerpt } from "../../util/strings.ts";
import type { HintWording } from "./wording.ts";

/** A longer pattern is not worth quoting back. */
const MAX_QUOTED_LENGTH = 120;

export const MEANT_AS_OR = '\\| is a literal bar here; with | for "or"';

export interface Variant {
  advice: string;
  pattern: PatternSpec;
  /** It matches all that the variant before it does, and so is told only if that matches nothing. */
  widensLast?: boolean;
}

export function variantsOf(spec: PatternSpec, wording: HintWording): Variant[] {
  const { patterns, fixed, ignoreCase, word, multiline } = spec;
  const has = (sign: RegExp): boolean => patterns.some((pattern) => sign.test(pattern));
  const hasSpecial = patterns.some((pattern) => escapeRegex(pattern) !== pattern);
  const rewritten = (rewrite: (pattern: string) => string): Partial<PatternSpec> | false => {
    const changed = patterns.map(rewrite);
    return changed.join() !== patterns.join() && { patterns: changed };
  };
  const spaced = has(/\S[ \t]+\S|\w[=,:]|[=,:]\w/) &&
    { patterns: patterns.map((pattern) => withAnySpace(pattern, fixed)), fixed: false };
  const asSpaced = spaced && spaced.patterns.join().length <= MAX_QUOTED_LENGTH
    ? `as the regex ${excerpt(spaced.patterns.join("|"))}`
    : "as \\s+";
  const changes: [string, Partial<PatternSpec> | false | undefined, boolean?][] = [
    [MEANT_AS_OR, !fixed && rewritten(withBars)],
    [fixed ? `as a regex, ${wording.regex}` : `as plain text, ${wording.fixed}`, hasSpecial && { fixed: !fixed }],
    [wording.ignoreCase, !ignoreCase && { ignoreCase: true }],
    [`as part of a word, ${wording.partOfWord}`, word && { word: false }],
    [`across lines, ${wording.multiline}`, !fixed && !multiline && has(/\\[sWD]|\[\^/) && { multiline: true }],
    ["with composed accents (Unicode NFC)", rewritten((pattern) => pattern.normalize("NFC"))],
    ["with decomposed accents (Unicode NFD)", rewritten((pattern) => pattern.normalize("NFD"))],
    [`with other white space, ${asSpaced}`, spaced],
    [`across lines, ${asSpaced} ${wording.multiline}`, spaced && !multiline && { ...spaced, multiline: true }, true],
  ];
  return changes.flatMap(([advice, change, widensLast]) =>
    change && compiles({ ...spec, ...change }) ? { advice, pattern: { ...spec, ...change }, widensLast } : []
  );
}

function withBars(pattern: string): string {
  return pattern.replace(/\\(.)/gs, (escape, char) => char === "|" ? char : escape);
}

/** Words must still stand apart, but around a sign there need be no space, and there may be one. */
function withAnySpace(pattern: string, fixed: boolean | undefined): string {
  const source = fixed ? escapeRegex(pattern) : pattern;
  const kept = String.raw`\\[pPxu]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]+|\{[\d, ]*\}|\(\?[\w-]*[:)]| [*+?{]`;
  const gaps = new RegExp(String.raw`(${kept})|[ \t]*([=,:]+)[ \t]*(?![*+?{])|[ \t]+`, "gs");
  const isWord = (char = ""): boolean => /[\p{L}\p{N}_]/u.test(char);
  return source.replace(gaps, (all, unchanged: string | undefined, signs: string | undefined, at: number) => {
    if (unchanged) return all;
    const isLast = at + all.length === source.length;
    if (signs) return `${at > 0 ? "\\s*" : ""}${signs}${isLast ? "" : "\\s*"}`;
    const mayJoin = at > 0 && !isLast && !(isWord(source[at - 1]) && isWord(source[at + all.length]));
    return mayJoin ? "\\s*" : "\\s+";
  });
}

function compiles(spec: PatternSpec): boolean {
  try {
    compilePattern(spec);
    return true;
  } catch {
    return false;
  }
}
