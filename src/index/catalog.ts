// A catalog is the cached result of one walk, valid while that walk would give the same result. A query goes through
// its files in memory, and stats only those that no watch covers.
import type { DiskReader } from "../fs/disk.ts";
import { type Entry, kindOfEntry } from "../fs/file_system.ts";
import { composed, foldersOf } from "../fs/path.ts";
import { newStamp, type Stamp } from "../fs/stamp.ts";
import { holdsRulesFile } from "../redact/lookup.ts";
import { secretFileNamed } from "../redact/secrets.ts";
import { MAX_REPORTED_OMISSIONS } from "../search/coverage.ts";
import type { Files, Item } from "../search/items.ts";
import type { Omitted, Report } from "../search/report.ts";
import type { Steps } from "../util/steps.ts";
import { countOmissions, isAlwaysReported, type Omission, type OmissionCounts } from "../walk/omission.ts";
import type { Place, WalkPlan } from "../walk/plan.ts";
import { type Visitor, type WalkedFile, Walker, wholeWalk } from "../walk/walker.ts";
import type { Criteria, Question } from "./criteria.ts";
import type { Dependencies, RecordingDisk } from "./recording_disk.ts";
import { type Records, RULED_OUT, UNKNOWN } from "./records.ts";
import type { Verdicts } from "./table.ts";
import { isCoveredByWatch, type Listing, positionOf } from "./watched_tree.ts";

/** An item is the smallest unit of work that a task can be given. */
const FILES_PER_ITEM = 16;
const FILES_PER_PAUSE = 1000;

/** Files of one folder that the walk met in a row. */
interface Run {
  kind: "run";
  folder: string;
  shown: string;
  listing: Listing;
  /** The files' positions in the listing. */
  positions: number[];
}

/** What a query needs to find the files that it can skip. */
export interface RecordLookup extends Verdicts {
  records: Records;
  disk: DiskReader;
  /** Called for each record found by its stamp, and for each file that has no record. */
  onFound(record: number): void;
  onMissed(stamp: Stamp): void;
}

export class Catalog implements Visitor {
  size = 0;
  readonly dependencies: Dependencies;
  readonly #listings: Map<string, Listing>;
  readonly #parts: (Run | Files | Report)[] = [];
  /** The links among `#parts` that are reported only to a question that asks for every link. */
  readonly #unlisted = new Set<Report>();
  readonly #account: OmissionCounts = {};
  readonly #root: string;
  /** The folders below the root that hold a redaction rules file. Only a search can tell which files it covers. */
  readonly #ruledFolders: string[] = [];

  private constructor({ dependencies, listings }: RecordingDisk, root: string) {
    this.#root = root;
    this.dependencies = dependencies;
    this.#listings = listings;
  }

  static *of(plan: WalkPlan, disk: RecordingDisk): Steps<Catalog> {
    const catalog = new Catalog(disk, plan.root);
    const walker = new Walker(plan, disk);
    for (let left = wholeWalk(plan); left.length > 0; yield) left = yield* walker.walk(left, catalog);
    disk.listings.clear();
    return catalog;
  }

