// Searches what a walk skipped, by resuming from each skipped entry as if the right option had been set. Entries
// skipped inside those are searched in turn, so each match comes with every option needed to reach it.
import { realPathOf } from "../../fs/disk.ts";
import { kindOfEntry } from "../../fs/file_system.ts";
import { splitPath } from "../../fs/path.ts";
import { isSkippedByName } from "../../scan/binary.ts";
import { AS_TEXT } from "../../scan/plan.ts";
import { getOrInsert } from "../../util/maps.ts";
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
/** The metadata folders of other version control systems. Their copies would add a hint to every match. */
const OTHER_HISTORIES = new Set([".svn", ".hg", ".jj", ".bzr", ".sl"]);

/** The reasons for which a file was skipped. */
export interface SkipReasons {
  hidden?: boolean;
  rule?: Omission["rule"];
  pruned?: boolean;
  /** Git tracks files in the pruned folder, so a reader may expect them to be searched. */
  committed?: boolean;
  link?: boolean;
  binary?: boolean;
}

/** For each cause: its skip reasons; or that its entries are only named; or why they need no hint. */
const TREATMENTS: Record<
  Cause,
  SkipReasons | "named" | "asked for" | "holds no text" | "searched anyway" | "always said"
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

export function isIgnored({ rule, pruned, committed }: SkipReasons): boolean {
  return rule !== undefined || (pruned === true && !committed);
}

export interface SkippedEntry {
  path: string;
  reasons: SkipReasons;
}

export interface Findings {
  matches: SkippedEntry[];
  /** The links that lead outside the boundary, and the links of a source, which cannot be followed. */
  outside: string[];
  unfollowed: string[];
  /** The linked worktrees, and the submodules that are not checked out, that lie in what was left out. */
  worktrees: string[];
  submodules: string[];
  /** The entries that could not be checked completely. */
  unchecked: SkippedEntry[];
}

interface Pending extends SkippedEntry {
  /** A file, or what is left of a folder. */
  rest: WalkedFile | WalkRange[];
}

export interface OmittedProbeOptions {
  /** Skips what is ignored, pruned or binary. */
  onlySurprising: boolean;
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
      else yield* this.#examine(pending.rest, pending.reasons);
    }
    for (const omitted of firstUnlisted) this.#add(omitted, {});
    this.#findings.unchecked = this.#findings.unchecked.concat(...this.#queues);
    return { ...this.#findings, matches: [...this.#matches.values()] };
  }

  #add(omitted: Omit<Omitted, "kind">, above: SkipReasons): void {
    const { path, real, why, entry } = omitted;
    const treatment = TREATMENTS[why.cause];
    const { walk } = this.#probe.job;
    if (treatment === "named" && !isIgnored(above)) this.#findings.outside.push(path);
    if (why.cause === "worktree") this.#findings.worktrees.push(path);
    if (why.cause === "submodule") this.#findings.submodules.push(path);
    if (typeof treatment === "string") return;
    const reasons = { ...above, ...treatment, hidden: above.hidden || why.hidden, rule: above.rule ?? why.rule };
    if (this.#options.onlySurprising && (isIgnored(reasons) || reasons.binary)) return;
    const [folder, name] = splitPath(real.replace(/\/$/, ""));
    if (this.#options.onlySurprising && OTHER_HISTORIES.has(name)) return;
    if (why.cause === "link" && !walk.onDisk) {
      if (!isIgnored(reasons)) this.#findings.unfollowed.push(path);
    } else if (kindOfEntry(entry) === "file") {
      this.#queue({ path, reasons, rest: { folder, name, shown: path, named: false } });
    } else {
      this.#queue({ path, reasons, rest: [walkRangeOf(omitted, walk.starts)] });
    }
  }

  #queue(pending: Pending): void {
    const { reasons, rest } = pending;
    const ofFolder = reasons.pruned ? 3 : isIgnored(reasons) ? 2 : 1;
    this.#queues[Array.isArray(rest) ? ofFolder : reasons.binary ? 2 : 0].push(pending);
  }

  *#walk(pending: Pending, ranges: WalkRange[]): Steps {
    const { reasons } = pending;
    const { budget } = this.#probe;
    const end = budget.files - FILES_PER_TURN;
    const rest = yield* this.#probe.walk(this.#planIncluding(reasons), {
      file: (found) => this.#examine(found, reasons),
      omitted: ({ real, shown }, why, entry) => this.#add({ path: shown, real, why, entry }, reasons),
      unreadable: (path) => this.#findings.unchecked.push({ path, reasons }),
      hasEnough: () => budget.files <= end,
    }, ranges);
    if (rest.length > 0) this.#queue({ ...pending, rest });
  }

  *#examine(found: WalkedFile, reasons: SkipReasons): Steps<true> {
    const { onlySurprising, inspect } = this.#options;
    const path = found.shown;
    if (!this.#test) {
      this.#probe.budget.files--;
      // Every project has these files, so nobody is surprised when a listing omits them.
      const isUsual = USUAL_NAMES.test(found.name) || this.#probe.job.walk.ignoreFiles.includes(found.name);
      if (!onlySurprising || !isUsual) this.#noteMatch(found, reasons);
      return true;
    }
    if (onlySurprising && isSkippedByName(AS_TEXT.binary.walked, found.name)) return true;
    const sample = yield* this.#probe.read(found, this.#planIncluding(reasons));
    if (!sample) {
      this.#findings.unchecked.push({ path, reasons });
      return true;
    }
    inspect?.(sample);
    const match = yield* this.#test(sample);
    if (match === "text") this.#noteMatch(found, reasons);
    else if (match && !onlySurprising) this.#noteMatch(found, { ...reasons, binary: true });
    return true;
  }

  /** A file reached through several links counts once, under its own name if that is visited. */
  #noteMatch({ folder, name, shown }: WalkedFile, reasons: SkipReasons): void {
    const own = folder + name;
    const real = this.#planIncluding(reasons).follows && realPathOf(own) || own;
    if (real === own || !this.#matches.has(real)) this.#matches.set(real, { path: shown, reasons });
  }

  /** The walk's plan with the options set that override these skip reasons. */
  #planIncluding(reasons: SkipReasons): WalkPlan {
    const { walk } = this.#probe.job;
    const lifted = {
      hidden: walk.hidden || reasons.hidden === true,
      noIgnore: walk.noIgnore || isIgnored(reasons),
      prune: reasons.committed ? [] : walk.prune,
      follows: walk.follows ?? (reasons.link ? { within: walk.boundary, once: true } : undefined),
    };
    const key = [lifted.hidden, isIgnored(reasons), reasons.committed, !lifted.follows].join();
    const ignorePolicy = isIgnored(reasons) ? undefined : walk.ignorePolicy;
    return getOrInsert(this.#plans, key, () => ({ ...walk, ...lifted, ignorePolicy }));
  }
}
