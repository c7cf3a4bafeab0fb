// Turns the paths of a request into places, and keeps them inside what the host allows.
import { type FileSystem, type Kind, nameOfEntry } from "../fs/file_system.ts";
import { asFolder, namesOf, splitPath } from "../fs/path.ts";
import { badInput, causeOf, DowseError, isMissing } from "../util/errors.ts";
import { excerpt, nearest, sortByCodePoint } from "../util/strings.ts";
import type { Place } from "./plan.ts";

const URL_START = /^[a-z][a-z\d+.-]+:\/\//i;
const MAX_PATH_LENGTH = 4096;
const MAX_COMPARED_NAMES = 2000;

/** A folder as the host spelled it, made absolute, and with links resolved. Both end in `/`. */
export interface FolderPaths {
  spelled: string;
  real: string;
}

export interface AccessPolicy {
  root: FolderPaths;
  allowed: FolderPaths[];
  approve: ((path: string) => boolean | Promise<boolean>) | undefined;
  onDisk: boolean;
}

/** The nearest entry that exists at or above a path: as it is spelled, and with links resolved. */
interface Existing {
  spelled: string;
  real: string;
  kind: Kind;
}

/** A source's top is `/`, from which `..` would lead back to itself, and it has no absolute paths but that. */
function leavesSource(path: string): boolean {
  const [first] = namesOf(path);
  return path.startsWith("/") ? first !== undefined : first === "..";
}

export class Boundary {
  readonly policy: AccessPolicy;
  readonly #fileSystem: FileSystem;

  constructor(policy: AccessPolicy, fileSystem: FileSystem) {
    this.policy = policy;
    this.#fileSystem = fileSystem;
  }

  /** The path from the root, or nothing if it is spelled as outside. */
  relative(absolute: string): string | undefined {
    const { spelled, real } = this.policy.root;
    const top = [spelled, real].find((folder) => asFolder(absolute).startsWith(folder));
    return top === undefined ? undefined : absolute.slice(top.length);
  }

  /** The file or folder that a request's path names; or, where that `mayBeMissing`, the place for a new file. */
  async locate(spelled: string, field = "path", { mayBeMissing = false } = {}): Promise<Place> {
    const quoted = excerpt(spelled, 300);
    if (URL_START.test(spelled)) throw badInput(`${field} ${quoted} is a URL; give a path in the workspace`, field);
    if (spelled.includes("\0")) throw badInput(`${field} ${quoted} holds a NUL, which no name can`, field);
    if (spelled.length > MAX_PATH_LENGTH) throw badInput(`${field} is over ${MAX_PATH_LENGTH} characters long`, field);
    const { root, onDisk } = this.policy;
    const fileSystem = this.#fileSystem;
    const absolute = fileSystem.resolve(root.spelled, spelled);
    const escapes = !onDisk && leavesSource(spelled);
    const existing = await this.#nearestExisting(absolute);
    const { real, kind } = existing;
    const target = fileSystem.resolve(real, `./${absolute.slice(existing.spelled.length)}`);
    if (escapes || !await this.#permits(absolute, target)) {
      const how = this.relative(absolute) === undefined || escapes ? "is" : "leads through a link to a place";
      const message = `${field} ${quoted} ${how} outside the workspace${onDisk ? ` ${root.real}` : ""}`;
      throw new DowseError("EOUTSIDE", message, field);
    }
    const shown = this.relative(absolute) ?? absolute;
    if (existing.spelled !== absolute) {
      if (!mayBeMissing) throw await this.#missing(absolute, existing, `${field} ${quoted}`, field);
      if (kind === "folder" && !spelled.endsWith("/")) return { real: target, shown };
      const why = kind === "folder" ? "ends in /" : "lies under something that is no folder";
      throw badInput(`${field} ${quoted} ${why}; give the name of a file`, field);
    }
    if (kind === "file") return { real, shown };
    if (kind === "folder") return { real: asFolder(real), shown: shown && asFolder(shown) };
    const what = onDisk ? "a pipe, socket or device" : "a link or submodule";
    throw badInput(`${field} ${quoted} is ${what}; give a file or a folder`, field);
  }

