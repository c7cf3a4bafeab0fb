import * as v from "valibot";
import type { Tool } from "../../toolkit/context.ts";
import { SCOPE_FIELDS } from "../../toolkit/scope.ts";
import { described, flag, optional, text, texts } from "../../util/fields.ts";
import type { RenameAnswer, RenameRequest } from "./types.ts";

const UNSURE = 'Only after an answer listed unsure uses: ["all"], ["none"], or the path:line of those to change.';
const DESCRIPTION = "Rename a definition with its uses, imports and overrides, and no other thing of that name. " +
  '{"symbol":"Client.close","to":"shut"}. Lists each change and mention left, so needs no grep before or after.';

export const renameTool: Tool<RenameRequest, RenameAnswer> = {
  name: "rename",
  description: `${DESCRIPTION} If a use is unsure, nothing is written and those are listed. One rollback undoes it.`,
  writes: true,
  shape: v.object({
    symbol: described(text(), 'A name such as "Client.close", "a.ts:close" or "a.ts:42".'),
    to: described(text(), "The new name."),
    path: optional(texts(), "Change uses only in these files or folders. Default: everywhere."),
    unsure: optional(texts(), UNSURE),
    dry_run: optional(flag(), "Only check, and show the diff."),
    timeout_ms: SCOPE_FIELDS.timeout_ms,
  }),
  lean: { description: DESCRIPTION, fields: { symbol: "", to: "", unsure: UNSURE } },
  run: async (request, context) => (await import("./rename.ts")).rename(request, context),
};
