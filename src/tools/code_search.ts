import { GROUPED_LAYOUT } from "../answer/layouts.ts";
import { hintNotice } from "../answer/notices.ts";
import type { GrepAnswer } from "../answer/wire.ts";
import type { Context, Tool } from "../request/context.ts";
import { answerInPathOrder } from "../request/match_search.ts";
import type { RankedSearch } from "../request/ranked_search.ts";
import { GREP_SHAPE, type GrepRequest, type PlannedSearch, planSearch } from "../request/search_request.ts";
import { DowseError } from "../util/errors.ts";
import { excerpt } from "../util/strings.ts";

const DEFAULT_LIMIT = 50;
const MAX_FILE_BYTES = 1 << 20;
/** So few hits get this much context, unless the request says otherwise. */
const FEW = { hits: 3, context: 3 };

export const codeSearchTool: Tool<GrepRequest, GrepAnswer> = {
  name: "code_search",
  description:
    "Like grep, but answered for reading: definitions of the matched name first, then its uses, grouped by " +
    'file and by enclosing function or class. {"pattern":"Client/timeout"} finds that method. ' +
    "It takes grep's fields; limit is 50.",
  shape: GREP_SHAPE,
  run: codeSearch,
};

interface Collected {
  planned: PlannedSearch;
  search: RankedSearch;
  namePath: string | undefined;
}

async function codeSearch(asked: GrepRequest, context: Context): Promise<GrepAnswer> {
  const request = { max_file_bytes: MAX_FILE_BYTES, symbols: true, ...asked };
  if ((request.mode ?? "content") !== "content") return answerInPathOrder(request, context, DEFAULT_LIMIT);
  const { planned, search, namePath } = await collectTextOrName(request, context);

  const { scan } = planned.plan;
  const asksContext = [request.context, request.before, request.after].some((lines) => lines !== undefined);
  if (!asksContext && !request.bodies && search.totalMatches <= FEW.hits) scan.before = scan.after = FEW.context;
  await search.rank();

  const { lean } = context.settings;
  return search.page(request, {
    layout: lean ? planned.layout : GROUPED_LAYOUT,
    sortsHits: !request.bodies,
    zoomsOut: lean && planned.bounds.skip === undefined,
    notices: namePath ? [hintNotice(`no text matched, so ${excerpt(namePath)} was taken as a symbol's name path`)] : [],
  });
}

async function collectTextOrName(request: GrepRequest, context: Context): Promise<Collected> {
  // A name such as `List/[]=` is no pattern.
  const asText = await collect(request, context).catch((error) => {
    if (error instanceof DowseError && error.field === "pattern") return error;
    throw error;
  });
  const namePath = asText instanceof DowseError || asText.search.totalMatches === 0 ? namePathOf(request) : undefined;
  const collected = (namePath && await collectDefinitions(namePath, request, context)) || asText;
  if (collected instanceof DowseError) throw collected;
  return collected;
}

async function collect(request: GrepRequest, context: Context, namePath?: string): Promise<Collected> {
  const { RankedSearch } = await import("../request/ranked_search.ts");
  const planned = await planSearch(request, context, DEFAULT_LIMIT);
  const { plan } = planned;
  plan.criteria &&= { ...plan.criteria, namePath };
  const search = new RankedSearch(planned, context);
  await search.collect();
  return { planned, search, namePath };
}

/** The pattern, if it could be a name as labels print it. */
function namePathOf({ pattern, only = "definitions" }: GrepRequest): string | undefined {
  const [first, ...others] = [pattern].flat();
  return only === "definitions" && others.length === 0 && /^[^/\n]+(\/[^/\n]+)+$/.test(first) ? first : undefined;
}

/** Nothing if no definition has that name. */
async function collectDefinitions(
  namePath: string,
  request: GrepRequest,
  context: Context,
): Promise<Collected | undefined> {
  const pattern = namePath.slice(namePath.lastIndexOf("/") + 1);
  const ofName = { ...request, pattern, fixed: true, word: false, ignore_case: false, only: "definitions" as const };
  const collected = await collect(ofName, context, namePath);
  return collected.search.totalMatches > 0 ? collected : undefined;
}
