// Makes the syntax tree of a file, of fragments that are parsed apart.
//
// split.ts cuts a language with braces into pieces, and recovery.ts any other after an error. fragment.ts has parser.ts
// parse one piece, behind the masks of masks.ts. The pieces follow from the text alone, so a tree of only some of them
// has the same nodes there as the whole.
import { partitionPoint } from "../../util/sorted.ts";
import type { Steps } from "../../util/steps.ts";
import type { Span } from "../facts.ts";
import type { GrammarLanguage } from "../language.ts";
import { type Fragment, parseFragment } from "./fragment.ts";
import type { Grammar } from "./grammar.ts";
import { applyMasks, type Mask } from "./masks.ts";
import { ROW_LENGTH } from "./parser.ts";
import { type Item, itemsByLayout, stretchesOf } from "./recovery.ts";
import { type Hole, NO_WRAPPER, type Piece, split } from "./split.ts";
import { ERROR_TYPE, SyntaxTree } from "./syntax_tree.ts";

/** Each level parses all that it holds again. */
const MAX_EMBEDDING_DEPTH = 8;
const ROWS_PER_PAUSE = ROW_LENGTH << 14;

/** Which part of a file is needed. */
export interface Focus {
  /** In order. */
  spans: Span[];
  /** The classes and the like that hold those are needed too. */
  needsHolders: boolean;
  /** So is the rest of the file without its bodies, if the lexicon knows those. */
  needsHeads: boolean;
}

export interface ReadTree {
  tree: SyntaxTree;
  /** Pieces outside the focus were left out. */
  isPartial: boolean;
}

export function readTree(text: string, language: GrammarLanguage, grammar: Grammar, focus?: Focus): Steps<ReadTree> {
  return new TreeReader(text, language, grammar, focus).read();
}

class TreeReader {
  readonly #language: GrammarLanguage;
  readonly #grammar: Grammar;
  readonly #focus: Focus | undefined;
  readonly #tree: SyntaxTree;
  /** The file as the grammar sees it. */
  #text: string;
  #isPartial = false;

  constructor(text: string, language: GrammarLanguage, grammar: Grammar, focus: Focus | undefined) {
    this.#text = text;
    this.#language = language;
    this.#grammar = grammar;
    this.#focus = focus;
    this.#tree = new SyntaxTree(grammar, text);
  }

