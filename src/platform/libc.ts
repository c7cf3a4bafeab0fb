// Six system calls of Linux, through the foreign function interface of Bun or Deno. They go through glibc's `syscall`,
// which spares the bookkeeping that its named functions do in a process with threads.
import { isGranted, isSystem, nodeProcess, RUNTIME } from "./runtime.ts";

/** Each gives a negative number when it fails. A path ends with a NUL. */
export interface Libc {
  openat(folder: number, path: Uint8Array, flags: number): number;
  read(file: number, into: Uint8Array, length: number): number;
  close(file: number): number;
  getdents64(folder: number, into: Uint8Array, length: number): number;
  fstatfs(file: number, into: Uint8Array): number;
  fstatat(folder: number, path: Uint8Array, into: Uint8Array, flags: number): number;
}

type SystemCall = (call: number, descriptor: number, ...rest: (Uint8Array | number | null)[]) => number;

interface Loader {
  dlopen(library: string, calls: object): { symbols: { syscall: SystemCall } };
}

/** The calls' numbers on x86-64. */
const [READ, CLOSE, FSTATFS, GETDENTS64, OPENAT, FSTATAT] = [0, 3, 138, 217, 257, 262];

let loaded: { calls: Libc | undefined } | undefined;

/** Nothing on other systems or processors, on Node, without glibc, or where Deno has not been granted `--allow-ffi`. */
export function libc(): Libc | undefined {
  loaded ??= { calls: load() };
  return loaded.calls;
}

function load(): Libc | undefined {
  if (RUNTIME === "node" || !isSystem("linux") || nodeProcess().arch !== "x64") return undefined;
  if (!isGranted({ name: "ffi" })) return undefined;
  let syscall: SystemCall;
  try {
    syscall = openSyscall(1);
  } catch {
    return undefined;
  }
  let withTwoBuffers: SystemCall | undefined;
  return {
    fstatat(folder, path, into, flags) {
      withTwoBuffers ??= openSyscall(2);
      return withTwoBuffers(FSTATAT, folder, path, into, flags);
    },
    openat: (folder, path, flags) => syscall(OPENAT, folder, path, flags),
    read: (file, into, length) => syscall(READ, file, into, length),
    close: (file) => syscall(CLOSE, file, null, 0),
    getdents64: (folder, into, length) => syscall(GETDENTS64, folder, into, length),
    fstatfs: (file, into) => syscall(FSTATFS, file, into, 0),
  };
}

function openSyscall(buffers: number): SystemCall {
  const { Bun, Deno } = globalThis as unknown as { Bun: { FFI: Loader }; Deno?: Loader };
  const syscall = Deno
    ? { parameters: ["u32", "i32", ...Array(buffers).fill("buffer"), "u32"], result: "i32" }
    : { args: ["u32", "i32", ...Array(buffers).fill("ptr"), "u32"], returns: "i32" };
  return (Deno ?? Bun.FFI).dlopen("libc.so.6", { syscall }).symbols.syscall;
}
