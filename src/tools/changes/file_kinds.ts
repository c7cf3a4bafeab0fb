// The order in which changed files are shown, and which of them are not worth their lines.
import { isTestPath } from "../../symbols/test_files.ts";

const LOCK_FILE =
  /(^|\/)([^/]+[.-]lock(\.(json|ya?ml|hcl)|b|file)?|go\.(work\.)?sum|npm-shrinkwrap\.json|Package\.resolved)$/;
const GENERATED_NAME = /([._-](generated|min|pb|pb2|pb\.gw)\.\w+|\.(js|css)\.map)$/i;
const GENERATED_MARK =
  /^\W*(@generated\b|(code |auto-?|this file (is|was) (auto\w*[- ]?)?)?generated\b.*\bdo not edit\b)/i;
const BORROWED = /(^|\/)(node_modules|vendor|third[-_]party|dist|__pycache__|\.?venv)\//;
const MARKED_LINES = 5;
const PROSE = /\.(mdx?|markdown|rst|txt|adoc|po)$|(^|\/)(LICEN[CS]E|NOTICE|AUTHORS|CHANGES|NEWS|README)$/i;
const BUILD_TEXT = /(^|\/)(CMakeLists|requirements[^/]*)\.txt$/;

export function isGenerated(path: string): boolean {
  return isLockFile(path) || GENERATED_NAME.test(path);
}

export function isLockFile(path: string): boolean {
  return LOCK_FILE.test(path);
}

export function hasGeneratedMark(lines: string[]): boolean {
  return lines.slice(0, MARKED_LINES).some((line) => GENERATED_MARK.test(line.slice(0, 300)));
}

/** Source comes first, then tests, docs, and generated or vendored files. */
export function tierOf(path: string): number {
  if (isGenerated(path) || BORROWED.test(path)) return 3;
  if (PROSE.test(path) && !BUILD_TEXT.test(path)) return 2;
  return Number(isTestPath(path));
}
