// Works out what the paths of a list of rules mean: which are places, which are globs, and what other names their
// files have.
import { disk, entriesOf, fileIdOf, realPathOf, statOf } from "../fs/disk.ts";
import { type FileStat, kindOfEntry, nameOfEntry } from "../fs/file_system.ts";
import { asFolder, isAbsolute, namesOf, splitPath } from "../fs/path.ts";
import { fromUnixShell } from "../platform/windows.ts";
import { DowseError } from "../util/errors.ts";
import type { Steps } from "../util/steps.ts";
import { placeOf } from "../util/validate.ts";
import { withHome } from "../walk/git_folders.ts";
import { expandBraces, splitList } from "../walk/globs.ts";
import { type Component, GLOBSTAR, parseLeniently } from "../walk/wildcard.ts";
import { type Keys, Mistake } from "./rule_list.ts";
import { fits, folded, forFolder, keyOf, type Rule, type RuleSet } from "./rule_set.ts";

const WILDCARD = /[*?[]/;
const LINE_NUMBERS = /(: ?L?|#L)\d+( ?([-–:,]|\.\.) ?L?\d+)*[-:]?$/;

export interface PathScope {
  /** The real folder from which the paths count. */
  folder: string;
  /** False where the disk may not be read, and `folder` only stands for a source's top. */
  usesDisk: boolean;
  /** Only where the rules apply to a source: whether it has the path. */
  isInSource?(path: string): Steps<boolean>;
  /** Only for a rules file below the root: whether a path is one that its rules would not be asked about. */
  isOutOfReach?(path: string): boolean;
}

export class RulePaths {
  /** The real files that rules name. */
  readonly files: [real: string, rule: Rule][] = [];
  readonly #scope: PathScope;
  readonly #places: [spelled: string, rule: Rule][] = [];
  readonly #globs: RuleSet["globs"] = [];
  readonly #everywhere: Rule[] = [];

  constructor(scope: PathScope) {
    this.#scope = scope;
  }

  /** Throws a `Mistake` for a path that cannot be meant. */
  *add(path: string | undefined, rule: Rule, keys: Keys): Steps {
    if (path === undefined) return void this.#everywhere.push(rule);
    if (yield* this.#addPlaces(spellingsOf(path), rule, keys)) return;
    if (LINE_NUMBERS.test(path.trim())) {
      throw new Mistake(keys, `the path of ${placeOf(keys)} ends in line numbers, which belong in "lines"`);
    }
    for (const glob of spellingsOf(path.trim()).flatMap((spelling) => expanded(spelling, keys))) {
      if (!WILDCARD.test(glob)) yield* this.#addPlaces([glob], rule, keys);
      yield* this.#addGlob(glob, rule, keys);
    }
  }

  *finish(): Steps<RuleSet> {
    const { folder, usesDisk } = this.#scope;
    const ignoresCase = usesDisk && (yield* ignoresCaseAt(this.#places.map(([place]) => place)));
    const lists = { globs: this.#globs, everywhere: this.#everywhere, unlistedFolders: [] };
    const set: RuleSet = { folder, byPath: new Map(), byFileId: new Map(), ignoresCase, ...lists };
    for (const [spelled, rule] of this.#places) {
      const real = usesDisk && realPathOf(spelled) || spelled;
      const stat = usesDisk ? statOf(real) : undefined;
      // A source follows no link, and what is a file on the disk may be a folder there.
      for (const path of new Set(this.#scope.isInSource ? [real, spelled] : [real])) {
        addTo(set.byPath, keyOf(set, path), rule);
        if (stat?.kind !== "file" || this.#scope.isInSource) {
          addTo(set.byPath, keyOf(set, asFolder(path)), forFolder(rule));
        }
      }
      if (stat?.kind === "folder") set.unlistedFolders.push([asFolder(real), forFolder(rule)]);
      if (stat?.kind === "file") this.files.push([real, rule]);
      if (stat?.kind === "file" && hasOtherNames(set, stat)) addTo(set.byFileId, fileIdOf(stat), rule);
      yield;
    }
    return set;
  }

  /** Returns whether any of the paths names something. Those that do not are kept too, for what is made there later. */
  *#addPlaces(paths: string[], rule: Rule, keys: Keys): Steps<boolean> {
    let namesAny = false;
    for (const place of paths.flatMap((path) => this.#placesOf(path))) {
      this.#checkReach(place, keys);
      this.#places.push([place, rule]);
      namesAny ||= yield* this.#exists(place);
    }
    yield;
    return namesAny;
  }

  /** A plain path comes here because it names nothing, and is then tried at any depth, like a glob that does. */
  *#addGlob(glob: string, rule: Rule, keys: Keys): Steps {
    const { folder, usesDisk } = this.#scope;
    const [lead] = /^(?:[^*?[]*\/)?/.exec(glob.replace(/\/+$/, "")) ?? [""];
    const rest = folded(namesOf(glob.slice(lead.length)).join("/"));
    let namesAny = false;
    for (const place of lead ? this.#placesOf(lead) : [folder]) {
      this.#checkReach(place, keys);
      const from = asFolder(usesDisk && realPathOf(place) || place);
      this.#globs.push({ from, glob: rest, rule });
      const isAnchored = WILDCARD.test(glob) && /\/./.test(glob) && !glob.startsWith("**/");
      namesAny ||= isAnchored && usesDisk && (yield* matchesAnyIn(from, parseLeniently(rest)));
    }
    const names = namesOf(glob).filter((name) => name !== "..");
    if (!namesAny) this.#globs.push({ glob: folded(["**", ...names].join("/")), rule });
  }

  /** Where `/keys` names nothing as an absolute path, it counts from the folder, as in an ignore file. */
  #placesOf(path: string): string[] {
    const { folder, usesDisk } = this.#scope;
    if (!usesDisk) return [`/${namesOf(path).join("/")}`];
    const absolute = disk.resolve(folder, path);
    if (path.startsWith("~/")) return [absolute, disk.resolve(folder, withHome(path))];
    if (!/^\/(?!\/)/.test(path)) return [absolute];
    const inFolder = disk.resolve(folder, `.${path}`);
    // A glob's `/` is the folder itself.
    if (path === "/") return [inFolder];
    return statOf(absolute) && !statOf(inFolder) ? [absolute] : [absolute, inFolder, fromUnixShell(path) ?? []].flat();
  }

  *#exists(place: string): Steps<boolean> {
    const { usesDisk, isInSource } = this.#scope;
    return (usesDisk && statOf(place) !== undefined) || (isInSource !== undefined && (yield* isInSource(place)));
  }

  #checkReach(place: string, keys: Keys): void {
    if (!this.#scope.isOutOfReach?.(place)) return;
    throw new Mistake(keys, `the path of ${placeOf(keys)} leads out of the folder of this rules file`);
  }
}

/** A disk that ignores case has more ways to spell a name than `keyOf` knows, such as the short `SECRET~1`. */
export function hasOtherNames({ ignoresCase }: RuleSet, { links }: FileStat): boolean {
  return links > 1 || ignoresCase;
}

/** Finds the files in hidden folders that a name outside them may reach. */
export function* listHiddenFolders(set: RuleSet): Steps {
  const folders = [...set.unlistedFolders];
  for (const [folder, rule] of folders) {
    for (const entry of entriesOf(folder)) {
      const path = folder + nameOfEntry(entry);
      const stat = kindOfEntry(entry) === "file" && statOf(path);
      if (kindOfEntry(entry) === "folder") folders.push([`${path}/`, rule]);
      else if (stat && hasOtherNames(set, stat)) addTo(set.byFileId, fileIdOf(stat), rule);
      yield;
    }
  }
  set.unlistedFolders = [];
}

/** A path of Windows has backslashes, and in `"src\test.ts"` JSON has read one of them as a tab. */
function spellingsOf(path: string): string[] {
  const asTyped = path.replace(/[\b\f\n\r\t]/g, (char) => JSON.stringify(char).slice(1, -1));
  return [...new Set([path, asTyped].flatMap((each) => [each, each.replaceAll("\\", "/")]))];
}

function expanded(list: string, keys: Keys): string[] {
  try {
    const globs = splitList(list, "hide").flatMap((glob) => expandBraces(glob, "hide"));
    return globs.filter((glob) => namesOf(glob).length > 0 || isAbsolute(glob));
  } catch (error) {
    if (!(error instanceof DowseError)) throw error;
    throw new Mistake(keys, `the glob of ${placeOf(keys)} is too long, or has too many braces`);
  }
}

/** Only a walk could tell what is below a `**`, so a folder that is reached by then counts as a match. */
function* matchesAnyIn(folder: string, [first, ...rest]: Component[]): Steps<boolean> {
  if (first === GLOBSTAR) return statOf(folder) !== undefined;
  for (const name of entriesOf(folder).map(nameOfEntry)) {
    if (fits(first, folded(name)) && (rest.length === 0 || (yield* matchesAnyIn(`${folder}${name}/`, rest)))) {
      return true;
    }
  }
  yield;
  return false;
}

/** The disk is asked, since Linux too mounts those that ignore case: FAT, shares, and the drives of another system. */
function* ignoresCaseAt(places: string[]): Steps<boolean> {
  const asked = new Set<string>();
  for (const place of places) {
    for (let at = realPathOf(place) ?? place; !asked.has(at); at = disk.resolve(at, "..")) {
      if (isFoundInOtherCase(at)) return true;
      asked.add(at);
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

function addTo(map: Map<string, Rule[]>, key: string, rule: Rule): void {
  const rules = map.get(key) ?? [];
  rules.push(rule);
  map.set(key, rules);
}
