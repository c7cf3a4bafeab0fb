// The order in which changed files are shown, and which of them are not worth their lines.
import { isTestPath } from "../../symbols/test_files.ts";

const LOCK_FILE = /\.lock(\.(json|ya?ml|hcl)|b|file)?$/;
const OTHER_LOCK_FILE =
  /(^|\/)((package|packages|pnpm|conda)-lock\.(json|ya?ml)|go\.(work\.)?sum|npm-shrinkwrap\.json|Package\.resolved)$/;
/** Only endings that nobody gives to a file of their own, as they do `get_min.py`. */
const GENERATED_NAME = /(\.(generated|pb|pb\.gw)\.\w+|_pb2(_grpc)?\.pyi?|\.min\.([cm]?js|css)|\.([cm]?js|css)\.map)$/i;
const BORROWED = /(^|\/)(node_modules|vendor|third[-_]party|dist|__pycache__|\.?venv)\//;
const PROSE = /\.(mdx?|markdown|rst|txt|adoc|po)$|(^|\/)(LICEN[CS]E|NOTICE|AUTHORS|CHANGES|NEWS|README)$/i;
const BUILD_TEXT = /(^|\/)(CMakeLists|requirements[^/]*)\.txt$/;

export function isGenerated(path: string): boolean {
  return isLockFile(path) || GENERATED_NAME.test(path);
}

export function isLockFile(path: string): boolean {
  return LOCK_FILE.test(path) || OTHER_LOCK_FILE.test(path);
}

/** Source comes first, then tests, docs, and generated or vendored files. */
export function tierOf(path: string): number {
  if (isGenerated(path) || BORROWED.test(path)) return 3;
  if (PROSE.test(path) && !BUILD_TEXT.test(path)) return 2;
  return Number(isTestPath(path));
}
