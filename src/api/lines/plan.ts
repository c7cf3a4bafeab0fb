// The job that a command line describes.
import { badInput, DowseError } from "../../util/errors.ts";
import { compilePattern, type PatternSpec } from "../../pattern/compile.ts";
import type { ScanPlan } from "../../scan/scanner.ts";
import type { Job } from "../../search/job.ts";
import type { RedactionPlan } from "../../redact/plan.ts";
import type { Context } from "../../request/context.ts";
import { plainWalk } from "../../request/scope.ts";
import { asFolder } from "../../walk/boundary.ts";
import { isFolder, type Start } from "../../walk/plan.ts";
import { startOf } from "../../walk/starts.ts";
import type { Command } from "../../cli/front/command.ts";

const MATCHES_NOTHING = "[a&&b]";

function patternOf(command: Command, patterns: string[]): PatternSpec {
  const { letterCase, boundary, crlf, multiline } = command;
  const spec: PatternSpec = {
    ...patterns.length > 0 ? { patterns, fixed: command.fixed } : { patterns: [MATCHES_NOTHING] },
    ignoreCase: letterCase === "ignore",
    word: boundary === "word",
    wholeLine: boundary === "line",
    dotAll: multiline && command.dotAll,
    lineEnds: crlf ? "crlf" : "lf",
    multiline,
  };
  const { traits, touchesLineEnds } = compilePattern(spec);
  if (traits.spellsNewline && !multiline) {
    throw badInput("the pattern holds a newline, which only dowse rg -U can match");
  }
  spec.ignoreCase ||= letterCase === "smart" && traits.hasLiteral && !traits.hasUppercase;
  // As in ripgrep, -U changes nothing for a pattern that has no use for it.
  return { ...spec, multiline: multiline && touchesLineEnds };
}

export function showsLines({ mode, quiet }: Command): boolean {
  return (mode === "lines" && !quiet) || mode === "json";
}

export function scanOf(command: Command, patterns: string[], { colors }: { colors: boolean }): ScanPlan {
  const { mode, dialect, nul, onlyMatching, vimgrep, replacement, context = 0 } = command;
  const needsEvery = colors || onlyMatching || vimgrep || replacement !== undefined;
  const hasContext = showsLines(command) && !command.quiet;
  return {
    pattern: patternOf(command, patterns),
    before: hasContext ? command.before ?? context : 0,
    after: hasContext ? command.after ?? context : 0,
    raw: {
      invert: command.invert ?? false,
      nul: mode === "json" ? { walked: nul.walked === "quit" ? "quit" : "text", named: "text" } : nul,
      allMatches: mode === "json" || mode === "countMatches" || (showsLines(command) && !!needsEvery),
      maxCount: command.maxCount ?? Infinity,
      seesAll: mode === "notMatching" || mode === "json" || (mode === "count" && dialect === "grep"),
    },
  };
}

/** A path is shown as it was spelled. Globs see it from the root. */
export async function startAt(spelled: string, { boundary }: Context): Promise<Start> {
  const place = await boundary.locate(spelled || ".").catch((error) => {
    throw error instanceof DowseError ? new DowseError(error.code, error.message.replace(/^path /, "")) : error;
  });
  const shown = spelled && isFolder(place) ? asFolder(spelled) : spelled;
  return { ...startOf(place, boundary.policy), shown, selectedAs: place.shown };
}

export function jobOf(
  command: Command,
  { settings, boundary: { policy } }: Context,
  { scan, redaction }: { scan: ScanPlan | undefined; redaction: RedactionPlan | undefined },
): Job {
  const { dialect, globs, types, unmatched = "wanted" } = command;
  const follows = command.follow && policy.onDisk;
  const within = policy.approve ? undefined : [policy.root, ...policy.allowed].map(({ real }) => real);
  return {
    walk: {
      ...plainWalk([], policy, settings),
      hidden: command.hidden ?? false,
      noIgnore: command.noIgnore ?? false,
      filters: { globs, types, unmatched, matched: dialect === "rg" ? "forced" : "wanted" },
      filtersNamedFiles: dialect === "grep",
      maxDepth: command.maxDepth,
      follows: follows ? { within } : undefined,
    },
    scan,
    redaction: redaction && { ...redaction, resolves: follows },
    skipsOverBytes: command.maxFileBytes,
    tuning: settings.tuning,
  };
}
