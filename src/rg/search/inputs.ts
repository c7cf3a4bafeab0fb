// The paths of a command line, as the places and streams to search.
import { hasPipedInput, isPipe } from "../../platform/stdio.ts";
import type { Context } from "../../toolkit/context.ts";
import { DowseError } from "../../util/errors.ts";
import { excerpt } from "../../util/strings.ts";
import { isFolder, type Start } from "../../walk/plan.ts";
import { grepTakesPath } from "./globs.ts";
import { type GivenGlob, isGnu, type LineQuery } from "./query.ts";
import { startAt } from "./walk_plan.ts";

/** Consecutive files and folders; a pipe (`-` is stdin); or a folder given where only files are read. */
export type Input = { starts: Start[] } | { pipe: string } | { unread: string };

export interface Inputs {
  inputs: Input[];
  errors: string[];
}

/** Whether a command with no path searches standard input instead of the root. */
function readsStdin(query: LineQuery): boolean {
  const { mode, folders, patterns } = query;
  if (isGnu(query)) return folders !== "recurse";
  const takesPatterns = patterns.some((given) => typeof given !== "string" && given.file === "-");
  return mode !== "files" && !takesPatterns && hasPipedInput();
}

export async function inputsOf(
  paths: string[],
  query: LineQuery,
  globs: GivenGlob[],
  context: Context,
): Promise<Inputs> {
  const { approve, onDisk } = context.files.policy;
  const inputs: Input[] = [];
  const errors: string[] = [];
  const add = (start: Start, path: string | undefined): void => {
    if (isGnu(query) && path !== undefined && !grepTakesPath(globs, path, isFolder(start))) return;
    const last = inputs.at(-1);
    if (!isFolder(start) || query.folders === "recurse" || path === undefined) {
      if (last && "starts" in last) last.starts.push(start);
      else inputs.push({ starts: [start] });
    } else if (query.folders === "read") {
      errors.push(`${excerpt(path, 300)} is a folder: -r searches it`);
      inputs.push({ unread: path });
    }
  };
  for (const path of paths.length > 0 ? paths : [readsStdin(query) ? "-" : undefined]) {
    if (path === "-") inputs.push({ pipe: path });
    else if (path && approve && onDisk && isPipe(path)) inputs.push(...query.skipsPipes ? [] : [{ pipe: path }]);
    else {
      try {
        add(await startAt(path, query, context), path);
      } catch (error) {
        if (!(error instanceof DowseError)) throw error;
        errors.push(error.message);
      }
    }
  }
  return { inputs, errors };
}
