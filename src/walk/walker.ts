// Walks depth first, in path order. It can stop after any entry and hand the rest back as plain data (`WalkRange`),
// which is how a walk is paced and shared among threads.
//
// A `WalkPlan` (plan.ts) says where to start and with which filters. For each entry the walker asks folders.ts, which
// weighs the ignore files in force (ignore_rules.ts) against what the request selects: selection.ts for the globs and
// types of a tool (globs.ts, types.ts), flag_selection.ts for those of the rg and grep front ends. All of them match
// one name at a time through rule_cursor.ts, with the patterns of wildcard.ts.
import { causeOf, DowseError } from "../util/errors.ts";
import { Lru } from "../util/lru.ts";
import { type Entry, type FileSystem, kindOfEntry, nameOfEntry } from "../fs/file_system.ts";
import { splitPath } from "../fs/path.ts";
import { type Steps, wait } from "../util/steps.ts";
import { sortByCodePoint } from "../util/strings.ts";
import { type Folder, Folders, type Omission } from "./folders.ts";
import { isFolder, type Place, type WalkPlan } from "./plan.ts";

/** Part of a walk: a whole start, or some entries of the folder at `below` under it. */
export interface WalkRange {
  start: number;
  part?: { below: string; entries: Entry[]; noRuleMatches: boolean };
}

export interface FoundFile {
  /** Where the file system has it. */
  folder: string;
  name: string;
  shown: string;
  /** The request names it. */
  named: boolean;
}

export interface Visitor {
  /** Answers false to leave the file for later, which ends this part of the walk. */
  file(file: FoundFile): Steps<boolean> | boolean;
  folder?(folder: Place): void;
  omitted(place: Place, why: Omission): void;
  unreadable(shown: string, cause: string): void;
  /** Asked after each entry: whether to stop here. */
  hasEnough(): boolean;
}

interface Frame {
  folder: Folder;
  entries: Entry[];
  next: number;
  noRuleMatches: boolean;
}

const ENTRIES_PER_PAUSE = 256;
const REMEMBERED_FOLDERS = 256;

export function wholeWalk(plan: WalkPlan): WalkRange[] {
  return plan.starts.map((_, start) => ({ start }));
}

/** A runtime gives U+FFFD for the bytes of a name that are not UTF-8, and then cannot find that name. */
export function causeOfUnreadable(path: string, error: unknown): string {
  return path.includes("\uFFFD") ? "a name that is not UTF-8 cannot be opened" : causeOf(error);
}

export class Walker {
  readonly #plan: WalkPlan;
  readonly #fileSystem: FileSystem;
  readonly #folders: Folders;
  /** Folders with their own rules in force, by real path, from which a range may go on. */
  readonly #entered = new Lru<string, Folder>(REMEMBERED_FOLDERS);

  constructor(plan: WalkPlan, fileSystem: FileSystem) {
    this.#plan = plan;
    this.#fileSystem = fileSystem;
    this.#folders = new Folders(plan, fileSystem);
  }

