// Who may use a file: its mode, its owner, and the extended attributes in which Linux also keeps its ACL. A file that
// takes another's place must get them all. No runtime has calls for attributes, so they go through libc.ts or `cp`.
import { concatBytes, decodeUtf8, fromBase64, toBase64 } from "../util/bytes.ts";
import { nodeFs } from "./files.ts";
import { cString, libc } from "./libc.ts";
import { builtin, isGranted, isSystem } from "./runtime.ts";

export interface Access {
  mode: number;
  uid: number;
  gid: number;
  /** Values in base64, by name. Undefined where this runtime cannot read them. */
  attributes?: Record<string, string>;
}

const ACL = "system.posix_acl_access";
/** These vouch for the old contents, and the kernel too drops or renews them on a write. */
const TIED_TO_CONTENTS = ["security.capability", "security.ima", "security.evm"];
const [SET_USER, SET_GROUP, FOR_OWNER] = [0o4000, 0o2000, 0o7700];
/** Linux's limit on a list of names, and on a value. */
const MAX_ATTRIBUTE_BYTES = 65536;
const SHELL = "/bin/sh";
/** Never the user's own PATH, which may lead into the workspace. */
const SYSTEM_PATH = "/usr/bin:/bin:/run/current-system/sw/bin";

let scratch: Uint8Array | undefined;

const groupBits = (mode: number): number => (mode >> 3) & 7;
/** The group's bits that others lack. */
const groupOnlyBits = (mode: number): number => (groupBits(mode) & ~mode & 7) << 3;

export function accessOf(path: string): Access {
  const { mode, uid, gid } = nodeFs().statSync(path);
  return { mode, uid, gid, attributes: attributesOf(path) };
}

function attributesOf(path: string): Access["attributes"] {
  const calls = libc();
  if (!calls) return undefined;
  const [file, into] = [cString(path), scratch ??= new Uint8Array(MAX_ATTRIBUTE_BYTES)];
  // The listing fails on a file system that has no attributes.
  const listed = calls.listxattr(file, into, into.length);
  const attributes: Record<string, string> = {};
  for (const name of listed > 0 ? decodeUtf8(into, 0, listed - 1).split("\0") : []) {
    const size = calls.getxattr(file, cString(name), into, into.length);
    if (size < 0 && isAcl(name)) throw new Error("its ACL cannot be read");
    if (size >= 0 && !TIED_TO_CONTENTS.includes(name)) attributes[name] = toBase64(into.subarray(0, size));
  }
  return attributes;
}

function isAcl(name: string): boolean {
  return name.startsWith("system.");
}

/** As `accessOf`, for a file that is to be deleted. An ACL that cannot be read leaves the access to the owner alone. */
export function accessToRestore(path: string): Access {
  const access = accessOf(path);
  if (!mayBeMask(access)) return access;
  const listing = shell('ls -ld -- "$1"', [path]);
  if (!listing) return withoutMask(access);
  return listing[10] === "+" ? { ...access, mode: access.mode & FOR_OWNER } : access;
}

/** With an ACL, the group's bits are only its mask. On a file without that ACL, they could give the group more. */
function mayBeMask({ mode, attributes }: Access): boolean {
  return !attributes && isSystem("linux") && groupOnlyBits(mode) !== 0;
}

/** Access that is no wider than the file's, whatever ACL it may have that cannot be read. */
export function withoutMask(access: Access): Access {
  return mayBeMask(access) ? { ...access, mode: access.mode & ~groupOnlyBits(access.mode) } : access;
}

/** Whether a file may have an ACL or attributes that `access` does not hold. */
export function isPartial({ attributes }: Access): boolean {
  return !attributes && !isSystem("win32");
}

/**
 * Where attributes cannot be read, has `cp` make each second file with those of the first. Returns the files that it
 * made. Starting a program is slow, so it takes many pairs at once.
 */
