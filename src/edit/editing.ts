// What edit and rollback share: which files may be written, and the order of locking, planning and writing them.
//
// plans.ts works out what each file is to hold, from the ops of ops.ts, and clipped.ts refuses rows that would cut a
// line short. locks.ts keeps other dowse processes off, and write.ts replaces the files. report.ts and diff.ts make the
// answer, whose types are in wire.ts.
import { Annotator } from "../answer/annotator.ts";
import { answerOf, stoppedAnswer } from "../answer/notices.ts";
import { MAX_READ_BYTES } from "../answer/spill.ts";
import type { Anchor } from "../answer/wire.ts";
import { disk, realPathOf, statOf } from "../fs/disk.ts";
import { RULES_FILE } from "../redact/rules.ts";
import { TextFile } from "../redact/text_file.ts";
import type { Context } from "../request/context.ts";
import type { FileGate } from "../request/gate.ts";
import { ANCHORS, type Snapshots } from "../state/snapshots.ts";
import type { Operation, UndoTransaction } from "../state/undo.ts";
import { equalBytes } from "../util/bytes.ts";
import { contentOf } from "../util/encoding.ts";
import { badInput, causeOf, DowseError } from "../util/errors.ts";
import { type Steps, wait } from "../util/steps.ts";
import { excerpt } from "../util/strings.ts";
import { isFolder, type Place } from "../walk/plan.ts";
import { FileLocks } from "./locks.ts";
import { type Outcome, type Report, reportOf } from "./report.ts";
import type { EditAnswer } from "./wire.ts";
import { type Change, commitAll, stageAll } from "./write.ts";

/** The most that one edit may change, as all of it is kept to undo it. */
const MAX_TARGETS = 10_000;
const MAX_TOTAL_BYTES = 128 * 1024 * 1024;

export interface Target extends Place {
  before: Uint8Array;
}

/** What a file is to hold, and its history from then on. */
export interface Plan extends Change {
  /** Rows for the answer. */
  remarks?: string[];
}

interface Prepared {
  plans: Plan[];
  /** The plans that are staged. */
  changes: Change[];
  report: Report;
}

/** One request that writes. */
export class Editing {
  readonly snapshots: Snapshots;
  readonly #context: Context;
  readonly #files: FileGate;
  readonly #locks = new FileLocks();
  readonly #annotator: Annotator;
  /** Gives tags without keeping snapshots, which must wait until it is known what the answer shows. */
  readonly #tagger: Annotator;
  readonly #isDryRun: boolean;

  constructor(context: Context, { dryRun = false }: { dryRun?: boolean } = {}) {
    const { files, snapshots } = context;
    if (!files.policy.onDisk || !snapshots) throw new DowseError("EDENIED", "only files on the disk can be written");
    this.snapshots = snapshots;
    this.#context = context;
    this.#isDryRun = dryRun;
    this.#files = files.forWriting();
    const wanted = { symbols: false, anchors: true };
    this.#annotator = new Annotator(wanted, context);
    this.#tagger = new Annotator(wanted, { ...context, snapshots: undefined });
  }

