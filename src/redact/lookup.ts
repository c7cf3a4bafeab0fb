// Finds the rules that reach a file, under whichever name it is reached. Rules files count as ignore files do, so each
// folder has the rules of its parent and its own. A thread works those out as it meets the folder.
import { disk, realPathOf, statOfRare } from "../fs/disk.ts";
import { type Entry, type FileSystem, nameOfEntry } from "../fs/file_system.ts";
import { asFolder, foldersOf, splitPath } from "../fs/path.ts";
import { loadOnce } from "../util/load_once.ts";
import { type Steps, wait } from "../util/steps.ts";
import { gitFoldersOf } from "../walk/git_folders.ts";
import { repositoryTop } from "../walk/git_layout.ts";
import type { FileRules } from "./file_rules.ts";
import type { RuleLoader } from "./rule_loader.ts";
import type { RuleSet } from "./rule_set.ts";
import { type RedactionSettings, RULES_FILE } from "./rules.ts";
import { secretFileNamed } from "./secrets.ts";

/** Most requests meet no rule and no secret, and never load these. */
const loadMatching = loadOnce(() => Promise.all([import("./file_rules.ts"), import("./rule_set.ts")]));
const loadLoader = loadOnce(() => import("./rule_loader.ts"));

/** The rules in force in a folder. */
export interface FolderRules {
  sets: RuleSet[];
  /** Only in a linked worktree: the same folder in the main one, whose rules file counts too. */
  twin?: string;
}

/** A request's rules, as plain data that threads share. */
export interface RedactionPlan extends RedactionSettings {
  atRoot: FolderRules;
  /** The real places that the request names through links, each with the other paths by which it goes. */
  aliases: [real: string, others: string[]][];
  /** Some place that the request names has other rules than the root. */
  hasRulesOnTheWay: boolean;
}

export function holdsRulesFile(listing: Entry[]): boolean {
  return listing.some((entry) => entry.charCodeAt(0) === 0x2e && nameOfEntry(entry).toLowerCase() === RULES_FILE);
}

export class RuleLookup {
  readonly #plan: Omit<RedactionPlan, "hasRulesOnTheWay">;
  readonly #fileSystem: FileSystem;
  readonly #followsLinks: boolean;
  /** By the folder's path on the disk. */
  readonly #folders = new Map<string, FolderRules>();
  readonly #folderNames = new Map<string, string[]>();
  #clearFolder: string | undefined;
  #loader: RuleLoader | undefined;
  #matching: Awaited<ReturnType<typeof loadMatching>> | undefined;

  /** With `followsLinks`, the paths that it is asked about are not yet real. */
  constructor(plan: Omit<RedactionPlan, "hasRulesOnTheWay">, fileSystem: FileSystem, followsLinks = false) {
    this.#plan = plan;
    this.#fileSystem = fileSystem;
    this.#followsLinks = followsLinks && plan.target === "disk";
    this.#folders.set(plan.root ?? "/", plan.atRoot);
  }

