// A daemon holds no authority: its answer counts only if each path in it is one that the client's own walk could meet.
import { disk } from "../fs/disk.ts";
import { nameOfEntry } from "../fs/file_system.ts";
import { splitPath } from "../fs/path.ts";
import type { Block } from "../search/gaps.ts";
import type { Files, Item } from "../search/items.ts";
import type { Omitted } from "../search/report.ts";
import type { Cause } from "../walk/omission.ts";
import { isFolder, type Start, type WalkPlan } from "../walk/plan.ts";

const NOT_A_NAME = /^\.{0,2}$|[/\0]/;
/** An empty name, `.`, `..` or a NUL, in a relative path. */
const STRAYS = /(^|\/)(\.{0,2}\/|\.{1,2}$)|\0/;

/** Those that a walk gives which follows no link. */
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

/** Nothing unless all of them are sound. */
export function checkedItems(items: unknown, walk: WalkPlan): Item[] | undefined {
  const check = new ItemCheck(walk);
  try {
    return Array.isArray(items) && items.every((item) => check.isSound(item)) ? items : undefined;
  } catch {
    // A field is missing, or is of another type.
    return undefined;
  }
}

function isCount(value: number): boolean {
  return Number.isInteger(value) && value >= 0;
}

function isName(name: string): boolean {
  return typeof name === "string" && !NOT_A_NAME.test(name);
}

/** What follows `top` in the path, unless that leads elsewhere. */
function below(top: string, path: string): string | undefined {
  const rest = path.slice(top.length);
  return path.startsWith(top) && !STRAYS.test(rest) ? rest : undefined;
}

class ItemCheck {
  readonly #walk: WalkPlan;
  readonly #folders: Start[];
  /** The shown paths of the files that are starts, each with its real one. */
  readonly #files: Map<string, string>;
  readonly #named: Set<string>;
  /** Those known to be reached from a start through no link. */
  readonly #realFolders: Set<string>;

  constructor(walk: WalkPlan) {
    this.#walk = walk;
    this.#folders = walk.starts.filter(isFolder);
    this.#files = new Map(walk.starts.filter((start) => !isFolder(start)).map(({ shown, real }) => [shown, real]));
    this.#named = new Set(walk.alsoNamed);
    this.#realFolders = new Set(this.#folders.map(({ real }) => real));
  }

  isSound(item: Item): boolean {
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

  /** Whether both spell the same entry under one start. */
  #isPlace(real: string, shown: string): boolean {
    const isUnder = (start: Start): boolean => {
      const rest = below(start.real, real);
      return rest !== undefined && shown === start.shown + rest;
    };
    return this.#folders.some(isUnder) && this.#isRealFolder(splitPath(real)[0]);
  }

  /** A file is opened without following a link, but the folders above it are followed. */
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
