// Finds the facts of one file, on whichever thread. It remembers nothing of the file.
import { Deadline } from "../../util/deadline.ts";
import type { Steps } from "../../util/steps.ts";
import {
  type Extent,
  type Facts,
  type ParseFault,
  type ParseResult,
  type ParseTask,
  type Span,
  type SpanList,
  spanListOf,
} from "../facts.ts";
import type { GrammarLanguage } from "../language.ts";
import { languageOf } from "../languages/registry.ts";
import { Query } from "../query/query.ts";
import { type Grammar, loadGrammar } from "../tree/grammar.ts";
import { endsLinesInCr, ParseFailure } from "../tree/parser.ts";
import { readTree } from "../tree/reader.ts";
import type { SyntaxTree } from "../tree/syntax_tree.ts";
import { DefinitionFinder } from "./definitions.ts";
import { RegionFinder } from "./regions.ts";
import { RelationFinder } from "./relations.ts";

/** Only a backstop: the parser's work is bounded by counts, which give the same answer on every machine. */
export const MAX_PARSE_MS = 5000;

type Found = Facts & { only?: Extent };

const extractors = new Map<GrammarLanguage, Extractor>();

export async function parseFile(task: ParseTask, deadline?: Deadline): Promise<ParseResult> {
  const lasting = (fault: ParseFault): ParseResult => task.parts.map(() => JSON.stringify(fault));
  if (endsLinesInCr(task.text)) return lasting("CR line ends");
  const language = await languageOf(task.path, task.text)?.load();
  if (!language) return "no grammar";
  let steps: Steps<Found>;
  if ("scan" in language) steps = language.scan(task.text);
  else {
    const grammar = await loadGrammar(language.grammar).catch(() => undefined);
    if (!grammar) return "no grammar";
    if (!extractors.has(language)) extractors.set(language, new Extractor(language, grammar));
    steps = (extractors.get(language) as Extractor).factsOf(task);
  }
  const budget = new Deadline([deadline?.signal], MAX_PARSE_MS);
  try {
    const found = await budget.run(steps);
    if (!found) return deadline?.reason ? "stopped" : "too slow";
    return task.parts.map((part) =>
      JSON.stringify({ only: found.only, unparsed: found.unparsed, [part]: found[part] })
    );
  } catch (error) {
    // Whatever a file does to the parser, it costs only that file its symbols.
    return error instanceof ParseFailure ? lasting(error.fault) : "crashed";
  } finally {
    budget.dispose();
  }
}

/** Each query is read when it is first needed. */
export class Extractor {
  readonly #language: GrammarLanguage;
  readonly #grammar: Grammar;
  #definitions: DefinitionFinder | undefined;
  #regions: RegionFinder | undefined;
  #relations: RelationFinder | undefined;

  constructor(language: GrammarLanguage, grammar: Grammar) {
    this.#language = language;
    this.#grammar = grammar;
  }

  *factsOf({ text, parts, lines }: ParseTask): Steps<Found> {
    const { queries, tokens } = this.#language;
    const needsHolders = parts.some((part) => part !== "regions");
    const focus = lines && { spans: spansOfLines(text, lines), needsHolders, needsHeads: parts.includes("relations") };
    const { tree, isPartial } = yield* readTree(text, this.#language, this.#grammar, focus);
    const found: Found = { only: lines && isPartial ? { lines, parts } : undefined, unparsed: unparsedIn(tree) };
    if (parts.includes("definitions")) {
      found.definitions = yield* (this.#definitions ??= new DefinitionFinder(this.#query(queries.definitions))).find(
        tree,
      );
    }
    if (parts.includes("regions")) {
      found.regions = yield* (this.#regions ??= new RegionFinder(this.#query(queries.regions), tokens)).find(tree);
    }
    if (parts.includes("relations") && queries.relations) {
      found.relations = yield* (this.#relations ??= new RelationFinder(queries.relations, this.#grammar)).find(tree);
    }
    if (parts.includes("firstError")) {
      found.firstError = tree.firstError() ?? this.#language.firstHiddenError?.(tree)?.from;
    }
    return found;
  }

  #query(source: string): Query {
    return Query.parse(source, this.#grammar);
  }
}

function spansOfLines(text: string, lines: number[]): Span[] {
  let [line, from] = [1, 0];
  const endOf = (start: number): number => Math.min(text.indexOf("\n", start) >>> 0, text.length);
  return lines.map((wanted) => {
    for (; line < wanted && from < text.length; line++) from = endOf(from) + 1;
    return { from, to: endOf(from) };
  });
}

/** A token that the parser only had to assume hides nothing. */
function unparsedIn({ text, errors, masks }: SyntaxTree): SpanList {
  const exact = spanListOf([...errors, ...masks.filter(({ role }) => role === "unparsed")]);
  const lines: Span[] = [];
  for (let at = 0, reached = -1; at < exact.length; at += 2) {
    let [from, to] = [exact[at], exact[at + 1]];
    while (from < to && text[from] <= " ") from++;
    while (to > from && text[to - 1] <= " ") to--;
    if (from === to || to <= reached) continue;
    const start = from <= reached ? reached - 1 : text.lastIndexOf("\n", from) + 1;
    reached = Math.min(text.indexOf("\n", to) >>> 0, text.length);
    lines.push({ from: start, to: reached });
  }
  return spanListOf(lines);
}
