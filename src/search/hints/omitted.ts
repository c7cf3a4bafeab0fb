// Looks into what a walk left out, by going on from each such entry as the walk would have with the right field set.
// What is left out in there is looked into in turn, so a match comes with all that it takes to reach it.
import { realPathOf } from "../../fs/disk.ts";
import { kindOfEntry } from "../../fs/file_system.ts";
import { splitPath } from "../../fs/path.ts";
import { isSkippedByName } from "../../scan/binary.ts";
import { AS_TEXT } from "../../scan/plan.ts";
import type { Steps } from "../../util/steps.ts";
import type { Cause, Omission } from "../../walk/omission.ts";
import type { WalkPlan } from "../../walk/plan.ts";
import type { WalkedFile, WalkRange } from "../../walk/walker.ts";
import type { Coverage } from "../coverage.ts";
import { walkRangeOf } from "../items.ts";
import type { Omitted } from "../report.ts";
import type { FileTest, Probe, Sample } from "./probe.ts";

/** A folder gets this much of the budget at a time, so that a huge one leaves some for the others. */
const FILES_PER_TURN = 100;
const USUAL_NAMES = /^\.(git(attributes|modules|keep)|dowse\.json|DS_Store)$/;
/** Where other version control keeps its copies. They would earn a word beside every match. */
const OTHER_HISTORIES = new Set([".svn", ".hg", ".jj", ".bzr", ".sl"]);

/** What stands between the request and a file. */
export interface Barriers {
  hidden?: boolean;
  rule?: Omission["rule"];
  pruned?: boolean;
  /** Git tracks files in the pruned folder, so a reader may expect them to be searched. */
  committed?: boolean;
  link?: boolean;
  binary?: boolean;
}

/** What each cause puts in the way; or that its entries are only named; or why nothing need be said of them. */
const TREATMENTS: Record<
  Cause,
  Barriers | "named" | "asked for" | "holds no text" | "searched anyway" | "always said"
> = {
  filtered: "asked for",
  git: "asked for",
  special: "holds no text",
  dangling: "holds no text",
  repeated: "searched anyway",
  outside: "named",
  hidden: { hidden: true },
  ignored: {},
  pruned: { pruned: true },
  committed: { pruned: true, committed: true },
  worktree: "always said",
  absent: "always said",
  submodule: "always said",
  link: { link: true },
  binary: { binary: true },
};

export function isIgnored({ rule, pruned, committed }: Barriers): boolean {
  return rule !== undefined || (pruned === true && !committed);
}

export interface SkippedEntry {
  path: string;
  barriers: Barriers;
}

export interface Findings {
  matches: SkippedEntry[];
  /** The links that lead outside the boundary, and those of a source, which has no way to follow them. */
  outside: string[];
  unfollowed: string[];
  /** The linked worktrees, and the submodules that are not checked out, that lie in what was left out. */
  worktrees: string[];
  submodules: string[];
  /** What could not be looked at whole. */
  unchecked: SkippedEntry[];
}

interface Pending extends SkippedEntry {
  /** A file, or what is left of a folder. */
  rest: WalkedFile | WalkRange[];
}

export interface OmittedProbeOptions {
  /** Leaves alone what is ignored, pruned or binary. */
  onlySurprising: boolean;
  /** Is shown each file that is read. */
  inspect?(sample: Sample): void;
}

