// Works out which files the rules reach, under every name that those have.
import { disk, entriesOf, fileIdOf, realPathOf, statOf } from "../fs/disk.ts";
import { type FileStat, kindOfEntry, nameOfEntry } from "../fs/file_system.ts";
import { asFolder, namesOf, splitPath } from "../fs/path.ts";
import { fromUnixShell } from "../platform/windows.ts";
import type { Steps } from "../util/steps.ts";
import { keyOf, leadsThrough, type RedactionPlan } from "./lookup.ts";
import { mergeRanges, type RedactedRange, WHOLE_FILE } from "./redactor.ts";
import type { HideRule } from "./rules.ts";

/** What the rules are applied to: the disk, a source with the same lines, or a revision, where they may have moved. */
export type RuleTarget = "disk" | "source" | "revision";

/** A path that a request names: as it is spelled, made absolute, and with links resolved. */
export interface Reached {
  spelled: string;
  real: string;
}

export interface RuleScope {
  /** The real folder on the disk from which the rules count, if the disk may be read. */
  root: string | undefined;
  target: RuleTarget;
  reached: Reached[];
}

export function* planRedaction(rules: HideRule[], { root, target, reached }: RuleScope): Steps<RedactionPlan> {
  const ignoresCase = root !== undefined && (yield* ignoresCaseFor(rules, root));
  const planner = new Planner(target === "disk" ? undefined : root, ignoresCase);
  for (const rule of rules) {
    yield;
    const asked = rangesOf(rule);
    if (asked.length === 0) continue;
    const ranges = target === "revision" ? WHOLE_FILE : asked;
    if (root === undefined) {
      for (const path of pathsOf(rule)) planner.addSourcePath(`/${namesOf(path).join("/")}`, ranges);
    } else {
      for (const place of placesOf(rule, root)) planner.addRule(place, ranges);
    }
  }
  if (target === "disk") yield* planner.addLinkedPlaces(reached);
  // A large folder takes long to list, and a file with one name has no need of that.
  if (target !== "disk" || reached.some((place) => planner.mayHaveOtherNames(place))) {
    yield* planner.addOtherNames();
  }
  return planner.finish();
}

/** A rule written on Windows parts its names with backslashes. */
function pathsOf({ path }: HideRule): Set<string> {
  return new Set([path, path.replaceAll("\\", "/")]);
}

/** Where `/keys` names nothing as an absolute path, it counts from the root, as in a glob or an ignore file. */
function placesOf(rule: HideRule, root: string): string[] {
  return [...pathsOf(rule)].flatMap((path) => {
    const absolute = disk.resolve(root, path);
    if (!/^\/(?!\/)/.test(path) || statOf(absolute)) return absolute;
    return [absolute, disk.resolve(root, `.${path}`), fromUnixShell(path) ?? []].flat();
  });
}

/** The disk is asked, since Linux too mounts those that do: FAT, shares, and the drives of a Windows or macOS host. */
function* ignoresCaseFor(rules: HideRule[], root: string): Steps<boolean> {
  const asked = new Set<string>();
  for (const rule of rules) {
    for (const spelled of placesOf(rule, root)) {
      for (let at = realPathOf(spelled) ?? spelled; !asked.has(at); at = disk.resolve(at, "..")) {
        if (isFoundInOtherCase(at)) return true;
        asked.add(at);
      }
    }
    yield;
  }
  return false;
}

function isFoundInOtherCase(path: string): boolean {
  const [folder, name] = splitPath(path);
  // Some disks know the case of ASCII alone.
  const swapped = (letter: string): string => letter < "a" ? letter.toLowerCase() : letter.toUpperCase();
  const other = /[a-z]/i.test(name) ? name.replace(/[a-z]/gi, swapped) : name.toUpperCase();
  if (other === name || !statOf(folder + other) || !statOf(path)) return false;
  const listed = entriesOf(folder).map(nameOfEntry);
  return !listed.includes(name) || !listed.includes(other);
}

