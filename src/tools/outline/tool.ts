import * as v from "valibot";
import type { Tool } from "../../toolkit/context.ts";
import { described, flag, optional, REV_FIELD, text, texts, whole } from "../../util/fields.ts";
import type { OutlineAnswer, OutlineRequest } from "./types.ts";

export const outlineTool: Tool<OutlineRequest, OutlineAnswer> = {
  name: "outline",
  description: "List a file's definitions, nested, with their lines. Of a folder, a map: entry points, the most used " +
    'files and definitions, and the layout. {"path":"src","symbol":"Client"} lists that class\'s members.',
  shape: v.object({
    path: described(texts(), "A file, a folder, or several."),
    symbol: optional(text(), "Only this definition and its members."),
    signatures: optional(flag(), "Show each definition's head, with parameters and types."),
    offset: optional(whole(), "Where to continue, as an answer says."),
    skip: optional(whole(), "Where to continue in a long file of a folder, as an answer says."),
    rev: REV_FIELD,
  }),
  lean: {
    description: "List a file's definitions with their lines, or map a folder: layout, most used code.",
    fields: { path: "" },
  },
  run: async (request, context) => (await import("./outline.ts")).outline(request, context),
};
