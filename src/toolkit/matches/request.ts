// What a search for matches may be asked, and the plan and the page that a request describes.
import * as v from "valibot";
import { Annotator } from "./annotator.ts";
import { FLAT_LAYOUT, leanLayout, type MatchLayout } from "./layouts.ts";
import type { MatchBounds } from "./collector.ts";
import { limitOf } from "../window.ts";
import { compilePattern, type Pattern, type PatternSpec } from "../../pattern/compile.ts";
import { withRemedy } from "../../pattern/syntax/reader.ts";
import { AS_TEXT, type ScanPlan } from "../../scan/plan.ts";
import type { SearchPlan } from "../../search/search.ts";
import { decodingOf } from "../../util/encoding.ts";
import { badInput } from "../../util/errors.ts";
import {
  described,
  ENCODING_FIELD,
  expressions,
  flag,
  oneOf,
  optional,
  text,
  texts,
  whole,
} from "../../util/fields.ts";
import { excerpt } from "../../util/strings.ts";
import type { Shape } from "../../util/validate.ts";
import { isFolder, type WalkPlan } from "../../walk/plan.ts";
import type { Context } from "../context.ts";
import { parseLineRange } from "../line_range.ts";
import type { MatchCriteria } from "./filter.ts";
import { planWalk, type Scope, SCOPE_FIELDS } from "../scope.ts";

const MAX_CONTEXT_LINES = 20;
const PAGED_MATCHES = { perFile: 20, ofOnlyFile: 200 };

/** A search of file contents. */
export interface GrepRequest extends Scope {
  /** A regular expression in ripgrep's dialect. An array matches any of them. */
  pattern: string | string[];
  /** Searches only files that match; a leading `!` excludes. */
  glob?: string | string[];
  /** Leaves out the files and folders that match. */
  exclude?: string | string[];
  /** Searches only files of a type that ripgrep knows, such as `rust`, or with an extension, such as `tsx`. */
  type?: string | string[];
  /** Takes the pattern as plain text. */
  fixed?: boolean;
  /** Matches either case. */
  ignore_case?: boolean;
  /** Matches whole words only. */
  word?: boolean;
  /** Lets a match span lines. A pattern that spells a newline turns it on. */
  multiline?: boolean;
  /** The encoding of the files that have no BOM, as a WHATWG label such as `shift_jis`. No file then gets a tag. */
  encoding?: string;
  /** `content` (the default) shows lines, `files` only paths, `count` the matching lines of each file. */
  mode?: "content" | "files" | "count";
  /** Lines to show on both sides of a match, 20 at most. */
  context?: number;
  /** Lines to show before a match, in place of `context`. */
  before?: number;
  /** Lines to show after a match, in place of `context`. */
  after?: number;
  /** The most matches to show, or files in the other modes. 200 by default; 0 means no limit. */
  limit?: number;
  /** Results to pass over first. */
  offset?: number;
  /** The most matches to show of one file. */
  max_per_file?: number;
  /** Skips larger files, and says so. Without it, `code_search` skips those over 1 MiB, and names any that match. */
  max_file_bytes?: number;
  /** Pages by file: shows 20 files after passing over this many. Setting `limit` turns it off. */
  skip?: number;
  /** Matches only in these lines, such as `"10-50"`. Every path must be a file. */
  line_range?: string;
  /** Names the definition that holds each match. On by default with the option `lean`. */
  symbols?: boolean;
  /**
   * Keeps only the matches in the name being defined, in the name being called or constructed, outside comments and
   * strings, in comments, or in strings. Those in a file that cannot be parsed are kept, with a notice.
   */
  only?: "definitions" | "calls" | "code" | "comments" | "strings";
  /** False leaves out tests, mocks and fixtures. */
  tests?: boolean;
  /** Shows the whole definition around each match as context. One of over 80 lines shows its head and a part. */
  bodies?: boolean;
  /** Gives the first 20 files a tag, by which they can be edited. On by default where writing is on. */
  anchors?: boolean;
  /** Says what else would have matched. On by default. */
  hints?: boolean;
}