  /** Where a glob that starts with `/` or `../` counts from. `/src/*` may also mean the root's `src`, as in git. */
  locateGlob(glob: string, { field, places }: { field: string; places: Place[] }): string[] {
    const { root, onDisk } = this.policy;
    const inRoot = (absolute: string): string | undefined => this.relative(absolute.normalize());
    const holdsPlace = (absolute: string): boolean =>
      places.some(({ shown }) => shown.startsWith("/") && absolute.startsWith(shown));
    const bases = glob.startsWith("/")
      ? [root.spelled]
      : [root.spelled, ...places.map(({ shown }) => this.#fileSystem.resolve(root.spelled, shown))];
    const located = bases.flatMap((base) => {
      const absolute = this.#fileSystem.resolve(base, glob) + (glob.endsWith("/") ? "/" : "");
      return inRoot(absolute) ?? (holdsPlace(absolute) ? absolute : []);
    });
    if (located.length > 0) return located;
    const first = glob.split("/")[1];
    // The disk answers at once.
    const isFromRoot = glob.startsWith("/") && onDisk &&
      (/[*?[]/.test(first) || !this.#fileSystem.kindOf(`/${first}`) || this.#fileSystem.kindOf(root.real + first));
    if (isFromRoot) return [glob.slice(1)];
    throw new DowseError("EOUTSIDE", `${field} ${excerpt(glob)} is outside the workspace ${root.real}`, field);
  }

  async #nearestExisting(absolute: string): Promise<Existing> {
    const fileSystem = this.#fileSystem;
    const parent = fileSystem.resolve(absolute, "..");
    if (parent === absolute) return { spelled: absolute, real: absolute, kind: "folder" };
    try {
      const real = fileSystem.realPath(absolute);
      const kind = splitPath(real)[1] === "" ? "folder" : await fileSystem.kindOf(real);
      if (kind) return { spelled: absolute, real, kind };
    } catch {
      // Why it cannot be reached is told only once the path is known to be allowed.
    }
    return this.#nearestExisting(parent);
  }

  async #permits(absolute: string, real: string): Promise<boolean> {
    const { root, allowed, approve } = this.policy;
    const within = (candidate: string): boolean =>
      [root, ...allowed].some((area) => [area.spelled, area.real].some((top) => asFolder(candidate).startsWith(top)));
    return (within(absolute) && within(real)) || await approve?.(real) === true;
  }

  async #missing(
    absolute: string,
    { spelled: existing, real, kind }: Existing,
    subject: string,
    field: string,
  ): Promise<DowseError> {
    try {
      this.#fileSystem.realPath(absolute);
      if (!this.policy.onDisk && kind !== "file") await this.#fileSystem.list(asFolder(real));
    } catch (error) {
      if (!isMissing(error)) return new DowseError("ESOURCE", `${subject} cannot be reached: ${causeOf(error)}`, field);
    }
    const shownOf = (found: string): string => excerpt(this.relative(found) ?? found, 300) || ".";
    const wanted = absolute.slice(asFolder(existing).length).split("/")[0];
    const names = await Promise.resolve().then(() => this.#fileSystem.list(asFolder(real))).catch(() => []);
    const others = sortByCodePoint(names.map(nameOfEntry)).filter((name) => name !== wanted);
    const similar = nearest(wanted, others.slice(0, MAX_COMPARED_NAMES), Math.max(1, Math.floor(wanted.length / 3)));
    const guess = similar === undefined ? "" : `; did you mean ${shownOf(asFolder(existing) + similar)}?`;
    const message = `${subject} does not exist: the nearest path that does is ${shownOf(existing)}${guess}`;
    return new DowseError("ENOENT", message, field);
  }
}
