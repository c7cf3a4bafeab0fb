// Which files a query reaches.
import { asFolder, isAbsolute } from "../../fs/path.ts";
import { withSlashes } from "../../platform/windows.ts";
import type { Context } from "../../toolkit/context.ts";
import { plainWalk } from "../../toolkit/scope.ts";
import { toByteString } from "../../util/bytes.ts";
import { DowseError } from "../../util/errors.ts";
import { excerpt } from "../../util/strings.ts";
import { type IgnorePolicy, isFolder, type Start, type WalkPlan } from "../../walk/plan.ts";
import { startOf } from "../../walk/starts.ts";
import { readArgumentFile } from "./argument_files.ts";
import { typeGlobsOf } from "./file_types.ts";
import { grepFilters, ripgrepFilters } from "./globs.ts";
import type { GivenGlob, LineQuery } from "./query.ts";

const RIPGREPS_IGNORE_FILES = [".gitignore", ".ignore", ".rgignore"];

/** With no path, the root. A path is shown as spelled. Globs see it from the root, or with `compat` as spelled. */
export async function startAt(given: string | undefined, query: LineQuery, { files }: Context): Promise<Start> {
  const spelled = given && withSlashes(given);
  const quoted = excerpt(spelled || ".", 300);
  if (spelled === "" && query.compat) throw new DowseError("ENOENT", "a path is empty");
  const place = await files.locate(spelled || ".").catch((error) => {
    if (!(error instanceof DowseError)) throw error;
    // As in grep, a message opens with the path itself, where it quotes one.
    const quotes = error.message.startsWith(`path ${quoted} `);
    throw new DowseError(error.code, error.message.replace(/^path /, quotes ? "" : "a path "));
  });
  if (query.compat && spelled?.endsWith("/") && !isFolder(place)) throw new DowseError("ENOENT", `${quoted} is a file`);
  const tidy = query.dialect === "grep" ? spelled?.replace(/\/+$/, "/") : spelled;
  const start = startOf(place, files.policy);
  const shown = tidy && isFolder(place) ? asFolder(tidy) : tidy ?? "";
  const isSeenAsSpelled = query.compat && !isAbsolute(shown);
  return {
    ...start,
    shown,
    selectedAs: isSeenAsSpelled ? shown.replace(/^(\.\/+)+/, "") : place.shown,
    // ripgrep reads the ignore files of every folder above, which a boundary does not allow.
    rulesFrom: query.compat && files.policy.approve
      ? place.real.slice(0, place.real.indexOf("/") + 1)
      : start.rulesFrom,
  };
}

/** Reads the files of `--ignore-file`. As in ripgrep, an unreadable one is only a warning. */
export async function readIgnoreFiles(
  { ignoreFiles, noIgnoreFiles }: LineQuery,
  { files }: Context,
  warn: (message: string) => void,
): Promise<IgnorePolicy["extraFiles"]> {
  const read: IgnorePolicy["extraFiles"] = [];
  for (const path of noIgnoreFiles ? [] : ignoreFiles) {
    try {
      read.push({ path, text: toByteString(await readArgumentFile(path, "rule", files)) });
    } catch (error) {
      if (!(error instanceof DowseError)) throw error;
      warn(error.message);
    }
  }
  return read;
}

/** The walk's plan, without its starts. */
export function walkOf(
  query: LineQuery,
  { globs, extraFiles }: { globs: GivenGlob[]; extraFiles: IgnorePolicy["extraFiles"] },
  { settings, files: { policy } }: Context,
): WalkPlan {
  const { dialect, compat, noIgnoreDot = false, noIgnoreVcs = false } = query;
  const plain = plainWalk([], policy, settings);
  const names = compat ? RIPGREPS_IGNORE_FILES : plain.ignoreFiles;
  const within = policy.approve ? undefined : plain.boundary;
  const faults = dialect === "rg" ? "always" : "as a file";
  return {
    ...plain,
    hidden: query.hidden ?? false,
    noIgnore: noIgnoreDot && noIgnoreVcs,
    ignoreFiles: names.filter((name) => !(name === ".gitignore" ? noIgnoreVcs : noIgnoreDot)),
    ignorePolicy: {
      likeRipgrep: compat,
      requiresGit: query.requiresGit,
      skipsGlobal: query.noIgnoreGlobal,
      skipsExclude: query.noIgnoreExclude,
      skipsParents: query.noIgnoreParent,
      foldsCase: query.ignoreFoldsCase,
      extraFiles,
    },
    reachesGit: compat,
    prune: compat ? [] : plain.prune,
    filters: { ...(dialect === "rg" ? ripgrepFilters : grepFilters)(globs, query), types: typeGlobsOf(query) },
    filtersNamedFiles: dialect === "grep" && !compat,
    maxDepth: query.maxDepth,
    follows: query.follow && policy.onDisk ? { within, faults: compat ? faults : undefined } : undefined,
  };
}
