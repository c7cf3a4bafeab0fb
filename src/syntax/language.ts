// What a folder of languages/ provides. Most of it is tree-sitter queries, whose captures extract/ explains.
import type { Steps } from "../util/steps.ts";
import type { Facts, Span } from "./facts.ts";
import type { Mask } from "./tree/masks.ts";
import type { Lexicon, Wrapper } from "./tree/split.ts";
import type { SyntaxTree } from "./tree/syntax_tree.ts";

export interface GrammarLanguage {
  grammar: string;
  queries: { definitions: string; regions: string; relations?: string };
  /** With it, each top-level item and each member is parsed apart, and only if the question needs it. */
  lexicon?: Lexicon;
  /** What a top-level item needs around it, when it is parsed apart to get past an error. */
  itemWrapper?: Wrapper;
  /** What would mislead the grammar, in the whole file, and then in each piece of it. */
  maskFile?(text: string): Steps<Mask[]>;
  maskPiece?(text: string): Steps<Mask[]>;
  /** Rewrites valid code that the grammar rejects. It is tried after an error, and kept if fewer are left. */
  repair?(text: string): Steps<Mask[]>;
  /** Finds the regions in what is masked or left as plain text, as the groups `comment`, `string` and `call`. */
  tokens?: RegExp;
  /**
   * Code that the grammar leaves as tokens between brackets: a `child` of a `parent`. The first wrapper that fits
   * holds.
   */
  embedded?: { parent: string; child: string; wrappersOf(code: string, opener: string): Wrapper[] };
  /** Its grammar fails on much valid code, so an error in a new file is not worth a word. */
  rejectsValidCode?: true;
  /** Finds the first error that the grammar lets pass. */
  firstHiddenError?(tree: SyntaxTree): Span | undefined;
}

/** A format of data or prose, which is read by a parser of dowse's own. */
export interface ScannedLanguage {
  scan(text: string): Steps<Facts>;
}

export type Language = GrammarLanguage | ScannedLanguage;
