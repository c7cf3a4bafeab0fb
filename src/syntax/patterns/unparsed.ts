// Finds where a match may be that the tree does not show: in an error, behind a mask, or in a macro's raw tokens.
import { partitionPoint } from "../../util/sorted.ts";
import { firstEndingAfter, overlaps, type Span, type SpanList, spanListOf } from "../facts.ts";
import type { Node, SyntaxTree } from "../tree/syntax_tree.ts";
import type { PatternWords } from "./metavariables.ts";

/** How far from an error the pattern's other words are looked for. */
const NEAR_CHARS = 1000;
const RAW_TOKENS = ["token_tree", "token_repetition", "preproc_arg"];

export class UnparsedCode {
  readonly #tree: SyntaxTree;
  /** A token that the parser only had to assume hides nothing. */
  readonly #errors: SpanList;
  readonly #hidden: SpanList;
  readonly #comments: SpanList;
  /** The masked `#if` and its like. A word there is no keyword of the code around it. */
  readonly #directives: SpanList;

  constructor(tree: SyntaxTree) {
    const errors = tree.errors.filter(({ from, to }) => from < to);
    const isText = ({ role }: { role?: string }): boolean => role === "comment" || role === "string";
    this.#tree = tree;
    this.#errors = spanListOf([...errors, ...tree.masks.filter(({ role }) => role === "unparsed")]);
    // An error may lie beside the name that it has cut off from its arguments.
    const widened = errors.map(({ from, to }) => ({ from: from - 1, to: to + 1 }));
    this.#hidden = spanListOf([...widened, ...tree.masks.filter((mask) => !isText(mask))]);
    this.#directives = spanListOf(tree.masks.filter(({ from, role }) => !role && tree.text[from] === "#"));
    this.#comments = spanListOf([...tree.comments, ...tree.masks.filter(isText)]);
  }

  hasErrorIn(span: Span): boolean {
    return overlaps(this.#errors, span);
  }

  /** Whether a word of the pattern, which is in no match, may belong to one. */
  mayHide(word: Span, words: PatternWords, visible: string): boolean {
    if (overlaps(this.#comments, word)) return false;
    const raw = this.#unreadCodeAround(word, words);
    if (!raw) return false;
    const [from, to] = [Math.max(raw.from, word.from - NEAR_CHARS), Math.min(raw.to, word.to + NEAR_CHARS)];
    return words.areInOrderIn(visible.slice(from, to));
  }

  #unreadCodeAround(word: Span, words: PatternWords): Span | undefined {
    const tree = this.#tree;
    const { from } = word;
    if (overlaps(this.#directives, word) && !words.hasDirective) {
      const at = firstEndingAfter(this.#directives, from);
      return { from: this.#directives[at], to: this.#directives[at + 1] };
    }
    if (overlaps(this.#hidden, word)) return tree.spanOf(0);
    const leaf: Node = partitionPoint(tree.size, (node) => tree.froms[node] > from) - 1;
    if (leaf <= 0 || tree.tos[leaf] <= from) return undefined;
    const holder = [leaf, tree.parents[leaf]].find((node) => RAW_TOKENS.includes(tree.typeOf(node)));
    return holder === undefined ? undefined : tree.spanOf(holder);
  }
}
