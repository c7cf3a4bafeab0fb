// Writes the lines of a file in as few tokens as a reader needs.
import { marginOf, type MatchSymbol } from "../symbols/file_symbols.ts";

/** The files in which indentation is syntax, or may be: one with no extension may be a Makefile or a Python script. */
const INDENTED =
  /\.(?:py[iw]?|pyx|ya?ml|bzl|bazel|star|coffee|sass|pug|haml|nim|hs|elm|fs|scala|gd|ma?k)$|(?:^|\/)[^./]+$/;

export function isIndented(path: string): boolean {
  return INDENTED.test(path);
}

/** Without its indentation; or where that is syntax, without that of its definition. */
export function trimmedLine(path: string, text: string, under: MatchSymbol | undefined): string {
  if (!isIndented(path)) return text.trimStart();
  return text.slice(Math.min(under ? marginOf(under) : 0, text.search(/\S|$/)));
}