  /** Visits the ranges in order, until the visitor has enough. Returns what is left. */
  *walk(ranges: WalkRange[], visitor: Visitor): Steps<WalkRange[]> {
    for (let at = 0; at < ranges.length; at++) {
      const { start, part } = ranges[at];
      const place = this.#plan.starts[start];
      const frames: Frame[] = [];
      if (part) {
        const folder = yield* this.#folderAt(start, part.below);
        if (folder) frames.push({ folder, entries: part.entries, next: 0, noRuleMatches: part.noRuleMatches });
        else visitor.unreadable(place.shown + part.below, "its ignore rules changed during the search");
      } else if (isFolder(place)) {
        yield* this.#enter(yield* this.#folders.start(place, visitor.unreadable.bind(visitor)), frames, visitor);
      } else if (this.#folders.admitsStart(place)) {
        const [folder, name] = splitPath(place.real);
        const visit = visitor.file({ folder, name, shown: place.shown, named: true });
        const wasVisited = typeof visit === "boolean" ? visit : yield* visit;
        if (!wasVisited) return ranges.slice(at);
      }
      yield* this.#descend(frames, visitor);
      if (frames.length === 0 && !visitor.hasEnough()) continue;
      const left = frames.reverse().filter(({ entries, next }) => next < entries.length).map((frame) => {
        this.#entered.set(frame.folder.real, frame.folder);
        const below = frame.folder.real.slice(place.real.length);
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
        if (visit === "folder") yield* this.#visitFolder(frame, frames, visitor);
        else if (!(yield* visit)) return;
        frame.next++;
        if (visitor.hasEnough()) return;
      }
    }
  }

  /** Goes on for as long as the entries are files that need no steps. Most are, and a plain loop is far cheaper. */
  #visitFiles(frame: Frame, visitor: Visitor): Steps<boolean> | "folder" | "enough" | "done" {
    const { folder, entries } = frame;
    while (frame.next < entries.length) {
      const name = entries[frame.next];
      if (kindOfEntry(name) !== "file") return "folder";
      const decision = this.#folders.decideFile(folder, name, frame.noRuleMatches);
      const shown = folder.shown + name;
      if (decision === true) {
        const visit = visitor.file({ folder: folder.real, name, shown, named: this.#folders.isNamed(folder, name) });
        if (visit !== true) return visit === false ? "enough" : visit;
      } else if (decision) visitor.omitted({ real: folder.real + name, shown }, decision);
      frame.next++;
      if (visitor.hasEnough()) return "enough";
    }
    return "done";
  }

  *#visitFolder({ folder, entries, next }: Frame, frames: Frame[], visitor: Visitor): Steps {
    const name = nameOfEntry(entries[next]);
    const child = yield* this.#folders.child(folder, name);
    if (child && "real" in child) {
      visitor.folder?.(child);
      yield* this.#enter(child, frames, visitor);
    } else if (child) visitor.omitted({ real: `${folder.real}${name}/`, shown: `${folder.shown}${name}/` }, child);
  }

  *#enter(found: Folder, frames: Frame[], visitor: Visitor): Steps {
    if (found.depth >= (this.#plan.maxDepth ?? Infinity)) return;
    let listing: Entry[];
    try {
      listing = yield* wait(this.#fileSystem.list(found.real));
    } catch (error) {
      const cause = causeOfUnreadable(found.real, error);
      if (found.real === this.#plan.root && !this.#plan.onDisk) {
        throw error instanceof DowseError ? error : new DowseError("ESOURCE", `cannot list the source: ${cause}`);
      }
      return visitor.unreadable(found.shown || "./", cause);
    }
    const folder = this.#folders.hasOwnRules(found, listing)
      ? yield* this.#folders.withOwnRules(found, listing, visitor.unreadable.bind(visitor))
      : found;
    const selected: Entry[] = [];
    for (let from = 0; from < listing.length; from += ENTRIES_PER_PAUSE) {
      // Each may have to be tried against thousands of globs.
      if (from > 0) yield;
      this.#folders.select(folder, listing, { from, to: from + ENTRIES_PER_PAUSE }, selected);
    }
    // A cached listing is in order already.
    const entries = this.#fileSystem.remember ? selected : sortByCodePoint(selected);
    frames.push({ folder, entries, next: 0, noRuleMatches: this.#folders.noRuleMatches(folder, listing) });
  }

  /** A folder that some thread has entered before, and has reported the faults of. */
  *#folderAt(start: number, below: string): Steps<Folder | undefined> {
    const place = this.#plan.starts[start];
    const known = this.#entered.get(place.real + below);
    if (known) return known;
    const folder = below === "" ? yield* this.#folders.start(place, () => {}) : yield* this.#childAt(start, below);
    if (!folder) return undefined;
    const ruleEntries = yield* this.#folders.rules.findRuleEntries(folder.real);
    return this.#entered.set(folder.real, yield* this.#folders.withOwnRules(folder, ruleEntries, () => {}));
  }

  /** The folder at `below` as its parent sees it, before its own ignore files are read. Nothing if it is skipped. */
  *#childAt(start: number, below: string): Steps<Folder | undefined> {
    const cut = below.lastIndexOf("/", below.length - 2) + 1;
    const parent = yield* this.#folderAt(start, below.slice(0, cut));
    if (!parent) return undefined;
    const child = yield* this.#folders.child(parent, below.slice(cut, -1));
    return child && "real" in child ? child : undefined;
  }
}