  *select(
    { criteria, folders, omissions, links }: Omit<Question, "walk">,
    lookup: RecordLookup | undefined,
  ): Steps<Item[]> {
    const selection = new SelectionBuilder(lookup);
    const isRedacted = redactedFolders(criteria, this.#ruledFolders);
    const isWanted = (part: Omitted): boolean =>
      isAlwaysReported(part.why.cause) || (links && kindOfEntry(part.entry) === "link") ||
      (omissions && !this.#unlisted.has(part));
    let sincePause = 0;
    for (const part of this.#parts) {
      if (part.kind !== "run") {
        if (part.kind === "folder" ? folders : part.kind !== "omitted" || isWanted(part)) selection.addItem(part);
        continue;
      }
      sincePause += selection.addRun(part, isRedacted?.(part.folder) ?? false);
      if (sincePause < FILES_PER_PAUSE) continue;
      sincePause = 0;
      yield;
    }
    selection.addItem({ kind: "tally", passed: 0, account: this.#account });
    return selection.items;
  }

  file({ folder, name, shown, named }: WalkedFile): true {
    this.size++;
    const last = this.#parts.at(-1);
    const run = last?.kind === "run" && last.folder === folder && last.positions.length < FILES_PER_PAUSE
      ? last
      : undefined;
    const listing = run?.listing ?? this.#listings.get(folder);
    // These files are opened whatever the pattern, since each may produce a notice.
    if (named || !listing || secretFileNamed(name)) {
      this.#parts.push({ kind: "files", folder, names: [name], shown, isWholePath: true, named });
    } else if (run) {
      run.positions.push(listing.entries.indexOf(name, run.positions[run.positions.length - 1]));
    } else {
      const positions = [positionOf(name, listing)];
      this.#parts.push({ kind: "run", folder, shown: shown.slice(0, -name.length), listing, positions });
    }
    return true;
  }

  listed(folder: string, listing: Entry[]): void {
    if (folder !== this.#root && holdsRulesFile(listing)) this.#ruledFolders.push(composed(folder));
  }

  folder({ shown }: Place): void {
    this.size++;
    this.#parts.push({ kind: "folder", path: shown });
  }

  omitted({ real, shown }: Place, why: Omission, entry: Entry): void {
    const count = countOmissions(this.#account, why.cause);
    const isListed = isAlwaysReported(why.cause) || (why.cause !== "filtered" && count <= MAX_REPORTED_OMISSIONS);
    if (!isListed && kindOfEntry(entry) !== "link") return;
    const report: Omitted = { kind: "omitted", path: shown, real, why, entry };
    this.size++;
    this.#parts.push(report);
    if (!isListed) this.#unlisted.add(report);
  }

  filtered(count: number): void {
    countOmissions(this.#account, "filtered", count);
  }

  unreadable(path: string, cause: string): void {
    this.#parts.push({ kind: "skipped", path, cause });
  }

  hasEnough(): boolean {
    return false;
  }
}

class SelectionBuilder {
  readonly items: Item[] = [];
  readonly #lookup: RecordLookup | undefined;
  readonly #stamp = newStamp();
  #passed = 0;

  constructor(lookup: RecordLookup | undefined) {
    this.#lookup = lookup;
  }

  addItem(item: Item): void {
    if (this.#passed > 0) this.items.push({ kind: "tally", passed: this.#passed });
    this.#passed = 0;
    this.items.push(item);
  }

  /** Returns how many files were selected or needed a stat, as a measure of the work done. */
  addRun({ folder, shown, listing, positions }: Run, takesAll: boolean): number {
    const lookup = takesAll ? undefined : this.#lookup;
    const verdicts = lookup?.verdicts;
    const { entries, recordIds } = listing;
    let files: Files & { passed: number[] } | undefined;
    let passed = this.#passed;
    let work = 0;
    for (let each = 0; each < positions.length; each++) {
      if (verdicts && recordIds) {
        const next = nextNotRuledOut(positions, each, recordIds, verdicts);
        passed += next - each;
        each = next;
        if (each === positions.length) break;
      }
      const at = positions[each];
      let verdict = verdicts && recordIds ? verdicts[recordIds[at]] : UNKNOWN;
      work++;
      if (lookup && verdict === UNKNOWN) verdict = this.#verdictByStamp(folder, listing, at, lookup);
      if (verdict === RULED_OUT) {
        passed++;
        continue;
      }
      const gaps = recordIds && lookup?.gapsOf(recordIds[at]);
      if (!files || files.gaps || gaps || files.names.length === FILES_PER_ITEM) {
        files = { kind: "files", folder, shown, names: [], passed: [], gaps };
        this.items.push(files);
      }
      files.names.push(entries[at]);
      files.passed.push(passed);
      passed = 0;
    }
    this.#passed = passed;
    return work;
  }

  #verdictByStamp(folder: string, listing: Listing, at: number, lookup: RecordLookup): number {
    const stamp = this.#stamp;
    if (!lookup.disk.stamp(folder, listing.entries[at], stamp)) return UNKNOWN;
    const record = lookup.records.find(stamp);
    const verdict = lookup.verdicts[record];
    if (verdict === UNKNOWN) lookup.onMissed(stamp);
    else lookup.onFound(record);
    if (listing.recordIds) listing.recordIds[at] = verdict !== UNKNOWN && isCoveredByWatch(stamp, listing) ? record : 0;
    return verdict;
  }
}

function nextNotRuledOut(positions: number[], from: number, recordIds: Int32Array, verdicts: Uint8Array): number {
  while (from < positions.length && verdicts[recordIds[positions[from]]] === RULED_OUT) from++;
  return from;
}

/** Returns a test for folders that may hold a redacted file, or undefined if there are none. */
function redactedFolders(criteria: Criteria | undefined, ruled: string[]): ((folder: string) => boolean) | undefined {
  const { holders = [], whole = [] } = criteria?.redacted ?? {};
  if (!criteria || holders.length + ruled.length === 0) return undefined;
  const [holding, tops] = [new Set(holders), new Set([...whole, ...ruled])];
  return (folder) => {
    const path = composed(folder);
    return holding.has(path) || (tops.size > 0 && foldersOf(path).some((above) => tops.has(above)));
  };
}
