// What `edit`, `replace` and `rollback` share: which files may be written, and the order of locking and writing.
//
// A tool makes a `Plan` (plan.ts) for each file. hidden_text.ts may refuse it, and hard_links.ts adds the file's other
// names. transaction.ts records the plans, takes the locks of locks.ts, and has write.ts change the files. leftovers.ts
// and interruption.ts deal with killed edits. folders.ts lists a folder that goes. report.ts, diff.ts and
// syntax_check.ts make the answer. approval.ts asks the host first, if it wants that.
import { disk, fileIdOf, realPathOf, statOf } from "../fs/disk.ts";
import type { FileStat } from "../fs/file_system.ts";
import { asFolder, caseless, foldersOf, splitPath } from "../fs/path.ts";
import { withSlashes } from "../platform/windows.ts";
import { RULES_FILE } from "../redact/rules.ts";
import { TextFile } from "../redact/text_file.ts";
import { isBinary } from "../scan/binary.ts";
import type { Snapshots } from "../state/snapshots.ts";
import type { Context } from "../toolkit/context.ts";
import { cannotRead, type FileAccess } from "../toolkit/file_access.ts";
import { Annotator } from "../toolkit/matches/annotator.ts";
import { answerOf, stoppedAnswer } from "../toolkit/notices.ts";
import { MAX_READ_BYTES } from "../toolkit/spill.ts";
import type { Anchor } from "../toolkit/types.ts";
import { contentOf } from "../util/encoding.ts";
import { badInput, DowseError } from "../util/errors.ts";
import { type Steps, wait } from "../util/steps.ts";
import { excerpt } from "../util/strings.ts";
import { isFolder, type Place } from "../walk/plan.ts";
import { askApproval, checkStillLeadsTo } from "./approval.ts";
import { IN_GIT, withHardLinks } from "./hard_links.ts";
import { checkHiddenTextStays } from "./hidden_text.ts";
import { clearAbandoned } from "./leftovers.ts";
import { writing } from "./locks.ts";
import { type EditAnswer, type FolderPlan, isSame, type LockedFile, type Plan, type Report } from "./plan.ts";
import { type RollbackTarget, Transaction } from "./transaction.ts";
import { checkUnchanged } from "./write.ts";

/** The most that one edit may change, as all of it is kept to undo it. */
export const MAX_TARGETS = 10_000;
const MAX_TOTAL_BYTES = 128 * 1024 * 1024;
/** Each costs a write to the state folder, and a model will hardly use more of one answer's tags. */
const MAX_NOTED_ANCHORS = 200;

export interface FileRequest {
  path: string;
  field?: string;
  mayBeMissing?: boolean;
  /** The name will be deleted or moved, which for a link would affect the wrong file. */
  willBeRemoved?: boolean;
  /** The path means a symbolic link itself, and not what it leads to. */
  isLink?: boolean;
  /** It will not be read as text, so only the limit on a whole edit applies. */
  isAnySize?: boolean;
}

/** The outcome of planning. All slow work belongs in the planning, so that it can be stopped. */
export interface Planned {
  plans: Plan[];
  folders?: FolderPlan;
  report: Report;
  /** Absent for an edit. */
  undoing?: RollbackTarget;
}

export class Editing {
  readonly snapshots: Snapshots;
  readonly context: Context;
  readonly isDryRun: boolean;
  /** The workspace's real path. */
  readonly root: string;
  /** An edit's limits do not apply to its undo, since the edit may have grown files or reached their links. */
  readonly #isRollback: boolean;
  readonly #files: FileAccess;
  #transaction: Transaction;
  readonly #annotator: Annotator;
  readonly #opened = { files: 0, bytes: 0 };

  constructor(operation: "edit" | "rollback", context: Context, { dryRun = false } = {}) {
    const { files, snapshots } = context;
    if (!files.policy.onDisk || !snapshots) throw new DowseError("EDENIED", "only files on the disk can be written");
    this.snapshots = snapshots;
    this.isDryRun = dryRun;
    this.root = files.policy.root.real;
    this.#isRollback = operation === "rollback";
    this.context = context;
    this.#files = files.forWriting();
    this.#transaction = new Transaction(snapshots, { root: this.root, isRollback: this.#isRollback });
    this.#annotator = new Annotator({ symbols: false, anchors: true }, context);
  }

