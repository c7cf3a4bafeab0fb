// The fields that say where to look, which all tools that walk share, and the walk that they describe.
import { flag, listOf, optional, texts, whole } from "../util/fields.ts";
import type { AccessPolicy } from "../walk/boundary.ts";
import { type GlobPaths, readGlobs } from "../walk/globs.ts";
import { isFolder, type Place, type WalkPlan } from "../walk/plan.ts";
import { arrangeStarts } from "../walk/starts.ts";
import { globsOfType } from "../walk/types.ts";
import type { Context, Settings } from "./context.ts";

/** Where a tool looks, and for how long. */
export interface Scope {
  /** Files or folders; the root by default. One that is hidden, ignored or pruned is searched all the same. */
  path?: string | string[];
  /** Includes hidden files and folders. */
  hidden?: boolean;
  /** Includes ignored and pruned files and folders, `.git` excepted. */
  no_ignore?: boolean;
  /** Follows the links that stay inside the workspace. Each file is reached once, under its own name if it can be. */
  follow?: boolean;
  /** Stops after this long and answers with what it has. 30000 by default; 0 means no limit. */
  timeout_ms?: number;
}

export const SCOPE_FIELDS = {
  path: optional(texts(), "Files or folders to look in, even ignored ones. Default: the workspace root."),
  hidden: optional(flag(), "Include dot files."),
  no_ignore: optional(flag(), "Include git-ignored files, node_modules and the like."),
  follow: optional(flag(), "Follow symbolic links."),
  timeout_ms: optional(whole(), "Default 30000; 0 for none."),
};

export interface Filters {
  /** Globs by the name of their field. Those of the field `exclude` rule files out. */
  globs?: Record<string, string | string[] | undefined>;
  types?: string | string[];
  /** Whether a file that `path` names must pass them too. */
  onNamedFiles?: boolean;
}

export async function planWalk(scope: Scope, filters: Filters, { files, settings }: Context): Promise<WalkPlan> {
  const paths = listOf(scope.path);
  const places: Place[] = [];
  for (const path of paths.length > 0 ? paths : ["."]) places.push(await files.locate(path));
  const globs = Object.entries(filters.globs ?? {}).map(([field, value]): GlobPaths =>
    readGlobs(listOf(value), field, (glob) => files.locateGlob(glob, field, places))
  );
  const types = listOf(filters.types).flatMap((list) => list.split(",")).flatMap((type) => globsOfType(type.trim()));
  const plain = plainWalk(places, files.policy, settings);
  return {
    ...plain,
    follows: scope.follow && plain.onDisk ? { within: plain.boundary, once: true } : undefined,
    hidden: scope.hidden ?? false,
    noIgnore: scope.no_ignore ?? false,
    filters: {
      include: globs.flatMap(({ include }) => include).flatMap((glob) => files.spellingsOfGlob(glob)),
      exclude: globs.flatMap(({ exclude }) => exclude).flatMap((glob) => files.spellingsOfGlob(glob)),
      types: types.map((glob) => `**/${glob}`),
    },
    filtersNamedFiles: filters.onNamedFiles ?? false,
  };
}

/** Plans a walk of these places with the default rules and no filters. */
export function plainWalk(places: Place[], policy: AccessPolicy, { ignoreFiles, prune }: Settings): WalkPlan {
  return {
    root: policy.root.real,
    onDisk: policy.onDisk,
    boundary: [policy.root, ...policy.allowed, ...places.filter(isFolder)].map(({ real }) => real),
    ...arrangeStarts(places, policy),
    hidden: false,
    noIgnore: false,
    ignoreFiles,
    prune,
    filters: { include: [], exclude: [], types: [] },
    filtersNamedFiles: false,
  };
}
