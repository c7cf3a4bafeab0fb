// Turns the paths of a request into places, and keeps them inside what the host allows.
import path from "node:path";
import { badInput, causeOf, DowseError, isMissing } from "../util/errors.ts";
import { diskCalls, type Kind } from "../platform/files.ts";
import { disk, realPathOf } from "../fs/disk.ts";
import { type FileSystem, nameOfEntry } from "../fs/file_system.ts";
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

/** Paths are kept with `/` on every system. */
export function resolvePath(...parts: string[]): string {
  return path.resolve(...parts).replaceAll(path.sep, "/");
}

export function asFolder(absolute: string): string {
  return absolute.endsWith("/") ? absolute : `${absolute}/`;
}

export function folderPathsOf(folder: string): FolderPaths {
  const spelled = resolvePath(folder);
  return { spelled: asFolder(spelled), real: asFolder(resolvePath(realPathOf(spelled) ?? spelled)) };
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

  /** The file or folder that a request's path names. */
  async locate(spelled: string, field = "path"): Promise<Place> {
    const quoted = excerpt(spelled, 300);
    if (URL_START.test(spelled)) throw badInput(`${field} ${quoted} is a URL; give a path in the workspace`, field);
    if (spelled.includes("\0")) throw badInput(`${field} ${quoted} holds a NUL, which no name can`, field);
    if (spelled.length > MAX_PATH_LENGTH) throw badInput(`${field} is over ${MAX_PATH_LENGTH} characters long`, field);
    const { root, onDisk } = this.policy;
    const absolute = onDisk ? resolvePath(root.spelled, spelled) : path.posix.resolve("/", spelled);
    // A source's top is `/`, from which `..` would lead back to itself.
    const escapes = !onDisk && /^(\/.|\.\.(\/|$))/s.test(path.posix.normalize(spelled));
    const { existing, real, kind } = await this.#nearestExisting(absolute);
    const target = resolvePath(real, `.${absolute.slice(existing.replace(/\/$/, "").length)}`);
    if (escapes || !await this.#permits(absolute, target)) {
      const how = this.relative(absolute) === undefined || escapes ? "is" : "leads through a link to a place";
      throw new DowseError(
        "EOUTSIDE",
        `${field} ${quoted} ${how} outside the workspace ${onDisk ? root.real : ""}`.trim(),
        field,
      );
    }
    if (existing !== absolute) throw await this.#missing({ absolute, existing, real }, `${field} ${quoted}`, field);
    const shown = this.relative(absolute) ?? absolute;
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
      : [root.spelled, ...places.map(({ shown }) => resolvePath(root.spelled, shown))];
    const located = bases.flatMap((base) => {
      const absolute = resolvePath(base, glob) + (glob.endsWith("/") ? "/" : "");
      return inRoot(absolute) ?? (holdsPlace(absolute) ? absolute : []);
    });
    if (located.length > 0) return located;
    const first = glob.split("/")[1];
    const anchors = glob.startsWith("/") && onDisk &&
      (/[*?[]/.test(first) || !disk.kindOf(`/${first}`) || disk.kindOf(root.real + first));
    if (anchors) return [glob.slice(1)];
    throw new DowseError("EOUTSIDE", `${field} ${excerpt(glob)} is outside the workspace ${root.real}`, field);
  }

  async #nearestExisting(absolute: string): Promise<{ existing: string; real: string; kind: Kind | undefined }> {
    const parent = path.posix.dirname(absolute);
    const real = this.policy.onDisk ? realPathOf(absolute) : absolute;
    const kind = real && (parent === absolute ? "folder" : await this.#fileSystem.kindOf(real));
    return real && kind ? { existing: absolute, real: resolvePath(real), kind } : this.#nearestExisting(parent);
  }

  async #permits(absolute: string, real: string): Promise<boolean> {
    const { root, allowed, approve } = this.policy;
    const within = (candidate: string): boolean =>
      [root, ...allowed].some((area) => [area.spelled, area.real].some((top) => asFolder(candidate).startsWith(top)));
    return (within(absolute) && within(real)) || await approve?.(real) === true;
  }

  async #missing(
    { absolute, existing, real }: { absolute: string; existing: string; real: string },
    subject: string,
    field: string,
  ): Promise<DowseError> {
    try {
      if (this.policy.onDisk) diskCalls.realPath(absolute);
      else await this.#fileSystem.list(asFolder(real));
    } catch (error) {
      if (!isMissing(error) && (this.policy.onDisk || await this.#fileSystem.kindOf(real) !== "file")) {
        return new DowseError("ESOURCE", `${subject} cannot be reached: ${causeOf(error)}`, field);
      }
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
