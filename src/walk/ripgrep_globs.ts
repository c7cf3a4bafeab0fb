// ripgrep's globs, rewritten as lines of a gitignore. They differ in braces, in sets and in what is an error.
import { badInput } from "../util/errors.ts";
import { excerpt } from "../util/strings.ts";
import { expandBraces } from "./globs.ts";

/** An escape, a set, or one character. */
const TOKENS = /\\[^]|\[(?:[!^]|(?![!^]))[^][^\]]*\]|[^]/gu;

/**
 * The lines that together say what this one does. A bad glob throws, under the name `flag`. An open `[` is one too,
 * but not `inFile`.
 */
export function ripgrepRules(line: string, { flag, inFile = false }: { flag: string; inFile?: boolean }): string[] {
  const refuse = (fault: string): never => {
    throw badInput(`the glob ${excerpt(line)} of ${flag} has ${fault}`);
  };
  const [, sign, root, body, end] = /^(!?)(\/?)([^]*?)(\/?)$/.exec(trimmed(line)) ?? [];
  if (line.startsWith("#") || !body) return [];
  let depth = 0;
  const glob = body.replace(TOKENS, (token) => {
    if (token === "\\") return end ? "" : refuse("a \\ at its end");
    if (token === "[") return inFile ? "\\[" : refuse("a [ that is never closed");
    if (token.startsWith("[")) return setOf(token) ?? refuse("a range that runs backwards");
    depth += Number(token === "{") - Number(token === "}");
    if (depth < 0) refuse("a } that closes nothing");
    return token === " " ? "\\ " : token;
  });
  if (depth > 0) refuse("a { that is never closed");
  // A slash in any choice anchors them all.
  const start = root || body.includes("/") ? "/" : "**/";
  return expandBraces(glob, flag, { onlyChoices: true }).map((choice) => sign + start + choice + end);
}

function trimmed(line: string): string {
  let end = line.length;
  while (end > 0 && !line.endsWith("\\ ") && /[\t-\r ]/.test(line[end - 1])) end--;
  return line.slice(0, end);
}

/** Translates a set, which in ripgrep has no escapes or named classes. Undefined if a range runs backwards. */
function setOf(token: string): string | undefined {
  const negation = /^\[[!^]/.test(token) ? "!" : "";
  const items = Array.from(token.slice(1 + negation.length, -1).matchAll(/([^])(?:-([^]))?/gu));
  if (items.some(([, first, last]) => last < first)) return undefined;
  return `[${negation}${items.map(([, first, last]) => last ? `\\${first}-\\${last}` : `\\${first}`).join("")}]`;
}
