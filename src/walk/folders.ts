// The one place that decides which files exist. A folder's state follows from its path alone, so any thread can
// take over any part of a walk.
import { type Entry, type FileSystem, kindOfEntry } from "../fs/file_system.ts";
import { foldersOf } from "../fs/path.ts";
import { getOrInsert } from "../util/maps.ts";
import { type Steps, wait } from "../util/steps.ts";
import { FlagSelection } from "./flag_selection.ts";
import type { IgnoreChain, IgnoreMatch } from "./ignore_rules.ts";
import { FILTERED, type Omission } from "./omission.ts";
import { isFolder, type Place, type Start, type WalkPlan } from "./plan.ts";
import { type OnUnreadable, RuleFiles } from "./rule_files.ts";
import { type Choice, GlobSelection, type Selection } from "./selection.ts";
import { ALL_TRACKED, NOTHING_TRACKED, type Tracked } from "./tracked.ts";

const BUILD_FILES = ["Cargo.toml", "pom.xml", "build.sbt"];

/** For each cached listing, what `noRuleMatches` last found, and under which rules. */
const ruleChecks = new WeakMap<Entry[], { key: string; noRuleMatches: boolean }>();

export interface Folder extends Place {
  /** `Infinity` for a folder that is itself selected, but whose contents cannot be. */
  depth: number;
  /** Under `selectsFolders`: the filters select its own path. */
  isSelected?: boolean;
  ignores: IgnoreChain;
  selection: Selection;
  tracked: Tracked;
  /** The rule by which git ignores it or a folder above, if it is entered only for what git tracks in it. */
  onlyTracked?: IgnoreMatch;
  /** Why the folder itself is skipped, if it is entered only on the way to a named path. */
  onlyNamed?: Omission;
  /** Set on a named folder below the root. Ignore rules that would leave it empty are dropped, `match` too. */
  dropsCatchAlls?: { match: IgnoreMatch | undefined };
}

export type Decision = true | Omission;

/** Gives every folder one shape, since V8 compiles the walk again for each new shape that it meets. */
function folderOf(fields: Folder): Folder {
  const { real, shown, depth, isSelected, ignores, selection, tracked, onlyTracked, onlyNamed, dropsCatchAlls } =
    fields;
  return { real, shown, depth, isSelected, ignores, selection, tracked, onlyTracked, onlyNamed, dropsCatchAlls };
}

function isIgnoredByGit(match: IgnoreMatch | undefined): boolean {
  return match !== undefined && match.file.belongsToGit && !match.rule.negated;
}

function ignoredBy({ file, rule }: IgnoreMatch, hidden: boolean): Omission {
  return { cause: "ignored", hidden, rule: { path: file.path, line: rule.order } };
}

export class Folders {
  readonly rules: RuleFiles;
  readonly #plan: WalkPlan;
  readonly #fileSystem: FileSystem;
  readonly #selection: Selection;
  readonly #startSelections = new Map<string, Selection>();
  readonly #named: Set<string>;
  readonly #aboveNamed: Set<string>;

  constructor(plan: WalkPlan, fileSystem: FileSystem) {
    this.#plan = plan;
    this.#fileSystem = fileSystem;
    this.#selection = "globs" in plan.filters ? FlagSelection.of(plan.filters) : GlobSelection.of(plan.filters);
    this.#named = new Set(plan.alsoNamed);
    this.#aboveNamed = new Set(plan.alsoNamed.flatMap(foldersOf));
    this.rules = new RuleFiles(plan, fileSystem);
  }

  /** Whether a named file passes the filters, where it must. */
  admitsStart({ shown }: Place): boolean {
    const cut = shown.lastIndexOf("/") + 1;
    return !this.#plan.filtersNamedFiles ||
      this.#selectionAt(shown.slice(0, cut)).file(shown.slice(cut)) !== "unwanted";
  }

