// What git tracks, as seen from one folder of a walk. The index is read only when a question needs it: when a git
// ignore rule or a pruned name is met, in a sparse checkout, or before threads share a whole tree.
import { type Entry, entryOf, type FileSystem, nameOfEntry } from "../fs/file_system.ts";
import { gitIndexVersion, readGitIndex } from "../fs/git_index/cache.ts";
import { EntryFlag, type GitIndex } from "../fs/git_index/file.ts";
import { mayEndPath } from "../fs/git_index/path_endings.ts";
import { FILE_END, findName, FOLDER_END, type IndexSpan, nameAt } from "../fs/git_index/search.ts";
import { composed } from "../fs/path.ts";
import { asByteString } from "../util/bytes.ts";
import { causeOf } from "../util/errors.ts";
import { type GitSettings, submodulesOf } from "./git_layout.ts";
import { lowered } from "./wildcard.ts";

export interface Tracked {
  /** Whether git tracks this file or, for a folder, anything in it. Returns false if there is a `fault`. */
  has(name: string, isFolder: boolean): boolean;
  into(name: string): Tracked;
  /** Whether `.gitmodules` names this folder. Asking does not read the index. */
  readonly isSubmodule?: boolean;
  /** Why the index cannot be read. Reading this loads the index. */
  readonly fault?: string;
  /** Only in a sparse checkout. */
  readonly sparse?: SparseFolder;
}

export interface SparseFolder {
  /** A sparse index has one entry for this folder, or for one above, and so does not say what it holds. */
  readonly isCollapsed: boolean;
  /** The files that the checkout leaves out and the folders that hold one, unless the listing has them. */
  absentFrom(listing: Entry[]): Entry[];
}

/** Outside a repository. */
export const NOTHING_TRACKED: Tracked = { has: () => false, into: () => NOTHING_TRACKED };
/** In a revision. */
export const ALL_TRACKED: Tracked = { has: () => true, into: () => ALL_TRACKED };

/** The state at the top of a work tree. `fileSystem` records which of git's files a cached walk depends on. */
export function trackedAtTop(
  top: string,
  settings: GitSettings,
  fileSystem: Pick<FileSystem, "dependsOn"> = {},
): Tracked {
  const { gitFolder, hashBytes } = settings;
  if (gitFolder === undefined) return NOTHING_TRACKED;
  const read = (): GitIndex | string => {
    const version = gitIndexVersion(gitFolder);
    try {
      const index = readGitIndex(gitFolder, hashBytes, version);
      fileSystem.dependsOn?.(gitIndexVersion.bind(undefined, gitFolder), version);
      return index;
    } catch (error) {
      // A failure may pass with no change to the file, so the walk must never count as current.
      fileSystem.dependsOn?.(Date.now, undefined);
      return `git's index cannot be read (${causeOf(error)})`;
    }
  };
  const readSubmodules = (): string[] => {
    const paths = submodulesOf(top);
    fileSystem.dependsOn?.(submodulesOf.bind(undefined, top), paths);
    return paths;
  };
  let index: GitIndex | string | undefined;
  let submodules: string[] | undefined;
  const tree = { settings, index: () => index ??= read(), submodules: () => submodules ??= readSubmodules() };
  return new IndexedFolder(tree, undefined, "");
}

interface WorkTree {
  settings: GitSettings;
  /** The index, or why it cannot be read. */
  index(): GitIndex | string;
  submodules(): string[];
}

class IndexedFolder implements Tracked, SparseFolder {
  readonly #tree: WorkTree;
  readonly #parent: IndexedFolder | undefined;
  readonly #name: string;
  #knownSpans: IndexSpan[] | undefined;

  constructor(tree: WorkTree, parent: IndexedFolder | undefined, name: string) {
    this.#tree = tree;
    this.#parent = parent;
    this.#name = name;
  }

  get isSubmodule(): boolean {
    return this.#tree.submodules().includes(composed(this.#path));
  }

  /** From the top of the work tree, with a last `/`. */
  get #path(): string {
    return this.#parent ? `${this.#parent.#path}${this.#name}/` : "";
  }

  get fault(): string | undefined {
    const index = this.#tree.index();
    return typeof index === "string" ? index : undefined;
  }

  get sparse(): SparseFolder | undefined {
    return this.#tree.settings.isSparse ? this : undefined;
  }

  get isCollapsed(): boolean {
    const index = this.#tree.index();
    if (typeof index === "string" || !this.#parent) return false;
    const [span] = this.#spans(index);
    return span ? index.paths[index.starts[span.from] + span.depth] === FILE_END : this.#parent.isCollapsed;
  }

  has(name: string, isFolder: boolean): boolean {
    const index = this.#tree.index();
    if (typeof index === "string" || (!isFolder && !mayEndPath(index.endings, name))) return false;
    const files = this.#find(index, name, FILE_END);
    if (!isFolder) return files.length > 0;
    return files.some(({ from }) => index.flags[from] & (EntryFlag.submodule | EntryFlag.link)) ||
      this.#find(index, name, FOLDER_END).length > 0;
  }

  into(name: string): Tracked {
    return new IndexedFolder(this.#tree, this, name);
  }

  absentFrom(listing: Entry[]): Entry[] {
    const index = this.#tree.index();
    if (typeof index === "string") return [];
    const leftOut = this.#spans(index).flatMap((span) => leftOutIn(index, span));
    if (leftOut.length === 0) return [];
    const { foldsCase, composes } = this.#tree.settings;
    const keyOf = (entry: Entry): string => {
      const name = composes ? composed(nameOfEntry(entry)) : nameOfEntry(entry);
      return foldsCase ? lowered(name) : name;
    };
    const present = new Set(listing.map(keyOf));
    return leftOut.filter((entry) => !present.has(keyOf(entry)));
  }

  /** The entries below this folder. There are several spans if the index spells it in several ways. */
  #spans(index: GitIndex): IndexSpan[] {
    return this.#knownSpans ??= this.#parent
      ? this.#parent.#find(index, this.#name, FOLDER_END)
      : [{ from: 0, to: index.starts.length, depth: 0 }];
  }

  #find(index: GitIndex, listedName: string, end: number): IndexSpan[] {
    const { foldsCase, composes } = this.#tree.settings;
    const found: IndexSpan[] = [];
    // Only git for macOS composes names, and the same work tree may have been used elsewhere too.
    const other = composes ? composed(listedName) : listedName;
    for (const span of this.#spans(index)) {
      findName(index, span, { name: asByteString(listedName), end, foldsCase }, found);
      if (other !== listedName) findName(index, span, { name: asByteString(other), end, foldsCase }, found);
    }
    return found;
  }
}

function leftOutIn(index: GitIndex, span: IndexSpan): Entry[] {
  const entries: Entry[] = [];
  for (let at = span.from; at < span.to; at++) {
    const flags = index.flags[at];
    if (!(flags & EntryFlag.skipsWorktree)) continue;
    const { name, isFolder, next } = nameAt(index, span, at);
    const kind = flags & EntryFlag.submodule ? "submodule" : flags & EntryFlag.link ? "link" : "file";
    if (name !== "") entries.push(entryOf(name, isFolder ? "folder" : kind));
    at = next - 1;
  }
  return entries;
}
