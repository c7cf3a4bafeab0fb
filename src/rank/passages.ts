// Picks the places in one file that best answer a query: definitions, each with its best line.
import { LF } from "../pattern/syntax/char_set.ts";
import { REDACTED_MARK } from "../redact/redactor.ts";
import type { Definition } from "../symbols/definition.ts";
import type { FileSymbols } from "../symbols/file_symbols.ts";
import { encodeUtf8 } from "../util/bytes.ts";
import type { Steps } from "../util/steps.ts";
import type { TermCounter } from "./term_counter.ts";

/** The weight of a term in a definition's name, relative to one in its lines. */
const NAME_WEIGHT = 1.5;
/** A passage is dropped if it scores less than this share of the best. */
const MIN_SHARE = 0.6;
const MAX_GOOD_LINES = 6;
const COMMENT = /^\s*(\/\/|\/?\*|#|--|@)/;
const IMPORT = /^\s*(import|from|use|using|require|#\s*include)\b/;

export interface Passage {
  /** Undefined for lines outside every definition. */
  definition: Definition | undefined;
  /** Its best line. */
  line: number;
  /** The first few lines that are nearly as good, in order. */
  goodLines: number[];
  score: number;
}

export interface Scoring {
  counter: TermCounter;
  weights: number[];
}

interface Tally extends Pick<Passage, "definition" | "line"> {
  /** A bit mask of the terms that it contains. */
  terms: number;
  lines: [line: number, weight: number][];
  /** The weight of `line`, which is its best. */
  lineWeight: number;
}

/** Returns the passages, best first. `lines` must be redacted already, so that hidden text does not score. */
export function* passagesIn(lines: string[], symbols: FileSymbols | undefined, scoring: Scoring): Steps<Passage[]> {
  const termsIn = (text: string): number => {
    const bytes = encodeUtf8(text.replaceAll(REDACTED_MARK, " "));
    return scoring.counter.termsIn(bytes, 0, bytes.length);
  };
  const weightOf = (terms: number): number =>
    scoring.weights.reduce((sum, weight, at) => sum + weight * (terms >> at & 1), 0);
  const bytes = encodeUtf8(`${lines.join("\n").replaceAll(REDACTED_MARK, " ")}\n`);
  const tallies = new Map<Definition | undefined, Tally>();
  for (let line = 1, start = 0; line <= lines.length; line++) {
    const end = bytes.indexOf(LF, start);
    const terms = scoring.counter.termsIn(bytes, start, end);
    start = end + 1;
    if (terms === 0) continue;
    const definition = symbols && ownerOf(line, lines, symbols);
    const tally: Tally = tallies.get(definition) ?? { definition, line, terms: 0, lines: [], lineWeight: 0 };
    const weightOfLine = weightOf(terms) * (IMPORT.test(lines[line - 1]) ? 0.1 : 1);
    if (weightOfLine > tally.lineWeight) Object.assign(tally, { line, lineWeight: weightOfLine });
    tally.terms |= terms;
    tally.lines.push([line, weightOfLine]);
    tallies.set(definition, tally);
    yield;
  }
  const scored = Array.from(tallies.values(), ({ definition, line, terms, lines, lineWeight }) => {
    const name = definition && symbols ? symbols.nameOf(definition).split("/").at(-1) ?? "" : "";
    const score = weightOf(terms) + NAME_WEIGHT * weightOf(termsIn(name)) + lineWeight / 2 + Math.log(lines.length) / 4;
    const goodLines = lines.flatMap(([line, weight]) => weight >= MIN_SHARE * lineWeight ? line : []).slice(
      0,
      MAX_GOOD_LINES,
    );
    return { definition, line, goodLines, score: definition && !definition.isDeclaration ? score : score / 2 };
  }).sort((a, b) => b.score - a.score);
  return scored.filter(({ score }) => score >= MIN_SHARE * scored[0].score);
}

/** A comment belongs to the definition that starts right below it. */
function ownerOf(line: number, lines: string[], symbols: FileSymbols): Definition | undefined {
  const holding = (at: number): Definition | undefined => symbols.holding(at, lines[at - 1].search(/\S|$/) + 1);
  let below = line;
  while (below < Math.min(lines.length, line + 40) && COMMENT.test(lines[below - 1])) below++;
  const next = holding(below);
  return next && next.start.line >= line ? next : holding(line);
}
