// Which words are the names of what is called, told by the tokens beside them.
import type { Steps } from "../../util/steps.ts";
import type { Span } from "../facts.ts";
import { type Code, setOf } from "./code.ts";

export interface CallStyle {
  /** The words that may stand where a called name does. After a dot they are names all the same. */
  keywords: Set<string>;
  /** Whether the word at a place is called, though no parenthesis follows it. */
  isBareCall?(code: Code, at: number): boolean;
}

const CONDITIONS = setOf("if guard while for switch catch");
const HEADS = setOf("class struct enum protocol var func def :");

/** `items.forEach { … }`, but not `if ready {` or `fun f(): result {`. */
export function hasTrailingBlock(code: Code, at: number): boolean {
  if (code.text(at + 1) !== "{" || code.token(at + 1).startsLine) return false;
  if (/^[A-Z]/.test(code.text(at)) && !code.token(at).startsLine && code.text(at - 1) !== "=") return false;
  let isValue = false;
  for (let before = at - 1; before > at - 32 && !code.token(before + 1).startsLine; before--) {
    const text = code.text(before);
    if (code.opener(before) !== code.opener(at)) continue;
    if (text === "=>") return true;
    // A condition in parentheses has ended before the word.
    if (CONDITIONS.has(text)) return code.text(before + 1) === "(";
    isValue ||= text === "=";
    if (!isValue && HEADS.has(text)) return false;
  }
  return true;
}

export function* callsIn(code: Code, { keywords, isBareCall }: CallStyle): Steps<Span[]> {
  const calls: Span[] = [];
  for (const [at, { kind, text }] of code.tokens.entries()) {
    if (at % 256 === 0) yield;
    if (kind !== "word" || /^\d/.test(text) || (keywords.has(text) && code.text(at - 1) !== ".")) continue;
    const after = code.isJoined(at + 1) ? code.afterAngles(at + 1) : at + 1;
    const hasArguments = code.text(after) === "(" && !code.token(after).startsLine;
    if (hasArguments || isBareCall?.(code, at)) calls.push(code.name(at));
  }
  return calls;
}
