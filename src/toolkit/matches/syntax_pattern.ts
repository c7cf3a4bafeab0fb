// What `syntax: true` adds to a search for matches: its plan, its errors and its notices.
import type { ScanPlan } from "../../scan/plan.ts";
import type { Coverage } from "../../search/coverage.ts";
import { MAX_PARSED_BYTES } from "../../symbols/loader.ts";
import { metavariablesIn, PatternWords } from "../../syntax/patterns/metavariables.ts";
import type { Deadline } from "../../util/deadline.ts";
import { badInput } from "../../util/errors.ts";
import { excerpt, NameList } from "../../util/strings.ts";
import { notice } from "../notices.ts";
import type { Notice } from "../types.ts";
import type { GrepRequest } from "./types.ts";

/** The comparison recurses once for each token. */
const MAX_PATTERN_CHARS = 2000;
/** A word and then a metavariable, as in `fn $F(` and `const $A =`. */
const DECLARATION = /^\s*(?!(?:if|for|while|return|new|await|throw|raise|yield)\b)(?:\w+\s+)+\$[A-Z_]\w*\s*[(={:]/;

export const SYNTAX_ADVICE = "for $A and $$$ to stand for code, set syntax: true";

/** The scan looks for one word of each pattern, and parses only the files that have it. */
export function planSyntax(request: GrepRequest, given: string[]): Pick<ScanPlan, "pattern" | "syntax"> {
  for (const field of ["fixed", "ignore_case", "word"] as const) {
    if (request[field]) throw badInput(`${field} does not apply to a syntax pattern: leave out one of them`, field);
  }
  if (request.only && request.only !== "code") {
    throw badInput("only does not apply to a syntax pattern, whose shape says what it matches: leave it out", "only");
  }
  const patterns = given.map(dedented);
  const keys = patterns.map((pattern) => {
    if (pattern.length > MAX_PATTERN_CHARS) {
      throw badInput(`a syntax pattern may have ${MAX_PATTERN_CHARS} characters, not ${pattern.length}`, "pattern");
    }
    const { key } = new PatternWords(pattern);
    if (key) return key;
    throw badInput("a syntax pattern needs some code besides metavariables, as in foo($A)", "pattern");
  });
  return { pattern: { patterns: keys, fixed: true }, syntax: { patterns, maxChars: MAX_PARSED_BYTES } };
}

function dedented(pattern: string): string {
  const [, indent = ""] = /^(?:\s*\n)?([ \t]*)/.exec(pattern) ?? [];
  return pattern.replaceAll("\r\n", "\n").trim().replaceAll(`\n${indent}`, "\n");
}

/** Whether a request that has no `syntax` looks as if it were meant to. `$HOME` alone does not. */
export function looksLikeSyntax({ pattern, syntax, fixed }: GrepRequest): boolean {
  return !syntax &&
    [pattern].flat().some((text) =>
      metavariablesIn(text).some(({ from, to, takes }) =>
        text[from - 1] !== "\\" && (takes === "many" || (!fixed && to - from < text.length))
      )
    );
}

/** The common reasons why a pattern that parses matches nothing. */
export function adviceOn(patterns: string[]): string[] {
  const [lower] = /(?<![\w$])\${1,3}[A-Z_]*[a-z]\w*/.exec(patterns.join("\n")) ?? [];
  if (lower) {
    return [`${excerpt(lower)} is taken as code: a metavariable is in capitals, as ${excerpt(lower.toUpperCase())}`];
  }
  return patterns.some((pattern) => DECLARATION.test(pattern))
    ? ["a declaration may not match if it has a modifier, an annotation or a type that the pattern lacks"]
    : [];
}

/** Throws if a pattern parses in no language. This may load every grammar, so it waits until a search suggests it. */
export async function checkParses(patterns: string[], deadline: Deadline): Promise<void> {
  const { faultOfPattern } = await import("../../syntax/patterns/finder.ts");
  for (const pattern of patterns) {
    const fault = await deadline.run(faultOfPattern(pattern));
    if (fault) throw badInput(`the pattern ${excerpt(pattern)} parses in no language: ${fault}`, "pattern");
  }
}

export function uncheckedNotices({ unchecked }: Coverage): Notice[] {
  return Array.from(
    unchecked,
    ([cause, places]) =>
      notice("skipped", `not checked, though the pattern's words are there (${cause}): ${NameList.of(places)}`),
  );
}
