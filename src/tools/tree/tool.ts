import * as v from "valibot";
import type { Tool } from "../../toolkit/context.ts";
import { SCOPE_FIELDS } from "../../toolkit/scope.ts";
import { expressions, flag, optional, whole } from "../../util/fields.ts";
import type { TreeAnswer, TreeRequest } from "./types.ts";

export const treeTool: Tool<TreeRequest, TreeAnswer> = {
  name: "tree",
  description: "Show the layout of a folder. Use it first in an unknown project; to find files by name, use glob. " +
    "If it is too large, deep folders are folded and say how much they hold.",
  shape: v.object({
    max_depth: optional(whole(1, 50), "Levels to show. Default 3."),
    include_files: optional(flag(), "False shows folders only."),
    pattern: optional(expressions(), "Only files that match this glob."),
    limit: optional(whole(), "Most entries. Default 500; 0 for all."),
    ...SCOPE_FIELDS,
  }),
  run: async (request, context) => (await import("./tree.ts")).tree(request, context),
};