export class OmittedProbe {
  readonly #findings: Omit<Findings, "matches"> = {
    outside: [],
    unfollowed: [],
    worktrees: [],
    submodules: [],
    unchecked: [],
  };
  /** By real path. */
  readonly #matches = new Map<string, SkippedEntry>();
  readonly #probe: Probe;
  readonly #options: OmittedProbeOptions;
  readonly #test: FileTest | undefined;
  /** The cheapest and likeliest first: files, hidden folders and links, ignored folders and binaries, pruned ones. */
  readonly #queues: Pending[][] = [[], [], [], []];
  readonly #plans = new Map<string, WalkPlan>();

  constructor(probe: Probe, options: OmittedProbeOptions) {
    const { scan } = probe.job;
    this.#probe = probe;
    this.#options = options;
    this.#test = scan && probe.testOf({ pattern: scan.pattern });
  }

  *run({ omissions, firstUnlisted }: Coverage): Steps<Findings> {
    for (const omitted of omissions) this.#add(omitted, {});
    while (!this.#probe.isSpent) {
      const pending = this.#queues.find((queue) => queue.length > 0)?.shift();
      if (!pending) break;
      // Each may be a link that leads to no file, and there may be many.
      yield;
      if (Array.isArray(pending.rest)) yield* this.#walk(pending, pending.rest);
      else yield* this.#examine(pending.rest, pending.barriers);
    }
    for (const omitted of firstUnlisted) this.#add(omitted, {});
    this.#findings.unchecked = this.#findings.unchecked.concat(...this.#queues);
    return { ...this.#findings, matches: [...this.#matches.values()] };
  }

  #add(omitted: Omit<Omitted, "kind">, above: Barriers): void {
    const { path, real, why, entry } = omitted;
    const treatment = TREATMENTS[why.cause];
    const { walk } = this.#probe.job;
    if (treatment === "named" && !isIgnored(above)) this.#findings.outside.push(path);
    if (why.cause === "worktree") this.#findings.worktrees.push(path);
    if (why.cause === "submodule") this.#findings.submodules.push(path);
    if (typeof treatment === "string") return;
    const barriers = { ...above, ...treatment, hidden: above.hidden || why.hidden, rule: above.rule ?? why.rule };
    if (this.#options.onlySurprising && (isIgnored(barriers) || barriers.binary)) return;
    const [folder, name] = splitPath(real.replace(/\/$/, ""));
    if (this.#options.onlySurprising && OTHER_HISTORIES.has(name)) return;
    if (why.cause === "link" && !walk.onDisk) {
      if (!isIgnored(barriers)) this.#findings.unfollowed.push(path);
    } else if (kindOfEntry(entry) === "file") {
      this.#queue({ path, barriers, rest: { folder, name, shown: path, named: false } });
    } else {
      this.#queue({ path, barriers, rest: [walkRangeOf(omitted, walk.starts)] });
    }
  }

  #queue(pending: Pending): void {
    const { barriers, rest } = pending;
    const ofFolder = barriers.pruned ? 3 : isIgnored(barriers) ? 2 : 1;
    this.#queues[Array.isArray(rest) ? ofFolder : barriers.binary ? 2 : 0].push(pending);
  }

  *#walk(pending: Pending, ranges: WalkRange[]): Steps {
    const { barriers } = pending;
    const { budget } = this.#probe;
    const end = budget.files - FILES_PER_TURN;
    const rest = yield* this.#probe.walk(this.#planPast(barriers), {
      file: (found) => this.#examine(found, barriers),
      omitted: ({ real, shown }, why, entry) => this.#add({ path: shown, real, why, entry }, barriers),
      unreadable: (path) => this.#findings.unchecked.push({ path, barriers }),
      hasEnough: () => budget.files <= end,
    }, ranges);
    if (rest.length > 0) this.#queue({ ...pending, rest });
  }

  *#examine(found: WalkedFile, barriers: Barriers): Steps<true> {
    const { onlySurprising, inspect } = this.#options;
    const path = found.shown;
    if (!this.#test) {
      this.#probe.budget.files--;
      // Every project has these, so a listing surprises nobody by leaving them out.
      const isUsual = USUAL_NAMES.test(found.name) || this.#probe.job.walk.ignoreFiles.includes(found.name);
      if (!onlySurprising || !isUsual) this.#noteMatch(found, barriers);
      return true;
    }
    if (onlySurprising && isSkippedByName(AS_TEXT.binary.walked, found.name)) return true;
    const sample = yield* this.#probe.read(found, this.#planPast(barriers));
    if (!sample) {
      this.#findings.unchecked.push({ path, barriers });
      return true;
    }
    inspect?.(sample);
    const match = yield* this.#test(sample);
    if (match === "text") this.#noteMatch(found, barriers);
    else if (match && !onlySurprising) this.#noteMatch(found, { ...barriers, binary: true });
    return true;
  }

  /** A file that links lead to counts once, and under its own name if that is met. */
  #noteMatch({ folder, name, shown }: WalkedFile, barriers: Barriers): void {
    const own = folder + name;
    const real = this.#planPast(barriers).follows && realPathOf(own) || own;
    if (real === own || !this.#matches.has(real)) this.#matches.set(real, { path: shown, barriers });
  }

  /** The walk with the fields set that lift these barriers. */
  #planPast(barriers: Barriers): WalkPlan {
    const { walk } = this.#probe.job;
    const lifted = {
      hidden: walk.hidden || barriers.hidden === true,
      noIgnore: walk.noIgnore || isIgnored(barriers),
      prune: barriers.committed ? [] : walk.prune,
      follows: walk.follows ?? (barriers.link ? { within: walk.boundary, once: true } : undefined),
    };
    const key = [lifted.hidden, isIgnored(barriers), barriers.committed, !lifted.follows].join();
    const ignorePolicy = isIgnored(barriers) ? undefined : walk.ignorePolicy;
    const plan = this.#plans.get(key) ?? { ...walk, ...lifted, ignorePolicy };
    this.#plans.set(key, plan);
    return plan;
  }
}
