// What the tables of several languages share: how names are written, where a statement ends, and the usual rules.
import type { Span, SymbolKind } from "../facts.ts";
import { type Code, setOf } from "./code.ts";
import type { KeywordLanguage, Rule, Statement } from "./keywords.ts";

const MAX_NAME_PARTS = 16;
/** A line that starts with one of these goes on with the statement above, however it is indented. */
const STARTS_MORE = setOf("{ . = : -> ? where else catch finally extends with derives yield");
const ENDS_UNFINISHED = setOf("= , . ->");
const QUALIFIED_MODIFIERS = setOf("private protected internal fileprivate public package unowned nonisolated");
const OPERATOR = /^[-+*/%<>=!&|^~?:.\\#@\u0080-\uFFFF]+$/;

export interface Naming {
  names: Span[];
  /** The place after them. */
  after: number;
}

export type Namer = (code: Code, at: number) => Naming | undefined;

export const oneWord: Namer = (code, at) => code.isWord(at) ? { names: [code.name(at)], after: at + 1 } : undefined;

/** `a.b:c`, and `List<T>?.first`: a name for each word. */
export function pathAt(code: Code, start: number, separators = "."): Naming | undefined {
  const names: Span[] = [];
  for (let at = start; code.isWord(at) && names.length < MAX_NAME_PARTS;) {
    names.push(code.name(at));
    let separator = code.afterAngles(at + 1);
    if (code.text(separator) === "?") separator++;
    const goesOn = [...separators].includes(code.text(separator)) && code.isWord(separator + 1);
    if (!goesOn) return { names, after: at + 1 };
    at = separator + 1;
  }
  return undefined;
}

/** A word, an operator such as `+=`, or both, as in `unary_!`. */
export const wordOrOperator: Namer = (code, start) => {
  if (code.isWord(start) && !code.text(start).endsWith("_")) return oneWord(code, start);
  if (!code.isWord(start) && !OPERATOR.test(code.text(start))) return undefined;
  let after = start + 1;
  while (after < start + MAX_NAME_PARTS && code.isJoined(after) && OPERATOR.test(code.text(after))) after++;
  if (code.isWord(start) && code.text(after - 1) === ":") after--;
  return { names: [code.span(start, after - 1)], after };
};

/** For languages with modifiers, and annotations such as `@a.B(c)`. */
export function prefixesOf(modifiers: string): KeywordLanguage["afterPrefix"] {
  const words = setOf(modifiers);
  return (code, at) => {
    const isAnnotation = code.text(at) === "@";
    if (!isAnnotation && !words.has(code.text(at))) return at;
    const after = isAnnotation ? pathAt(code, at + 1, ".:")?.after ?? at + 1 : at + 1;
    const mayHaveMore = isAnnotation || QUALIFIED_MODIFIERS.has(code.text(at));
    const hasMore = mayHaveMore && code.isJoined(after) && ["(", "["].includes(code.text(after));
    return hasMore ? code.next(after) : after;
  };
}

export interface Ending {
  /** Of the statement's first line: a line that is indented no further starts another. Else only `;` does. */
  indent?: number;
  endsAtComma?: boolean;
  /** A block that is its body ends it. */
  endsWithBlock?: boolean;
  opensBody?(code: Code, at: number): boolean;
}

export function isBraceOrEquals(code: Code, at: number): boolean {
  return code.text(at) === "{" || code.text(at) === "=";
}

/** Where the statement ends whose head has been read up to `head`, and where its body starts. */
export function restOf(code: Code, head: number, ending: Ending): Pick<Statement, "last" | "body"> {
  const { indent = -1, endsAtComma, endsWithBlock, opensBody = isBraceOrEquals } = ending;
  const limit = Math.min(code.limit(head), code.bound);
  let last = code.last(head);
  let body: number | undefined;
  for (let at = last + 1; at <= limit; at = last + 1) {
    const token = code.token(at);
    const isNew = token.startsLine && token.indent <= indent;
    if (isNew && !STARTS_MORE.has(token.text) && !ENDS_UNFINISHED.has(code.text(last))) break;
    if (token.text === "," && endsAtComma) break;
    last = endsAtComma ? Math.max(code.last(at), code.afterAngles(at) - 1) : code.last(at);
    // In an indented body, a semicolon ends only a statement of that body.
    if (token.text === ";" && (indent < 0 || token.indent <= indent)) break;
    if (body !== undefined || !opensBody(code, at)) continue;
    body = at;
    if (endsWithBlock && last > at) break;
  }
  return { last, body };
}

/** A function with no body only declares. */
export function statementOf(
  kind: SymbolKind,
  names: Statement["names"],
  rest: Pick<Statement, "last" | "body">,
): Statement {
  return { kind, names, ...rest, isDeclaration: kind === "function" && rest.body === undefined ? true : undefined };
}

/** A keyword and a name, in a language whose statements end with their lines. Variables count only if outer. */
export function named(kind: SymbolKind, namer: Namer = oneWord, opensBody?: Ending["opensBody"]): Rule {
  return (code, at, { isOuter, isInHead, indent }) => {
    const isVariable = kind === "variable";
    const naming = isVariable && !isOuter && !isInHead ? undefined : namer(code, at + 1);
    if (!naming) return undefined;
    const ending = { indent, endsAtComma: isInHead, endsWithBlock: !isVariable, opensBody };
    return statementOf(kind, naming.names, restOf(code, naming.after - 1, ending));
  };
}

/** The keyword is the name, as `init` is. */
export const keywordAsName: Namer = (code, at) => oneWord(code, at - 1);

/** `test("title") { … }`, or `test("title", function)`, for each of some words. */
export function testRules(words: string, opensBody?: Ending["opensBody"]): Record<string, Rule> {
  const rule: Rule = (code, at, { indent }) => {
    if (code.text(at + 1) !== "(" || !code.isString(at + 2)) return undefined;
    const names = [code.name(at + 2)];
    const close = code.last(at + 1);
    if (opensBody) {
      if (!opensBody(code, close + 1) && code.text(close + 1) !== "-") return undefined;
      return { kind: "test", names, ...restOf(code, at + 1, { indent, endsWithBlock: true, opensBody }) };
    }
    let comma = at + 3;
    while (code.isString(comma)) comma++;
    return code.text(comma) === "," ? { kind: "test", names, last: close, body: comma + 1 } : undefined;
  };
  return Object.fromEntries(words.split(" ").map((word) => [word, rule]));
}
