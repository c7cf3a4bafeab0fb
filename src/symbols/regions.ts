// Picks the comments, strings and calls out of a syntax tree, as a grammar's rules say.
import type { Node } from "web-tree-sitter";
import type { Steps } from "../util/steps.ts";
import { C_REGIONS } from "./c_tokens.ts";
import type { Extent, Point, Regions, Span } from "./definition.ts";
import type { Language } from "./languages.ts";
import { childAt, innermost } from "./nodes.ts";
import { REGION_RULES } from "./region_rules.ts";

type Spans = Record<Exclude<keyof Regions, "errors">, Span[]>;

const NAME_TYPE = /identifier$|^(?:name|constant|word)$/;
const C_KEYWORD =
  /^(?:if|elif|for|while|switch|return|sizeof|typeof|defined|do|else|case|void|int|char|long|volatile)$/;

/** `masks` are what the parser was not shown. */
export function* regionsIn(root: Node, { grammar, masker }: Language, text: string, masks: Span[]): Steps<Regions> {
  const rules = REGION_RULES[grammar];
  const comments = new Set(rules.comments.split(" "));
  const strings = new Set(rules.strings.split(" "));
  const interpolations = new Set(rules.interpolations?.split(" "));
  const unread = new Set(rules.unread?.split(" "));
  const markup = new Set(rules.markup?.split(" "));
  const finders = rules.bareCalls?.(text) ?? {};
  const callTypes = Object.keys({ ...rules.calls, ...finders });
  const types = [...comments, ...strings, ...interpolations, ...unread, ...markup, ...callTypes];
  const spans: Spans = { comments: [], strings: [], calls: [], markup: [] };
  const quoted = new StringCutter(spans.strings);
  let docstringEnd = 0;
  for (const node of root.descendantsOfType(rules.docstring ? [...types, rules.docstring] : types)) {
    yield;
    // `string` is the type of a keyword too.
    if (!node.isNamed || node.startIndex < docstringEnd) continue;
    const { type } = node;
    if (type === rules.docstring && isDocstring(node, strings)) {
      spans.comments.push(spanOf(node));
      docstringEnd = node.endIndex;
    }
    if (comments.has(type)) spans.comments.push(spanOf(node));
    if (strings.has(type) || interpolations.has(type)) quoted.enter(spanOf(node), strings.has(type));
    if (markup.has(type)) spans.markup.push(spanOf(node));
    if (unread.has(type)) yield* addTokens(text, spanOf(node), C_REGIONS, spans);
    const callee = Object.hasOwn(rules.calls, type) && innermost(childAt(node, rules.calls[type]), rules.toCallee);
    if (callee && NAME_TYPE.test(callee.type)) spans.calls.push(spanOf(callee));
    if (Object.hasOwn(finders, type)) spans.calls.push(...finders[type](node).map(spanOf));
  }
  quoted.leaveUpTo(Infinity);
  if (masker) {
    for (const mask of masks) yield* addTokens(text, mask, masker.tokens, spans);
    if (masker.hidesMarkup) spans.markup = [...masks];
  }
  return {
    comments: yield* extentsOf(spans.comments, text),
    strings: yield* extentsOf(spans.strings, text),
    calls: yield* extentsOf(spans.calls, text),
    errors: yield* extentsOf(yield* errorLinesIn(root, text), text),
    markup: yield* extentsOf(spans.markup, text),
  };
}

/** An f-string is never a docstring: its fields are evaluated. */
function isDocstring({ childCount, firstChild }: Node, stringTypes: Set<string>): boolean {
  return childCount === 1 && stringTypes.has(firstChild?.type ?? "") &&
    !/[ft]/i.test(firstChild?.firstChild?.text ?? "");
}

/** Whole lines, since the words after a quote that is never closed lie outside its error node. */
function* errorLinesIn(root: Node, text: string): Steps<Span[]> {
  const spans: Span[] = [];
  const pending = root.hasError ? [root] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    yield;
    if (!node.isError) {
      for (const child of node.children.toReversed()) if (child.hasError) pending.push(child);
      continue;
    }
    const last = spans.at(-1);
    if (last && node.endIndex <= last.to) continue;
    const from = Math.max(last?.to ?? 0, text.lastIndexOf("\n", node.startIndex) + 1);
    spans.push({ from, to: text.indexOf("\n", node.endIndex - 1) + 1 || text.length });
  }
  return spans;
}

function spanOf({ startIndex, endIndex }: Node): Span {
  return { from: startIndex, to: endIndex };
}

/** Is told of strings and interpolations as they start, and keeps the parts of the strings that are no code. */
class StringCutter {
  readonly #parts: Span[];
  /** Strings and the code in them, by turns. `from` is where a string's present part starts. */
  readonly #open: (Span & { isString: boolean })[] = [];

  constructor(parts: Span[]) {
    this.#parts = parts;
  }

  enter({ from, to }: Span, isString: boolean): void {
    this.leaveUpTo(from);
    const outer = this.#open.at(-1);
    if (isString === (outer?.isString ?? false)) return;
    if (outer?.isString) {
      this.#parts.push({ from: outer.from, to: from });
      outer.from = to;
    }
    this.#open.push({ from, to, isString });
  }

  leaveUpTo(offset: number): void {
    for (let last = this.#open.at(-1); last && last.to <= offset; last = this.#open.at(-1)) {
      if (last.isString) this.#parts.push(last);
      this.#open.pop();
    }
  }
}

function* addTokens(text: string, { from, to }: Span, tokens: RegExp, spans: Spans): Steps {
  for (const { 0: token, index, groups = {} } of text.slice(from, to).matchAll(tokens)) {
    yield;
    const span = { from: from + index, to: from + index + token.length };
    if (groups.comment) spans.comments.push(span);
    else if (groups.string) spans.strings.push(span);
    else if (groups.called && !C_KEYWORD.test(token)) spans.calls.push(span);
  }
}

/** In order, without those that are empty or overlap another. */
function* extentsOf(spans: Span[], text: string): Steps<Extent[]> {
  let line = 1;
  let lineStart = 0;
  let lineEnd = text.indexOf("\n");
  const pointAt = (offset: number): Point => {
    for (; lineEnd >= 0 && lineEnd < offset; lineEnd = text.indexOf("\n", lineStart)) {
      line++;
      lineStart = lineEnd + 1;
    }
    return { line, at: offset - lineStart };
  };
  const extents: Extent[] = [];
  let reached = 0;
  for (const { from, to } of spans.sort((a, b) => a.from - b.from)) {
    if (from < reached || from >= to) continue;
    yield;
    extents.push({ start: pointAt(from), end: pointAt(to) });
    reached = to;
  }
  return extents;
}