  *read(): Steps<ReadTree> {
    const { maskFile, lexicon } = this.#language;
    const tree = this.#tree;
    if (maskFile) ({ text: this.#text, masks: tree.masks } = applyMasks(this.#text, yield* maskFile(this.#text)));
    const file = lexicon && (yield* split(this.#text, lexicon));
    const fragments = file ? yield* this.#fragmentsOf(file) : yield* this.#wholeOrRecovered();
    tree.add(fragments.find(({ rootType }) => rootType !== ERROR_TYPE)?.rootType ?? 0, 0, 0, this.#text.length, 0);
    for (const fragment of fragments) yield* this.#append(fragment, 1);
    tree.closeTo(0);
    tree.masks.sort((a, b) => a.from - b.from);
    return { tree, isPartial: this.#isPartial };
  }

  *#fragmentsOf({ pieces, comments }: Hole): Steps<Fragment[]> {
    const fragments: Fragment[] = [];
    for (const comment of comments) this.#tree.comments.push(comment);
    for (const piece of pieces) {
      const isInFocus = this.#isInFocus(piece);
      this.#isPartial ||= !isInFocus;
      if (!isInFocus && !(this.#focus?.needsHeads && this.#language.lexicon?.bodies)) continue;
      const grafts: Fragment["grafts"] = [];
      for (const hole of piece.holes) {
        grafts.push({ from: hole.from, to: hole.to, fragments: yield* this.#fragmentsOf(hole) });
      }
      if (this.#needsOwnText(piece)) {
        const fragment = yield* isInFocus ? this.#salvaged(piece) : this.#parse(without(piece.bodies, piece));
        fragments.push(yield* this.#withEmbedded({ ...fragment, grafts }, 0));
      } else {
        this.#isPartial = true;
        for (const graft of grafts) for (const fragment of graft.fragments) fragments.push(fragment);
      }
      yield;
    }
    return fragments;
  }

  #isInFocus({ from, to }: Span): boolean {
    const spans = this.#focus?.spans;
    return !spans || spans[partitionPoint(spans.length, (at) => spans[at].to >= from)]?.from <= to;
  }

  #needsOwnText({ from, to, holes }: Piece): boolean {
    return (this.#focus?.needsHolders ?? true) ||
      [...holes, { from: to }].some((hole, at) => this.#isInFocus({ from: holes[at - 1]?.to ?? from, to: hole.from }));
  }

  /** One statement that cannot be read may cost its function's head. The body is then left unparsed, to keep that. */
  *#salvaged(piece: Piece): Steps<Fragment> {
    const fragment = yield* this.#parse(piece);
    const lost = fragment.hasError ? lostBlocks(fragment, piece) : [];
    if (lost.length === 0) return fragment;
    const heads = yield* this.#parse(without(lost, piece));
    const masks = lost.map((block): Mask => ({ ...block, role: "unparsed" }));
    return lostBlocks(heads, piece).length < lost.length ? { ...heads, masks: heads.masks.concat(masks) } : fragment;
  }

  *#wholeOrRecovered(): Steps<Fragment[]> {
    const whole = yield* this.#parseSpan({ from: 0, to: this.#text.length });
    const stretches = whole.hasError ? stretchesOf(itemsByLayout(this.#text, whole.rows)) : [];
    const parts: (Span & { fragment?: Fragment })[] = [];
    let hasRecovered = false;
    for (const items of stretches) {
      const isDamaged = items.length > 1 && items.some(({ hasError }) => hasError);
      for (const item of isDamaged ? items : [joined(items)]) {
        const fragment = isDamaged ? yield* this.#parseSpan(item) : undefined;
        const last = parts.at(-1);
        hasRecovered ||= item.wasSwallowed && fragment?.hasError === false;
        // Neighbours that both fail may be one item, whose lines only look like the starts of several.
        const joinsLast = last &&
          (fragment ? fragment.hasError && item.wasSwallowed && last.fragment?.hasError : !last.fragment);
        if (joinsLast) last.to = item.to;
        else parts.push({ from: item.from, to: item.to, fragment });
        yield;
      }
    }
    const fragments: Fragment[] = [];
    for (const part of hasRecovered ? parts : []) {
      const fragment = part.fragment?.hasError === false ? part.fragment : yield* this.#parseSpan(part);
      // Nothing in an item that derailed the parser can be trusted.
      if (part.fragment && fragment.hasError) {
        fragment.errors.push({ from: part.from, to: trimmedEnd(this.#text, part) });
      }
      fragments.push(yield* this.#withEmbedded(fragment, 0));
    }
    return hasRecovered ? fragments : [yield* this.#withEmbedded(whole, 0)];
  }

  #parseSpan({ from, to }: Span): Steps<Fragment> {
    const wrapper = from > 0 && this.#language.itemWrapper || NO_WRAPPER;
    return this.#parse({ from, to, wrapper, blocks: [], holes: [], bodies: [] });
  }

  #parse(piece: Piece): Steps<Fragment> {
    return parseFragment(this.#text, piece, this.#language, this.#grammar);
  }

  *#withEmbedded(fragment: Fragment, depth: number): Steps<Fragment> {
    const { embedded } = this.#language;
    if (!embedded || depth === MAX_EMBEDDING_DEPTH) return fragment;
    const { rows } = fragment;
    const { typeNames } = this.#grammar;
    const path: string[] = [];
    for (let at = 0; at < rows.length; at += ROW_LENGTH) {
      const level = rows[at + 4];
      path[level] = typeNames[rows[at]];
      if (path[level] !== embedded.child || path[level - 1] !== embedded.parent) continue;
      const [from, to] = [rows[at + 2] + 1, rows[at + 3] - 1];
      for (const wrapper of embedded.wrappersOf(this.#text.slice(from, to), this.#text[from - 1])) {
        const inner = yield* this.#parse({ from, to, wrapper, blocks: [], holes: [], bodies: [] });
        if (inner.hasError) continue;
        fragment.grafts.push({ from, to, fragments: [yield* this.#withEmbedded(inner, depth + 1)] });
        break;
      }
    }
    fragment.grafts.sort((a, b) => a.from - b.from);
    return fragment;
  }

  *#append({ rows, grafts, errors, masks }: Fragment, base: number): Steps {
    const tree = this.#tree;
    const { isComment } = this.#grammar;
    for (const error of errors) tree.errors.push(error);
    for (const mask of masks) tree.masks.push(mask);
    let next = 0;
    for (let at = 0; at <= rows.length; at += ROW_LENGTH) {
      const [from, to] = [rows[at + 2] ?? Infinity, rows[at + 3]];
      for (; next < grafts.length && from >= grafts[next].to; next++) {
        const depth = tree.depthFor(grafts[next], base);
        for (const fragment of grafts[next].fragments) yield* this.#append(fragment, depth);
      }
      if (at === rows.length || (next < grafts.length && from >= grafts[next].from)) continue;
      if (isComment[rows[at]]) tree.comments.push({ from, to });
      else tree.add(rows[at], rows[at + 1], from, to, base + rows[at + 4]);
      if (at > 0 && at % ROWS_PER_PAUSE === 0) yield;
    }
  }
}

function without(blocks: Span[], piece: Piece): Piece {
  const holes = [...piece.holes, ...blocks.map((block) => ({ ...block, pieces: [], comments: [] }))];
  return { ...piece, holes: holes.sort((a, b) => a.from - b.from) };
}

/** The blocks of a piece that no sound top-level node holds. */
function lostBlocks({ rows }: Fragment, { blocks, holes }: Piece): Span[] {
  const sound: Span[] = [];
  for (let at = 0; at < rows.length; at += ROW_LENGTH) {
    if (rows[at + 4] === 0 && rows[at] !== ERROR_TYPE) sound.push({ from: rows[at + 2], to: rows[at + 3] });
  }
  const opened = new Set(holes.map(({ from }) => from));
  return blocks.filter(({ from, to }) =>
    !opened.has(from) && !(sound[partitionPoint(sound.length, (at) => sound[at].to > to)]?.from < from - 1)
  );
}

function joined(items: Item[]): Item {
  return { ...items[0], to: items[items.length - 1].to };
}

function trimmedEnd(text: string, { from, to }: Span): number {
  return from + text.slice(from, to).trimEnd().length;
}
