// The words of hints.
import { counted, excerpt } from "../../util/strings.ts";

const MAX_NAMES = 3;

/** How the reader would ask for each thing. One who has no way to is given `undefined`. */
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
export function countedNames(paths: string[], one: string, many: string): string {
  const names = paths.slice(0, MAX_NAMES).map((path) => excerpt(path));
  if (paths.length > MAX_NAMES) names.push("…");
  return `${counted(paths.length, one, many)} (${names.join(", ")})`;
}

export function matchIn(paths: string[]): string {
  return countedNames(paths, "file matches", "files match");
}
