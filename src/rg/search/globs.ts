// The globs of a command line, under ripgrep's or GNU grep's rules.
import { driveOf } from "../../platform/windows.ts";
import type { FileAccess } from "../../toolkit/file_access.ts";
import { contentOf } from "../../util/encoding.ts";
import { splitLines } from "../../util/strings.ts";
import type { FlagFilters, FlagGlob } from "../../walk/flag_selection.ts";
import { expandBraces, readingsOf, tidied } from "../../walk/globs.ts";
import { ripgrepRules } from "../../walk/ripgrep_globs.ts";
import { GLOBSTAR, parseLeniently } from "../../walk/wildcard.ts";
import { readArgumentFile } from "./argument_files.ts";
import type { GivenGlob, LineQuery } from "./query.ts";

type FlagGlobFilters = Omit<FlagFilters, "types">;

/** Returns the globs, with each `--exclude-from` replaced by the globs in its file. */
export async function readGlobs({ globs, compat }: LineQuery, files: FileAccess): Promise<GivenGlob[]> {
  const lists: GivenGlob[][] = [];
  for (const glob of globs) {
    const text = glob.flag === "--exclude-from" && contentOf(await readArgumentFile(glob.value, "rule", files)).text;
    const lines = text === false ? undefined : splitLines(text).map((line) => line.trimEnd()).filter(Boolean);
    lists.push(lines?.map((value) => ({ flag: "--exclude", value })) ?? [glob]);
  }
  return compat ? lists.flat() : lists.flat().flatMap((glob) => withPathsFromRoot(glob, files));
}

/** Accepts `./`, drives and backslashes in a glob, with which ripgrep and GNU grep would match nothing. */
function withPathsFromRoot({ flag, value }: GivenGlob, files: FileAccess): GivenGlob[] {
  return readingsOf(value).flatMap((glob) => {
    const sign = glob.startsWith("!") ? "!" : "";
    const body = tidied(glob.slice(sign.length));
    const paths = driveOf(body)
      ? files.locateGlob(body, flag, []).map((path) => `/${path}`)
      : [body.replace(/^\.\/(?=.)/, "/")];
    return paths.map((path) => ({ flag, value: sign + path }));
  });
}

export function ripgrepFilters(given: GivenGlob[], { compat, globsFoldCase }: LineQuery): FlagGlobFilters {
  // Those of --iglob come last, and so win.
  const ordered = [...given.filter(({ flag }) => flag === "--glob"), ...given.filter(({ flag }) => flag === "--iglob")];
  const globs = ordered.flatMap(({ flag, value }): FlagGlob[] => {
    const rules = ripgrepRules(value, { flag });
    // `dowse rg` also takes a range of numbers in braces.
    const lines = compat || !/\{[^,]*\}/.test(value) ? rules : expandBraces(value, flag);
    return lines.map((line) => ({ line, foldsCase: flag === "--iglob" || globsFoldCase }));
  });
  return { globs, matched: "forced", unmatched: globs.some(({ line }) => line[0] !== "!") ? "unwanted" : "wanted" };
}

export function grepFilters(given: GivenGlob[], { compat }: LineQuery): FlagGlobFilters {
  const globs = given.flatMap(({ flag, value }): FlagGlob[] => {
    const filesOnly = flag !== "--exclude-dir";
    const glob = filesOnly ? value : value.replace(/\/+$/, "");
    // In a walk, GNU grep matches a glob against names only.
    if (compat && glob.includes("/")) return [];
    const plain = glob.replace(/\\[^]|\[[!^]?[^][^\]]*\]|[[!# ]/g, (token) => token.length > 1 ? token : `\\${token}`);
    return [{ line: `${flag === "--include" ? "" : "!"}${plain}${filesOnly ? "" : "/"}`, filesOnly }];
  });
  return { globs, matched: "wanted", unmatched: takesUnmatched(given) ? "wanted" : "unwanted" };
}

/** A file that no glob matches is searched, unless the first of them is an `--include`. */
function takesUnmatched(given: GivenGlob[]): boolean {
  return given.find(({ flag }) => flag !== "--exclude-dir")?.flag !== "--include";
}

/** Whether GNU grep searches a named path. A glob may match the whole path, or what follows any slash. */
export function grepTakesPath(given: GivenGlob[], path: string, isFolder: boolean): boolean {
  // To these globs a slash is a character like any other.
  const flat = (text: string): string => text.replaceAll("/", "\0");
  const endings = path.split("/").map((_, at, names) => flat(names.slice(at).join("/")));
  const matches = (glob: string): boolean => {
    const [name] = parseLeniently(flat(isFolder ? glob.replace(/(?<=.)\/+$/, "") : glob));
    return name === GLOBSTAR || endings.some((ending) => name[0].matches(ending));
  };
  const last = given.findLast(({ flag, value }) => (flag === "--exclude-dir") === isFolder && matches(value));
  return last ? last.flag === "--include" : isFolder || takesUnmatched(given);
}
