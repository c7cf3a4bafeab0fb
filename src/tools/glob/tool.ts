import * as v from "valibot";
import type { Stream, Tool } from "../../toolkit/context.ts";
import { SCOPE_FIELDS } from "../../toolkit/scope.ts";
import type { DoneEvent, FileEvent } from "../../toolkit/types.ts";
import { described, expressions, flag, oneOf, optional, whole } from "../../util/fields.ts";
import { fileEvents, glob } from "./glob.ts";
import type { GlobAnswer, GlobRequest, WalkRequest } from "./types.ts";

const PATTERN = 'Glob, e.g. "*.test.ts" (any depth) or "src/**/*.{js,css}".';
const WALK_FIELDS = {
  exclude: optional(expressions(), "Globs of files or folders to leave out."),
  limit: optional(whole(), "Default 200; 0 for all."),
  offset: optional(whole(), "Files to pass over."),
  ...SCOPE_FIELDS,
};

export const globTool: Tool<GlobRequest, GlobAnswer> = {
  name: "glob",
  description: "Find files by name or path pattern. One path a row. Skips ignored and hidden files. " +
    "For what files contain, use grep.",
  shape: v.object({
    pattern: described(expressions(), PATTERN),
    sort: optional(oneOf("path", "modified"), "modified puts the newest first."),
    hints: optional(flag(), "Name skipped files that match. Default true."),
    ...WALK_FIELDS,
  }),
  lean: {
    description: 'List files by name, e.g. {"pattern":"*retry*"}. With no slash, a glob matches at any depth.',
    fields: { pattern: "", offset: "", hidden: "", no_ignore: "" },
  },
  run: glob,
};

export const walkStream: Stream<WalkRequest, FileEvent | DoneEvent> = {
  name: "walk",
  shape: v.object({ pattern: optional(expressions(), PATTERN), ...WALK_FIELDS }),
  events: fileEvents,
};
