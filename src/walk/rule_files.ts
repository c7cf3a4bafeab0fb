// Reads the ignore files of a folder and, where it is a repository's top, git's settings and excludes.
import { type Entry, entryOf, type FileSystem, type Kind, nameOfEntry, readWhole } from "../fs/file_system.ts";
import { asByteString, toByteString } from "../util/bytes.ts";
import { causeOf } from "../util/errors.ts";
import { getOrInsert } from "../util/maps.ts";
import { type Steps, wait } from "../util/steps.ts";
import { GitConfig } from "./git_config.ts";
import { isLinkedWorktree } from "./git_folders.ts";
import { type GitSettings, gitSettingsOf, globalIgnoreOfRipgrep, NO_GIT_SETTINGS, realFileAt } from "./git_layout.ts";
import {
  CR_LINE_ENDS,
  IgnoreChain,
  type IgnoreFile,
  losesRulesToCr,
  nextVersion,
  parseIgnoreFile,
} from "./ignore_rules.ts";
import type { IgnorePolicy, Place, Start, WalkPlan } from "./plan.ts";
import { type Tracked, trackedAtTop } from "./tracked.ts";
import { lowered } from "./wildcard.ts";

const MAX_IGNORE_FILE_BYTES = 16 << 20;
const DOT = 0x2e;
const KINDS: Kind[] = ["folder", "file", "link"];
/** Below the ranks of the ignore files in a folder, which count from 0. */
const EXTRA_RANK = -3;
const GLOBAL_RANK = -2;
const EXCLUDE_RANK = -1;

type Rules = Pick<IgnoreFile, "cursor" | "version" | "foldsCase" | "losesRules">;
type RuleSource = Pick<IgnoreFile, "path" | "from" | "rank" | "belongsToGit">;

/** A cached ignore file. Settings can change how it is parsed, so it keeps the rules for each way of parsing. */
interface CachedIgnoreFile {
  text: string;
  byWay: Map<string, Rules>;
}

export type OnUnreadable = (shown: string, cause: string) => void;

/** The state on entering a folder: the rules so far, and the entries that may add to them. */
interface RuleInputs {
  ignores: IgnoreChain;
  entries: Entry[];
  onUnreadable: OnUnreadable;
  /** Whether the folder is an ancestor of a start. */
  isAbove?: boolean;
}

export class RuleFiles {
  readonly #plan: WalkPlan;
  readonly #policy: IgnorePolicy;
  readonly #fileSystem: FileSystem;
  /** The entries that make a folder a repository's top, and all that affect its rules. */
  readonly #topEntries: Entry[];
  readonly #ruleEntries: Entry[];
  readonly #hasUndottedFiles: boolean;
  readonly #gitConfig = new GitConfig();
  /** By top folder. Every start needs the settings of its enclosing repository. */
  readonly #settings = new Map<string, GitSettings>();
  readonly #tracked = new Map<string, Tracked>();
  readonly #extraFiles: IgnoreFile[];

