// A few system calls of Linux, through the foreign function interface of Bun or Deno. They go through glibc's
// `syscall`, which spares the bookkeeping that its named functions do in a process with threads.
import { encodeUtf8 } from "../util/bytes.ts";
import { quietly } from "../util/errors.ts";
import { isGranted, isSystem, nodeProcess, RUNTIME } from "./runtime.ts";

/** Each gives a negative number when it fails. A path ends with a NUL. */
export interface Libc {
  readonly abi: Abi;
  /** The raw call, for hot loops. It takes the call's number, a descriptor, a buffer or null, and an integer. */
  readonly syscall: SystemCall;
  openat(folder: number, path: Uint8Array, flags: number): number;
  read(file: number, into: Uint8Array, length: number): number;
  close(file: number): number;
  getdents64(folder: number, into: Uint8Array, length: number): number;
  fstatfs(file: number, into: Uint8Array): number;
  fstatat(folder: number, path: Uint8Array, into: Uint8Array, flags: number): number;
  inotifyInit(flags: number): number;
  inotifyAddWatch(queue: number, path: Uint8Array, mask: number): number;
  inotifyRemoveWatch(queue: number, watch: number): number;
  ppoll(polled: Uint8Array, count: number, timeout: Uint8Array): number;
  listxattr(path: Uint8Array, into: Uint8Array, length: number): number;
  getxattr(path: Uint8Array, name: Uint8Array, into: Uint8Array, length: number): number;
  setxattr(path: Uint8Array, name: Uint8Array, value: Uint8Array, length: number): number;
  removexattr(path: Uint8Array, name: Uint8Array): number;
}

/** What differs between processors: two flags of `open`, and the word of struct stat that counts the links. */
const ABIS = {
  x64: {
    calls: { read: 0, close: 3, fstatfs: 138, getdents64: 217, openat: 257, fstatat: 262 },
    watchCalls: { init: 294, add: 254, remove: 255, ppoll: 271 },
    attributeCalls: { set: 188, get: 191, list: 194, remove: 197 },
    O_DIRECTORY: 0o200000,
    O_NOFOLLOW: 0o400000,
    linksAt: 4,
  },
  arm64: {
    calls: { read: 63, close: 57, fstatfs: 44, getdents64: 61, openat: 56, fstatat: 79 },
    watchCalls: { init: 26, add: 27, remove: 28, ppoll: 73 },
    attributeCalls: { set: 5, get: 8, list: 11, remove: 14 },
    O_DIRECTORY: 0o40000,
    O_NOFOLLOW: 0o100000,
    linksAt: 5,
  },
};

export type Abi = typeof ABIS.x64;

export const [AT_FDCWD, AT_SYMLINK_NOFOLLOW, O_NONBLOCK, O_CLOEXEC] = [-100, 0x100, 0o4000, 0o2000000];

/** ext2 to ext4, XFS, Btrfs, tmpfs, overlayfs, F2FS and ZFS, by the numbers of statfs(2). */
export const LOCAL_FILE_SYSTEMS: Set<number> = new Set([
  0xef53,
  0x58465342,
  0x9123683e,
  0x01021994,
  0x794c7630,
  0xf2f52010,
  0x2fc12fc1,
]);
/** Encodes text as the NUL-terminated string that a system call takes. */
export function cString(text: string): Uint8Array {
  return encodeUtf8(`${text}\0`);
}

const statfs = new Uint32Array(32);
const statfsBytes = new Uint8Array(statfs.buffer);

/** Whether an open file lies on a file system to which only this kernel writes. */
export function isLocal(calls: Libc, file: number): boolean {
  return calls.fstatfs(file, statfsBytes) === 0 && LOCAL_FILE_SYSTEMS.has(statfs[0]);
}

const unreadStat = new Uint8Array(144);

/** Whether no entry can be seen at a path. Always false without libc. A runtime takes far longer to say so. */
export function isSurelyUnseen(path: string): boolean {
  return (libc()?.fstatat(AT_FDCWD, cString(path), unreadStat, AT_SYMLINK_NOFOLLOW) ?? 0) < 0;
}

type SystemCall = (call: number, ...rest: (Uint8Array | number | null)[]) => number;
type Parameter = "i32" | "u32" | "buffer";

interface Loader {
  dlopen(library: string, calls: object): { symbols: { syscall: SystemCall } };
}

let loaded: { calls: Libc | undefined } | undefined;

/** Nothing on other systems or processors, on Node, without glibc, or where Deno has not been granted `--allow-ffi`. */
export function libc(): Libc | undefined {
  loaded ??= { calls: load() };
  return loaded.calls;
}

function load(): Libc | undefined {
  if (RUNTIME === "node" || !isSystem("linux") || !isGranted({ name: "ffi" })) return undefined;
  const abi = (ABIS as Record<string, Abi | undefined>)[nodeProcess().arch];
  if (!abi) return undefined;
  const syscall = quietly(() => openSyscall("i32", "buffer", "u32"));
  if (!syscall) return undefined;
  const { calls: { read, close, fstatfs, getdents64, openat, fstatat }, watchCalls, attributeCalls } = abi;
  // Each further form takes time to prepare, and most runs need none.
  let [stat, plain, poll, list, value]: (SystemCall | undefined)[] = [];
  const withList = (): SystemCall => list ??= openSyscall("buffer", "buffer", "u32");
  const withValue = (): SystemCall => value ??= openSyscall("buffer", "buffer", "buffer", "u32", "u32");
  return {
    abi,
    syscall,
    openat: (folder, path, flags) => syscall(openat, folder, path, flags),
    read: (file, into, length) => syscall(read, file, into, length),
    close: (file) => syscall(close, file, null, 0),
    getdents64: (folder, into, length) => syscall(getdents64, folder, into, length),
    fstatfs: (file, into) => syscall(fstatfs, file, into, 0),
    fstatat: (folder, path, into, flags) =>
      (stat ??= openSyscall("i32", "buffer", "buffer", "u32"))(fstatat, folder, path, into, flags),
    inotifyInit: (flags) => syscall(watchCalls.init, flags, null, 0),
    inotifyAddWatch: (queue, path, mask) => syscall(watchCalls.add, queue, path, mask),
    inotifyRemoveWatch: (queue, watch) => (plain ??= openSyscall("i32", "i32"))(watchCalls.remove, queue, watch),
    ppoll: (polled, count, timeout) =>
      (poll ??= openSyscall("buffer", "u32", "buffer", "buffer"))(watchCalls.ppoll, polled, count, timeout, null),
    listxattr: (path, into, length) => withList()(attributeCalls.list, path, into, length),
    getxattr: (path, name, into, length) => withValue()(attributeCalls.get, path, name, into, length, 0),
    setxattr: (path, name, bytes, length) => withValue()(attributeCalls.set, path, name, bytes, length, 0),
    removexattr: (path, name) => withList()(attributeCalls.remove, path, name, 0),
  };
}

function openSyscall(...parameters: Parameter[]): SystemCall {
  const { Bun, Deno } = globalThis as unknown as { Bun: { FFI: Loader }; Deno?: Loader };
  const syscall = Deno
    ? { parameters: ["u32", ...parameters], result: "i32" }
    : { args: ["u32", ...parameters.map((type) => type === "buffer" ? "ptr" : type)], returns: "i32" };
  return (Deno ?? Bun.FFI).dlopen("libc.so.6", { syscall }).symbols.syscall;
}
