// The archive of a commit, or of one folder's tree. It may lack a file or hold an altered one, as .gitattributes says,
// so its entries count only by their hashes.
import { weightOf } from "../git/blob_cache.ts";
import { blobIdOf } from "../git/blob_id.ts";
import { possibleBlobs } from "../git/conversions.ts";
import { foldersOf } from "../../fs/path.ts";
import type { FetchedBlob, GithubRepository } from "./repository.ts";

/** Limits how far an archive larger than the cache is read past the wanted blob. */
export interface ReadLimit {
  wanted: string;
  maxBytes: number;
}

export class GithubArchive {
  readonly folder: string;
  readonly #repository: GithubRepository;
  /** The archive's blobs and non-empty folders. Unknown until it has been read to the end. */
  #contents: { blobs: Set<string>; folders: Set<string> } | undefined;

  constructor(repository: GithubRepository, folder: string) {
    this.#repository = repository;
    this.folder = folder;
  }

  get isKnown(): boolean {
    return this.#contents !== undefined;
  }

  mayHave(id: string): boolean {
    return this.#contents?.blobs.has(id) ?? true;
  }

  /** Whether it is known to leave out the whole of a folder below its own. */
  omits(folder: string): boolean {
    return this.#contents?.folders.has(folder) === false;
  }

  async read({ wanted, maxBytes }: ReadLimit, onBlob: (blob: FetchedBlob) => void): Promise<void> {
    const { api, name, folderIds } = this.#repository;
    await api.download(`repos/${name}/tarball/${folderIds.get(this.folder)}`, async (body) => {
      const { createTarDecoder } = await import("modern-tar");
      const contents = { blobs: new Set<string>(), folders: new Set<string>() };
      let ahead = 0;
      for await (const entry of body.pipeThrough(new DecompressionStream("gzip")).pipeThrough(createTarDecoder())) {
        const bytes = new Uint8Array(await new Response(entry.body).arrayBuffer());
        if (entry.header.type !== "file") continue;
        const path = this.#pathOf(entry.header.name);
        for (const folder of foldersAbove(path)) contents.folders.add(folder);
        for (const blob of await this.#blobsOf(path, bytes, wanted)) {
          onBlob(blob);
          contents.blobs.add(blob.id);
          if (contents.blobs.has(wanted)) ahead += weightOf(blob.bytes);
        }
        if (ahead > maxBytes) return;
      }
      this.#contents = contents;
    });
  }

  /** Every entry lies in one folder that GitHub names. */
  #pathOf(entryName: string): string {
    const below = entryName.slice(entryName.indexOf("/") + 1);
    return this.folder === "" ? below : `${this.folder}/${below}`;
  }

  /** The form of an entry that the tree names. Where the tree is not listed yet, every form. */
  async #blobsOf(path: string, entry: Uint8Array, like: string): Promise<FetchedBlob[]> {
    const listed = this.#repository.files.get(path);
    const blobs: FetchedBlob[] = [];
    for (const bytes of possibleBlobs(entry)) {
      const blob = { id: await blobIdOf(bytes, like), bytes };
      if (blob.id === listed?.id) return [blob];
      if (!listed) blobs.push(blob);
    }
    return blobs;
  }
}

/** As a source spells them: with no last `/`, and without the top. */
export function foldersAbove(path: string): string[] {
  return foldersOf(path).map((folder) => folder.slice(0, -1));
}
