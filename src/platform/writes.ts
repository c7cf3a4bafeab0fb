// Writing the disk. What dowse makes for itself is private to its owner.
import { type Access, applyAccess } from "./access.ts";
import { nativeReads, nodeFs } from "./files.ts";
import { builtin, isSystem } from "./runtime.ts";
import { whenFree } from "./windows.ts";

const [PRIVATE_FILE, PRIVATE_FOLDER] = [0o600, 0o700];

export interface NativeWrites {
  /** With the folders above it. */
  makeFolder(path: string): void;
  /** Fails if anything has that name. A file that cannot be written whole is removed. */
  create(path: string, content: string | Uint8Array | Uint8Array[], options?: { flush: boolean }): void;
  /** With the access that is given, or else that which the system gives a new file. It is flushed to the disk. */
  createUsersFile(path: string, content: Uint8Array, access: Partial<Access> | undefined): void;
  /** As `createUsersFile`, for a file that `copyAccess` has made. */
  fillUsersFile(path: string, content: Uint8Array, access: Access): void;
  /** Writes into the file itself, which keeps all but its contents. It is not atomic. */
  overwrite(path: string, content: Uint8Array): void;
  /** With the mode that the system gives. One that exists is no error. */
  makeUsersFolder(path: string): void;
  /** Throws if the folder would be open to more people than `access` allows. */
  setFolderAccess(path: string, access: Partial<Access>): void;
  removeEmptyFolder(path: string): void;
  /** The text of a symbolic link, as bytes, since it need not be UTF-8. */
  readLink(path: string): Uint8Array;
  makeLink(path: string, target: Uint8Array): void;
  /** Never a folder. It waits as `rename` does. */
  unlink(path: string, check?: () => void): void;
  /** In one write, which the system does not interleave with another's. */
  append(path: string, text: string): void;
  /** On Windows it waits a little for a file that is open. `check` runs before each attempt, and may throw. */
  rename(from: string, to: string, check?: () => void): void;
  /** Makes a hard link. Returns false where that cannot be done, as on another file system. */
  link(path: string, name: string): boolean;
  /** A folder goes with all that it holds. What is missing is no error. */
  remove(path: string): void;
  touch(path: string): void;
  /** Throws unless the file may be written. */
  checkWritable(path: string): void;
}

function write(path: string, flags: string, mode: number, fill: (descriptor: number) => void): void {
  const fs = nodeFs();
  const descriptor = fs.openSync(path, flags, mode);
  try {
    try {
      fill(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  } catch (error) {
    fs.rmSync(path, { force: true });
    throw error;
  }
}

function writeUsersFile(path: string, flags: string, content: Uint8Array, access: Partial<Access> | undefined): void {
  const fs = nodeFs();
  write(path, flags, access?.mode === undefined ? 0o666 : PRIVATE_FILE, (descriptor) => {
    const fill = (): void => fs.writeFileSync(descriptor, content);
    if (access) applyAccess({ path, descriptor, fill }, access);
    else fill();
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
  create: (path, content, options) =>
    write(path, "wx", PRIVATE_FILE, (descriptor) => {
      for (const part of [content].flat()) if (part.length > 0) nodeFs().writeFileSync(descriptor, part);
      if (options?.flush) nodeFs().fsyncSync(descriptor);
    }),
  createUsersFile: (path, content, access) => writeUsersFile(path, "wx", content, access),
  fillUsersFile: (path, content, access) => writeUsersFile(path, "w", content, access),
  overwrite(path, content) {
    const fs = nodeFs();
    const descriptor = fs.openSync(path, "r+");
    try {
      fs.writeFileSync(descriptor, content);
      fs.ftruncateSync(descriptor, content.length);
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  },
  makeUsersFolder: (path) => void nodeFs().mkdirSync(path, { recursive: true }),
  setFolderAccess(path, access) {
    // There a folder cannot be opened, and inherits its rights.
    if (isSystem("win32")) return;
    const descriptor = nodeFs().openSync(path, "r");
    try {
      applyAccess({ path, descriptor, fill() {} }, access);
    } finally {
      nodeFs().closeSync(descriptor);
    }
  },
  readLink: (path) => new Uint8Array(nodeFs().readlinkSync(path, { encoding: "buffer" })),
  makeLink: (path, target) => nodeFs().symlinkSync(builtin("node:buffer").Buffer.from(target), path),
  removeEmptyFolder: (path) => nodeFs().rmdirSync(path),
  unlink: (path, check) => change(check, () => nodeFs().unlinkSync(path)),
  append: (path, text) => nodeFs().appendFileSync(path, text, { mode: PRIVATE_FILE }),
  rename: (from, to, check) => change(check, () => nodeFs().renameSync(from, to)),
  link(path, name) {
    try {
      nodeFs().linkSync(path, name);
      return true;
    } catch {
      return false;
    }
  },
  remove(path) {
    const kind = nativeReads.stat(path)?.kind;
    if (kind) nodeFs().rmSync(path, { force: true, recursive: kind === "folder" });
  },
  touch: (path) => nodeFs().utimesSync(path, new Date(Date.now()), new Date(Date.now())),
  checkWritable(path) {
    const fs = nodeFs();
    try {
      fs.accessSync(path, fs.constants.W_OK);
    } catch {
      // Deno's check goes by the mode alone, and knows nothing of groups, ACLs or root.
      fs.closeSync(fs.openSync(path, "r+"));
    }
  },
};
