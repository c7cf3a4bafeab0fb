import type { LinkPolicy } from "../fs/following_disk.ts";
import type { FlagFilters } from "./flag_selection.ts";
import type { GlobFilters } from "./selection.ts";

/** A file or folder that a request names. A folder's paths end in `/`, but the root is shown as `""`. */
export interface Place {
  /** The absolute path, with links resolved. */
  real: string;
  /** The path as answers show it. */
  shown: string;
}

export interface Start extends Place {
  /** The highest folder whose ignore files apply to this start. */
  rulesFrom: string;
  /** The path that globs see, where that is not `shown`. */
  selectedAs?: string;
}

/** How ignore rules differ from those of the tools. */
export interface IgnorePolicy {
  /** The files, their globs and git's settings are read as ripgrep reads them, and not as git does. */
  likeRipgrep?: boolean;
  /** Git's rules count only inside a repository. */
  requiresGit?: boolean;
  /** The user's global excludes; a repository's `info/exclude`; the ignore files above a start. */
  skipsGlobal?: boolean;
  skipsExclude?: boolean;
  skipsParents?: boolean;
  foldsCase?: boolean;
  /** Further rules, weaker than all others, which count from the root even with `noIgnore`. Each is a byte string. */
  extraFiles?: { path: string; text: string }[];
}

/** What to walk, as plain data that can be sent to a thread. */
export interface WalkPlan {
  root: string;
  onDisk: boolean;
  /** For a tool, the starts are in path order and none lies inside another. */
  starts: Start[];
  /** Real paths named inside the starts. They are reached even if hidden, ignored or pruned. */
  alsoNamed: string[];
  hidden: boolean;
  noIgnore: boolean;
  /** Weakest first. */
  ignoreFiles: string[];
  ignorePolicy?: IgnorePolicy;
  /** `.git` is hidden by its name alone, like any other. */
  reachesGit?: boolean;
  prune: string[];
  filters: GlobFilters | FlagFilters;
  /** The real folders that a link may lead into for a hint to look there. */
  boundary: string[];
  follows?: LinkPolicy;
  /** Whether a named file must pass the filters too. */
  filtersNamedFiles: boolean;
  /** The visitor is told of the folders that the filters would select as files, whether or not they are entered. */
  selectsFolders?: boolean;
  /** Entries deeper than this below a start are not visited. */
  maxDepth?: number;
}

export function isFolder({ real }: Place): boolean {
  return real.endsWith("/");
}