  constructor(plan: WalkPlan, fileSystem: FileSystem) {
    this.#plan = plan;
    this.#policy = plan.ignorePolicy ?? {};
    this.#fileSystem = fileSystem;
    const { likeRipgrep, extraFiles = [] } = this.#policy;
    const tops = likeRipgrep ? [".git", ".jj"] : [".git"];
    this.#topEntries = tops.flatMap((name) => KINDS.map((kind) => entryOf(name, kind)));
    const links = likeRipgrep && plan.onDisk ? plan.ignoreFiles.map((name) => entryOf(name, "link")) : [];
    this.#ruleEntries = [...this.#topEntries, ...plan.noIgnore ? [] : [...plan.ignoreFiles, ...links]];
    this.#hasUndottedFiles = plan.ignoreFiles.some((name) => !name.startsWith("."));
    this.#extraFiles = extraFiles.map(({ path, text }) => ({
      ...{ path, from: plan.root, rank: EXTRA_RANK, belongsToGit: false, needsRepository: false },
      ...this.#rulesOf({ text, byWay: new Map() }, false),
    }));
  }

  /** The few entries of a listing that may bear on the folder as a whole: those with a dot, and the ignore files. */
  markersIn(listing: Entry[]): Entry[] {
    const markers: Entry[] = [];
    for (let at = 0; at < listing.length; at++) {
      if (this.#hasUndottedFiles || listing[at].charCodeAt(0) === DOT) markers.push(listing[at]);
    }
    return markers;
  }

  areIn(markers: Entry[]): boolean {
    return markers.length > 0 && this.#ruleEntries.some((entry) => markers.includes(entry));
  }

  /** The entries of a folder that affect its rules, without listing it. */
  *findRuleEntries(folder: string): Steps<Entry[]> {
    const entries: Entry[] = [];
    for (const name of new Set(this.#ruleEntries.map(nameOfEntry))) {
      const kind = yield* wait(this.#fileSystem.kindOf(folder + name));
      if (kind) entries.push(entryOf(name, kind));
    }
    return entries;
  }

  /** The part of a folder's listing that shows whether it may be a linked worktree. */
  *findGitEntry(folder: string): Steps<Entry[]> {
    return usesWorkTrees(this.#plan) && (yield* wait(this.#fileSystem.kindOf(`${folder}.git`))) === "file"
      ? [".git"]
      : [];
  }

  /** Returns undefined unless the folder with these entries is the top of a work tree whose index counts. */
  trackedAt(top: string, entries: Entry[]): Tracked | undefined {
    if (!usesWorkTrees(this.#plan) || !this.#isTop(entries)) return undefined;
    return getOrInsert(this.#tracked, top, () => trackedAtTop(top, this.#settingsOf(top), this.#fileSystem));
  }

  isLinkedWorktree(folder: string, entries: Entry[]): boolean {
    return usesWorkTrees(this.#plan) && entries.includes(".git") &&
      this.#asked(isLinkedWorktree.bind(undefined, folder));
  }

  /** The rules in force before any folder's own are read. Git's global ones count outside a repository too. */
  *firstRules({ rulesFrom }: Start): Steps<IgnoreChain> {
    if (this.#policy.likeRipgrep) return IgnoreChain.EMPTY;
    return yield* this.#withExcludes(IgnoreChain.EMPTY, rulesFrom, { isRepository: false, skipsLocal: true });
  }

  /** Adds the files whose rules count from the root, at a start that is reached from there by these names. */
  *withRulesOfRoot(ignores: IgnoreChain, names: string[]): Steps<IgnoreChain> {
    const files = [...this.#extraFiles];
    const { likeRipgrep, skipsGlobal, requiresGit = false } = this.#policy;
    const path = likeRipgrep && !skipsGlobal && readsGitRules(this.#plan) && this.#asked(globalIgnoreOfRipgrep);
    const global = path && (yield* this.#excludesAt({ path, from: this.#plan.root, rank: GLOBAL_RANK }, ignores));
    if (global) files.push({ ...global, belongsToGit: false, needsRepository: requiresGit });
    return files.reduce((chain, file) => {
      const bytes = names.map((name) => file.foldsCase ? lowered(asByteString(name)) : asByteString(name));
      const cursor = bytes.reduce((above, name) => above.into(name), file.cursor);
      return chain.with({ ...file, cursor, from: file.from + names.join("/") });
    }, ignores);
  }

  *withRulesOf({ real, shown }: Place, { ignores, entries, onUnreadable, isAbove }: RuleInputs): Steps<IgnoreChain> {
    if (this.#plan.noIgnore) return ignores;
    const skipsOwn = isAbove && this.#policy.skipsParents;
    if (this.#isTop(entries)) {
      ignores = yield* this.#withExcludes(ignores, real, { isRepository: true, skipsLocal: skipsOwn, onUnreadable });
    }
    for (const [rank, name] of skipsOwn ? [] : this.#plan.ignoreFiles.entries()) {
      const link = entryOf(name, "link");
      const isLinked = entries.includes(link) && this.#ruleEntries.includes(link);
      const path = isLinked ? this.#asked(targetOf(real + name)) : entries.includes(name) && real + name;
      if (!path) continue;
      try {
        const file = yield* this.#read({ path, from: real, rank, belongsToGit: name === ".gitignore" }, ignores);
        if (file.losesRules) onUnreadable(shown + name, CR_LINE_ENDS);
        ignores = ignores.with(file);
      } catch (error) {
        onUnreadable(shown + name, `ignore rules not applied: ${causeOf(error)}`);
      }
    }
    return ignores;
  }

  /** Resets git's rules at a repository's top and adds its excludes. ripgrep's --no-require-git does not reset. */
  *#withExcludes(
    ignores: IgnoreChain,
    top: string,
    { isRepository, skipsLocal, onUnreadable }: {
      isRepository: boolean;
      skipsLocal?: boolean;
      onUnreadable?: OnUnreadable;
    },
  ): Steps<IgnoreChain> {
    const { likeRipgrep, requiresGit, skipsGlobal, skipsExclude } = this.#policy;
    const { global, local, foldsCase, composes } = readsGitRules(this.#plan) ? this.#settingsOf(top) : NO_GIT_SETTINGS;
    if (requiresGit || !likeRipgrep) {
      ignores = ignores.intoRepository({
        isRepository,
        foldsCase: foldsCase && !likeRipgrep,
        composes: composes && !likeRipgrep,
      });
    }
    const sources = [
      { path: skipsGlobal || likeRipgrep ? undefined : global, rank: GLOBAL_RANK },
      { path: skipsExclude || skipsLocal ? undefined : local, rank: EXCLUDE_RANK },
    ];
    for (const { path, rank } of sources) {
      const file = path && (yield* this.#excludesAt({ path, from: top, rank }, ignores));
      if (!file) continue;
      const { root } = this.#plan;
      if (file.losesRules) onUnreadable?.(path.startsWith(root) ? path.slice(root.length) : path, CR_LINE_ENDS);
      ignores = ignores.with(file);
    }
    return ignores;
  }

  /** An excludes file is usually missing. As in git, an unreadable one counts as missing. */
  *#excludesAt(source: Omit<RuleSource, "belongsToGit">, ignores: IgnoreChain): Steps<IgnoreFile | undefined> {
    try {
      return yield* this.#read({ ...source, belongsToGit: true }, ignores);
    } catch {
      return undefined;
    }
  }

  #isTop(entries: Entry[]): boolean {
    return this.#topEntries.some((entry) => entries.includes(entry));
  }

  #settingsOf(top: string): GitSettings {
    return getOrInsert(this.#settings, top, () => {
      const settings = gitSettingsOf(top, this.#gitConfig);
      this.#fileSystem.dependsOn?.(settingsReader(top), settings);
      return settings;
    });
  }

  /** Reads a value from outside the walk's file system, and records that a cached walk depends on it. */
  #asked<Answer>(ask: () => Answer): Answer {
    const answer = ask();
    this.#fileSystem.dependsOn?.(ask, answer);
    return answer;
  }

  *#read(source: RuleSource, { git }: IgnoreChain): Steps<IgnoreFile> {
    const fileSystem = this.#fileSystem;
    function* read(): Steps<CachedIgnoreFile> {
      const bytes = yield* readWhole(fileSystem, source.path, MAX_IGNORE_FILE_BYTES);
      if (!bytes) throw new Error("over 16 MiB");
      return { text: toByteString(bytes), byWay: new Map() };
    }
    const readings = yield* fileSystem.remember?.(source.path, read) ?? read();
    const { belongsToGit } = source;
    const foldsCase = this.#policy.foldsCase || (belongsToGit && git.foldsCase);
    return {
      ...source,
      needsRepository: belongsToGit && !!this.#policy.requiresGit,
      ...this.#rulesOf(readings, foldsCase),
    };
  }

  #rulesOf({ text, byWay }: CachedIgnoreFile, foldsCase: boolean): Rules {
    const way = { foldsCase, likeRipgrep: this.#policy.likeRipgrep };
    return getOrInsert(byWay, JSON.stringify(way), () => ({
      cursor: parseIgnoreFile(text, way),
      version: nextVersion(),
      foldsCase,
      losesRules: !way.likeRipgrep && losesRulesToCr(text),
    }));
  }
}

/**
 * Reads the index of each work tree that is walked from its top, since an ignore rule nearly always hits there. A walk
 * of one folder often meets none, and the index of a large repository costs more than searching a few hundred files.
 */
export function readIndexesAhead(plan: WalkPlan): void {
  if (!usesWorkTrees(plan) || !readsGitRules(plan)) return;
  const config = new GitConfig();
  for (const { real, rulesFrom: top } of plan.starts) {
    if (real !== top) continue;
    // Reading `fault` loads the index. The walk reports a failure where it matters.
    void trackedAtTop(top, gitSettingsOf(top, config)).fault;
  }
}

function usesWorkTrees({ onDisk, ignorePolicy }: WalkPlan): boolean {
  return onDisk && !ignorePolicy?.likeRipgrep;
}

function readsGitRules({ noIgnore, onDisk, ignoreFiles }: WalkPlan): boolean {
  return !noIgnore && onDisk && ignoreFiles.includes(".gitignore");
}

// These closures are stored with a cached walk, so they must not capture the walker.
function settingsReader(top: string): () => GitSettings {
  return () => gitSettingsOf(top, new GitConfig());
}

function targetOf(link: string): () => string | undefined {
  return () => realFileAt(link);
}