export function copyAccess(pairs: [from: string, to: string][]): Set<string> {
  if (pairs.length === 0 || libc() || isSystem("win32")) return new Set();
  // GNU cp keeps the ACL with the mode. That must not be lost because the owner or some attribute cannot be set.
  const attempts = isSystem("linux")
    ? ["mode,xattr,ownership", "mode,xattr", "mode"].map((kept) => `--attributes-only --preserve=${kept}`)
    : ["-p"];
  const succeeds = attempts.map((flags) => `cp ${flags} -- "$1" "$2"`).join(" || ");
  const copy = `if ${succeeds}; then printf 1; else rm -f -- "$2"; printf 0; fi`;
  const outcomes = shell(`while [ $# -gt 0 ]; do ${copy}; shift 2; done`, pairs.flat());
  return new Set(pairs.flatMap(([, to], at) => outcomes?.[at] === "1" ? to : []));
}

/** Returns the output, or undefined if it cannot be run. It blocks, so that no `cp` outlives a cancelled edit. */
function shell(script: string, args: string[]): string | undefined {
  if (!isGranted({ name: "run", command: SHELL })) return undefined;
  const options = { cwd: "/", env: { PATH: SYSTEM_PATH }, encoding: "utf8" } as const;
  return builtin("node:child_process").spawnSync(SHELL, ["-c", script, "sh", ...args], options).stdout ?? undefined;
}

export interface NewFile {
  path: string;
  descriptor: number;
  /** Writes the contents. That must wait until it is known who could read them, and it clears the set-id bits. */
  fill(): void;
}

/** Throws if the file would be open to more people than `access` allows. */
export function applyAccess(file: NewFile, { mode, uid, gid, attributes }: Partial<Access>): void {
  if (mode === undefined) return file.fill();
  const owner = takeOwner(file.descriptor, uid, gid);
  const [group, others] = [groupBits(mode), mode & 7];
  if (!owner.hasGroup && (group !== others || Object.keys(attributes ?? {}).some(isAcl))) {
    throw new Error(`its group ${gid} cannot be kept, which would give that group's rights to another`);
  }
  file.fill();
  if (attributes) setAttributes(file.path, attributes);
  const lost = (owner.hasUser ? 0 : SET_USER) | (owner.hasGroup ? 0 : SET_GROUP);
  nodeFs().fchmodSync(file.descriptor, mode & 0o7777 & ~lost);
}

export function checkNeedsNoAcl(access: Access): void {
  if (!mayBeMask(access)) return;
  throw new Error("an ACL that it may have cannot be kept without GNU cp (on Deno, --allow-run or --allow-ffi)");
}

function takeOwner(descriptor: number, uid?: number, gid?: number): { hasUser: boolean; hasGroup: boolean } {
  const fs = nodeFs();
  const own = fs.fstatSync(descriptor);
  if (uid === undefined || gid === undefined) return { hasUser: true, hasGroup: true };
  for (const user of [uid, own.uid]) {
    try {
      if (user !== own.uid || gid !== own.gid) fs.fchownSync(descriptor, user, gid);
      return { hasUser: user === uid, hasGroup: true };
    } catch {
      // Only root may give a file away; the group may still be kept.
    }
  }
  return { hasUser: own.uid === uid, hasGroup: false };
}

function setAttributes(path: string, attributes: Record<string, string>): void {
  const [calls, file] = [libc(), cString(path)];
  // A new file inherits its folder's default ACL.
  if (!attributes[ACL]) calls?.removexattr(file, cString(ACL));
  for (const [name, base64] of Object.entries(attributes)) {
    const value = fromBase64(base64);
    // Bun takes no pointer to an empty array.
    const isSet = calls?.setxattr(file, cString(name), concatBytes([value, new Uint8Array(1)]), value.length) === 0;
    if (!isSet && isAcl(name)) throw new Error("its ACL cannot be kept");
  }
}
