// Reads the ignore files of a folder, and git's excludes where it is a repository's top.
import { type Entry, entryOf, type FileSystem, nameOfEntry, readWhole } from "../fs/file_system.ts";
import { causeOf } from "../util/errors.ts";
import { type Steps, wait } from "../util/steps.ts";
import { excludeFilesOf } from "./git_layout.ts";
import { type IgnoreChain, type IgnoreFile, nextVersion, parseIgnoreFile } from "./ignore_rules.ts";
import type { Place, WalkPlan } from "./plan.ts";

const MAX_IGNORE_FILE_BYTES = 16 << 20;
const GIT_ENTRIES = [entryOf(".git", "folder"), entryOf(".git", "file"), entryOf(".git", "link")];
/** Below the ranks of the ignore files in a folder, which count from 0. */
const GLOBAL_RANK = -2;
const EXCLUDE_RANK = -1;

export type OnUnreadable = (shown: string, cause: string) => void;

export class RuleFiles {
  readonly #plan: WalkPlan;
  readonly #fileSystem: FileSystem;
  /** The entries that bear on a folder's rules. */
  readonly #ruleEntries: Entry[];

  constructor(plan: WalkPlan, fileSystem: FileSystem) {
    this.#plan = plan;
    this.#fileSystem = fileSystem;
    this.#ruleEntries = plan.noIgnore ? [] : [...GIT_ENTRIES, ...plan.ignoreFiles];
  }

  areIn(listing: Entry[]): boolean {
    return this.#ruleEntries.some((entry) => listing.includes(entry));
  }

  /** The entries of a folder that bear on its rules, without listing it. */
  *findRuleEntries(folder: string): Steps<Entry[]> {
    const entries: Entry[] = [];
    for (const name of new Set(this.#ruleEntries.map(nameOfEntry))) {
      const kind = yield* wait(this.#fileSystem.kindOf(folder + name));
      if (kind) entries.push(entryOf(name, kind));
    }
    return entries;
  }

  *withRulesOf(
    { real, shown }: Place,
    { ignores, entries, onUnreadable }: { ignores: IgnoreChain; entries: Entry[]; onUnreadable: OnUnreadable },
  ): Steps<IgnoreChain> {
    if (this.#plan.noIgnore) return ignores;
    if (GIT_ENTRIES.some((entry) => entries.includes(entry))) {
      ignores = yield* this.withExcludes(ignores.withoutGitRules(), real);
    }
    const { ignoreFiles } = this.#plan;
    for (let rank = 0; rank < ignoreFiles.length; rank++) {
      const name = ignoreFiles[rank];
      if (!entries.includes(name)) continue;
      try {
        ignores = ignores.with(
          yield* this.#readRules({ path: real + name, from: real, rank, belongsToGit: name === ".gitignore" }),
        );
      } catch (error) {
        onUnreadable(shown + name, `ignore rules not applied: ${causeOf(error)}`);
      }
    }
    return ignores;
  }

  /** These two files are usually missing, and like git we take one that cannot be read for missing. */
  *withExcludes(ignores: IgnoreChain, top: string): Steps<IgnoreChain> {
    if (this.#plan.noIgnore || !this.#plan.onDisk || !this.#plan.ignoreFiles.includes(".gitignore")) return ignores;
    const { global, local } = excludeFilesOf(top);
    for (const [path, rank] of [[global, GLOBAL_RANK], [local, EXCLUDE_RANK]] as const) {
      if (path === undefined) continue;
      try {
        ignores = ignores.with(yield* this.#readRules({ path, from: top, rank, belongsToGit: true }));
      } catch {
        continue;
      }
    }
    return ignores;
  }

  *#readRules(file: Omit<IgnoreFile, "cursor" | "version">): Steps<IgnoreFile> {
    const fileSystem = this.#fileSystem;
    function* read(): Steps<Pick<IgnoreFile, "cursor" | "version">> {
      const bytes = yield* readWhole(fileSystem, file.path, MAX_IGNORE_FILE_BYTES);
      if (!bytes) throw new Error("over 16 MiB");
      return { cursor: parseIgnoreFile(bytes), version: nextVersion() };
    }
    const rules = yield* fileSystem.remember?.(file.path, read) ?? read();
    return { ...file, ...rules };
  }
}