  /** Writes what `planning` comes to, unless the request is stopped before the first file changes. */
  async run(operation: Operation, planning: Steps<Plan[]>): Promise<EditAnswer> {
    const { deadline } = this.#context;
    const undo = this.snapshots.undo.begin(operation);
    let prepared: Prepared | undefined;
    try {
      prepared = await this.#drive(this.#prepare(planning, undo));
      // A cancel may be waiting to be delivered.
      if (deadline.shouldYield) await deadline.yieldToEventLoop();
      if (!prepared || deadline.reason) {
        return { ...stoppedAnswer(deadline.reason, "stopped before anything was written"), files: [], diff: "" };
      }
      commitAll(prepared.changes, this.#locks, undo);
    } finally {
      undo.end();
      this.#locks.release();
    }
    const { rows, cut, files, diff } = prepared.report;
    await this.noteAnchors(prepared.plans, (plan) => this.#bytesShown(plan));
    const notices = [...cut, ...this.#files.notices, ...this.#annotator.finish()];
    return { ...answerOf({ rows, notices, found: true }), files, diff };
  }

  /** Finds and reads the files. No other dowse writes them until `run` ends. */
  *open(paths: string[]): Steps<Target[]> {
    if (paths.length > MAX_TARGETS) throw tooLarge(`${MAX_TARGETS} files`);
    const places = new Map<string, Place>();
    for (const path of paths) {
      const place = yield* wait(this.#files.locate(path));
      if (places.has(place.real)) {
        throw badInput(`${excerpt(place.shown, 300)} is named twice: give all its ops in one target`, "targets");
      }
      places.set(place.real, place);
    }
    const rulesFile = realPathOf(this.#files.policy.root.real + RULES_FILE);
    for (const place of places.values()) yield* this.#checkWritable(place, rulesFile);
    if (!this.#isDryRun) yield* this.#locks.acquire([...places.values()]);
    const targets: Target[] = [];
    let totalBytes = 0;
    for (const place of places.values()) {
      const before = bytesOf(place);
      totalBytes += before.length;
      if (totalBytes > MAX_TOTAL_BYTES) throw tooLarge(`${MAX_TOTAL_BYTES / 1024 / 1024} MiB of files`);
      targets.push({ ...place, before });
      yield;
    }
    return targets;
  }

  anchorOf(place: Place, bytes: Uint8Array): Steps<Anchor | undefined> {
    return wait(this.#tagger.anchorOf(textFileOf(place, bytes)));
  }

  /** Keeps what the files' tags stand for. More than the store holds would only push the first out again. */
  noteAnchors<File extends Place>(files: File[], bytesShown: (file: File) => Uint8Array): Promise<void> {
    const { deadline } = this.#context;
    return this.snapshots.batchAnchors(async () => {
      for (const file of files.slice(0, ANCHORS.files).reverse()) {
        await this.#annotator.anchorOf(textFileOf(file, bytesShown(file)));
        if (deadline.shouldYield) await deadline.yieldToEventLoop();
      }
    });
  }

  /** All that takes time, the diff included, comes before the first file changes and so can be stopped. */
  *#prepare(planning: Steps<Plan[]>, undo: UndoTransaction): Steps<Prepared> {
    const plans = yield* planning;
    const anchored: Outcome[] = [];
    for (const plan of plans) anchored.push({ ...plan, anchor: yield* this.anchorOf(plan, this.#bytesShown(plan)) });
    const report = yield* reportOf(anchored, { isDryRun: this.#isDryRun, maxBytes: this.#context.settings.maxBytes });
    const changes = this.#isDryRun ? [] : plans.filter(({ before, after }) => !equalBytes(before, after));
    yield* stageAll(changes, this.#locks, undo);
    return { plans, changes, report };
  }

  async #drive<Result>(steps: Steps<Result>): Promise<Result | undefined> {
    const driven = this.#context.deadline.drive(steps);
    while (true) {
      const { done, value } = await driven.next();
      if (done) return value;
      this.#locks.renew();
    }
  }

  #bytesShown({ before, after }: Plan): Uint8Array {
    return this.#isDryRun ? before : after;
  }

  *#checkWritable(place: Place, rulesFile: string | undefined): Steps {
    const name = excerpt(place.shown || ".", 300);
    const refuse = (why: string): DowseError => new DowseError("EDENIED", `${name} cannot be edited: ${why}`, "path");
    if (isFolder(place)) throw badInput(`path ${name} is a folder; give a file`, "path");
    if ([place.real, place.shown].some((path) => /(^|\/)\.git(\/|$)/i.test(path))) throw refuse("it belongs to git");
    if (rulesFile && isSameFile(place.real, rulesFile)) throw refuse("it holds the rules of what is hidden");
    if (yield* wait(this.#files.isRedacted(place))) throw refuse("it has hidden text");
  }
}

/** Of a file that is known to have no redacted text. */
function textFileOf(place: Place, bytes: Uint8Array): TextFile {
  return new TextFile(place, contentOf(bytes), undefined);
}

function tooLarge(limit: string): DowseError {
  return badInput(`one edit may change ${limit} at most, so that it can be undone whole: send it in parts`, "targets");
}

function isSameFile(real: string, other: string): boolean {
  return other === real || statOf(other)?.inode === statOf(real)?.inode;
}

function bytesOf({ real, shown }: Place): Uint8Array {
  const name = excerpt(shown, 300);
  if ((statOf(real)?.size ?? 0) > MAX_READ_BYTES) throw badInput(`path ${name} is over 10 MiB`, "path");
  try {
    return disk.readFile(real);
  } catch (error) {
    throw new DowseError("ESOURCE", `path ${name} cannot be read: ${causeOf(error)}`, "path");
  }
}
