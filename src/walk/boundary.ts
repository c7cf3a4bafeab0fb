// Turns the paths of a request into places, and keeps them inside what the host allows.
import { asListed, isSameEntry } from "../fs/disk.ts";
import { type FileSystem, type Kind, nameOfEntry } from "../fs/file_system.ts";
import { asFolder, caseless, isAbsolute, namesOf, splitPath } from "../fs/path.ts";
import { driveOf, faultOfName, fromUnixShell, namesStream, withSlashes } from "../platform/windows.ts";
import { badInput, causeOf, DowseError, isMissing } from "../util/errors.ts";
import { excerpt, nearest, sortByCodePoint } from "../util/strings.ts";
import { whyNotCheckedOut } from "./absent.ts";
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
  /** The revision that the request names, if the files are its. They cannot be edited. */
  revision?: string;
  /** The root on the disk, whose absolute paths lead into that revision. */
  standsFor?: FolderPaths;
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
  return isAbsolute(path) ? first !== undefined : first === "..";
}

/** The path with `top` for its start, if it starts with another spelling of that folder: by case, or by short names. */
function respelled(path: string, top: string): string | undefined {
  const [drive, topDrive] = [driveOf(path), driveOf(top)];
  // To ask about another share would be to connect to its server.
  if (caseless(drive) !== caseless(topDrive)) return undefined;
  const [names, topNames] = [namesOf(path.slice(drive.length)), namesOf(top.slice(topDrive.length))];
  if (names.length < topNames.length) return undefined;
  let folder = `${topDrive}/`;
  for (const [at, name] of topNames.entries()) {
    const mayBeSame = caseless(names[at]) === caseless(name) || `${names[at]}${name}`.includes("~");
    if (names[at] !== name && !(mayBeSame && isSameEntry(folder + names[at], folder + name))) return undefined;
    folder += `${name}/`;
  }
  return top + names.slice(topNames.length).join("/");
}

export class Boundary {
  readonly policy: AccessPolicy;
  readonly #fileSystem: FileSystem;
  /** The root and the allowed folders, by both their paths. */
  readonly #tops: string[];

  constructor(policy: AccessPolicy, fileSystem: FileSystem) {
    this.policy = policy;
    this.#fileSystem = fileSystem;
    this.#tops = [policy.root, ...policy.allowed].flatMap(({ spelled, real }) => [spelled, real]);
  }

