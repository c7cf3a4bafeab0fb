// Turns plain words into the terms that are counted.
import { stemmer } from "stemmer";
import { mayHaveLanguage } from "../syntax/languages/registry.ts";
import type { Term } from "./term_counter.ts";

/** A longer stem is cut to this, so that `registration` finds `registry`. */
const PREFIX_LENGTH = 7;
const MAX_TERMS = 24;

const STOP_WORDS = new Set(
  `a about after all an and any are as at be been before being between but by can could did do does each for from had
  has have how i if in into is it its like me my of on onto or our over per should so some such than that the their them
  then there these they this those through to under up via was we were what when where whether which while who why will
  with within without would you your`.split(/\s+/),
);

const WORD = /[\p{L}\p{M}\p{N}_]+/gu;
const PART = /\p{Lu}+(?!\p{Ll})\d*|\p{Lu}?[\p{Ll}\p{M}]+\d*|[\p{Lo}\p{Lm}\p{Lt}\p{M}]+|\p{N}+/gu;
/** Scripts that put no spaces between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}]/u;

export interface Query {
  text: string;
  terms: QueryTerm[];
  /** The query is one name or file name, not a sentence. */
  isName: boolean;
  /** The first word that was dropped because there were too many terms. */
  unusedFrom: string | undefined;
}

export interface QueryTerm extends Term {
  word: string;
}

/** `parseHTTPHeader` and `parse_http_header` both give `parse`, `http` and `header`. */
export function partsOf(text: string): string[] {
  return text.normalize().match(PART)?.map((part) => part.toLowerCase()) ?? [];
}

export function parseQuery(given: string): Query {
  const text = given.trim().normalize();
  const isName = !/\s/.test(text);
  // A file's extension is no word of its text.
  const hasExtension = isName && /\w\.\w+$/.test(text) && mayHaveLanguage(text);
  const words = (hasExtension ? text.replace(/\.\w+$/, "") : text).match(WORD) ?? [];
  const parts = words.flatMap(partsOf).flatMap(pairsIfUnspaced);
  const significant = parts.filter((part) => !STOP_WORDS.has(part));
  const names = words.filter((word) => partsOf(word).length > 1 || (isName && !UNSPACED.test(word)));
  const all = [
    ...names.map((word): QueryTerm => ({ word, spellings: [word], match: "name" })),
    ...(significant.length > 0 && !isName ? significant : parts).map(termOf),
  ];
  const byKey = new Map(all.map((term) => [`${term.match} ${term.spellings[0]}`, term]));
  const terms = [...byKey.values()];
  return { text, isName, terms: terms.slice(0, MAX_TERMS), unusedFrom: terms[MAX_TERMS]?.word };
}

function pairsIfUnspaced(part: string): string[] {
  const chars = Array.from(part);
  return UNSPACED.test(part) && chars.length > 2 ? chars.slice(1).map((char, at) => chars[at] + char) : [part];
}

function termOf(word: string): QueryTerm {
  if (!/^[a-z\d]+$/.test(word)) {
    return { word, spellings: [Array.from(word).slice(0, PREFIX_LENGTH).join("")], match: "start" };
  }
  const stem = stemmer(word);
  if (stem.length < 3 || word.length < 4) return { word, spellings: [word], match: "part" };
  if (stem.length === 3 && word === `${stem}s`) return { word, spellings: [stem], match: "part" };
  // A stem may end in letters that the word lacks, as `retri` does for `retry`.
  let shared = 0;
  while (shared < Math.min(stem.length, PREFIX_LENGTH) && stem[shared] === word[shared]) shared++;
  const endsInY = stem.endsWith("i") && stem.length <= PREFIX_LENGTH;
  const spellings = endsInY ? [stem, `${stem.slice(0, -1)}y`] : [word.slice(0, shared)];
  return { word, spellings, match: "start" };
}
