// Reads the ignore files of a folder, and git's excludes where it is a repository's top.
import { type Entry, entryOf, type FileSystem, nameOfEntry, readWhole } from "../fs/file_system.ts";
import { causeOf } from "../util/errors.ts";
import { type Steps, wait } from "../util/steps.ts";
import { GitConfig } from "./git_config.ts";
import { type IgnoreSettings, ignoreSettingsOf } from "./git_layout.ts";
import { type IgnoreChain, type IgnoreFile, nextVersion, parseIgnoreFile } from "./ignore_rules.ts";
import type { Place, WalkPlan } from "./plan.ts";

const MAX_IGNORE_FILE_BYTES = 16 << 20;
const GIT_ENTRIES = [entryOf(".git", "folder"), entryOf(".git", "file"), entryOf(".git", "link")];
/** Below the ranks of the ignore files in a folder, which count from 0. */
const GLOBAL_RANK = -2;
const EXCLUDE_RANK = -1;
const NO_SETTINGS: IgnoreSettings = { global: undefined, local: undefined, foldsCase: false };

type Rules = Pick<IgnoreFile, "cursor" | "version">;

/** What is cached of an ignore file. `core.ignoreCase` may change while the file does not, so it has room for both. */
interface Readings {
  bytes: Uint8Array;
  exact?: Rules;
  folded?: Rules;
}

export type OnUnreadable = (shown: string, cause: string) => void;

export class RuleFiles {
  readonly #plan: WalkPlan;
  readonly #fileSystem: FileSystem;
  /** The entries that bear on a folder's rules. */
  readonly #ruleEntries: Entry[];
  readonly #gitConfig = new GitConfig();
  /** By top folder. Every start asks for those of the repository around it. */
  readonly #settings = new Map<string, IgnoreSettings>();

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
    if (GIT_ENTRIES.some((entry) => entries.includes(entry))) ignores = yield* this.withExcludes(ignores, real);
    const { ignoreFiles } = this.#plan;
    for (let rank = 0; rank < ignoreFiles.length; rank++) {
      const name = ignoreFiles[rank];
      if (!entries.includes(name)) continue;
      const belongsToGit = name === ".gitignore";
      try {
        ignores = yield* this.#withFile(ignores, { path: real + name, from: real, rank, belongsToGit });
      } catch (error) {
        onUnreadable(shown + name, `ignore rules not applied: ${causeOf(error)}`);
      }
    }
    return ignores;
  }

  /** Starts git's rules anew. The two files are usually missing, and like git we take an unreadable one for missing. */
  *withExcludes(ignores: IgnoreChain, top: string): Steps<IgnoreChain> {
    const { global, local, foldsCase } = this.#settingsOf(top);
    ignores = ignores.intoRepository(foldsCase && !this.#plan.exactCaseRules);
    for (const [path, rank] of [[global, GLOBAL_RANK], [local, EXCLUDE_RANK]] as const) {
      if (path === undefined) continue;
      try {
        ignores = yield* this.#withFile(ignores, { path, from: top, rank, belongsToGit: true });
      } catch {
        continue;
      }
    }
    return ignores;
  }

  #settingsOf(top: string): IgnoreSettings {
    if (this.#plan.noIgnore || !this.#plan.onDisk || !this.#plan.ignoreFiles.includes(".gitignore")) return NO_SETTINGS;
    const known = this.#settings.get(top);
    if (known) return known;
    const settings = ignoreSettingsOf(top, this.#gitConfig);
    this.#fileSystem.dependsOn?.(askAfresh(top), settings);
    this.#settings.set(top, settings);
    return settings;
  }

  *#withFile(ignores: IgnoreChain, file: Omit<IgnoreFile, keyof Rules | "foldsCase">): Steps<IgnoreChain> {
    const fileSystem = this.#fileSystem;
    function* read(): Steps<Readings> {
      const bytes = yield* readWhole(fileSystem, file.path, MAX_IGNORE_FILE_BYTES);
      if (!bytes) throw new Error("over 16 MiB");
      return { bytes };
    }
    const readings = yield* fileSystem.remember?.(file.path, read) ?? read();
    const foldsCase = file.belongsToGit && ignores.gitFoldsCase;
    const reading = foldsCase ? "folded" : "exact";
    readings[reading] ??= { cursor: parseIgnoreFile(readings.bytes, foldsCase), version: nextVersion() };
    return ignores.with({ ...file, foldsCase, ...readings[reading] });
  }
}

function askAfresh(top: string): () => IgnoreSettings {
  return () => ignoreSettingsOf(top, new GitConfig());
}
