import * as v from "valibot";
import type { EditAnswer, RollbackRequest } from "../edit/wire.ts";
import type { Tool } from "../request/context.ts";
import { described, optional, tag, text } from "../util/fields.ts";

export const rollbackTool: Tool<RollbackRequest, EditAnswer> = {
  name: "rollback",
  description:
    "Undo the last edit of a file; call it again to go further back. What it replaces can be restored by its tag.",
  writes: true,
  shape: v.object({
    path: described(text(), "The file."),
    file_hash: optional(tag(), "Go back to the version with this tag."),
  }),
  lean: {
    description: "Undo a file's last edit; call again to go further back.",
    fields: { path: "", file_hash: "Go back to this TAG." },
  },
  run: async (request, context) => (await import("../edit/plans.ts")).rollback(request, context),
};
