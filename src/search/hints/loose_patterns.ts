// Rewrites a pattern, in its own syntax, so that it also matches text that is spaced or typeset differently.
import type { PatternSpec } from "../../pattern/compile.ts";
import { escapeRegex } from "../../pattern/syntax/quote.ts";

/** Escapes, classes, counts and flags, whose characters are not text. */
const SYNTAX = String.raw`\\[pPxu]\{[^}]*\}|\\\{[\d,]*\\\}|\\.|\[(?:\\.|[^\]\\])*\]+|\{[\d, ]*\}|\(\?[\w-]*[:)]`;
const NO_BREAK_SPACES = "\u00a0\u2007\u202f";
const SPACE = String.raw`[\t\p{Zs}]`;
const HAS_GAP = new RegExp(String.raw`\S${SPACE}+\S|\w[=,:]|[=,:]\w|[${NO_BREAK_SPACES}]`, "u");
const GAPS = new RegExp(
  String.raw`(${SYNTAX}| \\?[+?{]| \*)|${SPACE}*([=,:]+)${SPACE}*(?![*+?{])|${SPACE}+`,
  "gsu",
);

const QUOTES = ["'‘’ʼ", '"“”„'];
/** Hyphen, non-breaking hyphen, en dash, em dash and minus. */
const DASHES = "\u2010\u2011\u2013\u2014\u2212";
const TYPOGRAPHY = new RegExp(String.raw`(?:\\?-){2}|\\?[-${DASHES}${QUOTES.join("")}]|(${SYNTAX})`, "gsu");

/** Returns undefined if the pattern has no place where white space may differ. */
export function withAnySpace(spec: PatternSpec): PatternSpec | undefined {
  if (!spec.patterns.some((pattern) => HAS_GAP.test(pattern))) return undefined;
  // In POSIX patterns, \s leaves out the no-break spaces.
  const space = spec.posix ? `[[:space:]${NO_BREAK_SPACES}]` : "\\s";
  const [any, some] = [`${space}*`, space + operator("+", spec)];
  const isWord = (char = ""): boolean => /[\p{L}\p{N}_]/u.test(char);
  // Words must still stand apart, but around a sign there need be no space, and there may be one.
  return loosened(
    spec,
    (source) =>
      source.replace(GAPS, (all, syntax: string | undefined, signs: string | undefined, at: number) => {
        if (syntax) return all;
        const isLast = at + all.length === source.length;
        if (signs) return `${at > 0 ? any : ""}${signs}${isLast ? "" : any}`;
        const mayJoin = at > 0 && !isLast && !(isWord(source[at - 1]) && isWord(source[at + all.length]));
        return mayJoin ? any : some;
      }),
  );
}

/** Lets each quote be straight or curly, and each dash be of any length. Returns undefined if there is neither. */
export function withAnyTypography(spec: PatternSpec): PatternSpec | undefined {
  const either = (...choices: string[]): string =>
    operator("(", spec) + choices.join(operator("|", spec)) + operator(")", spec);
  return loosened(spec, (source) =>
    source.replace(TYPOGRAPHY, (all, syntax: string | undefined) => {
      if (syntax) return all;
      const text = all.replaceAll("\\", "");
      const quotes = QUOTES.find((family) => family.includes(text));
      if (quotes) return `[${quotes}]`;
      if (text === "--") return either("--", `[${DASHES}]`);
      return text === "-" ? `[-${DASHES}]` : either("--", `[-${DASHES}]`);
    }));
}

function operator(sign: string, { posix }: PatternSpec): string {
  return posix === "basic" ? `\\${sign}` : sign;
}

/** Applies `rewrite` to each pattern as a regex. Returns undefined if that changes none. */
function loosened(spec: PatternSpec, rewrite: (regex: string) => string): PatternSpec | undefined {
  const escaped = (text: string): string =>
    spec.posix === "basic" ? text.replace(/[\\.*[^$]/g, "\\$&") : escapeRegex(text);
  const regexes = spec.fixed ? spec.patterns.map(escaped) : spec.patterns;
  const patterns = regexes.map(rewrite);
  return patterns.join() === regexes.join() ? undefined : { ...spec, patterns, fixed: false };
}
