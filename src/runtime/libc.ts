// Five calls of Linux's C library, through the foreign function interface of Bun or Deno.
import process from "node:process";
import { RUNTIME } from "./identity.ts";

/** Each gives a negative number when it fails. A path ends with a NUL. */
export interface Libc {
  openat(folder: number, path: Uint8Array, flags: number): number;
  read(file: number, into: Uint8Array, length: number): number;
  close(file: number): number;
  getdents64(folder: number, into: Uint8Array, length: number): number;
  fstatfs(file: number, into: Uint8Array): number;
}

interface Loader {
  dlopen(library: string, calls: object): { symbols: Libc };
  permissions?: { querySync(permission: { name: "ffi" }): { state: string } };
}

let loaded: Libc | undefined | null = null;

/** Nothing on other systems, on Node, without glibc, or where Deno has not been granted `--allow-ffi`. */
export function libc(): Libc | undefined {
  return loaded === null ? loaded = load() : loaded;
}

function load(): Libc | undefined {
  if (RUNTIME === "node" || process.platform !== "linux" || !["x64", "arm64"].includes(process.arch)) return undefined;
  const { Bun, Deno } = globalThis as unknown as { Bun?: { FFI: Loader }; Deno?: Loader };
  if (Deno && Deno.permissions?.querySync({ name: "ffi" }).state !== "granted") return undefined;
  const bytes = Deno ? "buffer" : "ptr";
  const call = (...types: string[]): object =>
    Deno ? { parameters: types, result: "i32" } : { args: types, returns: "i32" };
  try {
    return (Deno ?? Bun!.FFI).dlopen("libc.so.6", {
      openat: call("i32", bytes, "i32"),
      read: call("i32", bytes, "u32"),
      close: call("i32"),
      getdents64: call("i32", bytes, "u32"),
      fstatfs: call("i32", bytes),
    }).symbols;
  } catch {
    return undefined;
  }
}