  /** Runs `planning` and writes its plans, unless the request is stopped before the first file changes. */
  async run(planning: Steps<Planned>): Promise<EditAnswer> {
    const { deadline } = this.context;
    let prepared: Planned | undefined;
    try {
      prepared = await this.#drive(this.#prepare(planning));
      // A cancel may be waiting to be delivered.
      if (deadline.shouldYield) await deadline.yieldToEventLoop();
      if (!prepared || deadline.reason) {
        return { ...stoppedAnswer(deadline.reason, "stopped before anything was written"), files: [], diff: "" };
      }
      this.#transaction.commit();
    } finally {
      this.#transaction.end();
    }
    const { rows, notices: own, files, diff } = prepared.report;
    const tagged = new Set(files.flatMap(({ path, file_hash }) => file_hash ? path : []));
    const listed = prepared.plans.filter(({ shown }) => tagged.has(shown));
    await this.noteAnchors(listed.map((plan) => [plan, this.#bytesShown(plan)]));
    const notices = [...own, ...this.#transaction.notices, ...this.#annotator.finish()];
    return { ...answerOf({ rows, notices, found: true }), files, diff };
  }

  /** Finds and reads the files. No other dowse writes them until `run` ends. It may be called again for others. */
  *open(wanted: FileRequest[]): Steps<LockedFile[]> {
    // A move counts once.
    this.#opened.files += wanted.filter(({ field }) => field !== "move_to").length;
    this.#checkLimits();
    const places = new Map<string, Place>();
    for (const each of wanted) {
      const place = yield* this.locate(each);
      const earlier = places.get(place.real);
      if (earlier) throw namedTwice(earlier, place, each, wanted[[...places.keys()].indexOf(place.real)]);
      places.set(place.real, place);
      if (each.isLink && each.willBeRemoved) yield* this.#checkNoRuleNeeds(place);
    }
    yield* this.#checkAllWritable([...places.values()]);
    checkNoneIsAFolder(places);
    if (!this.isDryRun) yield* this.#transaction.begin([...places.values()]);
    const targets: LockedFile[] = [];
    for (const [at, place] of [...places.values()].entries()) {
      const stat = statOf(place.real);
      if ((stat?.size ?? 0) > (wanted[at].isAnySize ? Infinity : MAX_READ_BYTES)) {
        throw badInput(`path ${excerpt(place.shown, 300)} is over 10 MiB`, "path");
      }
      this.#opened.bytes += stat?.size ?? 0;
      checkLimits({ bytes: stat?.size });
      this.#checkLimits();
      const rules = wanted[at].isLink ? undefined : yield* this.#files.rulesOf(place);
      targets.push({ ...read(place, stat, wanted[at]), rules });
      yield;
    }
    return targets;
  }

  *locate({ path, field, mayBeMissing, willBeRemoved, isLink }: FileRequest): Steps<Place> {
    if (isLink) {
      const [folder, name] = splitPath(path);
      const { real, shown } = yield* this.locate({ path: folder.slice(0, -1) || ".", field, mayBeMissing });
      return { real: asFolder(real) + name, shown: (shown && asFolder(shown)) + name };
    }
    const place = yield* wait(this.#files.locate(path, field, { mayBeMissing }));
    if (willBeRemoved && disk.kindOf(this.#files.absolutePathOf(path)) === "link") {
      throw badInput(`${excerpt(path, 300)} is a link, which is neither deleted nor moved; name its file`, "path");
    }
    return place;
  }

  /** Throws if a folder may not be taken away from a place, or put there. */
  *checkMayChange({ real, shown }: Place): Steps {
    yield* this.#checkAllWritable([{ real: real.replace(/\/$/, ""), shown: shown.replace(/\/$/, "") }]);
  }

  /** Whether anything is there, even a broken link. */
  exists({ real }: Place): boolean {
    return statOf(real) !== undefined;
  }

  /** Keeps no snapshot: `noteAnchors` does that, once it is known which tags the answer shows. */
  anchorOf(place: Place, bytes: Uint8Array | undefined): Steps<Anchor | undefined> {
    if (bytes && (bytes.length > MAX_READ_BYTES || isBinary(place.real, bytes))) return wait(undefined);
    return wait(bytes && this.#annotator.anchorOf(textFileOf(place, bytes), { keepsSnapshot: false }));
  }

  /** Stores the contents behind the files' tags. */
  async noteAnchors(files: [Place, Uint8Array | undefined][]): Promise<void> {
    const { deadline } = this.context;
    for (const [file, bytes] of files.slice(0, MAX_NOTED_ANCHORS)) {
      if (bytes) await this.#annotator.anchorOf(textFileOf(file, bytes));
      if (deadline.shouldYield) await deadline.yieldToEventLoop();
    }
  }

  anchorAfter(plan: Plan): Steps<Anchor | undefined> {
    return this.anchorOf(plan, this.#bytesShown(plan));
  }

  #bytesShown({ before, after }: Plan): Uint8Array | undefined {
    return this.isDryRun ? before : after;
  }

  *#prepare(planning: Steps<Planned>): Steps<Planned> {
    const { root } = this;
    if (!this.isDryRun) clearAbandoned(root);
    const planned = yield* planning;
    // A rollback only brings back what was there.
    if (!this.#isRollback) yield* checkHiddenTextStays(planned.plans);
    const { plans, added, notices } = yield* withHardLinks(planned.plans, root);
    yield* this.#checkAllWritable(added);
    planned.report.notices.push(...notices);
    if (this.isDryRun) return planned;
    if (this.context.approveWrite) yield* this.#awaitApproval(plans, planned.folders);
    yield* this.#transaction.stage(plans, planned.undoing, planned.folders);
    return planned;
  }

  /** A person may take hours, so nothing is locked or recorded meanwhile, and the files are checked again after. */
  *#awaitApproval(plans: Plan[], { made, removed }: FolderPlan = { made: [], removed: [] }): Steps {
    const changes = plans.filter(({ before, after }) => !isSame(before, after));
    const folders = [...made, ...removed];
    if (changes.length + folders.length === 0) return;
    this.#transaction = this.#transaction.restart();
    yield* askApproval(changes, folders, this.context);
    for (const place of [...changes, ...folders]) {
      checkStillLeadsTo(place);
      yield;
    }
    yield* this.#transaction.begin(changes);
    for (const change of changes) {
      writing(change.shown, () => checkUnchanged(change));
      yield;
    }
  }

  async #drive<Result>(steps: Steps<Result>): Promise<Result | undefined> {
    const driven = this.context.deadline.drive(steps);
    while (true) {
      const { done, value } = await driven.next();
      if (done) return value;
      this.#transaction.keepAlive();
    }
  }

  #checkLimits(): void {
    if (!this.#isRollback) checkLimits(this.#opened);
  }

  /** A rule may reach a file through a link, and would lose it if the link went. */
  *#checkNoRuleNeeds({ real, shown }: Place): Steps {
    const target = realPathOf(real);
    if (target === undefined || !target.startsWith(this.root)) return;
    const rules = yield* wait(this.#files.redaction());
    const mayBeNeeded = statOf(target)?.kind === "folder"
      ? !rules || rules.atRoot.sets.length > 0 || rules.hasRulesOnTheWay
      : (yield* this.#files.rulesOf({ real, shown }))?.isRuled;
    if (!mayBeNeeded) return;
    const message = `${excerpt(shown, 300)} is a link through which a redaction rule may hide text, so it must stay`;
    throw new DowseError("EDENIED", message, "path");
  }

  *#checkAllWritable(places: Place[]): Steps {
    const path = this.root + RULES_FILE;
    const rulesId = idOf(realPathOf(path) ?? path);
    for (const place of places) yield* this.#checkWritable(place, rulesId);
  }

  *#checkWritable(place: Place, rulesId: string | undefined): Steps {
    const name = excerpt(place.shown || ".", 300);
    const refuse = (why: string): DowseError => new DowseError("EDENIED", `${name} cannot be edited: ${why}`, "path");
    if (isFolder(place)) throw badInput(`path ${name} is a folder; give a file`, "path");
    if ([place.real, place.shown].some((path) => IN_GIT.test(caseless(path)))) throw refuse("it belongs to git");
    const isRules = [place.real, place.shown].some((path) => caseless(splitPath(path)[1]) === caseless(RULES_FILE)) ||
      (rulesId && idOf(place.real) === rulesId);
    if (isRules) throw refuse("it holds the redaction rules");
    if ((yield* this.#files.rulesOf(place))?.isLocked) throw refuse("it has hidden text");
  }
}

/** Use the result only for tags and parsing, since nothing in it is redacted. */
export function textFileOf(place: Place, bytes: Uint8Array): TextFile {
  return new TextFile(place, contentOf(bytes), undefined);
}

export function checkLimits({ files = 0, bytes = 0 }: { files?: number; bytes?: number }): void {
  if (files > MAX_TARGETS) throw tooLarge(`${MAX_TARGETS} files`);
  if (bytes > MAX_TOTAL_BYTES) throw tooLarge(`${MAX_TOTAL_BYTES / 1024 / 1024} MiB of files`);
}

export function tooLarge(limit: string): DowseError {
  return badInput(`one edit may change ${limit} at most, so that it can be undone whole: send it in parts`, "targets");
}

function idOf(path: string): string | undefined {
  const stat = statOf(path);
  return stat && fileIdOf(stat);
}

/** Returns undefined unless `path`, which leads to the place, spells its name in another case. */
export function respellingError({ shown }: Place, path: string): DowseError | undefined {
  const [name, wanted] = [shown.replace(/\/$/, ""), withSlashes(path)].map((each) => splitPath(each)[1]);
  if (name === wanted || caseless(name) !== caseless(wanted)) return undefined;
  const message = `${excerpt(path, 300)} is the same name as ${
    excerpt(name)
  } on this disk: move it to a third name first`;
  return badInput(message, "targets");
}

function namedTwice(first: Place, { shown }: Place, later: FileRequest, earlier: FileRequest): DowseError {
  const { path, field } = later;
  const isReused = [earlier, later].some((each) => each.willBeRemoved) && (earlier.mayBeMissing || later.mayBeMissing);
  const advice = isReused
    ? "a path that is moved or deleted is free only for the next edit, so send two"
    : field === "move_to"
    ? "a move needs a path that is free"
    : "give all its ops in one target";
  return (field === "move_to" ? respellingError(first, path) : undefined) ??
    badInput(`${excerpt(shown, 300)} is named twice: ${advice}`, "targets");
}

function checkNoneIsAFolder(places: Map<string, Place>): void {
  for (const { real, shown } of places.values()) {
    const above = foldersOf(real).map((folder) => places.get(folder.slice(0, -1))).find(Boolean);
    if (above) {
      throw badInput(`${excerpt(above.shown, 300)} cannot both be a file and hold ${excerpt(shown)}`, "targets");
    }
  }
}

function read({ real, shown }: Place, stat: FileStat | undefined, { mayBeMissing, isLink }: FileRequest): LockedFile {
  if (!stat && mayBeMissing) return { real, shown, before: undefined, isLink };
  if (stat?.kind === "link" && !isLink) {
    throw new DowseError("ESTALE", `${excerpt(shown, 300)} is a broken link`, "path");
  }
  if (isLink && stat?.kind !== "link") {
    throw new DowseError("ESTALE", `${excerpt(shown, 300)} is no longer a link`, "path");
  }
  try {
    if (isLink) return { real, shown, before: disk.readLink(real), isLink };
    // Some disks give several files one number, so it is trusted only where the file is known to have other names.
    const names = stat && stat.links > 1 && { inode: fileIdOf(stat), links: stat.links };
    return { real, shown, before: disk.readFile(real), ...names };
  } catch (error) {
    throw cannotRead({ real, shown }, error);
  }
}
