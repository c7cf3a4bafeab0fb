// Finds the matches of syntax patterns, which are pieces of code with metavariables, in one file after another.
//
// metavariables.ts reads a pattern's text, whose words pick the files and the pieces to parse. goal.ts parses it for
// each language, in the contexts of contexts.ts. match.ts compares it with each node, and unparsed.ts says where the
// tree cannot be trusted. rewrite.ts makes the text that replaces a match.
import { LRUCache } from "lru-cache";
import type { FoundCode } from "../../scan/code_blocks.ts";
import type { CodeSpec } from "../../scan/plan.ts";
import { getOrInsert } from "../../util/maps.ts";
import type { Steps } from "../../util/steps.ts";
import { overlaps, type Span, spanListOf } from "../facts.ts";
import type { GrammarLanguage } from "../language.ts";
import { type LanguageEntry, languageOf, LANGUAGES } from "../languages/registry.ts";
import { type Grammar, loadGrammar } from "../tree/grammar.ts";
import { endsLinesInCr, ParseFailure } from "../tree/parser.ts";
import { readTree } from "../tree/reader.ts";
import type { SyntaxTree } from "../tree/syntax_tree.ts";
import { goalsOf, moreTelling, PATTERN_FAULTS, type PatternFault, type RootGoal } from "./goal.ts";
import { NodeMatcher, type Part } from "./match.ts";
import { metavariablesIn, PatternWords } from "./metavariables.ts";
import { UnparsedCode } from "./unparsed.ts";

const STEPS_PER_PAUSE = 1 << 14;
/** The comparisons that a file may cost. */
const MAX_STEPS = { perNode: 64, besides: 4 << 20 };

const NO_GRAMMAR = "no grammar";
const UNPARSED = "did not parse there";
const TOO_MANY_WAYS = "too many ways to share the code among the $$$";

export interface CodeMatch extends Span {
  /** What each token and metavariable of the pattern has matched, in order. */
  parts: Part[];
}

export interface FoundMatches extends FoundCode {
  /** By their starts, and an outer one first. */
  matches: CodeMatch[];
  tree?: SyntaxTree;
}

interface Parser {
  language: GrammarLanguage;
  grammar: Grammar;
}

interface Pattern {
  text: string;
  words: PatternWords;
  repeatsName: boolean;
}

const parsers = new Map<LanguageEntry, Parser>();
/** By grammar and pattern. */
const readings = new LRUCache<string, RootGoal[] | PatternFault>({ max: 256 });

/** Returns why there is none, if there is none. It expects no value back from a pause, since a scan hands none on. */
function* parserOf(entry: LanguageEntry): Steps<Parser | string> {
  let fault = "dowse's grammars are missing";
  const load = async (): Promise<void> => {
    const language = await entry.load();
    if ("scan" in language) fault = NO_GRAMMAR;
    else parsers.set(entry, { language, grammar: await loadGrammar(language.grammar) });
  };
  if (!parsers.has(entry)) yield load().catch(() => {});
  return parsers.get(entry) ?? fault;
}

function* readingsOf(pattern: string, { language, grammar }: Parser): Steps<RootGoal[] | PatternFault> {
  const key = `${language.grammar} ${pattern}`;
  try {
    if (!readings.has(key)) readings.set(key, yield* goalsOf(pattern, language, grammar));
  } catch (error) {
    if (!(error instanceof ParseFailure)) throw error;
  }
  return readings.get(key) ?? PATTERN_FAULTS[0];
}

/** Why a pattern parses in no language. Returns undefined if it parses in one, or if some grammar cannot be loaded. */
export function* faultOfPattern(pattern: string): Steps<PatternFault | undefined> {
  let fault: PatternFault | undefined;
  for (const entry of LANGUAGES) {
    const parser = yield* parserOf(entry);
    if (parser === NO_GRAMMAR) continue;
    const goals = typeof parser === "string" ? [] : yield* readingsOf(pattern, parser);
    if (typeof goals !== "string") return undefined;
    // The first languages give the reason, since `//` or `#` makes a comment of much valid code in the later ones.
    if (!fault || entry.name === "python") fault = moreTelling(fault ?? goals, goals);
  }
  return fault;
}

export class CodeFinder {
  /** How many nodes the trees have had, which shows how much was parsed. */
  parsedNodes = 0;
  readonly #patterns: Pattern[];
  readonly #maxChars: number;
  readonly #picksByWords: boolean;

