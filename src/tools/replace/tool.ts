import * as v from "valibot";
import type { Tool } from "../../toolkit/context.ts";
import { GREP_SHAPE } from "../../toolkit/matches/request.ts";
import { described, flag, optional, text } from "../../util/fields.ts";
import type { Shape } from "../../util/validate.ts";
import type { ReplaceAnswer, ReplaceRequest } from "./types.ts";

const GREP_FIELDS = "pattern path glob exclude type syntax fixed word ignore_case multiline hidden no_ignore follow " +
  "only tests timeout_ms";
const DESCRIPTION = "Replace every match in every file, or none, e.g. " +
  '{"pattern":"\\\\bgetUser\\\\b","replacement":"findUser"}. One rollback undoes it.';

export const replaceTool: Tool<ReplaceRequest, ReplaceAnswer> = {
  name: "replace",
  description: DESCRIPTION,
  writes: true,
  shape: v.object({
    ...Object.fromEntries(GREP_FIELDS.split(" ").map((name) => [name, GREP_SHAPE.entries[name]])),
    replacement: described(text(), "$1 and ${name} are groups and $$ is $, unless fixed. With syntax, $A or $$$A."),
    dry_run: optional(flag(), "Only count, and show the diff."),
  }) as unknown as Shape<ReplaceRequest>,
  lean: {
    description: DESCRIPTION,
    fields: {
      pattern: "Rust regex.",
      replacement: "$1 is a group, $$ is $.",
      syntax: "Both are code: f($A, $$$B).",
      path: "",
      glob: "",
      only: "",
      hidden: "",
      no_ignore: "",
      dry_run: "",
    },
  },
  run: async (request, context) => (await import("./replace.ts")).replace(request, context),
};
