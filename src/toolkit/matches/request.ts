// The fields of a search for matches, and the plan and page bounds that a request leads to.
import * as v from "valibot";
import { compilePattern } from "../../pattern/compile.ts";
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
  REV_FIELD,
  text,
  texts,
  whole,
} from "../../util/fields.ts";
import { excerpt } from "../../util/strings.ts";
import type { Shape } from "../../util/validate.ts";
import { isFolder } from "../../walk/plan.ts";
import type { Context } from "../context.ts";
import { parseLineRange } from "../line_range.ts";
import { planWalk, SCOPE_FIELDS } from "../scope.ts";
import { type Style, styleOf } from "../style.ts";
import { limitOf } from "../window.ts";
import { Annotator } from "./annotator.ts";
import type { MatchBounds } from "./collector.ts";
import type { MatchCriteria } from "./filter.ts";
import type { MatchLayout } from "./layouts.ts";
import { looksLikeSyntax, planSyntax, SYNTAX_ADVICE } from "./syntax_pattern.ts";
import type { GrepRequest } from "./types.ts";

const MAX_CONTEXT_LINES = 20;
/** How many matches of a file are shown when paging by file. */
const PAGED_MATCHES = { perFile: 20, ofOnlyFile: 200 };

export const GREP_SHAPE: Shape<GrepRequest> = v.object({
  pattern: described(expressions(), "Regex in ripgrep's (Rust) syntax. An array matches any."),
  glob: optional(expressions(), 'Only files that match, e.g. "*.{ts,tsx}" or "src/**".'),
  exclude: optional(expressions(), "Globs of files or folders to leave out."),
  type: optional(texts(), 'File type or extension, e.g. "py".'),
  syntax: optional(flag(), 'The pattern is code, e.g. "f($A, $$$REST)": $A is one node, $$$ any number.'),
  fixed: optional(flag(), "The pattern is plain text."),
  ignore_case: optional(flag(), "Match either case."),
  word: optional(flag(), "Whole words only."),
  multiline: optional(flag(), "A match may span lines; (?s) lets . match newlines."),
  encoding: ENCODING_FIELD,
  rev: REV_FIELD,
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
  bodies: optional(flag(), "Show the definitions around the best matches."),
  anchors: optional(flag(), "Give each file's tag, for edit."),
  hints: optional(flag(), "Say what else would match. Default true."),
  ...SCOPE_FIELDS,
});

export type SearchRequest = GrepRequest & Pick<ScanPlan, "maxShownBytes">;

export interface MatchPlan extends SearchPlan {
  scan: ScanPlan;
  criteria?: MatchCriteria;
}

export interface PlannedSearch {
  plan: MatchPlan;
  bounds: MatchBounds;
  annotator: Annotator;
  layout: MatchLayout;
}

function patternOf(request: GrepRequest, style: Style): Pick<ScanPlan, "pattern" | "syntax"> {
  const { pattern, fixed, ignore_case, word, multiline } = request;
  const patterns = [pattern].flat();
  if (patterns.length === 0) throw badInput("pattern is an empty array: give at least one pattern", "pattern");
  if (request.syntax) return planSyntax(request, patterns);
  const spec = { patterns, fixed, ignoreCase: ignore_case, word, multiline };
  const remedy = looksLikeSyntax(request) ? `If it is code: ${SYNTAX_ADVICE}` : style.patternRemedy;
  const compiled = remedy ? withRemedy(remedy, () => compilePattern(spec)) : compilePattern(spec);
  if (!compiled.traits.setsDotAll || compiled.multiline) return { pattern: spec };
  const message = "(?s) lets . match a newline, which needs multiline: set multiline to true, or remove (?s)";
  throw badInput(message, "pattern");
}

export async function planSearch(
  request: SearchRequest,
  context: Context,
  defaultLimit: number,
): Promise<PlannedSearch> {
  const { settings } = context;
  const { mode = "content", offset = 0, glob, exclude, type, hints = true } = request;
  const style = styleOf(settings);
  const pattern = patternOf(request, style);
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
    ...pattern,
    encoding,
    before: lines(request.before),
    after: lines(request.after),
    lineRange,
    maxFileBytes: request.max_file_bytes || undefined,
    maxShownBytes: request.maxShownBytes,
  };
  const skip = request.limit === undefined ? request.skip : undefined;
  const limit = limitOf(request.limit ?? (skip === undefined ? defaultLimit : 0), settings.maxResults);
  const isOneFile = walk.starts.length === 1 && !isFolder(walk.starts[0]);
  const paged = skip === undefined ? Infinity : PAGED_MATCHES[isOneFile ? "ofOnlyFile" : "perFile"];
  const perFile = mode === "content" ? request.max_per_file || paged : Infinity;
  const symbols = mode === "content" && (request.symbols ?? style.defaults.symbols);
  const bodies = mode === "content" && (request.bodies ?? false);
  const { tests = true } = request;
  const only = request.syntax ? undefined : request.only;
  const criteria = only || !tests || bodies ? { only, dropsTests: !tests, joinsParts: bodies } : undefined;
  const anchors = encoding === undefined && (request.anchors ?? settings.write);
  const annotator = new Annotator({ symbols, bodies, anchors }, context);
  return {
    plan: { walk, scan, criteria, hints, engine: settings.engine },
    bounds: { mode, offset, limit, perFile, skip, totals: true, style, keeps: annotator.keeps },
    annotator,
    layout: style.matchLayout(),
  };
}