  /** Without `picksByWords`, every file is parsed whole. */
  constructor({ patterns, maxChars }: CodeSpec, { picksByWords = true } = {}) {
    this.#maxChars = maxChars;
    this.#picksByWords = picksByWords;
    this.#patterns = patterns.map((text) => {
      const names = metavariablesIn(text).flatMap(({ name }) => name ?? []);
      return { text, words: new PatternWords(text), repeatsName: new Set(names).size < names.length };
    });
  }

  /** `visible` is the text with a NUL for each redacted unit. Nothing that touches one matches or is reported. */
  *find(path: string, text: string, visible: string): Steps<FoundMatches> {
    const found: FoundMatches = { matches: [], unchecked: [] };
    const unchecked = (cause: string): FoundMatches => ({ matches: [], unchecked: [{ cause }] });
    const patterns = this.#patterns.filter(({ words }) => !this.#picksByWords || words.areAllIn(visible));
    if (patterns.length === 0) return found;
    const entry = languageOf(path, text);
    const parser = entry ? yield* parserOf(entry) : NO_GRAMMAR;
    if (typeof parser === "string") return unchecked(parser);
    if (text.length > this.#maxChars) return unchecked("too large to parse");
    if (endsLinesInCr(text)) return unchecked("lines end in CR alone");
    const goals = new Map<Pattern, RootGoal[]>();
    for (const pattern of patterns) {
      const own = yield* readingsOf(pattern.text, parser);
      if (typeof own !== "string") goals.set(pattern, own);
      else found.unchecked = [{ cause: `as ${entry?.name}, ${own.split(/[;,]/)[0].replace(/^it\b/, "the pattern")}` }];
    }
    if (goals.size === 0) return found;
    const places = new Map([...goals.keys()].map((pattern) => [pattern, pattern.words.rarestIn(visible)]));
    const needsAll = !this.#picksByWords || patterns.some(({ text }) => entersContainer(text, parser.language));
    const spans = [...places.values()].flat().sort((a, b) => a.from - b.from);
    const focus = needsAll ? undefined : { spans, needsHolders: false, needsHeads: false };
    try {
      found.tree = (yield* readTree(text, parser.language, parser.grammar, focus)).tree;
    } catch (error) {
      if (error instanceof ParseFailure) return unchecked("the parser failed");
      throw error;
    }
    found.wasParsed = true;
    this.parsedNodes += found.tree.size;
    const search = new TreeSearch(found.tree, visible, found);
    for (const [pattern, own] of goals) yield* search.run(pattern, own, places.get(pattern) ?? []);
    found.matches.sort((a, b) => a.from - b.from || b.to - a.to);
    return found;
  }
}

/** Whether a pattern looks inside a class or the like, whose members are parsed apart and so may be left out. */
function entersContainer(pattern: string, { lexicon }: GrammarLanguage): boolean {
  const heads = pattern.replace(/"[^"]*"/g, " ").replaceAll("$", "x").split("{").slice(0, -1);
  return lexicon?.containers.some(([container]) => heads.some((head) => container.test(head))) ?? false;
}

class TreeSearch {
  readonly #tree: SyntaxTree;
  readonly #visible: string;
  readonly #found: FoundMatches;
  readonly #unparsed: UnparsedCode;
  readonly #redacted: number[];
  /** A node that several readings or patterns match is one match. */
  readonly #matched = new Set<number>();

  constructor(tree: SyntaxTree, visible: string, found: FoundMatches) {
    const hidden = visible === tree.text ? [] : visible.matchAll(/\0+/g);
    this.#tree = tree;
    this.#visible = visible;
    this.#found = found;
    this.#unparsed = new UnparsedCode(tree);
    this.#redacted = spanListOf(
      Array.from(hidden, ({ 0: { length }, index }) => ({ from: index, to: index + length })),
    );
  }

  /** `places` are those of a word that every match holds. */
  *run({ words, repeatsName }: Pattern, goals: RootGoal[], places: Span[]): Steps {
    const tree = this.#tree;
    const { matches, unchecked } = this.#found;
    const matcher = new NodeMatcher(tree, repeatsName);
    const goalsByType = new Map<string, RootGoal[]>();
    for (const goal of goals) getOrInsert(goalsByType, goal.type, () => []).push(goal);
    const wanted = spanListOf(places);
    const settled: Span[] = [];
    for (let node = 1, pauseAt = STEPS_PER_PAUSE; node < tree.size; node++) {
      for (const goal of goalsByType.get(tree.typeOf(node)) ?? []) {
        const span = tree.spanOf(node);
        if (this.#matched.has(node) || !overlaps(wanted, span) || overlaps(this.#redacted, span)) break;
        const parts = matcher.match(goal, node);
        const cause = parts === "gave up" ? TOO_MANY_WAYS : UNPARSED;
        if (typeof parts === "string") unchecked.push({ cause, at: span.from });
        if (matcher.steps > MAX_STEPS.perNode * tree.size + MAX_STEPS.besides) {
          return void unchecked.push({ cause: TOO_MANY_WAYS });
        }
        if (typeof parts !== "object") continue;
        this.#matched.add(node);
        for (const part of parts) if (!part.nodes) settled.push(part);
        if (this.#unparsed.hasErrorIn(span)) unchecked.push({ cause: UNPARSED, at: span.from });
        else matches.push({ ...span, parts });
      }
      if (matcher.steps + node < pauseAt) continue;
      pauseAt = matcher.steps + node + STEPS_PER_PAUSE;
      yield;
    }
    const inMatches = spanListOf(settled);
    for (const [at, place] of places.entries()) {
      const mayHide = !overlaps(inMatches, place) && this.#unparsed.mayHide(place, words, this.#visible);
      if (mayHide) unchecked.push({ cause: UNPARSED, at: place.from });
      if (at % 1024 === 1023) yield;
    }
  }
}
