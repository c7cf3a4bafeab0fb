// The tools that write. Their code is loaded when one is called.
import * as v from "valibot";
import type { Tool } from "../request/context.ts";
import type { EditAnswer, EditRequest, RollbackRequest } from "../edit/wire.ts";
import { described, flag, optional, text, texts } from "../util/fields.ts";

function tag(): v.GenericSchema<string> {
  return v.pipe(text(), v.regex(/^#?[0-9A-Fa-f]{4}$/, "a tag of four hex digits, as after the # of a header"));
}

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
            ops: described(
              texts(),
              'Rows: "replace N..M:", "replace N:", "delete N..M", "delete N", "insert before N:", "insert after N:", ' +
                '"insert head:", "insert tail:". Each new line is a row that starts with "+". ' +
                "Numbers refer to the tagged version and must not overlap.",
            ),
          }, "an object"),
          "an array of targets",
        ),
        v.minLength(1, "an array of one target or more"),
      ),
      "One for each file.",
    ),
    dry_run: optional(flag(), "Only check, and show the diff."),
  }),
  run: async (request, context) => (await import("../edit/plans.ts")).edit(request, context),
};

export const rollbackTool: Tool<RollbackRequest, EditAnswer> = {
  name: "rollback",
  description:
    "Undo the last edit of a file; call it again to go further back. What it replaces can be restored by its tag.",
  writes: true,
  shape: v.object({
    path: described(text(), "The file."),
    file_hash: optional(tag(), "Go back to the version with this tag."),
  }),
  run: async (request, context) => (await import("../edit/plans.ts")).rollback(request, context),
};
