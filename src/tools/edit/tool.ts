import * as v from "valibot";
import type { Tool } from "../../toolkit/context.ts";
import { described, expressions, flag, optional, tag, text, unlisted } from "../../util/fields.ts";
import type { EditAnswer } from "../../write/plan.ts";
import type { AnyChange } from "./tasks.ts";

const OPS = 'A script of rows: "replace N..M:", "replace N:", "delete N..M", "delete N", "insert before N:", ' +
  '"insert after N:", "insert head:", "insert tail:". Each new line is a row that starts with "+". ' +
  "Numbers refer to the tagged version and must not overlap.";

const TARGET = v.strictObject({
  path: text(),
  file_hash: v.optional(tag({ orEmpty: true })),
  ops: optional(expressions(), OPS),
  old: optional(text(), "In place of file_hash and ops: text that occurs once."),
  new: optional(text(), "What replaces old."),
  create: optional(text(), "The text of a new file."),
  delete: optional(flag(), "Delete this file or folder. Needs no tag."),
  move_to: optional(text(), "The whole new path of this file or folder. Needs no tag, and may go with ops or old."),
  imports: unlisted(v.optional(flag())),
}, "an object");
const TARGETS = v.pipe(v.array(TARGET, "an array of targets"), v.minLength(1, "an array of one target or more"));

export const editTool: Tool<AnyChange, EditAnswer> = {
  name: "edit",
  description: "Change files by line number, against the tag in a ¶path#TAG row of grep, code_search or read. " +
    "Or replace old text by new, create a file, or delete or move a file or folder. " +
    "A move also rewrites the imports of and in it (TypeScript, JavaScript, Python), and lists other mentions. " +
    "All targets are written or none. A stale tag is refused, with the current tag and lines.",
  writes: true,
  shape: v.object({
    targets: described(TARGETS, "One for each file."),
    dry_run: optional(flag(), "Only check, and show the diff."),
    rebase: optional(flag(), "Take an older tag, if nothing has changed near the ops."),
    imports: optional(flag(), "false: a move leaves imports as they are."),
  }),
  lean: {
    description: "Change, create, delete or move files, all or none. move_to also fixes imports (TS, JS, Python), " +
      "and lists every other mention. " +
      "file_hash is the TAG of a path#TAG row, e.g. " +
      '{"targets":[{"path":"a.ts","file_hash":"AE23","ops":"replace 4..5:\\n+new line\\ndelete 9"}]}.',
    fields: {
      targets: 'ops also takes "insert before N:", "insert after N:", "insert head:", "insert tail:". ' +
        "Numbers are those of the tagged version, which may be an older one. " +
        "old (text that occurs once) with new, create (a new file's text), delete and move_to " +
        "(a file or folder) need no tag.",
    },
  },
  run: async (request, context) => (await import("./edit.ts")).edit(request, context),
};
