// Scala's definitions, with braces or with indentation.
import type { SymbolKind } from "../../facts.ts";
import { hasTrailingBlock } from "../../scanned/calls.ts";
import { type Code, setOf } from "../../scanned/code.ts";
import {
  isBraceOrEquals,
  named,
  type Namer,
  oneWord,
  prefixesOf,
  restOf,
  testRules,
  wordOrOperator,
} from "../../scanned/heads.ts";
import { byKeywords, type Rule } from "../../scanned/keywords.ts";
import type { ScannedLanguage } from "../../language.ts";
import { SCALA } from "../../scanned/syntaxes.ts";

const afterModifier = prefixesOf(`private protected override abstract final sealed implicit lazy inline transparent
  opaque open infix`);
const AFTER_TITLE = setOf("in should must can when - >>");

function opensTemplate(code: Code, at: number): boolean {
  if (isBraceOrEquals(code, at)) return true;
  return code.token(at + 1).startsLine && [":", "with"].includes(code.text(at)) && code.text(at + 1) !== "extends";
}

/** Takes in a closing `end name`. */
function ruleOf(kind: SymbolKind, namer: Namer, opensBody = opensTemplate): Rule {
  const rule = named(kind, namer, opensBody);
  return (code, at, scope) => {
    const found = rule(code, at, scope);
    if (!found) return undefined;
    const { text, startsLine, indent } = code.token(found.last + 1);
    const isMarker = text === "end" && startsLine && indent === scope.indent &&
      [code.text(at), code.text(at + 1)].includes(code.text(found.last + 2));
    return isMarker ? { ...found, last: found.last + 2 } : found;
  };
}

/** The type in `extension [T](name: Type)`. */
const extended: Namer = (code, start) => {
  const at = code.text(start) === "[" ? code.next(start) : start;
  const type = code.text(at) === "(" ? code.findInLine(at + 1, (at) => code.text(at - 1) === ":") : undefined;
  return type === undefined || !code.isWord(type) ? undefined : { names: [code.name(type)], after: at };
};

/** Its own name, or else its type's. */
const given: Namer = (code, start) => oneWord(code, code.findInLine(start, (at) => code.isWord(at)) ?? start);

/** Not the pattern in `val Some(x) = …`. */
const variable: Namer = (code, at) => code.text(at + 1) === "(" ? undefined : oneWord(code, at);

/** `"a stack" should "pop" in { … }` is named by its last title. */
const sentence: Rule = (code, start, { indent }) => {
  const at = AFTER_TITLE.has(code.text(start + 1)) && code.isString(start + 2) ? start + 2 : start;
  if (!code.isString(at) || !AFTER_TITLE.has(code.text(at + 1))) return undefined;
  if (code.findInLine(at + 2, (at) => opensTemplate(code, at)) === undefined) return undefined;
  return { kind: "test", names: [code.name(at)], ...restOf(code, at, { indent, opensBody: opensTemplate }) };
};

export const LANGUAGE: ScannedLanguage = byKeywords({
  syntax: SCALA,
  afterPrefix(code, at) {
    const isModifier = ["case", "package"].includes(code.text(at)) && ["class", "object"].includes(code.text(at + 1));
    return isModifier ? at + 1 : afterModifier(code, at);
  },
  rules: {
    class: ruleOf("class", wordOrOperator),
    object: ruleOf("class", wordOrOperator),
    trait: ruleOf("trait", wordOrOperator),
    enum: ruleOf("enum", oneWord),
    type: ruleOf("type", wordOrOperator),
    extension: ruleOf("impl", extended, (code, at) => code.isWord(at) || ["{", "@"].includes(code.text(at))),
    given: (code, at, scope) => scope.isOuter ? ruleOf("impl", given)(code, at, scope) : undefined,
    def: ruleOf("function", wordOrOperator, isBraceOrEquals),
    val: ruleOf("variable", variable, isBraceOrEquals),
    var: ruleOf("variable", variable, isBraceOrEquals),
    ...testRules("test describe it property", opensTemplate),
  },
  otherwise: sentence,
  calls: {
    keywords: setOf(`if then else match case for while do yield try catch finally return throw new val var def extension
      using given with extends in should must`),
    isBareCall: (code, at) =>
      code.text(at - 1) === "new" || hasTrailingBlock(code, at) ||
      (code.text(at + 1) === "[" && code.text(code.next(at + 1)) === "(" && code.isJoined(code.next(at + 1))),
  },
});
