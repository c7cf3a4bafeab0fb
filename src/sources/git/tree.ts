import { Listings } from "../listings.ts";
import type { SourceEntry } from "../source.ts";

const OTHER_MODES: Record<string, SourceEntry["standsFor"]> = { 120000: "link", 160000: "submodule" };

function typeOfMode(mode: string): SourceEntry["type"] {
  if (mode.startsWith("10")) return "file";
  return Number(mode) === 40000 ? "directory" : "other";
}

/** A commit's tree, as far as git or GitHub has listed it. */
export class GitTree {
  readonly #listings = new Listings();
  readonly #blobs = new Map<string, string>();
  /** How many more files have had each path that is not UTF-8. */
  readonly #repeats = new Map<string, number>();

  /** `mode` is git's, in octal: links and submodules have modes of their own. */
  add(path: string, mode: string, id: string): SourceEntry["type"] {
    const type = typeOfMode(mode);
    const unique = path.includes("\uFFFD") ? this.#unique(path) : path;
    this.#listings.add(unique, type, OTHER_MODES[mode]);
    if (type === "file") this.#blobs.set(unique, id);
    return type;
  }

  list(folder: string): SourceEntry[] {
    return this.#listings.list(folder);
  }

  blobOf(path: string): string {
    const id = this.#blobs.get(path);
    if (id === undefined) throw new Error("it is not a file at this revision");
    return id;
  }

  /** Names that are not UTF-8 may decode alike, and none must be lost. */
  #unique(path: string): string {
    let repeats = this.#repeats.get(path) ?? 0;
    let unique = path;
    while (this.#blobs.has(unique)) {
      repeats++;
      unique = `${path}\uFFFD${repeats > 1 ? repeats : ""}`;
    }
    if (repeats > 0) this.#repeats.set(path, repeats);
    return unique;
  }
}