  /** Hears of a walk's listing, which spares asking the disk about a folder that adds no rules. */
  noteListing(folder: string, listing: Entry[]): void {
    const { root, target } = this.#plan;
    if (target !== "disk" || this.#followsLinks || root === undefined || !folder.startsWith(root)) return;
    const above = folder !== root && this.#folders.get(parentOf(folder));
    if (above && !above.twin && !holdsRulesFile(listing) && !listing.includes(".git")) this.#folders.set(folder, above);
  }

  /** Whether it is known at once that no rule reaches the file. If not, ask `rulesOf`. */
  isClear(folder: string, name: string): boolean {
    if (folder !== this.#clearFolder) {
      const isPlain = !this.#followsLinks && this.#plan.aliases.length === 0;
      if (!isPlain || this.#folders.get(this.#onDisk(folder))?.sets.length !== 0) return false;
      this.#clearFolder = folder;
    }
    return this.#plan.showSecrets || secretFileNamed(name) === undefined;
  }

  /** Returns undefined if no rule reaches the file. Throws `EDENIED` if a rules file on its way has a mistake. */
  *rulesOf(path: string): Steps<FileRules | undefined> {
    const paths = this.#pathsOf(this.#onDisk(path));
    const secretNames = this.#plan.showSecrets ? [] : paths.map((each) => splitPath(each)[1]).filter(secretFileNamed);
    const sets = new Set<RuleSet>();
    for (const each of paths) for (const set of (yield* this.rulesAt(splitPath(each)[0])).sets) sets.add(set);
    if (sets.size === 0 && secretNames.length === 0) return undefined;
    const [{ FileRules }, { rulesReaching }] = this.#matching ??= yield* wait(loadMatching());
    const rules = new Set([...sets].flatMap((set) => paths.flatMap((each) => rulesReaching(set, each))));
    return rules.size > 0 || secretNames.length > 0 ? new FileRules([...rules], secretNames) : undefined;
  }

  /** The rules in force in a folder on the disk. Outside the root, those of the root hold too. */
  *rulesAt(folder: string): Steps<FolderRules> {
    const { root, atRoot } = this.#plan;
    const known = root === undefined ? atRoot : this.#folders.get(folder);
    if (known) return known;
    const isTop = !folder.startsWith(root ?? "/") && (parentOf(folder) === folder || disk.kindOf(`${folder}.git`));
    const rules = yield* this.#entered(isTop ? { sets: atRoot.sets } : yield* this.rulesAt(parentOf(folder)), folder);
    for (const set of rules.sets) if (set.folder === folder) yield* (yield* this.loader()).findOtherNames(set);
    this.#folders.set(folder, rules);
    return rules;
  }

  /** Adds the rules files from the top of the root's repository down to the root. */
  *downToRoot(first: FolderRules, root: string): Steps<FolderRules> {
    const top = repositoryTop(root) ?? root;
    let rules = first;
    for (const folder of foldersOf(root)) if (folder.startsWith(top)) rules = yield* this.#entered(rules, folder);
    return rules;
  }

  *loader(): Steps<RuleLoader> {
    return this.#loader ??= new (yield* wait(loadLoader())).RuleLoader(this.#plan, this.#fileSystem);
  }

  /** The paths of a file or folder: as it is spelled, and with each link on the way resolved in turn. */
  namesOf(spelled: string): string[] {
    const known = this.#folderNames.get(spelled);
    if (known) return known;
    const above = parentOf(spelled);
    if (above === spelled || spelled === this.#plan.root) return [spelled];
    const real = realPathOf(spelled) ?? spelled;
    const names = this.namesOf(above).map((folder) => folder + spelled.slice(above.length));
    const all = [...new Set([...names, spelled.endsWith("/") ? asFolder(real) : real])];
    if (spelled.endsWith("/")) this.#folderNames.set(spelled, all);
    return all;
  }

  *#entered(above: FolderRules, folder: string): Steps<FolderRules> {
    const twin = mainWorktreeOf(folder) ?? (above.twin && above.twin + folder.slice(parentOf(folder).length));
    const homes = (twin ? [folder, twin] : [folder]).filter((home) => statOfRare(home + RULES_FILE));
    const sets = [...above.sets];
    for (const home of homes) sets.push(yield* (yield* this.loader()).ofFile(home, folder));
    const past = yield* wait(this.#plan.pastRulesIn?.(folder));
    if (past) sets.push(yield* (yield* this.loader()).ofFile(folder, folder, past));
    return sets.length === above.sets.length && !twin ? above : { sets, twin };
  }

  #pathsOf(path: string): string[] {
    const paths = this.#followsLinks ? this.namesOf(path) : [path];
    const aliases = this.#plan.aliases.filter(([real]) => real.endsWith("/") ? path.startsWith(real) : path === real);
    return paths.concat(aliases.flatMap(([real, others]) => others.map((other) => other + path.slice(real.length))));
  }

  /** A source's top stands for the root. */
  #onDisk(path: string): string {
    const { root = "/", target } = this.#plan;
    return target === "disk" ? path : root + path.slice(1);
  }
}

/** The top of a disk is its own parent. */
function parentOf(path: string): string {
  return /^(\w:|\/\/[^/]+\/[^/]+)?\/$/.test(path) ? path : path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
}

/** Returns undefined unless the folder is the top of a linked worktree whose repository has a main one. */
function mainWorktreeOf(folder: string): string | undefined {
  const git = statOfRare(`${folder}.git`)?.kind === "file" ? gitFoldersOf(folder) : undefined;
  return git && git.own !== git.shared && git.shared.endsWith("/.git") ? splitPath(git.shared)[0] : undefined;
}
