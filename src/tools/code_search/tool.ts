import type { Tool } from "../../toolkit/context.ts";
import { GREP_SHAPE } from "../../toolkit/matches/request.ts";
import type { GrepAnswer, GrepRequest } from "../../toolkit/matches/types.ts";

export const codeSearchTool: Tool<GrepRequest, GrepAnswer> = {
  name: "code_search",
  description:
    "Like grep, but answered for reading: definitions of the matched name first, then its uses, grouped by " +
    'file and by enclosing function or class. {"pattern":"Client/timeout"} finds that method. ' +
    "It takes grep's fields; limit is 50.",
  shape: GREP_SHAPE,
  run: async (request, context) => (await import("./code_search.ts")).codeSearch(request, context),
};
