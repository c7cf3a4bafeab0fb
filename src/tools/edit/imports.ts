// Adds to an edit the imports that its moves rewrite, and finds what its moves and deletions leave outdated.
import { type AffectedFile, type Consequences, followMoves, type MoveRequest } from "../../graph/moves/moves.ts";
import { Relocation } from "../../graph/moves/relocation.ts";
import { baseNameOf, folderOf, joined } from "../../graph/project.ts";
import { TextFile } from "../../redact/text_file.ts";
import { WorkspaceGraph } from "../../toolkit/code_graph.ts";
import { notice } from "../../toolkit/notices.ts";
import type { Notice } from "../../toolkit/types.ts";
import { decodeUtf8, encodeUtf8 } from "../../util/bytes.ts";
import { contentOf } from "../../util/encoding.ts";
import { DowseError } from "../../util/errors.ts";
import { type Steps, wait } from "../../util/steps.ts";
import { excerpt, splitLines } from "../../util/strings.ts";
import { isFolder, type Place } from "../../walk/plan.ts";
import type { Editing } from "../../write/editing.ts";
import { redactorOf, visibleTextOf } from "../../write/hidden_text.ts";
import { isSame, type LockedFile, textOf } from "../../write/plan.ts";
import type { Removal } from "./folders.ts";

/** What becomes of one file. */
export interface Change {
  file: LockedFile;
  /** Where it moves to. */
  place?: LockedFile;
  after: Uint8Array | undefined;
  /** No target names the file itself, so the answer gives it no row of its own. */
  isImplied?: boolean;
}

export interface Followed extends Omit<Consequences, "files"> {
  /** Each with its lines as they will be, and as they may be shown. */
  files: (Pick<AffectedFile, "newPath" | "sites"> & { lines: string[] })[];
  /** Moved links that will lead elsewhere. */
  strayLinks: string[];
  /** What the search for importers could not reach. */
  notices: Notice[];
}

/** Updates `changes`, and adds one for each further file whose imports are rewritten. */
export function* followRemovals(removals: Removal[], changes: Change[], editing: Editing): Steps<Followed> {
  // The graph knows files by their real path, whatever link a target was named through.
  const pathOf = ({ real }: Place): string => real.slice(editing.root.length).replace(/\/$/, "");
  const moves = removals.map(({ task, from, to }) => (
    { from: pathOf(from), to: to && pathOf(to), isFolder: isFolder(from), rewrites: task.imports !== false }
  ));
  const edited: MoveRequest["edited"] = new Map();
  for (const { file, after } of changes) {
    if (!after || isSame(file.before, after)) continue;
    const text = new TextFile(file, contentOf(after), yield* redactorOf(file, after));
    edited.set(pathOf(file), { file: text, oldText: file.before ? contentOf(file.before).text : "" });
  }
  const removed = changes.filter(({ place, after }) => place || !after);
  const sources = new WorkspaceGraph(editing.context);
  const { files, ...consequences } = yield* wait(followMoves(sources.graph, {
    moves,
    files: removed.flatMap(({ file }) => file.isLink ? [] : pathOf(file)),
    edited,
    rootName: baseNameOf(editing.root),
  }));

  const byPath = new Map(changes.map((change) => [pathOf(change.file), change]));
  const further = files.filter(({ path, change }) => change && !byPath.has(path));
  for (const file of further.length > 0 ? yield* editing.open(further.map(({ path }) => ({ path }))) : []) {
    changes.push({ file, after: file.before, isImplied: true });
    byPath.set(pathOf(file), changes[changes.length - 1]);
  }
  const shown: Followed["files"] = [];
  for (const { path, newPath, file, change, sites } of files) {
    const own = byPath.get(path);
    if (own && change) own.after = rewritten(own, change);
    // A moved file's text is shown by the rules of its old place, which a refusal may yet keep it in.
    const lines = own?.after ? splitLines(yield* visibleTextOf(own.file, own.after)) : file.lines();
    shown.push({ newPath, sites, lines });
    yield;
  }
  const relocation = new Relocation(moves);
  const strayLinks = removed.flatMap(({ file, place }) => {
    if (!file.isLink || !file.before || !place) return [];
    const target = decodeUtf8(file.before);
    const [old, now] = [file, place].map(({ real }) => target[0] === "/" ? target : joined(folderOf(real), target));
    const wanted = old.startsWith(editing.root)
      ? editing.root + relocation.placeOf(old.slice(editing.root.length))
      : old;
    return now === wanted ? [] : place.shown;
  });
  const notices = sources.notices("imports that it did not reach were not rewritten", { found: false });
  if (sources.lacksTrackedFiles) notices.push(notice("skipped", "imports in what is not checked out were not seen"));
  return { ...consequences, files: shown, strayLinks, notices };
}

function rewritten({ file, after }: Change, change: NonNullable<AffectedFile["change"]>): Uint8Array {
  const { text, lead } = textOf({ ...file, before: after });
  if (text === change.before) return encodeUtf8(lead + change.after);
  throw new DowseError("ESTALE", `${excerpt(file.shown, 300)} was changed by another program just now: try again`);
}
