import type { Context } from "../../toolkit/context.ts";
import { RankedSearch } from "../../toolkit/matches/ranked_search.ts";
import { type PlannedSearch, planSearch, type SearchRequest } from "../../toolkit/matches/request.ts";
import { answerInPathOrder } from "../../toolkit/matches/search.ts";
import type { GrepAnswer, GrepRequest } from "../../toolkit/matches/types.ts";
import { hintNotice } from "../../toolkit/notices.ts";
import type { Notice } from "../../toolkit/types.ts";
import { DowseError } from "../../util/errors.ts";
import { excerpt } from "../../util/strings.ts";
import { layoutOf } from "./text.ts";

const DEFAULT_LIMIT = 50;
const MAX_FILE_BYTES = 1 << 20;
/** Up to this many hits get context that was not asked for. */
const FEW_HITS = 3;
const CONTEXT_OF_FEW_HITS = 3;

interface Collected {
  planned: PlannedSearch;
  search: RankedSearch;
  notices: Notice[];
}

export async function codeSearch(asked: GrepRequest, context: Context): Promise<GrepAnswer> {
  const maxShownBytes = asked.max_file_bytes === undefined ? MAX_FILE_BYTES : undefined;
  const request = { symbols: true, ...asked, maxShownBytes };
  if ((request.mode ?? "content") !== "content") return answerInPathOrder(request, context, DEFAULT_LIMIT);
  const { planned, search, notices } = await collectTextOrName(request, context);

  const { scan } = planned.plan;
  const asksContext = [request.context, request.before, request.after].some((lines) => lines !== undefined);
  if (!asksContext && !request.bodies && search.totalMatches <= FEW_HITS) {
    scan.before = scan.after = CONTEXT_OF_FEW_HITS;
  }
  await search.rank();

  return search.page(request, {
    layout: layoutOf(planned, context.settings),
    sortsHits: !request.bodies,
    summarizesOverflow: planned.bounds.style.summarizesOverflow && planned.bounds.skip === undefined,
    notices,
  });
}

async function collectTextOrName(request: SearchRequest, context: Context): Promise<Collected> {
  // A name such as `List/[]=` is no pattern.
  const asText = await collect(request, context).catch((error) => {
    if (error instanceof DowseError && error.field === "pattern") return error;
    throw error;
  });
  const namePath = asText instanceof DowseError || asText.search.totalMatches === 0 ? namePathOf(request) : undefined;
  const asName = namePath === undefined ? undefined : await collectDefinitions(namePath, request, context);
  if (asName && asName.search.totalMatches > 0) return asName;
  if (asText instanceof DowseError) throw asText;
  return { ...asText, notices: asName?.planned.annotator.unparsedNotices("it may be defined there") ?? [] };
}

async function collect(request: SearchRequest, context: Context, namePath?: string): Promise<Collected> {
  const planned = await planSearch(request, context, DEFAULT_LIMIT);
  const { plan } = planned;
  if (namePath !== undefined) {
    plan.criteria = { ...plan.criteria, namePath, symbolLoader: planned.annotator.symbolLoader };
  }
  const search = new RankedSearch(planned, context);
  await search.collect();
  return { planned, search, notices: [] };
}

/** Returns the pattern if it could be a name path, such as `Client/timeout`. */
function namePathOf({ pattern, syntax, only = "definitions" }: GrepRequest): string | undefined {
  if (syntax) return undefined;
  const [first, ...others] = [pattern].flat();
  return only === "definitions" && others.length === 0 && /^[^/\n]+(\/[^/\n]+)+$/.test(first) ? first : undefined;
}

async function collectDefinitions(namePath: string, request: SearchRequest, context: Context): Promise<Collected> {
  const pattern = namePath.slice(namePath.lastIndexOf("/") + 1);
  const ofName = { ...request, pattern, fixed: true, word: false, ignore_case: false, only: "definitions" as const };
  // A large file is not skipped here, so that one with a parser is reported as unparsed.
  const collected = await collect({ ...ofName, maxShownBytes: undefined }, context, namePath);
  const hint = hintNotice(`no text matched, so ${excerpt(namePath)} was taken as a symbol's name path`);
  return { ...collected, notices: [hint] };
}