  /** A named folder, before its own ignore files are read. */
  *start(start: Start, onUnreadable: OnUnreadable): Steps<Folder> {
    const { real, shown, rulesFrom } = start;
    const selection = this.#selectionAt(start.selectedAs ?? shown);
    let ignores = yield* this.rules.firstRules(start);
    let match: IgnoreMatch | undefined;
    let tracked = this.#fileSystem.isCommit && !this.#plan.ignorePolicy?.likeRipgrep ? ALL_TRACKED : NOTHING_TRACKED;
    for (let above = rulesFrom; above !== real;) {
      const name = real.slice(above.length, real.indexOf("/", above.length));
      const place = {
        real: above,
        shown: above.startsWith(this.#plan.root) ? above.slice(this.#plan.root.length) : above,
      };
      const entries = yield* this.rules.findRuleEntries(above);
      ignores = yield* this.rules.withRulesOf(place, { ignores, entries, onUnreadable, isAbove: true });
      match = ignores.match(name, true) ?? match;
      ignores = ignores.into(name);
      tracked = (this.rules.trackedAt(above, entries) ?? tracked).into(name);
      above += `${name}/`;
    }
    ignores = yield* this.rules.withRulesOfRoot(ignores, (start.selectedAs ?? shown).split("/").slice(0, -1));
    const keepsAllRules = !isFolder(start) || real === this.#plan.root || this.#plan.ignorePolicy?.likeRipgrep;
    const dropsCatchAlls = keepsAllRules ? undefined : { match };
    return folderOf({ real, shown, depth: 0, ignores, selection, tracked, dropsCatchAlls });
  }

  /** Adds all but the files that `decideFile` would find filtered. This comes first, to spare sorting the rest. */
  select(folder: Folder, listing: Entry[], { from, to }: { from: number; to: number }, entries: Entry[]): void {
    for (let at = from; at < Math.min(to, listing.length); at++) {
      const entry = listing[at];
      const isWanted = kindOfEntry(entry) !== "file" || folder.selection.file(entry) !== "unwanted";
      if (isWanted || this.isNamed(folder, entry)) entries.push(entry);
    }
  }

  /** Whether the request names this entry. A subfolder's name ends in `/`. */
  isNamed(folder: Folder, name: string): boolean {
    return this.#named.size > 0 && this.#named.has(folder.real + name);
  }

  /** Whether it is known that no ignore rule matches a file of the listing. Only a cached listing is checked. */
  noRuleMatches({ ignores }: Folder, listing: Entry[]): boolean {
    if (!this.#fileSystem.remember) return false;
    const { key } = ignores;
    const known = ruleChecks.get(listing);
    if (known?.key === key) return known.noRuleMatches;
    const noRuleMatches = listing.every((entry) => kindOfEntry(entry) !== "file" || !ignores.match(entry, false));
    ruleChecks.set(listing, { key, noRuleMatches });
    return noRuleMatches;
  }

  decideFile(folder: Folder, name: string, noRuleMatches: boolean): Decision {
    const choice = folder.selection.file(name);
    if (this.isNamed(folder, name)) {
      return !this.#plan.filtersNamedFiles || folder.selection.named().file(name) !== "unwanted" || FILTERED;
    }
    return folder.onlyNamed ??
      this.#decide(folder, name, false, choice, noRuleMatches ? undefined : folder.ignores.match(name, false));
  }

  /** Why a link that is not followed is omitted. It may stand for a file or a folder. */
  decideLink(folder: Folder, name: string): Omission {
    const asFile = folder.selection.file(name);
    const choice = asFile === "unwanted" ? folder.selection.folder(name) : asFile;
    const decision = folder.onlyNamed ?? this.#decide(folder, name, false, choice, folder.ignores.match(name, false));
    return decision === true ? { cause: "link" } : decision;
  }

  /** A subfolder, before its own ignore files are read; or why it is skipped. */
  *child(parent: Folder, name: string): Steps<Folder | Omission> {
    const real = `${parent.real}${name}/`;
    const named = this.isNamed(parent, `${name}/`);
    const inside = parent.selection.folder(name);
    const itself = this.#plan.selectsFolders && parent.selection.folderItself?.(name) || "unwanted";
    const choice = inside === "unwanted" ? itself : inside;
    const match = parent.ignores.match(name, true);
    let decision = named || (parent.onlyNamed ?? this.#decide(parent, name, true, choice, match));
    const prunable = !named && decision !== FILTERED && choice !== "forced" && !this.#plan.noIgnore &&
      this.#plan.prune.includes(name);
    if (prunable && (name !== "target" || (yield* this.#isBuildOutput(parent)))) {
      const { hidden, rule }: Partial<Omission> = decision === true ? {} : decision;
      decision = { cause: !rule && parent.tracked.has(name, true) ? "committed" : "pruned", hidden, rule };
    }
    if (decision !== true && !this.#aboveNamed.has(real)) return decision;
    const explicitDotOnly = !named && decision === true && choice === "unhidden" && this.#isHidden(name, match);
    const selection = parent.selection.into(name, explicitDotOnly && !this.#aboveNamed.has(real));
    return folderOf({
      real,
      shown: `${parent.shown}${name}/`,
      depth: inside === "unwanted" && itself !== "unwanted" && !this.#aboveNamed.has(real)
        ? Infinity
        : parent.depth + 1,
      isSelected: itself !== "unwanted" && decision === true,
      ignores: parent.ignores.into(name),
      selection: named ? selection.named() : selection,
      tracked: parent.tracked.into(name),
      onlyTracked: named
        ? undefined
        : parent.onlyTracked ?? (choice !== "forced" && isIgnoredByGit(match) ? match : undefined),
      onlyNamed: decision === true ? undefined : decision,
      dropsCatchAlls: named ? { match } : undefined,
    });
  }

  /** Checks a listed subfolder for being a linked worktree. Returns the folder, or why it is skipped. */
  withoutWorktree(folder: Folder, entries: Entry[]): Folder | Omission {
    if (this.#named.has(folder.real) || !this.rules.isLinkedWorktree(folder.real, entries)) return folder;
    const why: Omission = { cause: "worktree" };
    return this.#aboveNamed.has(folder.real) ? folderOf({ ...folder, onlyNamed: folder.onlyNamed ?? why }) : why;
  }

  /** Whether `withOwnRules` could change the folder. For most it cannot. */
  hasOwnRules(folder: Folder, listing: Entry[]): boolean {
    return this.rules.areIn(listing) || folder.dropsCatchAlls !== undefined;
  }

  /** The folder with its own ignore files in force. `entries` is its listing, or what `findRuleEntries` found. */
  *withOwnRules(folder: Folder, entries: Entry[], onUnreadable: OnUnreadable): Steps<Folder> {
    const ignores = yield* this.rules.withRulesOf(folder, { ignores: folder.ignores, entries, onUnreadable });
    const tracked = this.rules.trackedAt(folder.real, entries);
    if (tracked) folder = folderOf({ ...folder, tracked, onlyTracked: undefined });
    if (folder.dropsCatchAlls) {
      return folderOf({ ...folder, ignores: ignores.withoutCatchAlls(folder.dropsCatchAlls.match?.rule) });
    }
    return ignores === folder.ignores ? folder : folderOf({ ...folder, ignores });
  }

  #isHidden(name: string, match: IgnoreMatch | undefined): boolean {
    return name.startsWith(".") && !this.#plan.hidden && !match?.rule.negated;
  }

  #decide(folder: Folder, name: string, isFolder: boolean, choice: Choice, match: IgnoreMatch | undefined): Decision {
    if (name === ".git" && !this.#plan.reachesGit) return { cause: "git" };
    if (choice === "unwanted") return FILTERED;
    if (choice === "forced") match = undefined;
    const hidden = choice === "wanted" && this.#isHidden(name, match);
    const byGit = folder.onlyTracked ?? (isIgnoredByGit(match) ? match : undefined);
    if (byGit && !folder.tracked.has(name, isFolder)) {
      const fault = hidden ? undefined : folder.tracked.fault;
      return fault ? { ...ignoredBy(byGit, hidden), fault } : ignoredBy(byGit, hidden);
    }
    // Another ignore file holds for tracked files too, even a weaker one.
    if (isIgnoredByGit(match)) match = folder.ignores.match(name, isFolder, true);
    if (match && !match.rule.negated) return ignoredBy(match, hidden);
    return hidden ? { cause: "hidden", hidden } : true;
  }

  *#isBuildOutput(parent: Folder): Steps<boolean> {
    if (parent.tracked.has("target", true)) return false;
    if (parent.real === this.#plan.root) return true;
    for (const name of [...BUILD_FILES, "target/CACHEDIR.TAG"]) {
      if (yield* wait(this.#fileSystem.kindOf(parent.real + name))) return true;
    }
    return false;
  }

  /** The same object for the same folder, so that a folder can be told to be walked alike under two names. */
  #selectionAt(shown: string): Selection {
    const names = shown.split("/").slice(0, -1);
    const select = (): Selection => names.reduce((above, name) => above.into(name, false), this.#selection).named();
    return getOrInsert(this.#startSelections, shown, select);
  }
}
