import * as v from "valibot";
import type { Tool } from "../../toolkit/context.ts";
import { SCOPE_FIELDS } from "../../toolkit/scope.ts";
import { described, expressions, optional, text, whole } from "../../util/fields.ts";
import type { FindAnswer, FindRequest } from "./types.ts";

const DESCRIPTION = "Find where something is when you don't know the code's words. " +
  'Takes plain words, a name or a rough file name: {"query":"retry failed requests with backoff"}. ' +
  "Shows the likeliest definitions, the best with their code. A ranking, not proof of absence.";

export const findTool: Tool<FindRequest, FindAnswer> = {
  name: "find",
  description: DESCRIPTION,
  shape: v.object({
    query: described(text(), "Text, never a pattern."),
    glob: optional(expressions(), 'Only files that match, e.g. "*.py".'),
    limit: optional(whole(1, 100), "Most files. Default 8."),
    ...SCOPE_FIELDS,
  }),
  lean: { description: DESCRIPTION, fields: { query: "", path: "" } },
  run: async (request, context) => (await import("./find.ts")).find(request, context),
};
