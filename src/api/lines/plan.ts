// The plan of the search that a query describes.
import { asFolder } from "../../fs/path.ts";
import { compilePattern, type PatternSpec } from "../../pattern/compile.ts";
import { withRemedy } from "../../pattern/syntax/reader.ts";
import type { Context } from "../../request/context.ts";
import { plainWalk } from "../../request/scope.ts";
import type { ScanPlan } from "../../scan/plan.ts";
import { badInput, DowseError } from "../../util/errors.ts";
import { excerpt } from "../../util/strings.ts";
import { isFolder, type Start, type WalkPlan } from "../../walk/plan.ts";
import { startOf } from "../../walk/starts.ts";
import { type LineQuery, ON_NUL, showsLines } from "./query.ts";

const MATCHES_NOTHING = "[a&&b]";
const USE_FIXED = "To search for this text as it is, use -F";

function patternOf(query: LineQuery, patterns: string[]): PatternSpec {
  const { letterCase, boundary, crlf, multiline } = query;
  const spec: PatternSpec = {
    ...patterns.length > 0 ? { patterns, fixed: query.fixed } : { patterns: [MATCHES_NOTHING] },
    ignoreCase: letterCase === "ignore",
    word: boundary === "word",
    wholeLine: boundary === "line",
    dotAll: multiline && query.dotAll,
    lineEnds: crlf ? "crlf" : "lf",
    multiline,
  };
  const { traits, touchesLineEnds } = withRemedy(USE_FIXED, () => compilePattern(spec));
  if (traits.spellsNewline && !multiline) {
    throw badInput("the pattern holds a newline, which only dowse rg -U can match");
  }
  spec.ignoreCase ||= letterCase === "smart" && traits.hasLiteral && !traits.hasUppercase;
  // As in ripgrep, -U changes nothing for a pattern that has no use for it.
  return { ...spec, multiline: multiline && touchesLineEnds };
}

/** With `locatesAll`, each match of a line is found even if the query itself has no use for it. */
export function scanOf(query: LineQuery, patterns: string[], locatesAll: boolean): ScanPlan {
  const { mode, dialect, binary, onlyMatching, vimgrep, replacement, context = 0 } = query;
  const needsEvery = locatesAll || onlyMatching === true || vimgrep === true || replacement !== undefined;
  const hasContext = showsLines(query) && !query.quiet;
  const asJson = { walked: binary.walked === ON_NUL.quit ? ON_NUL.quit : ON_NUL.nothing, named: ON_NUL.nothing };
  return {
    pattern: patternOf(query, patterns),
    before: hasContext ? query.before ?? context : 0,
    after: hasContext ? query.after ?? context : 0,
    lines: "bytes",
    binary: mode === "json" ? asJson : binary,
    invert: query.invert,
    allMatches: mode === "json" || mode === "countMatches" || (showsLines(query) && needsEvery),
    maxMatches: query.maxCount,
    reportsAll: mode === "notMatching" || mode === "json" || (mode === "count" && dialect === "grep"),
  };
}

/** A path is shown as it was spelled. Globs see it from the root. */
export async function startAt(spelled: string, { files }: Context): Promise<Start> {
  const place = await files.locate(spelled || ".").catch((error) => {
    if (!(error instanceof DowseError)) throw error;
    // As in grep, a message opens with the path itself, where it quotes one.
    const quotes = error.message.startsWith(`path ${excerpt(spelled || ".", 300)} `);
    throw new DowseError(error.code, error.message.replace(/^path /, quotes ? "" : "a path "));
  });
  const shown = spelled && isFolder(place) ? asFolder(spelled) : spelled;
  return { ...startOf(place, files.policy), shown, selectedAs: place.shown };
}

export function walkOf(query: LineQuery, starts: Start[], { settings, files: { policy } }: Context): WalkPlan {
  const { dialect, globs, types, unmatched = "wanted" } = query;
  const plain = plainWalk([], policy, settings);
  return {
    ...plain,
    starts,
    hidden: query.hidden ?? false,
    noIgnore: query.noIgnore ?? false,
    filters: { globs, types, unmatched, matched: dialect === "rg" ? "forced" : "wanted" },
    filtersNamedFiles: dialect === "grep",
    maxDepth: query.maxDepth,
    follows: query.follow && policy.onDisk ? { within: policy.approve ? undefined : plain.boundary } : undefined,
  };
}
