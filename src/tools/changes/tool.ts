import * as v from "valibot";
import type { Tool } from "../../toolkit/context.ts";
import { SCOPE_FIELDS } from "../../toolkit/scope.ts";
import { flag, optional, text, texts, whole } from "../../util/fields.ts";
import type { ChangesAnswer, ChangesRequest } from "./types.ts";

export const changesTool: Tool<ChangesRequest, ChangesAnswer> = {
  name: "changes",
  description: "Show a git diff by definition: what was added, removed, changed or moved, with the changed lines. " +
    'By default all uncommitted work, untracked files too. {"since":"main...","callers":true} reviews a branch, ' +
    "with the users and tests of what changed. Rows come under their file and [symbol lines]; @N is a line number.",
  shape: v.object({
    since: optional(
      text(),
      'Default HEAD. "main..." counts from the merge base; also "a..b", or "abc^!" for a commit.',
    ),
    until: optional(text(), "A revision. Default: the working tree."),
    path: optional(texts(), "Files or folders. Nothing is folded in a named file."),
    callers: optional(flag(), "Add the users of what changed, and the tests that reach it."),
    offset: optional(whole(), "Changes to pass over."),
    timeout_ms: SCOPE_FIELDS.timeout_ms,
  }),
  lean: {
    description: 'Git diff by definition. Default: all uncommitted work. since: "main...", "a..b", or "abc^!" for ' +
      "one commit. callers adds the users and tests of what changed.",
    fields: { since: "", callers: "", path: "" },
  },
  run: async (request, context) => (await import("./changes.ts")).changes(request, context),
};
