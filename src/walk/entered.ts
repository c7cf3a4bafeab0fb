// Caches a walk's folders by path, with their ignore rules applied. A walk uses it to resume from the middle, and to
// tell whether a link's target is also reached without the link.
import { LRUCache } from "lru-cache";
import { splitPath } from "../fs/path.ts";
import type { Steps } from "../util/steps.ts";
import type { Folder, Folders } from "./folders.ts";
import { isFolder, type Start } from "./plan.ts";

const REMEMBERED_FOLDERS = 256;

export class EnteredFolders {
  readonly #starts: Start[];
  readonly #folders: Folders;
  readonly #known = new LRUCache<string, Folder>({ max: REMEMBERED_FOLDERS });

  constructor(starts: Start[], folders: Folders) {
    this.#starts = starts;
    this.#folders = folders;
  }

  remember(start: number, below: string, folder: Folder): Folder {
    this.#known.set(`${start}/${below}`, folder);
    return folder;
  }

  /** Returns undefined if the walk skips the folder. Errors are left for the task that first enters it to report. */
  *at(start: number, below: string): Steps<Folder | undefined> {
    const known = this.#known.get(`${start}/${below}`);
    if (known) return known;
    const folders = this.#folders;
    const folder = below === ""
      ? yield* folders.start(this.#starts[start], () => {})
      : yield* this.#child(start, below);
    if (!folder) return undefined;
    const ruleEntries = yield* folders.rules.findRuleEntries(folder.real);
    const entered = below === "" ? folder : folders.withoutWorktree(folder, ruleEntries);
    if ("cause" in entered) return undefined;
    return this.remember(start, below, yield* folders.withOwnRules(entered, ruleEntries, () => {}));
  }

  /** A folder whose path holds no link. */
  *atRealPath(real: string): Steps<Folder | undefined> {
    const start = this.#starts.findIndex((place) => isFolder(place) && real.startsWith(place.real));
    return start < 0 ? undefined : yield* this.at(start, real.slice(this.#starts[start].real.length));
  }

  /** Whether the walk visits a file by a path that holds no link. */
  *visits(real: string): Steps<boolean> {
    if (this.#starts.some((place) => place.real === real && this.#folders.admitsStart(place))) return true;
    const [above, name] = splitPath(real);
    const folder = yield* this.atRealPath(above);
    return folder !== undefined && this.#folders.decideFile(folder, name, false) === true;
  }

  /** The folder as its parent sees it, before its own ignore files are read. */
  *#child(start: number, below: string): Steps<Folder | undefined> {
    const [above, name] = splitPath(below.slice(0, -1));
    const parent = yield* this.at(start, above);
    const child = parent && (yield* this.#folders.child(parent, name));
    return child && "real" in child ? child : undefined;
  }
}
