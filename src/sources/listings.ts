import type { SourceEntry } from "./source.ts";

/** Folder listings, for a source that produces its tree as a flat list of paths. */
export class Listings {
  readonly #folders = new Map<string, Map<string, SourceEntry>>([["", new Map()]]);

  /** Adds an entry and the folders above it. Returns false if something of another type has one of those paths. */
  add(path: string, type: SourceEntry["type"], standsFor?: SourceEntry["standsFor"]): boolean {
    const cut = path.lastIndexOf("/");
    const parent = path.slice(0, Math.max(cut, 0));
    if (!this.#folders.has(parent)) this.add(parent, "directory");
    const siblings = this.#folders.get(parent);
    if (!siblings) return false;
    const name = path.slice(cut + 1);
    if (siblings.has(name)) return siblings.get(name)?.type === type;
    siblings.set(name, { name, type, ...standsFor && { standsFor } });
    if (type === "directory") this.#folders.set(path, new Map());
    return true;
  }

  list(folder: string): SourceEntry[] {
    return Array.from(this.#folders.get(folder)?.values() ?? [], (entry) => ({ ...entry }));
  }
}
