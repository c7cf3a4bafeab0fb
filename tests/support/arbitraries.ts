// Random patterns, texts, trees and ignore files, over alphabets small enough that they often match.
import process from "node:process";
import * as fc from "fast-check";
import { plantableHere } from "./trees.ts";

const QUICK_SCALE = 0.25;

/**
 * The seed and number of runs of a random test. `count` is the number at full scale, which `DOWSE_TEST_SCALE=1` asks
 * for. A larger scale, or another `DOWSE_TEST_SEED`, gives a longer hunt.
 */
export function runs(count: number) {
  const { DOWSE_TEST_SEED, DOWSE_TEST_SCALE } = process.env;
  return { seed: Number(DOWSE_TEST_SEED || 1), numRuns: Math.ceil(count * Number(DOWSE_TEST_SCALE || QUICK_SCALE)) };
}

/** For a test that also counts what its runs have covered, and so cannot do with fewer. */
export function allRuns(count: number) {
  const { seed, numRuns } = runs(count);
  return { seed, numRuns: Math.max(count, numRuns) };
}

export function joined(parts: string[], maxLength: number, minLength = 0) {
  return fc.array(fc.constantFrom(...parts), { minLength, maxLength, size: "max" }).map((chosen) => chosen.join(""));
}

const ATOMS = String.raw`a b c ab abc A é É k ß σ 😀 _ 1 \x20 - \. . \w \W \d \s \S [ab] [^a] [a-cé] [[:upper:]]
  \p{Greek} \pL \P{Lu} [\w&&[^b]] [a-z--b] (?-u:\w) \x{3c3}`.split(/\s+/);
const LOOKS = String.raw`^ $ \b \B \< \> \b{start} \b{end} \b{start-half} \b{end-half} (?-u:\b)`.split(" ");
const REPEATS = ["*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}", "{1,}", "{1,3}?"];

export function patterns(moreAtoms: string[] = []) {
  return fc.letrec<{ node: string }>((tie) => ({
    node: fc.oneof(
      { maxDepth: 4, depthSize: "medium" },
      { weight: 4, arbitrary: fc.constantFrom(...ATOMS, ...moreAtoms) },
      { weight: 1, arbitrary: fc.constantFrom(...LOOKS) },
      { weight: 5, arbitrary: fc.array(tie("node"), { minLength: 2, maxLength: 4 }).map((nodes) => nodes.join("")) },
      {
        weight: 2,
        arbitrary: fc.array(tie("node"), { minLength: 2, maxLength: 3 }).map((nodes) => `(${nodes.join("|")})`),
      },
      {
        weight: 3,
        arbitrary: fc.tuple(tie("node"), fc.constantFrom(...REPEATS)).map(([node, times]) => `(?:${node})${times}`),
      },
      {
        weight: 1,
        arbitrary: fc.tuple(fc.constantFrom("i", "U"), tie("node")).map(([flag, node]) => `(?${flag}:${node})`),
      },
    ),
  })).node;
}

export function texts(moreParts: string[] = [], maxLength = 60) {
  return joined([..."aaabbcAéÉkKßσΣς_1  -.\n\n\n", "abc", "😀", "\u212a", ...moreParts], maxLength);
}

const NAMES = ["a", "b", "ab", "a.c", "b.c", "c.log", "out", "é", "a b", "A", "[a]", "#a", "!b", "a-b", "😀", "\uff5e"];

export function paths(moreNames: string[] = []) {
  return fc.array(fc.constantFrom(...NAMES, ...moreNames), { minLength: 1, maxLength: 4 }).map((names) =>
    names.join("/")
  );
}

/** Drops each path that another needs as a folder. */
export function plantable<Content>(entries: [string, Content][]): Record<string, Content> {
  return Object.fromEntries(entries.filter(([path]) => !entries.some(([other]) => other.startsWith(`${path}/`))));
}

const RULE_NAMES = String
  .raw`a b ab out * ** ? ?? a* *.c *.log *b* [ab] [!a] [^a]* [a-c].c [[:alpha:]] é \#a \!b \[a] a\ b
  A {a,b} []a] [a a?c *.[ch] [b-a]`.split(/(?<!\\)\s+/);

export function ignoreFiles() {
  const rule = fc.tuple(
    fc.constantFrom("", "", "", "!", "!", "/", "!/", "#"),
    fc.array(fc.constantFrom(...RULE_NAMES), { minLength: 1, maxLength: 3 }).map((names) => names.join("/")),
    fc.constantFrom("", "", "", "/", "  ", "\r", "\\"),
  );
  return fc.array(rule.map((parts) => parts.join("")), { maxLength: 6 }).map((rules) => rules.join("\n"));
}

/** A tree with `.gitignore` files in some of its folders. */
export function trees(content: fc.Arbitrary<string | Uint8Array>, moreNames: string[] = []) {
  const files = fc.array(fc.tuple(paths(moreNames), content), { maxLength: 30, size: "max" });
  const rules = fc.array(fc.tuple(fc.nat(), fc.nat(2), ignoreFiles()), { maxLength: 4 });
  return fc.tuple(files, rules).map(([entries, rules]) => {
    const tree: Record<string, string | Uint8Array> = plantable(entries);
    const names = Object.keys(tree);
    for (const [pick, depth, text] of names.length > 0 ? rules : []) {
      tree[[...names[pick % names.length].split("/").slice(0, -1).slice(0, depth), ".gitignore"].join("/")] = text;
    }
    return plantableHere(tree);
  });
}
