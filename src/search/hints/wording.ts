// The words of hints.
import { counted, excerpt } from "../../util/strings.ts";

const MAX_NAMES = 3;
/** Folders are part of what was asked for, so more of them are named. */
const MAX_FOLDER_NAMES = 10;

/** How the caller spells each option, as a field or a flag. Undefined where the caller has no such option. */
export interface HintWording {
  regex: string;
  fixed: string;
  ignoreCase: string;
  partOfWord: string;
  multiline: string;
  hidden: string;
  ignored: string;
  follow: string | undefined;
  encoding: string | undefined;
  named: string;
}

export const FIELDS: HintWording = {
  regex: "with fixed: false",
  fixed: "with fixed: true",
  ignoreCase: "with ignore_case: true",
  partOfWord: "with word: false",
  multiline: "with multiline: true",
  hidden: "hidden: true",
  ignored: "no_ignore: true",
  follow: "follow: true",
  encoding: "encoding",
  named: "name one in path",
};

/** Such as `4 files match (a, b, c, …)`. */
export function countedNames(paths: string[], one: string, many: string, maxNames = MAX_NAMES): string {
  const names = paths.slice(0, maxNames).map((path) => excerpt(path));
  if (paths.length > maxNames) names.push("…");
  return `${counted(paths.length, one, many)} (${names.join(", ")})`;
}

export function matchIn(paths: string[]): string {
  return countedNames(paths, "file matches", "files match");
}

export function foldersHint(paths: string[]): string {
  const folders = countedNames(paths, "folder matches", "folders match", MAX_FOLDER_NAMES);
  return `${folders}; end the glob with /** for the files in there`;
}