  /** Where a request's path leads by its spelling, with the root or allowed folder in it spelled as the host's. */
  absolute(path: string, base: string = this.policy.root.spelled): string {
    const absolute = this.#fileSystem.resolve(base, withSlashes(path));
    if (this.#isWithin(absolute)) return absolute;
    const spellings = [absolute, (this.policy.onDisk && fromUnixShell(withSlashes(path))) || []].flat();
    const other = spellings.flatMap((each) => this.#tops.map((top) => respelled(each, top))).find(Boolean);
    return other ? this.#fileSystem.resolve(base, other) : absolute;
  }

  /** The path from the root, or undefined if it is spelled as outside. */
  relative(absolute: string): string | undefined {
    const { spelled, real } = this.policy.root;
    const top = [spelled, real].find((folder) => asFolder(absolute).startsWith(folder));
    return top === undefined ? undefined : absolute.slice(top.length);
  }

  /** The path from the root, by its spelling alone. Throws if that leads outside. */
  fromRoot(spelled: string): string {
    const path = withSlashes(spelled);
    if (path.includes("\0")) throw badInput(`path ${excerpt(spelled, 300)} holds a NUL, which no name can`, "path");
    const relative = !this.policy.onDisk && leavesSource(path) ? undefined : this.relative(this.absolute(path));
    if (relative !== undefined) return relative;
    throw new DowseError("EOUTSIDE", `path ${excerpt(spelled, 300)} is outside the workspace`, "path");
  }

  /** The file or folder that a request's path names; or, where that `mayBeMissing`, the place for a new file. */
  async locate(spelled: string, field = "path", { mayBeMissing = false } = {}): Promise<Place> {
    const quoted = excerpt(spelled, 300);
    if (URL_START.test(spelled)) throw badInput(`${field} ${quoted} is a URL; give a path in the workspace`, field);
    if (spelled.includes("\0")) throw badInput(`${field} ${quoted} holds a NUL, which no name can`, field);
    if (spelled.length > MAX_PATH_LENGTH) throw badInput(`${field} is over ${MAX_PATH_LENGTH} characters long`, field);
    const { root, approve, onDisk } = this.policy;
    const path = this.#inRevision(withSlashes(spelled));
    if (onDisk && namesStream(path)) {
      const advice = /:\d/.test(path) ? "; leave out the line numbers" : "";
      throw badInput(`${field} ${quoted} holds a colon, which no name can${advice}`, field);
    }
    const absolute = this.absolute(path);
    const outside = (how: string): DowseError => {
      const message = `${field} ${quoted} ${how} outside the workspace${onDisk ? ` ${root.real}` : ""}`;
      return new DowseError("EOUTSIDE", message, field);
    };
    if (onDisk ? !approve && !this.#isWithin(absolute) : leavesSource(path)) throw outside("is");
    const existing = await this.#nearestExisting(absolute);
    const { real, kind } = existing;
    const missing = absolute.slice(existing.spelled.length);
    const target = this.#fileSystem.resolve(real, `./${missing}`);
    if (!(this.#isWithin(absolute) && this.#isWithin(target)) && await approve?.(target) !== true) {
      throw outside(this.relative(absolute) === undefined ? "is" : "leads through a link to a place");
    }
    // Globs must see the same path however it was spelled.
    const listed = target === absolute ? absolute : this.#asListed(absolute);
    const shown = this.relative(listed) ?? listed;
    if (existing.spelled !== absolute) {
      if (!mayBeMissing) throw await this.#missing(absolute, existing, `${field} ${quoted}`, field);
      const fault = namesOf(missing).map(faultOfName).find(Boolean);
      if (fault) throw badInput(`${field} ${quoted} cannot be made on Windows: a name in it ${fault}`, field);
      if (kind === "folder" && !path.endsWith("/")) return { real: target, shown };
      const why = kind === "folder" ? "ends in /" : "lies under something that is no folder";
      throw badInput(`${field} ${quoted} ${why}; give the name of a file`, field);
    }
    if (kind === "file") return { real, shown };
    if (kind === "folder") return { real: asFolder(real), shown: shown && asFolder(shown) };
    const what = onDisk ? "a pipe, socket or device" : "a link or submodule";
    throw badInput(`${field} ${quoted} is ${what}; give a file or a folder`, field);
  }

  /** Where an absolute glob, or one with `../`, counts from. `/src/*` may also mean the root's `src`, as in git. */
  locateGlob(glob: string, { field, places }: { field: string; places: Place[] }): string[] {
    const { root, onDisk } = this.policy;
    const inRoot = (absolute: string): string | undefined => this.relative(absolute.normalize());
    const holdsPlace = (absolute: string): boolean =>
      places.some(({ shown }) => isAbsolute(shown) && absolute.startsWith(shown));
    const bases = isAbsolute(glob)
      ? [root.spelled]
      : [root.spelled, ...places.map(({ shown }) => this.#fileSystem.resolve(root.spelled, shown))];
    const located = bases.flatMap((base) => {
      const absolute = this.absolute(glob, base) + (glob.endsWith("/") ? "/" : "");
      return inRoot(absolute) ?? (holdsPlace(absolute) ? absolute : []);
    });
    if (located.length > 0 && (onDisk || !driveOf(glob))) return located;
    const first = glob.split("/")[1];
    const top = fromUnixShell(glob)?.slice(0, "C:/".length) ?? `/${first}`;
    // The disk answers at once.
    const isFromRoot = /^\/(?!\/)/.test(glob) && onDisk &&
      (/[*?[]/.test(first) || !this.#fileSystem.kindOf(top) || this.#fileSystem.kindOf(root.real + first));
    if (isFromRoot) return [glob.slice(1)];
    throw new DowseError("EOUTSIDE", `${field} ${excerpt(glob)} is outside the workspace ${root.real}`, field);
  }

  /** A glob from the root, with the names before its first wildcard as the disk lists them. */
  globAsListed(glob: string): string {
    const plain = /^[^*?[\\]*(?:\/|$)/.exec(glob)?.[0] ?? "";
    if (!this.policy.onDisk || isAbsolute(glob) || plain.includes("../")) return glob;
    return asListed(this.policy.root.real, plain).normalize() + glob.slice(plain.length);
  }

  #inRevision(path: string): string {
    const { standsFor } = this.policy;
    const top = standsFor && [standsFor.spelled, standsFor.real].find((folder) => asFolder(path).startsWith(folder));
    return top ? `./${path.slice(top.length)}` : path;
  }

  #asListed(absolute: string): string {
    const top = this.#tops.find((folder) => absolute.startsWith(folder));
    return top && this.policy.onDisk ? top + asListed(top, absolute.slice(top.length)) : absolute;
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

  #isWithin(path: string): boolean {
    return this.#tops.some((top) => asFolder(path).startsWith(top));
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
    const lacking = absolute.slice(asFolder(existing).length).split("/");
    const why = this.policy.onDisk && kind === "folder" && whyNotCheckedOut(asFolder(real), lacking);
    if (why) return new DowseError("ENOENT", `${subject} is not on the disk: ${why}`, field);
    const [wanted] = lacking;
    const names = await Promise.resolve().then(() => this.#fileSystem.list(asFolder(real))).catch(() => []);
    const others = sortByCodePoint(names.map(nameOfEntry)).filter((name) => name !== wanted);
    const similar = nearest(wanted, others.slice(0, MAX_COMPARED_NAMES), Math.max(1, Math.floor(wanted.length / 3)));
    const guess = similar === undefined ? "" : `; did you mean ${shownOf(asFolder(existing) + similar)}?`;
    const advice = wanted.includes("*") ? "; a wildcard belongs in a glob" : guess;
    const where = this.policy.revision ? ` in revision ${excerpt(this.policy.revision)}` : "";
    const message = `${subject} does not exist${where}: the nearest path that does is ${shownOf(existing)}${advice}`;
    return new DowseError("ENOENT", message, field);
  }
}
