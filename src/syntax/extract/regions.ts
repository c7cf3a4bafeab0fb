// Finds a file's comments, strings and calls by its language's `regions` query. The grammar's own comments need none.
//
//   @comment        something else that counts as a comment, such as a docstring
//   @string         a string, or other text that is not code; @interpolation for the code inside one
//   @call           what is called or constructed. @inner leads from there to its last name
//   @call.bare      a name that is a call unless it is a @local of the @scope around it, as in Ruby
//   @not_call       code that holds no calls, though the grammar writes it with some, as Elixir's does a signature
//   @tokens         text that the grammar leaves unread, whose regions the language's `tokens` find
import type { Steps } from "../../util/steps.ts";
import { overlaps, type Regions, type Span, spanListOf } from "../facts.ts";
import type { Query } from "../query/query.ts";
import type { Node, SyntaxTree } from "../tree/syntax_tree.ts";

const NODES_PER_PAUSE = 2048;
const NAME = /^[^\s()[\]{}"'`]+$/;
const NAME_TYPE = /identifier$|^(?:name|constant|word|alias)$/;

type Spans = Record<"comment" | "string" | "call", Span[]>;

export class RegionFinder {
  readonly #starts: Query;
  readonly #inner: Query;
  readonly #tokens: RegExp | undefined;

  constructor(query: Query, tokens: RegExp | undefined) {
    this.#starts = query.only((role) => role !== "inner");
    this.#inner = query.only((role) => role === "inner");
    this.#tokens = tokens;
  }

  *find(tree: SyntaxTree): Steps<Regions> {
    const spans: Spans = { comment: [...tree.comments], string: [], call: [] };
    const quoted: (Span & { isString: boolean })[] = [];
    const scopes = [{ after: Infinity, locals: new Set<string>() }];
    const unread: Span[] = [];
    const notCalls: Span[] = [];
    for (let root = 0; root < tree.size; root++) {
      if (root % NODES_PER_PAUSE === 0) yield;
      for (const { node, pattern: { role } } of this.#starts.at(tree, root)) {
        while (scopes[scopes.length - 1].after <= root) scopes.pop();
        const { locals } = scopes[scopes.length - 1];
        if (role === "call") spans.call.push(...this.#calledNames(tree, node));
        else if (role === "string" || role === "interpolation") {
          quoted.push({ ...tree.spanOf(node), isString: role === "string" });
        } else if (role === "comment") spans.comment.push(tree.spanOf(node));
        else if (role === "not_call") notCalls.push(tree.spanOf(node));
        else if (role === "tokens") unread.push(tree.spanOf(node));
        else if (role === "scope") scopes.push({ after: tree.afters[node], locals: new Set() });
        else if (role === "local") locals.add(tree.textOf(node));
        else if (!locals.has(tree.textOf(node)) && tree.childIn(tree.parents[node], "name") !== node) {
          spans.call.push(tree.spanOf(node));
        }
      }
    }
    for (const mask of tree.masks) {
      if (mask.role === undefined || mask.role === "unparsed") unread.push(mask);
      else spans[mask.role].push(mask);
    }
    for (const span of unread) yield* this.#addTokens(tree.text, span, spans);
    // A grammar may take the CR of a line end into a token that runs to the end of its line.
    const withoutCr = ({ from, to }: Span): Span => ({ from, to: to - Number(tree.text[to - 1] === "\r") });
    const comments = spanListOf(spans.comment.map(withoutCr));
    // A docstring is only a comment.
    const strings = textOfStrings(quoted.filter(({ from }) => !overlaps(comments, { from, to: from + 1 })));
    const excluded = spanListOf(notCalls);
    const calls = spanListOf(spans.call.filter((call) => !overlaps(excluded, call)));
    return { comments, strings: spanListOf(spans.string.concat(strings).map(withoutCr)), calls };
  }

  #calledNames(tree: SyntaxTree, callee: Node): Span[] {
    const isName = (node: Node): boolean => NAME_TYPE.test(tree.typeOf(node)) && NAME.test(tree.textOf(node));
    return this.#inner.unwrap(tree, callee).filter(isName).map((node) => tree.spanOf(node));
  }

  *#addTokens(text: string, { from, to }: Span, spans: Spans): Steps {
    if (!this.#tokens) return;
    for (const { 0: { length }, index, groups = {} } of text.slice(from, to).matchAll(this.#tokens)) {
      const role = (["comment", "string", "call"] as const).find((name) => groups[name] !== undefined);
      if (role && spans[role].push({ from: from + index, to: from + index + length }) % NODES_PER_PAUSE === 0) yield;
    }
  }
}

/** The parts of strings that are not interpolated code. Strings and code may nest in each other. */
function textOfStrings(quoted: (Span & { isString: boolean })[]): Span[] {
  const parts: Span[] = [];
  /** Strings and the code in them, by turns. A string's `from` is where its present part starts. */
  const open: typeof quoted = [];
  const closeUpTo = (offset: number): void => {
    for (let last = open.at(-1); last && last.to <= offset; last = open.at(-1)) {
      if (last.isString) parts.push(last);
      open.pop();
    }
  };
  for (const each of quoted.sort((a, b) => a.from - b.from || b.to - a.to)) {
    closeUpTo(each.from);
    const outer = open.at(-1);
    if (each.isString === (outer?.isString ?? false)) continue;
    if (outer?.isString) {
      parts.push({ from: outer.from, to: each.from });
      outer.from = each.to;
    }
    open.push(each);
  }
  closeUpTo(Infinity);
  return parts;
}
