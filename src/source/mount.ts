import type { Source } from "./source.ts";
import { type Entry, entryOf, kindOfEntry, nameOfEntry, openBytes, splitPath, type Volume } from "./volume.ts";

const BAD_NAME = /^\.{0,2}$|[/\0]/;

/** A source as a volume whose top is `/`, for one request: each folder is listed once. */
export function mount(source: Source): Volume {
  const listings = new Map<string, Promise<Entry[]>>();
  const listAfresh = async (folder: string): Promise<Entry[]> =>
    Array.from(await source.list(folder.slice(1, -1)), ({ name, type }) => {
      if (BAD_NAME.test(name)) throw new Error(`the source lists an entry named ${JSON.stringify(name)}`);
      return entryOf(name, type);
    });
  const list = (folder: string): Promise<Entry[]> =>
    listings.get(folder) ?? listings.set(folder, listAfresh(folder)).get(folder)!;
  return {
    list,
    async kindOf(path) {
      const [folder, name] = splitPath(path);
      const entry = (await list(folder).catch(() => [])).find((entry) => nameOfEntry(entry) === name);
      return entry === undefined ? undefined : kindOfEntry(entry);
    },
    open: async (folder, name) => openBytes(await source.read(folder.slice(1) + name)),
    async modifiedMs(path) {
      try {
        return await source.modified?.(path.slice(1));
      } catch {
        return undefined;
      }
    },
  };
}
