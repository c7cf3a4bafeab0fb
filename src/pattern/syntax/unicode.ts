// Unicode comes from our own tables, not the runtime's, so every runtime gives the same answer.
// A table is unpacked only when a pattern names it.
import { type CharSet, contains, intersect, membersOf, sizeOf, union } from "./char_set.ts";
import { FOLDS, SETS, VALUE_NAMES } from "./unicode.generated.ts";
import { looseName, unpackNumbers } from "./unicode_format.ts";

const PROPERTY_NAMES = new Map([
  ["generalcategory", "gc"],
  ["script", "sc"],
  ["scriptextensions", "scx"],
  ["graphemeclusterbreak", "gcb"],
  ["wordbreak", "wb"],
  ["sentencebreak", "sb"],
  ["age", "age"],
].flatMap(([long, short]) => [[long, short], [short, short]]));

const unpacked = new Map<string, CharSet>();

function lookUp(property: string, value: string): CharSet | undefined {
  const key = `${property}=${value}`;
  if (unpacked.has(key)) return unpacked.get(key);
  const places: Record<string, number> = JSON.parse(VALUE_NAMES[property]);
  if (!Object.hasOwn(places, value)) return undefined;
  // Each bound is stored as its distance from the one before.
  const set = unpackNumbers(SETS.split(" ")[places[value]]);
  for (let at = 1; at < set.length; at++) set[at] += set[at - 1];
  unpacked.set(key, set);
  return set;
}

/** The set written `\p{name}` or `\p{name=value}`. */
export function propertySet(name: string, value?: string): CharSet | undefined {
  const loose = looseName(name);
  if (value === undefined) return lookUp("gc", loose) ?? lookUp("sc", loose) ?? lookUp("binary", loose);
  const property = PROPERTY_NAMES.get(loose);
  return property === undefined ? undefined : lookUp(property, looseName(value));
}

export function perlSet(letter: "w" | "d" | "s"): CharSet {
  const set = lookUp("perl", letter);
  if (!set) throw new Error(`the Unicode tables lack \\${letter}`);
  return set;
}

let caseGroups: Map<number, number[]> | undefined;

function loadCaseGroups(): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  const pairs = unpackNumbers(FOLDS);
  for (let at = 0; at < pairs.length; at += 2) {
    const group = groups.get(pairs[at + 1]) ?? [pairs[at + 1]];
    group.push(pairs[at]);
    groups.set(pairs[at], group).set(pairs[at + 1], group);
  }
  return groups;
}

/** Adds every other case of each member, by simple case folding. */
export function foldCase(set: CharSet): CharSet {
  caseGroups ??= loadCaseGroups();
  const groups = caseGroups;
  const cased = sizeOf(set) < groups.size ? membersOf(set) : [...groups.keys()].filter((char) => contains(set, char));
  const others = cased.flatMap((char) => groups.get(char) ?? []).filter((char) => !contains(set, char));
  return union(set, others.flatMap((char) => [char, char]));
}

export function foldAsciiCase(set: CharSet): CharSet {
  return union(set, intersect(set, [0x41, 0x5a, 0x61, 0x7a]).map((bound) => bound ^ 0x20));
}

export function isWordChar(char: number): boolean {
  return contains(perlSet("w"), char);
}
