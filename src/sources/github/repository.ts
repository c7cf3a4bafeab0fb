import type { GithubApi } from "./api.ts";

export interface BlobEntry {
  id: string;
  size: number;
}

/** A repository at one commit, with as much of its tree as has been listed. */
export interface GithubRepository {
  api: GithubApi;
  /** `OWNER/REPO`. */
  name: string;
  /** By path. The top, `""`, has the commit's id. */
  folderIds: Map<string, string>;
  /** By path, in the order of their listing. */
  files: Map<string, BlobEntry>;
}

export interface FetchedBlob {
  /** The hash of `bytes`, as computed here. */
  id: string;
  bytes: Uint8Array;
}
