import * as v from "valibot";
import type { Tool } from "../../toolkit/context.ts";
import { optional, tag, text } from "../../util/fields.ts";
import type { EditAnswer } from "../../write/plan.ts";
import type { RollbackRequest } from "./types.ts";

export const rollbackTool: Tool<Partial<RollbackRequest>, EditAnswer> = {
  name: "rollback",
  description:
    "Undo the whole of the last edit, replace or rename, or one file's last edit; call it again to go further back. " +
    "What it replaces can be restored by its tag.",
  writes: true,
  shape: v.object({
    path: optional(text(), "Only this file."),
    file_hash: optional(tag(), "Go back to the version with this tag."),
  }),
  lean: {
    description: "Undo the last edit, replace or rename; call again to go further back.",
    fields: { path: "Only this file." },
  },
  run: async (request, context) => (await import("./rollback.ts")).rollback(request, context),
};
