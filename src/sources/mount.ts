import { type Entry, entryOf, type FileSystem, kindOfEntry, nameOfEntry, openBytes } from "../fs/file_system.ts";
import { namesOf, splitPath } from "../fs/path.ts";
import { getOrInsert } from "../util/maps.ts";
import type { Awaitable } from "../util/steps.ts";
import type { Source } from "./source.ts";

const BAD_NAME = /^\.{0,2}$|[/\0]/;
const KINDS = { file: "file", directory: "folder", other: "other" } as const;

/** A source as a file system whose top is `/`, for one request: each folder is listed once. */
export function mount(source: Source): FileSystem {
  const listings = new Map<string, Promise<Entry[]>>();
  const listUncached = async (folder: string): Promise<Entry[]> =>
    Array.from(await source.list(folder.slice(1, -1)), ({ name, type, standsFor }) => {
      if (BAD_NAME.test(name)) throw new Error(`the source lists an entry named ${JSON.stringify(name)}`);
      if (!Object.hasOwn(KINDS, type)) throw new Error(`the source gives ${name} the unknown type ${type}`);
      const isKnown = type === "other" && (standsFor === "link" || standsFor === "submodule");
      return entryOf(name, isKnown ? standsFor : KINDS[type]);
    });
  const list = (folder: string): Promise<Entry[]> => getOrInsert(listings, folder, () => listUncached(folder));
  /** Prefetched files. One that has arrived is opened synchronously, which is much cheaper than a promise. */
  const fetched = new Map<string, Awaitable<Uint8Array>>();
  const read = async (path: string): Promise<Uint8Array> => {
    const bytes = await source.read(path.slice(1));
    if (!(bytes instanceof Uint8Array)) throw new Error("the source's read gave no Uint8Array");
    return bytes;
  };
  /** A source tells a size only by reading the file, which is likely to be opened next. */
  let measured: { path: string; bytes: Promise<Uint8Array> } | undefined;
  const take = (path: string): Awaitable<Uint8Array> => {
    const bytes = measured?.path === path ? measured.bytes : fetched.get(path) ?? read(path);
    fetched.delete(path);
    return bytes;
  };
  return {
    isCommit: source.isCommit,
    resolve: (base, path) => `/${namesOf(path.startsWith("/") ? path : `${base}/${path}`).join("/")}`,
    realPath: (path) => path,
    list,
    prefetch(path) {
      const bytes = read(path);
      fetched.set(path, bytes);
      // A failure is met when the file is opened, if it ever is.
      bytes.then((come) => fetched.get(path) === bytes && fetched.set(path, come), () => {});
    },
    async kindOf(path) {
      const [folder, name] = splitPath(path);
      const entry = (await list(folder).catch(() => [])).find((entry) => nameOfEntry(entry) === name);
      return entry === undefined ? undefined : kindOfEntry(entry);
    },
    open(folder, name) {
      const bytes = take(folder + name);
      return bytes instanceof Promise ? bytes.then(openBytes) : openBytes(bytes);
    },
    sizeOf(path) {
      measured = { path, bytes: Promise.resolve(take(path)) };
      return measured.bytes.then(({ length }) => length, () => undefined);
    },
    async modifiedMs(path) {
      try {
        return await source.modified?.(path.slice(1));
      } catch {
        return undefined;
      }
    },
  };
}
