// A file's definitions by tree-sitter: its text is masked and parsed, and the definitions are picked from the tree.
import type { Node, Tree } from "web-tree-sitter";
import type { Deadline } from "../util/deadline.ts";
import { comparePoints, type Definition, type Found, type Wanted } from "./definition.ts";
import { definitionsIn, type SourceText } from "./extract.ts";
import { parse } from "./grammars.ts";
import type { Language } from "./languages.ts";
import { type Masked, masked, maskedBy } from "./masks.ts";
import { cutBelow, isSoundCut, nodesNear } from "./near_lines.ts";

interface Attempt extends Masked {
  root: Node;
  definitions: Definition[];
}

/** Nothing if the deadline comes first. */
export async function byGrammar(
  source: SourceText,
  language: Language,
  { regions, onLines }: Wanted,
  deadline: Deadline,
): Promise<Found | undefined> {
  const parsing = new Parsing(source, language, deadline);
  try {
    const input = await deadline.run(maskedBy(language.masker, source.text));
    if (!input) return undefined;
    if (onLines && !regions) return await parsing.near(onLines, input);
    return await parsing.whole(input, await parsing.rootOf(input), regions);
  } finally {
    parsing.release();
  }
}

class Parsing {
  readonly #source: SourceText;
  readonly #language: Language;
  readonly #deadline: Deadline;
  readonly #trees: Tree[] = [];

  constructor(source: SourceText, language: Language, deadline: Deadline) {
    this.#source = source;
    this.#language = language;
    this.#deadline = deadline;
  }

  async rootOf({ text }: Masked, cut?: number): Promise<Node | undefined> {
    const tree = await parse(text, this.#language.grammar, this.#deadline, cut);
    if (tree) this.#trees.push(tree);
    return tree?.rootNode;
  }

  async whole(input: Masked, firstRoot: Node | undefined, withRegions = false): Promise<Found | undefined> {
    const first = await this.#attempt(input, firstRoot);
    if (!first) return undefined;
    const second = await this.#retry(first);
    // The first try is not given in its place, or the answer would depend on the machine's speed.
    if (!second) return undefined;
    const { root, masks, definitions } = second.definitions.length > first.definitions.length ? second : first;
    if (!withRegions) return { definitions };
    const { regionsIn } = await import("./regions.ts");
    const regions = await this.#deadline.run(regionsIn(root, this.#language, this.#source.text, masks));
    return regions && { definitions, regions };
  }

  async near(lines: number[], input: Masked): Promise<Found | undefined> {
    const language = this.#language;
    const lastLine = lines.at(-1) ?? 0;
    const cut = language.mayBeCut ? cutBelow(input.text, lastLine) : undefined;
    let root = await this.rootOf(input, cut);
    if (root && cut !== undefined && root.endIndex <= cut) {
      const found = isSoundCut(root, lastLine, language) && await this.#aboveCut(root, lines, input.text.slice(0, cut));
      if (found) return found;
      root = await this.rootOf(input);
    }
    // Whether a second try is made and taken depends on all the definitions.
    const mayTryAgain = root?.hasError && language.masker?.moreMasksOf;
    return root && !mayTryAgain && await this.#partOf(root, lines) || await this.whole(input, root);
  }

  release(): void {
    for (const tree of this.#trees) tree.delete();
  }

  /** Nothing if an error below the cut could lead to a second try that sees another text above it. */
  async #aboveCut(root: Node, lines: number[], text: string): Promise<Found | undefined> {
    const moreMasksOf = this.#language.masker?.moreMasksOf;
    if (!moreMasksOf) return await this.#partOf(root, lines);
    const definitions = await this.#definitionsOf(root);
    const more = definitions && await this.#deadline.run(moreMasksOf(text, definitions));
    return more?.length === 0 ? asPart(definitions) : undefined;
  }

  async #partOf(root: Node, lines: number[]): Promise<Found | undefined> {
    return asPart(await this.#definitionsOf(root, nodesNear(root, lines, this.#language)));
  }

  /** A second try, with more masked; the first again where that cannot help. Nothing if the deadline comes first. */
  async #retry(first: Attempt): Promise<Attempt | undefined> {
    const moreMasksOf = this.#language.masker?.moreMasksOf;
    if (!first.root.hasError || !moreMasksOf) return first;
    const more = await this.#deadline.run(moreMasksOf(first.text, first.definitions));
    if (!more) return undefined;
    // A single one is not worth a second parse: it hides no other.
    if (more.length <= 1) return first;
    const input = await this.#deadline.run(masked(this.#source.text, [...first.masks, ...more]));
    return input && await this.#attempt(input, await this.rootOf(input));
  }

  async #attempt(input: Masked, root: Node | undefined): Promise<Attempt | undefined> {
    const definitions = root && await this.#definitionsOf(root);
    return root && definitions && { ...input, root, definitions };
  }

  #definitionsOf(root: Node, nodes?: Node[]): Promise<Definition[] | undefined> {
    const candidates = nodes ?? root.descendantsOfType(Object.keys(this.#language.rules));
    return this.#deadline.run(definitionsIn(candidates, this.#language, this.#source));
  }
}

/** Nothing where a decorator holds a definition: those are out of order, so a lookup depends on all the others. */
function asPart(definitions: Definition[] | undefined): Found | undefined {
  const isSorted = definitions?.every(({ start }, at) =>
    at === 0 || comparePoints(definitions[at - 1].start, start) <= 0
  );
  return definitions && isSorted ? { definitions, isPartial: true } : undefined;
}
