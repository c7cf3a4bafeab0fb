// The pattern of a command line, in the syntax that its flags select.
import { compilePattern, compiles, type PatternSpec } from "../../pattern/compile.ts";
import { CR } from "../../pattern/syntax/char_set.ts";
import { fromPerl } from "../../pattern/syntax/perl.ts";
import { withRemedy } from "../../pattern/syntax/reader.ts";
import type { FileAccess } from "../../toolkit/file_access.ts";
import { asByteString, decodeExactUtf8, toByteString } from "../../util/bytes.ts";
import { contentOf } from "../../util/encoding.ts";
import { badInput, DowseError } from "../../util/errors.ts";
import { excerpt, splitLines } from "../../util/strings.ts";
import { readArgumentFile } from "./argument_files.ts";
import { isGnu, type LineQuery } from "./query.ts";

const MATCHES_NOTHING = "[a&&b]";
const USE_FIXED = "To search for this text as it is, use -F";
const USE_EXTENDED = "It is valid with -E; to search for this text as it is, use -F";

/** Whether patterns are byte strings, as to GNU grep in the C locale and to PCRE2 without Unicode. */
function readsBytes(query: LineQuery): boolean {
  return query.noUnicode === true && (isGnu(query) || (query.syntax === "perl" && !query.fixed));
}

export async function readPatterns(query: LineQuery, files: FileAccess): Promise<string[]> {
  const asRead = (text: string): string => readsBytes(query) ? asByteString(text) : text;
  const lists: string[][] = [];
  for (const given of query.patterns) {
    if (typeof given === "string") {
      lists.push(query.dialect === "grep" ? asRead(given).split("\n") : [asRead(given)]);
      continue;
    }
    const bytes = await readArgumentFile(given.file, "pattern", files);
    if (!isGnu(query)) lists.push(splitLines(asRead(contentOf(bytes).text)));
    else {
      // To GNU grep, a BOM and a CR are part of the pattern.
      const text = readsBytes(query) ? toByteString(bytes) : decodeExactUtf8(bytes);
      if (text === undefined) throw badInput(`the patterns in ${excerpt(given.file, 300)} are not UTF-8: set LC_ALL=C`);
      lists.push(text === "" ? [] : text.replace(/\n$/, "").split("\n"));
    }
  }
  return [...new Set(lists.flat())];
}

/** Whether the emulated program would exit at once, since no line can be selected. */
export function selectsNothing(query: LineQuery, patterns: string[]): boolean {
  const { dialect, mode, quiet, maxCount, invert, boundary, compat } = query;
  if (mode === "files" || (dialect === "grep" && mode === "notMatching" && !quiet)) return false;
  const matchesAll = dialect === "grep" && !boundary && patterns.length === 1 && patterns[0] === "";
  return maxCount === 0 || (compat && (invert ? matchesAll : patterns.length === 0));
}

export function patternOf(query: LineQuery, patterns: string[]): PatternSpec {
  const { syntax } = query;
  const compile = (query: LineQuery): PatternSpec => checked(query, specOf(query, patterns));
  try {
    return withRemedy(USE_FIXED, () => compile(query));
  } catch (error) {
    if (!(error instanceof DowseError) || !error.field) throw error;
    if (syntax === "either") return withRemedy(USE_FIXED, () => compile({ ...query, syntax: "perl" }));
    const isExtended = query.dialect === "grep" && syntax !== "perl" &&
      compiles(specOf({ ...query, syntax: "extended" }, patterns));
    throw isExtended ? badInput(error.message.replace(USE_FIXED, USE_EXTENDED), error.field) : error;
  }
}

function specOf(query: LineQuery, patterns: string[]): PatternSpec {
  const { letterCase, boundary, crlf, multiline, noUnicode, syntax, fixed, dialect } = query;
  const spec: PatternSpec = {
    patterns,
    fixed,
    ignoreCase: letterCase === "ignore",
    word: boundary === "word",
    wholeLine: boundary === "line",
    dotAll: multiline && query.dotAll,
    lineEnds: crlf ? "crlf" : "lf",
    multiline,
    noUnicode,
  };
  if (patterns.length === 0) return { ...spec, patterns: [MATCHES_NOTHING], fixed: false };
  const posix = syntax === "extended" ? "extended" : "basic";
  if (syntax !== "perl" || fixed) return dialect === "grep" ? { ...spec, posix } : spec;
  const wideClasses = dialect === "rg" && !noUnicode;
  if (dialect === "grep" && patterns.length > 1) throw badInput("-P takes only one pattern: join them with |");
  const own = patterns.map((pattern) => fromPerl(pattern, { wideClasses, unicode: !noUnicode }));
  if (!spec.word || wideClasses) return { ...spec, patterns: own };
  return { ...spec, word: false, patterns: own.map((each) => `(?-u:\\b{start-half})(?:${each})(?-u:\\b{end-half})`) };
}

/** Rejects a pattern that could never match, and resolves the options that depend on the pattern. */
function checked(query: LineQuery, spec: PatternSpec): PatternSpec {
  const { letterCase, multiline, crlf, compat, dialect, binary, syntax } = query;
  const { traits, touchesLineEnds } = compilePattern(spec);
  if (traits.spellsNewline && !multiline) {
    const who = isGnu(query) ? "no line holds" : `only ${compat ? "" : "dowse "}rg -U can match`;
    throw badInput(`the pattern holds a newline, which ${who}`);
  }
  if (compat && dialect === "rg" && syntax !== "perl") {
    if (traits.controls.has(0) && binary !== "text") throw badInput("the pattern holds a NUL, which only -a can match");
    if (traits.controls.has(CR) && crlf && !multiline) throw badInput("the pattern holds a CR, which --crlf cuts off");
  }
  return {
    ...spec,
    ignoreCase: spec.ignoreCase || (letterCase === "smart" && traits.hasLiteral && !traits.hasUppercase),
    // As in ripgrep, -U changes nothing for a pattern that has no use for it.
    multiline: multiline && (touchesLineEnds || syntax === "perl"),
  };
}

/** Warns, as GNU grep does, of Perl's syntax that means something else in a POSIX pattern. */
export function patternWarnings(spec: PatternSpec): string[] {
  const { strayEscape: letter, hasPerlGroup } = compilePattern(spec).traits;
  return [
    ...letter ? [`\\${letter} is the letter ${letter} to grep; for Perl's escapes, use -P`] : [],
    ...hasPerlGroup ? ["grep -E drops the ? of (? and reads what follows as text; for Perl's groups, use -P"] : [],
  ];
}
