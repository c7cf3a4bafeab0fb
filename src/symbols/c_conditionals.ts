// Makes one text that a grammar can read out of the branches of C's `#if`.
import type { Steps } from "../util/steps.ts";
import { C_TOKENS } from "./c_tokens.ts";
import type { Span } from "./definition.ts";

const { comment, string } = C_TOKENS;
const DIRECTIVE = String.raw`(?<![^\n])[ \t]*#[ \t]*(?<directive>\w*)(?:\\\r?\n|${comment}|"[^"\n]{0,500}"|[^\n])*`;
const TOKENS = new RegExp(String.raw`${DIRECTIVE}|(?<comment>${comment})|${string}|\b\d[\w']*|[(){}]`, "g");
const COMMENTS = new RegExp(`${string}|(?<comment>${comment})`, "g");
const DEPTHS: Record<string, number> = { "(": 1, "{": 1, ")": -1, "}": -1 };
const BLOCK_NEXT = /\s{0,80}\{/y;

interface Branch extends Span {
  /** How many more brackets it opens than it closes. */
  depth: number;
  isDead: boolean;
}

export interface Preprocessed {
  /** What the grammar is not to see. */
  hidden: Span[];
  /** The comments and directives. */
  inert: Span[];
}

/**
 * The directives of conditionals are hidden, so that their branches follow each other. Where that would open a bracket
 * twice or give a body two heads, only the first branch is kept.
 */
export function* preprocessed(text: string): Steps<Preprocessed> {
  const hidden: Span[] = [];
  const inert: Span[] = [];
  const open: Branch[][] = [];
  const addDepth = (depth: number): void => {
    const branch = open.at(-1)?.at(-1);
    if (branch) branch.depth += depth;
  };
  for (const { 0: token, index: from, groups: { directive, comment } = {} } of text.matchAll(TOKENS)) {
    if (token.length === 1 && directive === undefined) {
      addDepth(DEPTHS[token] ?? 0);
      continue;
    }
    yield;
    const span = { from, to: from + token.length };
    if (comment || directive !== undefined) inert.push(span);
    if (directive === "define") {
      for (const inner of commentsInside(token, from)) hidden.push(inner);
    }
    if (!/^(?:if|el|endif)/.test(directive ?? "")) continue;
    hidden.push(span);
    if (directive.startsWith("if")) open.push([]);
    const branches = open.at(-1) ?? [];
    if (branches.length > 0) branches[branches.length - 1].to = from;
    if (directive !== "endif") {
      branches.push({ from: span.to, to: span.to, depth: 0, isDead: /^\s*#\s*if\s+0\b/.test(token) });
      continue;
    }
    open.pop();
    BLOCK_NEXT.lastIndex = span.to;
    if (branches.every(({ depth }) => depth === 0) && !BLOCK_NEXT.test(text)) continue;
    const kept = branches.find(({ isDead }) => !isDead);
    for (const branch of branches) if (branch !== kept) hidden.push(branch);
    addDepth(kept?.depth ?? 0);
  }
  return { hidden, inert };
}

/** The grammars end a macro at its first comment, and read the rest as code. */
function* commentsInside(macro: string, offset: number): Generator<Span> {
  if (!macro.includes("/*")) return;
  const end = macro.trimEnd().length;
  for (const { 0: { length }, index, groups } of macro.matchAll(COMMENTS)) {
    const isOneLine = groups?.comment && !groups.comment.includes("\n");
    if (isOneLine && index + length < end) yield { from: offset + index, to: offset + index + length };
  }
}
