// Walks depth first, in path order. It can stop after any entry and hand the rest back as plain data (`WalkRange`),
// which is how a walk is paced and shared among threads.
//
// A `WalkPlan` (plan.ts) says where to start and with which filters. For each entry the walker asks folders.ts, which
// weighs the ignore files in force (ignore_rules.ts) against what the request selects: selection.ts for the globs and
// types of a tool (globs.ts, types.ts), flag_selection.ts for those of the rg and grep front ends. All of them match
// one name at a time through rule_cursor.ts, with the patterns of wildcard.ts. links.ts says where a link leads.
// tracked.ts says what git tracks, which git's ignore rules do not hide, and absent.ts what of that is not on the disk.
//
// The visitor is told of each entry exactly once: as a file, a folder, unreadable, or omitted (omission.ts).
import type { FileRun } from "../fs/disk.ts";
import { type Entry, type FileSystem, kindOfEntry, nameOfEntry } from "../fs/file_system.ts";
import { withoutOwnFiles } from "../fs/own_files.ts";
import { splitPath } from "../fs/path.ts";
import { causeOf, DowseError } from "../util/errors.ts";
import { type Steps, wait } from "../util/steps.ts";
import { sortByCodePoint } from "../util/strings.ts";
import { absentEntries, wholeFolder } from "./absent.ts";
import { EnteredFolders } from "./entered.ts";
import { type Folder, Folders } from "./folders.ts";
import { Links } from "./links.ts";
import type { Omission } from "./omission.ts";
import { isFolder, type Place, type WalkPlan } from "./plan.ts";

/** Part of a walk: a whole start, or some entries of the folder at `below` under it. */
export interface WalkRange {
  start: number;
  part?: { below: string; entries: Entry[]; noRuleMatches: boolean };
}

export interface WalkedFile {
  /** The real path of the file's folder. */
  folder: string;
  name: string;
  shown: string;
  named: boolean;
}

export interface Visitor {
  /** Returns false to leave the file for later, which ends this part of the walk. */
  file(file: WalkedFile): Visit;
  /** Whether it takes runs of files by `skim`, which is far cheaper where few of them are of interest. */
  readonly skims?: boolean;
  /** False for a file that must go to `file`, even if it cannot match. */
  maySkim?(folder: string, name: string): boolean;
  /**
   * Moves `run.next` past the files that cannot match. Returns the visit of the file at which it stops, if that is
   * already open. Otherwise the walker calls `file` for it.
   */
  skim?(folder: Place, run: FileRun): Visit | undefined;
  folder?(folder: Place): void;
  /** Called for every folder, even one that `selectsFolders` hides from `folder`. */
  reachedFolder?(): void;
  /** Called before any entry of a folder is visited. `markers` has at least those whose names start with a dot. */
  listed?(real: string, markers: Entry[]): void;
  /** A folder's paths end in `/`, but not those of a link. */
  omitted(place: Place, why: Omission, entry: Entry): void;
  /** Files that the filters do not select come as a count, since there may be very many. */
  filtered?(count: number): void;
  unreadable(shown: string, cause: string): void;
  /** Called after each entry. Returns whether to stop there. */
  hasEnough(): boolean;
}

interface Listing {
  entries: Entry[];
  /** Those that `RuleFiles.markersIn` picks. */
  markers: Entry[];
}

/** The entries from `next` to `end` are files that may be skimmed. */
interface Frame extends FileRun {
  folder: Folder;
  noRuleMatches: boolean;
  /** Where the folder really is, if its entries may be repeats. */
  target: string | undefined;
}

/** The visitor is asked whether it has enough only after a whole run. */
const MAX_RUN = 32;
const ENTRIES_PER_PAUSE = 256;
const SUBMODULE = "a submodule, whose files are not in this revision";

/** Whether the file is done, or steps that find that out. Most files need no steps, which is far cheaper. */
export type Visit = Steps<boolean> | boolean;

export function* stepsOf(visit: Visit): Steps<boolean> {
  return typeof visit === "boolean" ? visit : yield* visit;
}

export function wholeWalk(plan: WalkPlan): WalkRange[] {
  return plan.starts.map((_, start) => ({ start }));
}

/** A runtime gives U+FFFD for the bytes of a name that are not UTF-8, and then cannot find that name. */
export function causeOfUnreadable(path: string, error: unknown): string {
  return path.includes("\uFFFD") ? "a name that is not UTF-8 cannot be opened" : causeOf(error);
}

function leaveOut(visitor: Visitor, place: Place, why: Omission, entry: Entry): void {
  if (why.fault) visitor.unreadable(place.shown, `ignored unless tracked, and ${why.fault}`);
  else visitor.omitted(place, why, entry);
}

