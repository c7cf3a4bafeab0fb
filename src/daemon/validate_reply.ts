// Validates a daemon's reply. The daemon is not trusted: every path in it must be one that the client's own walk could
// have reached.
import { disk } from "../fs/disk.ts";
import { nameOfEntry } from "../fs/file_system.ts";
import { splitPath } from "../fs/path.ts";
import type { Block } from "../search/gaps.ts";
import type { Files, Item } from "../search/items.ts";
import type { Omitted } from "../search/report.ts";
import { quietly } from "../util/errors.ts";
import type { Cause } from "../walk/omission.ts";
import { isFolder, type Start, type WalkPlan } from "../walk/plan.ts";

const NOT_A_NAME = /^\.{0,2}$|[/\0]/;
/** An empty name, `.`, `..` or a NUL, in a relative path. */
const UNSAFE_PATH = /(^|\/)(\.{0,2}\/|\.{1,2}$)|\0/;

/** The causes of omission that a walk can report when it follows no links. */
const CAUSES = new Set<string>(
  [
    "filtered",
    "git",
    "special",
    "pruned",
    "committed",
    "worktree",
    "absent",
    "submodule",
    "ignored",
    "hidden",
    "link",
  ] satisfies Cause[],
);

/** Returns undefined unless every item is valid. */
export function validatedItems(items: unknown, walk: WalkPlan): Item[] | undefined {
  const check = new ItemValidator(walk);
  // The check throws if a field is missing or has the wrong type.
  return quietly(() => Array.isArray(items) && items.every((item) => check.isValid(item)) ? items : undefined);
}

function isCount(value: number): boolean {
  return Number.isInteger(value) && value >= 0;
}

function isName(name: string): boolean {
  return typeof name === "string" && !NOT_A_NAME.test(name);
}

/** The part of `path` after `top`. Returns undefined if the path is not inside `top`. */
function below(top: string, path: string): string | undefined {
  const rest = path.slice(top.length);
  return path.startsWith(top) && !UNSAFE_PATH.test(rest) ? rest : undefined;
}

class ItemValidator {
  readonly #walk: WalkPlan;
  readonly #folders: Start[];
  /** Maps the shown path of each file among the starts to its real path. */
  readonly #files: Map<string, string>;
  readonly #named: Set<string>;
  /** Folders known to be reachable from a start without passing through a link. */
  readonly #realFolders: Set<string>;

  constructor(walk: WalkPlan) {
    this.#walk = walk;
    this.#folders = walk.starts.filter(isFolder);
    this.#files = new Map(walk.starts.filter((start) => !isFolder(start)).map(({ shown, real }) => [shown, real]));
    this.#named = new Set(walk.alsoNamed);
    this.#realFolders = new Set(this.#folders.map(({ real }) => real));
  }

  isValid(item: Item): boolean {
    switch (item.kind) {
      case "files":
        return this.#areFiles(item);
      case "tally":
        return isCount(item.passed) &&
          Object.entries(item.account ?? {}).every(([cause, count]) => CAUSES.has(cause) && isCount(count));
      case "omitted":
        return this.#isOmitted(item);
      case "folder":
        return item.path.endsWith("/") && this.#isShown(item.path);
      case "skipped":
        return typeof item.cause === "string" && (this.#isShown(item.path) || this.#isRuleFileAbove(item.path));
      default:
        return false;
    }
  }

  #areFiles({ folder, names, shown, isWholePath, named, passed = [], gaps }: Files): boolean {
    const blocks = gaps ? gaps.blocks : [];
    const isGap = ({ start, end, lines }: Block, at: number): boolean =>
      [start, end, lines].every(isCount) && start >= (blocks[at - 1]?.end ?? 0) && start < end && lines <= end - start;
    if (!blocks.every(isGap) || (gaps && !gaps.stamp.every(Number.isFinite))) return false;
    if (!folder.endsWith("/") || !names.every(isName) || !passed.every(isCount)) return false;
    if (!isWholePath) return !named && this.#isPlace(folder, shown);
    const real = folder + names[0];
    if (names.length !== 1) return false;
    if (this.#files.get(shown) === real) return true;
    return (!named || this.#named.has(real)) && this.#isPlace(real, shown);
  }

  #isOmitted({ path, real, why: { cause, rule }, entry }: Omitted): boolean {
    const isRule = rule === undefined || (typeof rule.path === "string" && isCount(rule.line));
    const name = nameOfEntry(entry);
    const isItsEntry = isName(name) && (real.endsWith(`/${name}`) || real.endsWith(`/${name}/`));
    return CAUSES.has(cause) && isRule && isItsEntry && !this.#folders.some((start) => start.real === real) &&
      this.#isPlace(real, path);
  }

  /** Whether the real and the shown path name the same entry under one start. */
  #isPlace(real: string, shown: string): boolean {
    const isUnder = (start: Start): boolean => {
      const rest = below(start.real, real);
      return rest !== undefined && shown === start.shown + rest;
    };
    return this.#folders.some(isUnder) && this.#isRealFolder(splitPath(real)[0]);
  }

  /** Opening a file refuses a link only in the last component, so the folders above it are checked here. */
  #isRealFolder(folder: string): boolean {
    if (this.#realFolders.has(folder)) return true;
    const path = folder.slice(0, -1);
    if (!this.#isRealFolder(splitPath(path)[0]) || disk.kindOf(path) === "link") return false;
    this.#realFolders.add(folder);
    return true;
  }

  #isShown(path: string): boolean {
    return this.#folders.some(({ shown }) => below(shown, path) !== undefined || path === (shown || "./"));
  }

  /** The ignore files on the way down to a start are read too. */
  #isRuleFileAbove(path: string): boolean {
    const { root, ignoreFiles } = this.#walk;
    const [folder, name] = splitPath(path.startsWith("/") ? path : root + path);
    return ignoreFiles.includes(name) &&
      this.#folders.some(({ real, rulesFrom }) => folder.startsWith(rulesFrom) && real.startsWith(folder));
  }
}