export const GREP_SHAPE: Shape<GrepRequest> = v.object({
  pattern: described(expressions(), "Regex in ripgrep's (Rust) syntax. An array matches any."),
  glob: optional(expressions(), 'Only files that match, e.g. "*.{ts,tsx}" or "src/**".'),
  exclude: optional(expressions(), "Globs of files or folders to leave out."),
  type: optional(texts(), 'File type or extension, e.g. "py".'),
  fixed: optional(flag(), "The pattern is plain text."),
  ignore_case: optional(flag(), "Match either case."),
  word: optional(flag(), "Whole words only."),
  multiline: optional(flag(), "A match may span lines; (?s) lets . match newlines."),
  encoding: ENCODING_FIELD,
  mode: optional(oneOf("content", "files", "count"), "Lines (default), paths, or counts by file."),
  context: optional(whole(), "Lines around each match, up to 20."),
  before: optional(whole(), "Lines before each match."),
  after: optional(whole(), "Lines after each match."),
  limit: optional(whole(), "Most results to show; 0 for all."),
  offset: optional(whole(), "Results to pass over."),
  max_per_file: optional(whole(), "Most matches to show per file."),
  max_file_bytes: optional(whole(), "Skip larger files."),
  skip: optional(whole(), "Page by file: show 20 files after this many. Not with limit."),
  line_range: optional(text(), 'Only these lines of the files in path, e.g. "10-50".'),
  symbols: optional(flag(), "Name the definition that holds each match."),
  only: optional(oneOf("definitions", "calls", "code", "comments", "strings"), "Keep only matches of this kind."),
  tests: optional(flag(), "False leaves out tests, mocks and fixtures."),
  bodies: optional(flag(), "Show the whole definition around each match."),
  anchors: optional(flag(), "Give each file's tag, for edit."),
  hints: optional(flag(), "Say what else would match. Default true."),
  ...SCOPE_FIELDS,
});

/** A request, with what its tool adds. */
export type SearchRequest = GrepRequest & Pick<ScanPlan, "maxShownBytes">;

export interface MatchPlan extends SearchPlan {
  scan: ScanPlan;
  /** Nothing where every match is kept. */
  criteria?: MatchCriteria;
}

export interface PlannedSearch {
  plan: MatchPlan;
  bounds: MatchBounds;
  annotator: Annotator;
  layout: MatchLayout;
}

/** A lean list has no `fixed`. */
function compiledFor(spec: PatternSpec, lean: boolean): Pattern {
  return lean ? withRemedy("To search for a sign, put \\ before it", () => compilePattern(spec)) : compilePattern(spec);
}

function patternOf({ pattern, fixed, ignore_case, word, multiline }: GrepRequest, lean: boolean): PatternSpec {
  const patterns = [pattern].flat();
  if (patterns.length === 0) throw badInput("pattern is an empty array: give at least one pattern", "pattern");
  const spec = { patterns, fixed, ignoreCase: ignore_case, word, multiline };
  const compiled = compiledFor(spec, lean);
  if (compiled.traits.setsDotAll && !compiled.multiline) {
    throw badInput(
      "(?s) lets . match a newline, which needs multiline: set multiline to true, or remove (?s)",
      "pattern",
    );
  }
  return spec;
}

/** In pages by file. */
function matchesPerFile({ starts }: WalkPlan): number {
  return starts.length === 1 && !isFolder(starts[0]) ? PAGED_MATCHES.ofOnlyFile : PAGED_MATCHES.perFile;
}

export async function planSearch(
  request: SearchRequest,
  context: Context,
  defaultLimit: number,
): Promise<PlannedSearch> {
  const { settings } = context;
  const { mode = "content", offset = 0, glob, exclude, type, hints = true } = request;
  const pattern = patternOf(request, settings.lean);
  const encoding = request.encoding === undefined ? undefined : decodingOf(request.encoding).encoding;
  const lineRange = request.line_range === undefined ? undefined : parseLineRange(request.line_range);
  const walk = await planWalk(request, { globs: { glob, exclude }, types: type }, context);
  const folder = lineRange && walk.starts.find(isFolder);
  if (folder) {
    const name = excerpt(folder.shown || ".");
    throw badInput(`line_range needs each path to be a file, but ${name} is a folder`, "line_range");
  }
  const lines = (side: number | undefined): number => Math.min(side ?? request.context ?? 0, MAX_CONTEXT_LINES);
  const scan = {
    ...AS_TEXT,
    pattern,
    encoding,
    before: lines(request.before),
    after: lines(request.after),
    lineRange,
    maxFileBytes: request.max_file_bytes || undefined,
    maxShownBytes: request.maxShownBytes,
  };
  const skip = request.limit === undefined ? request.skip : undefined;
  const limit = limitOf(request.limit ?? (skip === undefined ? defaultLimit : 0), settings.maxResults);
  const paged = skip === undefined ? Infinity : matchesPerFile(walk);
  const perFile = mode === "content" ? request.max_per_file || paged : Infinity;
  const symbols = mode === "content" && (request.symbols ?? settings.lean);
  const bodies = mode === "content" && (request.bodies ?? false);
  const { only, tests = true } = request;
  const criteria = only || !tests || bodies ? { only, dropsTests: !tests, joinsParts: bodies } : undefined;
  const anchors = encoding === undefined && (request.anchors ?? settings.write);
  const annotator = new Annotator({ symbols, bodies, anchors }, context);
  return {
    plan: { walk, scan, criteria, hints, engine: settings.engine },
    bounds: { mode, offset, limit, perFile, skip, totals: true, lean: settings.lean, keeps: annotator.keeps },
    annotator,
    layout: settings.lean ? leanLayout({ keepsIndent: bodies }) : FLAT_LAYOUT,
  };
}
