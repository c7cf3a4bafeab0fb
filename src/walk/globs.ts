// The globs of a request: lists, braces and negation are resolved here, leaving plain wildcard paths.
import { isAbsolute } from "../fs/path.ts";
import { driveOf, IS_WINDOWS, withSlashes } from "../platform/windows.ts";
import { badInput } from "../util/errors.ts";
import { excerpt } from "../util/strings.ts";

const MAX_EXPANSIONS = 1000;
const MAX_GLOB_LENGTH = 64 * 1024;
const MAX_EXPANDED_LENGTH = 1024 * 1024;
const MAX_NESTING = 250;
const ESCAPED_PAIR = /(\\\[[^\\/]*\\\]|\\\{[^\\/]*\\\}|\\\([^\\/]*\\\))/;

interface BracePair {
  end: number;
  /** The positions of the pair's own commas, without those of nested pairs. */
  commas: number[];
}

/** Each `{` that has a `}`, by its place. */
function bracesOf(glob: string, field: string): Map<number, BracePair> {
  if (glob.length > MAX_GLOB_LENGTH) {
    throw badInput(`a glob is ${glob.length} characters long; the limit is 65536`, field);
  }
  const braces = new Map<number, BracePair>();
  const open: { start: number; commas: number[] }[] = [];
  for (let at = 0; at < glob.length; at++) {
    const char = glob[at];
    if (char === "\\") at++;
    else if (char === "[" && glob[at + 2] === "]") at += 2;
    else if (char === "{") open.push({ start: at, commas: [] });
    else if (char === ",") open.at(-1)?.commas.push(at);
    else if (char === "}") {
      const closed = open.pop();
      if (closed) braces.set(closed.start, { end: at, commas: closed.commas });
    }
    if (open.length > MAX_NESTING) throw badInput(`a glob nests braces over ${MAX_NESTING} deep`, field);
  }
  return braces;
}

/** Splits `*.ts,*.js` and `*.ts;*.js`. It is a list only if each part starts with `*` or `!`. */
export function splitList(glob: string, field: string): string[] {
  const braces = bracesOf(glob, field);
  const parts: string[] = [];
  let start = 0;
  for (let at = 0; at <= glob.length; at++) {
    const pair = braces.get(at);
    if (glob[at] === "\\" && at + 1 < glob.length) at++;
    else if (pair) at = pair.end;
    else if (at === glob.length || glob[at] === "," || glob[at] === ";") {
      parts.push(glob.slice(start, at).trim());
      start = at + 1;
    }
  }
  const filled = parts.filter((part) => part !== "");
  return parts.length > 1 && filled.length > 0 && filled.every((part) => /^[*!]/.test(part)) ? filled : [glob];
}

/**
 * `{a,b}` gives each choice, `{1..3}` each number, and `{a}` both `a` and itself. With `onlyChoices`, as in ripgrep,
 * there is only the first of those rules, and an empty choice beside others is none.
 */
export function expandBraces(glob: string, field: string, { onlyChoices = false } = {}): string[] {
  const braces = bracesOf(glob, field);
  const check = (count: number): void => {
    if (count > MAX_EXPANSIONS) {
      throw badInput(`the glob ${excerpt(glob)} has over ${MAX_EXPANSIONS} brace expansions: use * or split it`, field);
    }
    if (count * glob.length > MAX_EXPANDED_LENGTH * 16) throw badInput("a glob is too long once expanded", field);
  };
  const choicesAt = (start: number, { end, commas }: BracePair): string[] => {
    const [, first, last] = /^(\d{1,9})\.\.(\d{1,9})$/.exec(glob.slice(start + 1, end)) ?? [];
    if (first && !onlyChoices) {
      const length = Math.abs(Number(last) - Number(first)) + 1;
      check(length);
      const low = Math.min(Number(first), Number(last));
      return Array.from({ length }, (_, step) => String(low + step).padStart(/^0/.test(first) ? first.length : 0, "0"));
    }
    const choices: string[] = [];
    [start, ...commas].forEach((cut, at) => {
      choices.push(...expand(cut + 1, commas[at] ?? end));
      check(choices.length);
    });
    if (onlyChoices) return choices.some(Boolean) ? choices.filter(Boolean) : [""];
    return commas.length > 0 ? choices : [...new Set([...choices, ...choices.map((choice) => `{${choice}}`)])];
  };
  const expand = (from: number, to: number): string[] => {
    let heads = [""];
    let plain = from;
    for (let at = from; at < to; at++) {
      const pair = braces.get(at);
      if (!pair) continue;
      const choices = choicesAt(at, pair);
      check(heads.length * choices.length);
      const between = glob.slice(plain, at);
      heads = heads.flatMap((head) => choices.map((choice) => head + between + choice));
      at = pair.end;
      plain = at + 1;
    }
    return heads.map((head) => head + glob.slice(plain, to));
  };
  return expand(0, glob.length);
}

/** Wildcard paths that count from the root or a named folder. One for any depth starts with `**` and a slash. */
export interface GlobPaths {
  include: string[];
  exclude: string[];
}

/** As in an ignore file, only a slash before the end anchors a glob. */
function atAnyDepthIfBare(glob: string): string {
  return /\/./s.test(glob) ? glob : `**/${glob}`;
}

/**
 * On Windows a backslash parts names, unless it is one of two that escape a pair of brackets. Where all stand before
 * punctuation, as in `*\.env`, either may be meant, so the glob is read in both ways.
 */
export function readingsOf(glob: string): string[] {
  if (!IS_WINDOWS || !glob.includes("\\")) return [glob];
  const [, sign, body] = /^(!?)([^]*)/.exec(glob) ?? [];
  const parted = body.split(ESCAPED_PAIR).map((part, at) => at % 2 === 1 ? part : withSlashes(part)).join("");
  const mayEscape = !/\\([\p{L}\p{N}_*?{\\]|$)/u.test(body);
  return [...new Set([sign + parted, ...mayEscape ? [glob] : []])];
}

/** Without doubled slashes, or `./` after a slash. */
export function tidied(glob: string): string {
  const drive = driveOf(glob);
  return drive + glob.slice(drive.length).replace(/\/{2,}/g, "/").replace(/\/(?:\.\/)+/g, "/");
}

/** `locate` turns an absolute glob, or one that starts with `../`, into paths from the root. */
export function readGlobs(globs: string[], field: string, locate: (glob: string) => string[]): GlobPaths {
  const paths: GlobPaths = { include: [], exclude: [] };
  for (const glob of globs.flatMap((list) => splitList(list, field)).flatMap(readingsOf)) {
    const negated = glob.startsWith("!");
    const excludes = negated || field === "exclude";
    for (const expanded of expandBraces(glob.slice(negated ? 1 : 0).normalize(), field)) {
      if (expanded === "") continue;
      const tidy = tidied(expanded);
      const located = isAbsolute(tidy) || tidy.startsWith("../") ? locate(tidy) : [atAnyDepthIfBare(tidy)];
      for (const path of located) {
        const anchored = path.replace(/^(\*\*\/)?\.\//, "");
        paths[excludes ? "exclude" : "include"].push(
          anchored === "" || anchored.endsWith("/") ? `${anchored}**` : anchored,
        );
      }
    }
  }
  return paths;
}
