import { Buffer } from "node:buffer";
import * as v from "valibot";
import { Coverage } from "../search/coverage.ts";
import { limitOf, notice } from "../answer/notices.ts";
import { type Drawing, Outline, type TreeEntry } from "../answer/folder_tree.ts";
import { fitAnswer, roomFor } from "../answer/spill.ts";
import type { Answer, Notice } from "../answer/wire.ts";
import { badInput } from "../util/errors.ts";
import { NO_BOUNDS } from "../search/job.ts";
import { runJob } from "../search/parallel/run.ts";
import { excerpt, listedInWords } from "../util/strings.ts";
import { isFolder } from "../walk/plan.ts";
import type { Context, Tool } from "../request/context.ts";
import { flag, listOf, optional, texts, whole } from "../util/fields.ts";
import { planWalk, type Scope, SCOPE_FIELDS } from "../request/scope.ts";

const DEFAULT_DEPTH = 3;
const DEFAULT_LIMIT = 500;

/** An outline of a folder. */
export interface TreeRequest extends Scope {
  /** How many levels to show, from 1 to 50. 3 by default. */
  max_depth?: number;
  /** False shows folders only. */
  include_files?: boolean;
  /** Shows only the files that match this glob. */
  pattern?: string | string[];
  /** The most entries to show. 500 by default; 0 lifts it. */
  limit?: number;
}

/** The answer of `tree`. */
export interface TreeAnswer extends Answer {
  /** Exactly the entries shown, in their order. */
  entries: TreeEntry[];
}

export const treeTool: Tool<TreeRequest, TreeAnswer> = {
  name: "tree",
  description: "Show the layout of a folder. Use it first in an unknown project; to find files by name, use glob. " +
    "If it is too large, deep folders are folded and say how much they hold.",
  shape: v.object({
    max_depth: optional(whole(1, 50), "Levels to show. Default 3."),
    include_files: optional(flag(), "False shows folders only."),
    pattern: optional(texts(), "Only files that match this glob."),
    limit: optional(whole(), "Most entries. Default 500; 0 for all."),
    ...SCOPE_FIELDS,
  }),
  run: tree,
};

async function tree(request: TreeRequest, context: Context): Promise<TreeAnswer> {
  const { max_depth: maxDepth = DEFAULT_DEPTH, include_files: includesFiles = true, pattern } = request;
  const { settings, deadline } = context;
  const walk = { ...await planWalk(request, { globs: { pattern }, onNamedFiles: true }, context), maxDepth };
  const file = walk.starts.find((start) => !isFolder(start));
  if (file) throw badInput(`path ${excerpt(file.shown, 300)} is a file; give a folder, or use read`, "path");
  const limit = limitOf(request.limit ?? DEFAULT_LIMIT, settings.maxResults);
  const maxEntries = Math.min(limit.value, roomFor(settings));
  const outline = new Outline(walk.starts.map(({ shown }) => shown), { maxDepth, maxEntries });
  const coverage = new Coverage();
  const job = { walk, tells: { folders: true }, tuning: settings.tuning };
  for await (const batch of runJob(job, { ...context, quota: () => NO_BOUNDS })) {
    if (batch === "stopped") coverage.stopped = deadline.reason;
    else {
      for (const finding of batch.findings) {
        if (finding.skipped) coverage.note(finding);
        else if (includesFiles || finding.count === 0) outline.add(finding.path);
      }
    }
  }
  const notices = coverage.notices("an entry it did not reach is not here");
  const globs = listedInWords(listOf(pattern));
  if (globs && outline.holds.every(({ files }) => files === 0) && outline.holds.some(({ isPartial }) => isPartial)) {
    notices.push(
      notice("hint", `hint: no file down to max_depth ${maxDepth} matched ${globs}; glob looks at every depth`),
    );
  }
  return fitAnswer((maxBytes) => {
    const wanted = Math.min(maxEntries, outline.total);
    const { drawing: { rows, entries }, isFull } = drawWithin(outline, wanted, maxBytes);
    const more = `${outline.total - entries.length} more, folded or cut`;
    const bound: Notice = isFull
      ? notice("bytes_reached", `${more}: the answer was full at ${maxBytes} bytes, give a folder as path`)
      : notice("limit_reached", `${more}: give a folder as path${limit.isCeiling ? "" : " or raise limit"}`);
    return {
      rows,
      notices: entries.length < outline.total ? [bound, ...notices] : notices,
      found: outline.total > 0 || (!globs && coverage.isEmpty),
      nothing: `no path matched ${globs}`,
      fields: { entries },
    };
  }, settings);
}

/** The drawing of `wanted` entries or, if that is over `maxBytes`, of as many as fit. */
function drawWithin(outline: Outline, wanted: number, maxBytes: number): { drawing: Drawing; isFull: boolean } {
  const fits = ({ rows }: Drawing): boolean => Buffer.byteLength(rows.join("\n")) <= maxBytes;
  const drawing = outline.draw(wanted);
  if (fits(drawing)) return { drawing, isFull: false };
  let fitting = 0;
  for (let tooMany = wanted; tooMany - fitting > 1;) {
    const middle = (fitting + tooMany) >> 1;
    if (fits(outline.draw(middle))) fitting = middle;
    else tooMany = middle;
  }
  return { drawing: outline.draw(fitting), isFull: true };
}