function rangesOf({ lines, spans }: HideRule): RedactedRange[] {
  if (!lines && !spans) return WHOLE_FILE;
  return [
    ...(lines ?? []).map(({ start, end }) => ({ startLine: start, startColumn: 1, endLine: end, endColumn: Infinity })),
    ...(spans ?? []).map((span) => (
      { startLine: span.start_line, startColumn: span.start_column, endLine: span.end_line, endColumn: span.end_column }
    )),
  ];
}

class Planner {
  readonly #plan: RedactionPlan;
  /** The folders on the disk that rules name. */
  readonly #folders = new Set<string>();

  constructor(diskRoot: string | undefined, ignoresCase: boolean) {
    this.#plan = { byPath: new Map(), byFileId: new Map(), folders: new Set(), diskRoot, ignoresCase };
  }

  /** What is a file on the disk may be a folder in a source. */
  addSourcePath(path: string, ranges: RedactedRange[]): void {
    this.#addPath(path, ranges, true);
  }

  addRule(spelled: string, ranges: RedactedRange[]): void {
    const real = realPathOf(spelled) ?? spelled;
    const stat = statOf(real);
    // A source follows no link, so there a link's own name counts too.
    if (this.#plan.diskRoot && spelled !== real) this.#addDiskPath(spelled, ranges, true);
    if (stat?.kind === "file") this.#addFile(real, stat, ranges);
    else this.#addDiskPath(real, ranges, true);
    if (stat?.kind === "folder") this.#folders.add(asFolder(real));
  }

  /** What a link in a hidden folder leads to is hidden when it is reached that way, though not under its own name. */
  *addLinkedPlaces(reached: Reached[]): Steps {
    for (const { spelled, real } of reached) {
      if (spelled !== real && leadsThrough(this.#plan, spelled)) this.#addPath(real, WHOLE_FILE, true);
      yield;
    }
  }

  /** The files in hidden folders that a name outside them may reach. */
  *addOtherNames(): Steps {
    for (const folder of this.#folders) {
      for (const entry of entriesOf(folder)) {
        const path = folder + nameOfEntry(entry);
        const kind = kindOfEntry(entry);
        const stat = kind === "file" && statOf(path);
        if (kind === "folder") this.#folders.add(`${path}/`);
        else if (stat && this.#hasOtherNames(stat)) this.#addFile(path, stat, WHOLE_FILE);
        yield;
      }
    }
  }

  mayHaveOtherNames({ real }: Reached): boolean {
    const stat = statOf(real);
    return stat?.kind !== "file" || this.#hasOtherNames(stat);
  }

  finish(): RedactionPlan {
    for (const map of [this.#plan.byPath, this.#plan.byFileId]) {
      for (const [key, ranges] of map) map.set(key, mergeRanges(ranges));
    }
    return this.#plan;
  }

  /** A disk that ignores case has more ways to spell a name than `keyOf` knows, such as the short `SECRET~1`. */
  #hasOtherNames({ links }: FileStat): boolean {
    return links > 1 || this.#plan.ignoresCase === true;
  }

  #addFile(real: string, stat: FileStat, ranges: RedactedRange[]): void {
    this.#addDiskPath(real, ranges, false);
    if (this.#hasOtherNames(stat)) addTo(this.#plan.byFileId, fileIdOf(stat), ranges);
  }

  #addDiskPath(path: string, ranges: RedactedRange[], mayBeFolder: boolean): void {
    const { diskRoot } = this.#plan;
    if (diskRoot === undefined) this.#addPath(path, ranges, mayBeFolder);
    else if (asFolder(path).startsWith(diskRoot)) this.addSourcePath(`/${path.slice(diskRoot.length)}`, ranges);
  }

  #addPath(path: string, ranges: RedactedRange[], mayBeFolder: boolean): void {
    const key = keyOf(this.#plan, path);
    addTo(this.#plan.byPath, key, ranges);
    if (mayBeFolder) this.#plan.folders.add(asFolder(key));
  }
}

function addTo(map: Map<string, RedactedRange[]>, key: string, ranges: RedactedRange[]): void {
  const known = map.get(key) ?? [];
  for (const range of ranges) known.push(range);
  map.set(key, known);
}
