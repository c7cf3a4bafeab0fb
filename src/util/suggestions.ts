// What to say of a name that is not known: of a field, a value, a tool, an option, a flag or a command.
//
// A wrong suggestion is worse than none, since a model takes it. So one is made only for a name that is spelled almost
// as ours is, or that a table gives as another tool's.
import { nearest } from "./strings.ts";

/** A row of such a table. The first row that holds a name and applies is taken. */
export interface OtherName {
  /** Names, separated by spaces. Case, `_` and `-` do not count, so one row serves a field and its flag. */
  theirs: string;
  /** The row applies only where this name is known. Without it, everywhere. */
  ours?: string;
  /** It is given `ours` as the reader would spell it. */
  says(ours: string): string;
}

const MIN_ABBREVIATION = 4;
const MIN_FOR_ONE_EDIT = 3;
const MIN_FOR_TWO_EDITS = 7;

/** `how` tells the way to use ours, where it is not the same. */
export function sameAs(ours: string, theirs: string, how?: string): OtherName {
  return { theirs, ours, says: (name) => `the nearest is ${name}${how ? `, ${how}` : ""}` };
}

export function oppositeOf(ours: string, theirs: string): OtherName {
  return sameAs(ours, theirs, "with the opposite sense");
}

/** For what has no counterpart. With `beside`, only where that name is known. */
export function lacking(theirs: string, words: string, beside?: string): OtherName {
  return { theirs, ours: beside, says: () => words };
}

/** A clause such as "the nearest is limit", or undefined if nothing is near. */
export function suggestionFor(word: string, known: string[], others: OtherName[] = []): string | undefined {
  const ours = new Map(known.toReversed().map((name) => [folded(name), name]));
  const rows = [...known.map((name) => sameAs(name, name)), ...others, ...known.map(negationOf)];
  const clauses = new Map<string, string>();
  for (const row of rows) {
    const name = row.ours === undefined ? "" : ours.get(folded(row.ours));
    if (name === undefined) continue;
    for (const theirs of row.theirs.split(" ").map(folded)) {
      if (!clauses.has(theirs)) clauses.set(theirs, row.says(name));
    }
  }
  const wanted = folded(word);
  if (clauses.has(wanted)) return clauses.get(wanted);
  // No typo is seen in a negation that nobody spelled: `notes` is not `no_tests`.
  const spelled = [...known, ...others.flatMap(({ theirs }) => theirs.split(" "))].map(folded);
  const meant = misspelt(wanted, spelled.filter((name) => clauses.has(name))) ?? abbreviated(wanted, [...ours.keys()]);
  return meant === undefined ? undefined : clauses.get(meant);
}

/** A single letter keeps its case: `-A` is not `-a`. */
function folded(name: string): string {
  const letters = name.slice(0, 64).replace(/[-_ ]/g, "");
  return letters.length === 1 ? letters : letters.toLowerCase();
}

/** `--no-follow` is two edits from `--follow`, and must not pass for it. */
function negationOf(name: string): OtherName {
  const letters = folded(name);
  if (letters.length === 1) return sameAs(name, name);
  return oppositeOf(name, /^-*no([-_A-Z])/.test(name) ? letters.slice(2) : `no${letters}`);
}

/** Two edits at the start make another word, as `exclude` of `include` and `min_depth` of `max_depth`. */
function misspelt(word: string, names: string[]): string | undefined {
  if (word.length < MIN_FOR_ONE_EDIT) return undefined;
  const startsAlike = names.filter((name) => name.startsWith(word.slice(0, 2)));
  return nearest(word, names, 1) ?? (word.length < MIN_FOR_TWO_EDITS ? undefined : nearest(word, startsAlike, 2));
}

function abbreviated(word: string, names: string[]): string | undefined {
  const longer = word.length < MIN_ABBREVIATION ? [] : names.filter((name) => name.startsWith(word));
  return longer.length === 1 ? longer[0] : undefined;
}