export class Walker {
  readonly #plan: WalkPlan;
  readonly #fileSystem: FileSystem;
  readonly #folders: Folders;
  readonly #links: Links | undefined;
  readonly #entered: EnteredFolders;

  constructor(plan: WalkPlan, fileSystem: FileSystem) {
    this.#plan = plan;
    this.#fileSystem = fileSystem;
    this.#folders = new Folders(plan, fileSystem);
    this.#entered = new EnteredFolders(plan.starts, this.#folders);
    this.#links = plan.follows && new Links(plan.follows, this.#entered);
  }

  /** Visits the ranges in order, until the visitor has enough. Returns what is left. */
  *walk(ranges: WalkRange[], visitor: Visitor): Steps<WalkRange[]> {
    for (let at = 0; at < ranges.length; at++) {
      const { start, part } = ranges[at];
      const place = this.#plan.starts[start];
      const frames: Frame[] = [];
      if (part) {
        const folder = yield* this.#entered.at(start, part.below);
        if (folder) frames.push(this.#frameOf(folder, part.entries, part.noRuleMatches));
        else visitor.unreadable(place.shown + part.below, "its ignore rules changed during the search");
      } else if (isFolder(place)) {
        const folder = yield* this.#folders.start(place, visitor.unreadable.bind(visitor));
        if (this.#isEntered(folder)) yield* this.#enter(folder, yield* this.#list(folder), frames, visitor);
      } else if (this.#folders.admitsStart(place)) {
        const [folder, name] = splitPath(place.real);
        const wasVisited = yield* stepsOf(visitor.file({ folder, name, shown: place.shown, named: true }));
        if (!wasVisited) return ranges.slice(at);
      }
      yield* this.#descend(frames, visitor);
      if (frames.length === 0 && !visitor.hasEnough()) continue;
      const left = frames.reverse().filter(({ entries, next }) => next < entries.length).map((frame) => {
        const below = frame.folder.real.slice(place.real.length);
        this.#entered.remember(start, below, frame.folder);
        return { start, part: { below, entries: frame.entries.slice(frame.next), noRuleMatches: frame.noRuleMatches } };
      });
      return [...left, ...ranges.slice(at + 1)];
    }
    return [];
  }

  /** Works through the frames, and leaves in them what it did not reach. */
  *#descend(frames: Frame[], visitor: Visitor): Steps {
    while (frames.length > 0) {
      const frame = frames[frames.length - 1];
      const visit = this.#visitFiles(frame, visitor);
      if (visit === "enough") return;
      if (visit === "done") frames.pop();
      else {
        if (!(yield* visit === "other" ? this.#visitEntry(frame, frames, visitor) : visit)) return;
        frame.next++;
        if (visitor.hasEnough()) return;
      }
    }
  }

  /** Visits consecutive files that need no steps. Most need none, and a plain loop is far cheaper. */
  #visitFiles(frame: Frame, visitor: Visitor): Steps<boolean> | "other" | "enough" | "done" {
    const { folder, entries } = frame;
    while (frame.next < entries.length) {
      if (kindOfEntry(entries[frame.next]) !== "file" || frame.target) return "other";
      if (visitor.skims && frame.end <= frame.next) frame.end = this.#endOfRun(frame, visitor);
      const isRun = frame.next < frame.end;
      const begun = isRun ? visitor.skim?.(folder, frame) : undefined;
      if (!isRun || frame.next < frame.end) {
        const visit = begun ?? this.#visitFile(frame, visitor);
        if (visit !== true) return visit === false ? "enough" : visit;
        frame.next++;
      }
      if (visitor.hasEnough()) return "enough";
    }
    return "done";
  }

  /** Deciding for many files at once keeps the rules in the processor's cache, which reading a file empties. */
  #endOfRun({ folder, entries, next, noRuleMatches }: Frame, visitor: Visitor): number {
    const folders = this.#folders;
    const last = Math.min(entries.length, next + MAX_RUN);
    for (let end = next; end < last; end++) {
      const name = entries[end];
      const isPlain = kindOfEntry(name) === "file" && !folders.isNamed(folder, name) &&
        folders.decideFile(folder, name, noRuleMatches) === true && visitor.maySkim?.(folder.real, name);
      if (!isPlain) return end;
    }
    return last;
  }

  #visitFile({ folder, entries, next, noRuleMatches }: Frame, visitor: Visitor): Visit {
    const name = entries[next];
    const decision = this.#folders.decideFile(folder, name, noRuleMatches);
    const shown = folder.shown + name;
    if (decision === true) {
      return visitor.file({ folder: folder.real, name, shown, named: this.#folders.isNamed(folder, name) });
    }
    leaveOut(visitor, { real: folder.real + name, shown }, decision, name);
    return true;
  }

  /** Visits an entry that is not a plain file. Returns false if it is left for later. */
  *#visitEntry(frame: Frame, frames: Frame[], visitor: Visitor): Steps<boolean> {
    const { folder } = frame;
    const entry = frame.entries[frame.next];
    const [name, own] = [nameOfEntry(entry), kindOfEntry(entry)];
    const target = this.#links?.targetOf(folder.real + name, own, frame.target && frame.target + name);
    const kind = target?.kind ?? own;
    const end = own === "folder" || own === "submodule" ? "/" : "";
    const omit = (why: Omission): true => {
      leaveOut(visitor, { real: folder.real + name + end, shown: folder.shown + name + end }, why, entry);
      return true;
    };
    if (target?.fault) {
      visitor.unreadable(folder.shown + name, target.fault);
      return true;
    }
    if (kind === "link") return omit(this.#folders.decideLink(folder, name));
    if (kind === "other") return omit({ cause: "special" });
    const file = { folder: folder.real, name, shown: folder.shown + name + (kind === "file" ? "" : "/"), named: false };
    const decision = kind === "file"
      ? this.#folders.decideFile(folder, name, false)
      : yield* this.#folders.child(folder, name);
    if (decision !== true && "cause" in decision) return omit(decision);
    const refusal = target && (yield* target.refusal(decision === true ? file.shown : decision));
    if (typeof refusal === "object") return omit(refusal);
    if (refusal || kind === "submodule") visitor.unreadable(file.shown, refusal ?? SUBMODULE);
    else if (decision === true) return yield* stepsOf(visitor.file(file));
    else {
      const listing = yield* this.#isEntered(decision) ? this.#list(decision) : this.#glance(decision);
      const child = typeof listing === "string" ? decision : this.#folders.withoutWorktree(decision, listing.markers);
      if ("cause" in child) return omit(child);
      if (!this.#plan.selectsFolders || child.isSelected) visitor.folder?.(child);
      visitor.reachedFolder?.();
      if (this.#isEntered(child)) yield* this.#enter(child, listing, frames, visitor);
    }
    return true;
  }

  #isEntered({ depth }: Folder): boolean {
    return depth < (this.#plan.maxDepth ?? Infinity);
  }

  /** For a folder that is not entered. */
  *#glance({ real }: Folder): Steps<Listing> {
    return { entries: [], markers: yield* this.#folders.rules.findGitEntry(real) };
  }

  /** Returns the folder's entries, or why it cannot be listed. */
  *#list({ real }: Folder): Steps<Listing | string> {
    try {
      const entries = withoutOwnFiles(yield* wait(this.#fileSystem.list(real)));
      return { entries, markers: this.#folders.rules.markersIn(entries) };
    } catch (error) {
      const cause = causeOfUnreadable(real, error);
      if (real === this.#plan.root && !this.#plan.onDisk) {
        throw error instanceof DowseError ? error : new DowseError("ESOURCE", `cannot list the source: ${cause}`);
      }
      return cause;
    }
  }

  *#enter(found: Folder, listed: Listing | string, frames: Frame[], visitor: Visitor): Steps {
    if (typeof listed === "string") return visitor.unreadable(found.shown || "./", listed);
    const { entries: listing, markers } = listed;
    visitor.listed?.(found.real, markers);
    const folder = this.#folders.hasOwnRules(found, markers)
      ? yield* this.#folders.withOwnRules(found, markers, visitor.unreadable.bind(visitor))
      : found;
    const { tracked } = folder;
    if (listing.length === 0 && tracked.isSubmodule) {
      const submodule = wholeFolder(folder);
      visitor.omitted(submodule, { cause: "submodule" }, submodule.entry);
    } else if (tracked.sparse) {
      // The failure is reported once, where the walk enters the checkout.
      if (tracked.fault && (folder.depth === 0 || tracked !== found.tracked)) {
        visitor.unreadable(folder.shown || "./", `what the sparse checkout lacks is unknown: ${tracked.fault}`);
      }
      for (const absent of yield* absentEntries(folder, listing, this.#folders)) {
        visitor.omitted(absent, { cause: "absent" }, absent.entry);
      }
    }
    const selected: Entry[] = [];
    for (let from = 0; from < listing.length; from += ENTRIES_PER_PAUSE) {
      // Each may have to be tried against thousands of globs.
      if (from > 0) yield;
      this.#folders.select(folder, listing, { from, to: from + ENTRIES_PER_PAUSE }, selected);
    }
    // A cached listing is in order already.
    const entries = this.#fileSystem.remember ? selected : sortByCodePoint(selected);
    visitor.filtered?.(listing.length - selected.length);
    frames.push(this.#frameOf(folder, entries, this.#folders.noRuleMatches(folder, listing)));
  }

  #frameOf(folder: Folder, entries: Entry[], noRuleMatches: boolean): Frame {
    return { folder, entries, next: 0, end: 0, noRuleMatches, target: this.#links?.targetOfFolder(folder) };
  }
}
