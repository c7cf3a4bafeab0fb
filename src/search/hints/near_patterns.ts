// Patterns that differ a little from the one that matched nothing, each with the words that advise it.
import { compiles, type PatternSpec } from "../../pattern/compile.ts";
import { fromPerl } from "../../pattern/syntax/perl.ts";
import { escapeRegex } from "../../pattern/syntax/quote.ts";
import { quietly } from "../../util/errors.ts";
import { excerpt } from "../../util/strings.ts";
import { withAnySpace, withAnyTypography } from "./loose_patterns.ts";
import type { HintWording } from "./wording.ts";

/** A longer pattern is not worth quoting back. */
const MAX_QUOTED_LENGTH = 120;

export interface Variant {
  advice: string;
  pattern: PatternSpec;
  /** The pattern looks written for this syntax, so the advice is given even where not all input could be tried. */
  isLikely?: boolean;
  /** The advice is given only if no earlier variant matches, since this one would repeat it. */
  isLastResort?: boolean;
}

type Change = Partial<PatternSpec> | false | undefined;
type Candidate = [advice: string, change: Change, marks?: Pick<Variant, "isLikely" | "isLastResort">];

export function variantsOf(spec: PatternSpec, wording: HintWording): Variant[] {
  const candidates = [...otherSyntaxes(spec), ...otherFlags(spec, wording), ...otherSpellings(spec, wording)];
  return candidates.flatMap(([advice, change, marks]) =>
    change && compiles({ ...spec, ...change }) ? { advice, pattern: { ...spec, ...change }, ...marks } : []
  );
}

function has({ patterns }: PatternSpec, sign: RegExp): boolean {
  return patterns.some((pattern) => sign.test(pattern));
}

/** Returns false if the rewrite changes nothing. */
function rewritten({ patterns }: PatternSpec, rewrite: (pattern: string) => string): Change {
  const changed = patterns.map(rewrite);
  return changed.join() !== patterns.join() && { patterns: changed };
}

/** Only `dowse grep` has POSIX patterns, so their advice names its flags. */
function otherSyntaxes(spec: PatternSpec): Candidate[] {
  const { fixed, posix } = spec;
  if (fixed) return [];
  const withBars = (pattern: string): string => pattern.replace(/\\(.)/gs, (all, char) => char === "|" ? char : all);
  const perl = posix && has(spec, /\\[dDhtpPxQ]|\(\?|\[[^\]]*\\[wWsS]/) && asPerlPattern(spec);
  if (posix === "basic") {
    const isLikely = !perl && has(spec, /(?<!\\)[|+?]|(?<!\\)\{\d/);
    // -P comes first, since with -E a pattern such as `\d+` would match the letter d.
    return [
      ["with -P", perl, { isLikely: true }],
      ["with -E", has(spec, /[(){}|+?]/) && { posix: "extended" }, { isLikely, isLastResort: true }],
    ];
  }
  return [
    ['\\| is a literal bar here; with | for "or"', rewritten(spec, withBars), { isLikely: true }],
    ["without -E", posix && has(spec, /\\[({+?]/) && { posix: "basic" }, { isLastResort: true }],
    ["with -P", perl, { isLikely: true, isLastResort: true }],
  ];
}

function asPerlPattern({ patterns }: PatternSpec): Change {
  const settings = { wideClasses: false, unicode: true };
  return quietly(() => ({ patterns: patterns.map((pattern) => fromPerl(pattern, settings)), posix: undefined }));
}

function otherFlags(spec: PatternSpec, wording: HintWording): Candidate[] {
  const { patterns, fixed, ignoreCase, word, wholeLine, multiline, lineEnds } = spec;
  const hasSpecial = patterns.some((pattern) => escapeRegex(pattern) !== pattern);
  const maySpanLines = !fixed && !multiline && has(spec, /\\[sWD]|\[\^/);
  const stopsAtCr = lineEnds === "lf" && (wholeLine || (!fixed && has(spec, /\$/)));
  return [
    [fixed ? `as a regex, ${wording.regex}` : `as plain text, ${wording.fixed}`, hasSpecial && { fixed: !fixed }],
    [wording.ignoreCase, !ignoreCase && { ignoreCase: true }],
    [`as part of a word, ${wording.partOfWord}`, word && { word: false }],
    // No POSIX pattern spans lines: the advice is to use ripgrep's syntax.
    [`across lines, ${wording.multiline}`, maySpanLines && { multiline: true, posix: undefined }],
    ["where lines end in CRLF, with dowse rg --crlf", stopsAtCr && { lineEnds: "crlf", posix: undefined }],
  ];
}

function otherSpellings(spec: PatternSpec, wording: HintWording): Candidate[] {
  const quoted = (looser: PatternSpec | undefined, otherwise: string): string =>
    looser && looser.patterns.join().length <= MAX_QUOTED_LENGTH
      ? `as the regex ${excerpt(looser.patterns.join(looser.posix === "basic" ? "\\|" : "|"))}`
      : otherwise;
  const typeset = withAnyTypography(spec);
  const spaced = withAnySpace(spec);
  const both = typeset && withAnySpace(typeset);
  const acrossLines = spec.multiline ? undefined : withAnySpace({ ...spec, posix: undefined, multiline: true });
  const lastResort = { isLastResort: true };
  return [
    ["with composed accents (Unicode NFC)", rewritten(spec, (pattern) => pattern.normalize("NFC"))],
    ["with decomposed accents (Unicode NFD)", rewritten(spec, (pattern) => pattern.normalize("NFD"))],
    [`with other quotes or dashes, ${quoted(typeset, "as . for each")}`, typeset],
    [`with other white space, ${quoted(spaced, "as \\s+")}`, spaced],
    [`with other quotes or dashes and white space, ${quoted(both, "as . and \\s+")}`, both, lastResort],
    [`across lines, ${quoted(acrossLines, "as \\s+")} ${wording.multiline}`, acrossLines, lastResort],
  ];
}
