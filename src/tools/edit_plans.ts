// What a file is to hold after an edit or a rollback.
import { Buffer } from "node:buffer";
import { MAX_READ_BYTES } from "../answer/spill.ts";
import { applyOps, type Op, parseOps } from "../edit/ops.ts";
import { tagOf } from "../edit/tag.ts";
import { badInput, DowseError } from "../errors.ts";
import { isBinary } from "../scan/binary.ts";
import { clip } from "../scan/clip.ts";
import { contentOf } from "../scan/feed.ts";
import { splitLines } from "../scan/rows.ts";
import { counted, excerpt } from "../strings.ts";
import type { Context } from "./context.ts";
import type { EditAnswer, EditRequest, RollbackRequest } from "./edit_request.ts";
import { Editing, type Plan, snapshotOf, type Target } from "./editing.ts";
import { MAX_ANCHORED_BYTES } from "./marks.ts";

const STALE = { context: 3, rows: 60 };

function tagIn(spelled: string): string {
  return spelled.slice(-4).toUpperCase();
}

/** Says which target an error of its ops is about. */
function about<Result>(path: string, attempt: () => Result): Result {
  try {
    return attempt();
  } catch (error) {
    throw error instanceof DowseError ? badInput(`${excerpt(path, 300)}: ${error.message}`, error.field) : error;
  }
}

/** The rows around the lines that the ops name, as they are now. */
function rowsNear(ops: Op[], lines: string[]): string[] {
  const ranges = ops.map(({ verb, first, last }) =>
    verb === "tail" ? [lines.length, lines.length] : [Math.min(first, lines.length), last]
  );
  const isNear = (line: number): boolean =>
    ranges.some(([first, last]) => line >= first - STALE.context && line <= last + STALE.context);
  const rows = lines.flatMap((text, at) => isNear(at + 1) ? `${at + 1}:${clip(text).text}` : []);
  return rows.length > STALE.rows ? [...rows.slice(0, STALE.rows), "[read the file for the rest]"] : rows;
}

export function edit({ targets, dry_run: dryRun = false }: EditRequest, context: Context): Promise<EditAnswer> {
  const editing = new Editing(context);
  const snapshots = context.snapshots!;
  const opsOf = targets.map(({ path, ops }) => about(path, () => parseOps([ops].flat().join("\n"))));
  const staleness = async (target: Target, at: number): Promise<string[]> => {
    const name = excerpt(target.shown, 300);
    const content = contentOf(target.before);
    if (
      content.lead === undefined || target.before.length > MAX_ANCHORED_BYTES || isBinary(target.real, target.before)
    ) {
      throw badInput(`${name} cannot be edited: only UTF-8 text of 512 KiB or less can`, "path");
    }
    const tag = tagIn(targets[at].file_hash);
    const seen = snapshots.anchorsOf(target.real).find((snapshot) => snapshot.tag === tag);
    if (tagOf(content.text) === tag && (!seen || seen.base64 === target.before.toString("base64"))) return [];
    const { header, file_hash } = (await editing.marks.anchorOf(target, content))!;
    const lines = splitLines(content.text);
    const how = file_hash === tag ? ", in a way that keeps its tag (such as in trailing spaces)" : "";
    const words =
      `${name} has changed since #${tag}${how}, so nothing was written. It has ${counted(lines.length, "line")}; ` +
      `check the numbers and send file_hash ${file_hash}:`;
    return [words, header!, ...rowsNear(opsOf[at], lines)];
  };
  const planOf = (target: Target, at: number): Plan => {
    const { text, lead } = contentOf(target.before);
    const after = Buffer.from(lead + about(target.shown, () => applyOps(text, opsOf[at])));
    if (after.length > MAX_READ_BYTES) throw badInput(`${excerpt(target.shown, 300)} would be over 10 MiB`, "ops");
    return {
      ...target,
      after,
      history: [...snapshots.historyOf(target.real), { ...snapshotOf(target.before), isUndo: true }],
    };
  };
  return editing.run(targets.map(({ path }) => path), {
    dryRun,
    async plan(files) {
      const stale = (await Promise.all(files.map(staleness))).flat();
      if (stale.length > 0) throw new DowseError("ESTALE", stale.join("\n"), "file_hash");
      return files.map(planOf);
    },
  });
}

export function rollback({ path, file_hash }: RollbackRequest, context: Context): Promise<EditAnswer> {
  const editing = new Editing(context);
  const snapshots = context.snapshots!;
  const planOf = (target: Target): Plan => {
    const current = snapshotOf(target.before);
    const history = snapshots.historyOf(target.real);
    const known = [...history.toReversed(), ...snapshots.anchorsOf(target.real)].filter(({ base64 }) =>
      base64 !== current.base64
    );
    const wanted = file_hash === undefined
      ? known.find(({ isUndo }) => isUndo)
      : [...known, current].find(({ tag }) => tag === tagIn(file_hash));
    if (!wanted) {
      const lack = file_hash === undefined ? "no edit to undo" : `no snapshot #${tagIn(file_hash)}`;
      const tags = [...new Set(known.flatMap(({ tag }) => tag ?? []))].join(", ");
      const advice = tags ? `; these can be given as file_hash: ${tags}` : "";
      throw badInput(
        `${excerpt(target.shown, 300)} has ${lack}${advice}`,
        file_hash === undefined ? "path" : "file_hash",
      );
    }
    // Going back undoes the later edits too. Going to any other version is an edit, which can be undone in turn.
    const undoneFrom = wanted.isUndo ? history.indexOf(wanted) : history.length;
    const twins = new Set(known.filter(({ tag }) => tag === wanted.tag).map(({ base64 }) => base64));
    const remarks = [
      ...current.tag ? [`what it replaced is kept as #${current.tag}`] : [],
      ...file_hash && twins.size > 1 ? [`${twins.size} versions have that tag: this is the latest`] : [],
    ];
    const kept = history.flatMap((each, at) =>
      each === wanted ? [] : { ...each, isUndo: each.isUndo && at < undoneFrom }
    );
    return {
      ...target,
      remarks,
      after: Buffer.from(wanted.base64, "base64"),
      history: [...kept, { ...current, isUndo: !wanted.isUndo }],
    };
  };
  return editing.run([path], { dryRun: false, plan: (targets) => targets.map(planOf) });
}
