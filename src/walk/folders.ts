// The one place that decides which files exist. A folder's state follows from its path alone, so any thread can
// take over any part of a walk.
import { type Entry, type FileSystem, kindOfEntry } from "../fs/file_system.ts";
import { type Steps, wait } from "../util/steps.ts";
import { FlagSelection } from "./flag_selection.ts";
import { IgnoreChain, type IgnoreMatch } from "./ignore_rules.ts";
import { isFolder, type Place, type Start, type WalkPlan } from "./plan.ts";
import { type OnUnreadable, RuleFiles } from "./rule_files.ts";
import { type Choice, GlobSelection, type Selection } from "./selection.ts";

const BUILD_FILES = ["Cargo.toml", "pom.xml", "build.sbt"];

/** For each cached listing, what `noRuleMatches` last found, and under which rules. */
const ruleChecks = new WeakMap<Entry[], { key: string; noRuleMatches: boolean }>();

export interface Folder extends Place {
  depth: number;
  ignores: IgnoreChain;
  selection: Selection;
  /** It is skipped itself, and entered only on the way to a named place. */
  onlyNamed: boolean;
  /** It is named, and not the root: rules that would leave it empty are dropped, that of `match` among them. */
  dropsCatchAlls?: { match: IgnoreMatch | undefined };
}

/** Why an entry that the request's filters select is skipped. */
export interface Omission {
  hidden?: boolean;
  pruned?: boolean;
  /** The ignore file, by its real path, and the line. */
  rule?: { path: string; line: number };
}

/** `true` lets an entry in; `false` leaves it out as the request asked. */
export type Decision = boolean | Omission;

export class Folders {
  readonly rules: RuleFiles;
  readonly #plan: WalkPlan;
  readonly #fileSystem: FileSystem;
  readonly #selection: Selection;
  readonly #named: Set<string>;
  readonly #aboveNamed = new Set<string>();

  constructor(plan: WalkPlan, fileSystem: FileSystem) {
    this.#plan = plan;
    this.#fileSystem = fileSystem;
    this.#selection = "globs" in plan.filters ? FlagSelection.of(plan.filters) : GlobSelection.of(plan.filters);
    this.#named = new Set(plan.alsoNamed);
    this.rules = new RuleFiles(plan, fileSystem);
    for (const path of plan.alsoNamed) {
      for (let at = path.indexOf("/"); at >= 0; at = path.indexOf("/", at + 1)) {
        this.#aboveNamed.add(path.slice(0, at + 1));
      }
    }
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
    const selection = this.#selectionAt(start.selectedAs ?? shown, start.globsFrom);
    let ignores = yield* this.rules.withExcludes(IgnoreChain.EMPTY, rulesFrom);
    let match: IgnoreMatch | undefined;
    for (let above = rulesFrom; above !== real;) {
      const name = real.slice(above.length, real.indexOf("/", above.length));
      const place = {
        real: above,
        shown: above.startsWith(this.#plan.root) ? above.slice(this.#plan.root.length) : above,
      };
      const entries = yield* this.rules.findRuleEntries(above);
      ignores = yield* this.rules.withRulesOf(place, { ignores, entries, onUnreadable });
      match = ignores.match(name, true) ?? match;
      ignores = ignores.into(name);
      above += `${name}/`;
    }
    const dropsCatchAlls = isFolder(start) && real !== this.#plan.root ? { match } : undefined;
    return { real, shown, depth: 0, ignores, selection, onlyNamed: false, dropsCatchAlls };
  }

  /** Adds the subfolders, and the files that `decideFile` could let in. This comes first, to spare sorting the rest. */
  select(folder: Folder, listing: Entry[], { from, to }: { from: number; to: number }, entries: Entry[]): void {
    for (let at = from; at < Math.min(to, listing.length); at++) {
      const entry = listing[at];
      const kind = kindOfEntry(entry);
      const isWanted = kind === "file"
        ? folder.selection.file(entry) !== "unwanted" || this.isNamed(folder, entry)
        : kind === "folder";
      if (isWanted) entries.push(entry);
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
      return !this.#plan.filtersNamedFiles || folder.selection.named().file(name) !== "unwanted";
    }
    if (folder.onlyNamed) return false;
    return this.#decide(name, choice, noRuleMatches ? undefined : folder.ignores.match(name, false));
  }

  /** A subfolder, before its own ignore files are read; or why it is skipped. */
  *child(parent: Folder, name: string): Steps<Folder | false | Omission> {
    const real = `${parent.real}${name}/`;
    const named = this.isNamed(parent, `${name}/`);
    const choice = parent.selection.folder(name);
    const match = parent.ignores.match(name, true);
    let decision = named || (!parent.onlyNamed && this.#decide(name, choice, match));
    const prunable = !named && decision !== false && choice !== "forced" && !this.#plan.noIgnore &&
      this.#plan.prune.includes(name);
    if (prunable && (name !== "target" || (yield* this.#isBuildOutput(parent)))) {
      decision = typeof decision === "object" ? { ...decision, pruned: true } : { pruned: true };
    }
    if (decision !== true && !this.#aboveNamed.has(real)) return decision;
    const explicitDotOnly = !named && decision === true && choice === "unhidden" && this.#isHidden(name, match);
    const selection = parent.selection.into(name, explicitDotOnly && !this.#aboveNamed.has(real));
    return {
      real,
      shown: `${parent.shown}${name}/`,
      depth: parent.depth + 1,
      ignores: parent.ignores.into(name),
      selection: named ? selection.named() : selection,
      onlyNamed: decision !== true,
      dropsCatchAlls: named ? { match } : undefined,
    };
  }

  /** Whether `withOwnRules` could change the folder. For most it cannot. */
  hasOwnRules(folder: Folder, listing: Entry[]): boolean {
    return this.rules.areIn(listing) || folder.dropsCatchAlls !== undefined;
  }

  /** The folder with its own ignore files in force. `entries` is its listing, or what `findRuleEntries` found. */
  *withOwnRules(folder: Folder, entries: Entry[], onUnreadable: OnUnreadable): Steps<Folder> {
    const ignores = yield* this.rules.withRulesOf(folder, { ignores: folder.ignores, entries, onUnreadable });
    if (folder.dropsCatchAlls) {
      return { ...folder, ignores: ignores.withoutCatchAlls(folder.dropsCatchAlls.match?.rule) };
    }
    return ignores === folder.ignores ? folder : { ...folder, ignores };
  }

  #isHidden(name: string, match: IgnoreMatch | undefined): boolean {
    return name.startsWith(".") && !this.#plan.hidden && !match?.rule.negated;
  }

  #decide(name: string, choice: Choice, match: IgnoreMatch | undefined): Decision {
    if (choice === "unwanted" || name === ".git") return false;
    if (choice === "forced") return true;
    const hidden = choice !== "unhidden" && this.#isHidden(name, match);
    if (match && !match.rule.negated) return { hidden, rule: { path: match.file.path, line: match.rule.order } };
    return hidden ? { hidden } : true;
  }

  *#isBuildOutput(parent: Folder): Steps<boolean> {
    if (parent.real === this.#plan.root) return true;
    for (const name of [...BUILD_FILES, "target/CACHEDIR.TAG"]) {
      if (yield* wait(this.#fileSystem.kindOf(parent.real + name))) return true;
    }
    return false;
  }

  #selectionAt(shown: string, globsFrom = shown): Selection {
    const into = (from: Selection, path: string): Selection =>
      path.split("/").slice(0, -1).reduce((selection, name) => selection.into(name, false), from);
    return into(into(this.#selection, globsFrom).named(), shown.slice(globsFrom.length));
  }
}
