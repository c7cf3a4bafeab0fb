// Writing the disk. What dowse makes for itself is private to its owner.
import { nativeReads, nodeFs } from "./files.ts";
import { whenFree } from "./windows.ts";

const [PRIVATE_FILE, PRIVATE_FOLDER] = [0o600, 0o700];

export interface NativeWrites {
  /** With the folders above it. */
  makeFolder(path: string): void;
  /** Fails if anything has that name. A file that cannot be written whole is removed. */
  create(path: string, content: string | Uint8Array): void;
  /** Creates a file to take the place of `like`, with its mode and, as far as that is allowed, its owner. */
  createLike(path: string, content: Uint8Array, like: string): void;
  /** With the mode that is given, or else that which the system gives a new file. */
  createUsersFile(path: string, content: Uint8Array, mode: number | undefined): void;
  /** With the mode that the system gives. One that exists is no error. */
  makeUsersFolder(path: string): void;
  removeEmptyFolder(path: string): void;
  /** Never a folder. It waits as `rename` does. */
  unlink(path: string, check?: () => void): void;
  /** In one write, which the system does not interleave with another's. */
  append(path: string, text: string): void;
  /** On Windows it waits a little for a file that is open. `check` runs before each attempt, and may throw. */
  rename(from: string, to: string, check?: () => void): void;
  /** By a hard link where the file system has them, which takes no room. Nothing is made if `path` is gone. */
  duplicate(path: string, copy: string): void;
  /** A folder goes with all that it holds. What is missing is no error. */
  remove(path: string): void;
  touch(path: string): void;
  /** Throws unless the file may be written. */
  checkWritable(path: string): void;
}

function create(
  path: string,
  content: string | Uint8Array,
  finish?: (descriptor: number) => void,
  mode = PRIVATE_FILE,
): void {
  const fs = nodeFs();
  const descriptor = fs.openSync(path, "wx", mode);
  try {
    try {
      fs.writeFileSync(descriptor, content);
      finish?.(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  } catch (error) {
    fs.rmSync(path, { force: true });
    throw error;
  }
}

function createLike(path: string, content: Uint8Array, like: string): void {
  const fs = nodeFs();
  const { mode, uid, gid } = fs.statSync(like);
  create(path, content, (descriptor) => {
    for (const owner of [uid, fs.fstatSync(descriptor).uid]) {
      try {
        fs.fchownSync(descriptor, owner, gid);
        break;
      } catch {
        // Only root may give a file away; the group may still be kept.
      }
    }
    fs.fchmodSync(descriptor, mode & 0o7777);
    fs.fsyncSync(descriptor);
  });
}

function change(check: (() => void) | undefined, make: () => void): void {
  whenFree("change", () => {
    check?.();
    make();
  });
}

export const nativeWrites: NativeWrites = {
  makeFolder: (path) => nodeFs().mkdirSync(path, { recursive: true, mode: PRIVATE_FOLDER }),
  create: (path, content) => create(path, content),
  createLike,
  createUsersFile(path, content, mode) {
    const finish = (descriptor: number): void => {
      if (mode !== undefined) nodeFs().fchmodSync(descriptor, mode & 0o7777);
      nodeFs().fsyncSync(descriptor);
    };
    create(path, content, finish, mode === undefined ? 0o666 : PRIVATE_FILE);
  },
  makeUsersFolder: (path) => void nodeFs().mkdirSync(path, { recursive: true }),
  removeEmptyFolder: (path) => nodeFs().rmdirSync(path),
  unlink: (path, check) => change(check, () => nodeFs().unlinkSync(path)),
  append: (path, text) => nodeFs().appendFileSync(path, text, { mode: PRIVATE_FILE }),
  rename: (from, to, check) => change(check, () => nodeFs().renameSync(from, to)),
  duplicate(path, copy) {
    try {
      nodeFs().linkSync(path, copy);
    } catch {
      if (nativeReads.stat(path)) whenFree("read", () => nodeFs().copyFileSync(path, copy));
    }
  },
  remove(path) {
    const kind = nativeReads.stat(path)?.kind;
    if (kind) nodeFs().rmSync(path, { force: true, recursive: kind === "folder" });
  },
  touch: (path) => nodeFs().utimesSync(path, new Date(Date.now()), new Date(Date.now())),
  checkWritable: (path) => nodeFs().accessSync(path, nodeFs().constants.W_OK),
};
