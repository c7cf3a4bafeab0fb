import * as v from "valibot";
import type { Tool } from "../request/context.ts";
import type { EditAnswer, EditRequest } from "../edit/wire.ts";
import { described, expressions, flag, optional, tag, text } from "../util/fields.ts";

const OPS = 'A script of rows: "replace N..M:", "replace N:", "delete N..M", "delete N", "insert before N:", ' +
  '"insert after N:", "insert head:", "insert tail:". Each new line is a row that starts with "+". ' +
  "Numbers refer to the tagged version and must not overlap.";

export const editTool: Tool<EditRequest, EditAnswer> = {
  name: "edit",
  description: "Change files by line number, against the tag in a ¶path#TAG row of grep, code_search or read. " +
    "All targets are written or none. A stale tag is refused, with the current tag and lines.",
  writes: true,
  shape: v.object({
    targets: described(
      v.pipe(
        v.array(
          v.strictObject({
            path: text(),
            file_hash: tag(),
            ops: described(expressions(), OPS),
          }, "an object"),
          "an array of targets",
        ),
        v.minLength(1, "an array of one target or more"),
      ),
      "One for each file.",
    ),
    dry_run: optional(flag(), "Only check, and show the diff."),
  }),
  lean: {
    description: "Change files by line number, all or none. file_hash is the TAG of a path#TAG row, e.g. " +
      '{"targets":[{"path":"a.ts","file_hash":"AE23","ops":"replace 4..5:\\n+new line\\ndelete 9"}]}.',
    fields: {
      targets: 'ops also takes "insert before N:", "insert after N:", "insert head:", "insert tail:". ' +
        "Numbers are those of the tagged version.",
      dry_run: "Only show the diff.",
    },
  },
  run: async (request, context) => (await import("../edit/plans.ts")).edit(request, context),
};
