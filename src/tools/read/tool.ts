import * as v from "valibot";
import type { Tool } from "../../toolkit/context.ts";
import { ENCODING_FIELD, flag, optional, REV_FIELD, text, texts } from "../../util/fields.ts";
import type { ReadAnswer, ReadRequest } from "./types.ts";

export const readTool: Tool<ReadRequest, ReadAnswer> = {
  name: "read",
  description: "Read files, line ranges, or definitions by name, several in one call. Rows are line:text. " +
    'With no path a symbol is found anywhere: {"symbol":["Client/timeout","retry"]}.',
  shape: v.object({
    path: optional(texts(), 'Files, each with lines if wanted: "a.ts:10-20,40-60". With symbol, also folders.'),
    line_range: optional(text(), 'Only these lines, e.g. "10-20,40-60".'),
    symbol: optional(texts(), 'Only these definitions, e.g. "timeout" or "Client/timeout".'),
    doc: optional(flag(), "Add the comment above each definition."),
    brief: optional(flag(), "Leave out comments, imports, indentation and log text. Not for editing."),
    encoding: ENCODING_FIELD,
    rev: REV_FIELD,
  }),
  lean: {
    description: "Read definitions, lines or files; ask for all you need at once. " +
      '{"symbol":["Client/timeout","retry"]} needs no path or search first.',
    fields: {
      path: 'Files, or parts: "a.ts:10-20,40-60".',
      symbol: "Sought in path, if given.",
      brief: "A third shorter: no comments, imports, indentation or log text. Use it unless you will edit.",
    },
  },
  run: async (request, context) => new (await import("./read.ts")).Reading(request, context).answer(),
};
