// Dart's definitions. Functions and variables have no keyword, and are told by what follows their names.
import type { SymbolKind } from "../../facts.ts";
import { type Code, MAX_LOOKAHEAD, setOf } from "../../scanned/code.ts";
import { prefixesOf, restOf, statementOf, testRules } from "../../scanned/heads.ts";
import { byKeywords, type Rule, type Statement } from "../../scanned/keywords.ts";
import type { ScannedLanguage } from "../../language.ts";
import { DART } from "../../scanned/syntaxes.ts";

const afterModifier = prefixesOf("abstract base interface sealed final static external late const covariant factory");
const KEYWORDS = setOf(`if else for while do switch case default try on catch finally return throw yield await assert
  in is as when import export part library Function async`);
const AFTER_NAME = setOf("( = ; , { =>");
const BEFORE_LITERAL = setOf("= > ? : const");
const BEFORE_BODY = setOf("{ => async sync");

/** A brace among a constructor's initializers may open a map. */
function opensBody(code: Code, at: number): boolean {
  return code.text(at) === "=>" || (code.text(at) === "{" && !BEFORE_LITERAL.has(code.text(at - 1)));
}

function functionOf(code: Code, names: Statement["names"], head: number): Statement {
  return statementOf("function", names, restOf(code, head, { endsWithBlock: true, opensBody }));
}

function typeRule(kind: SymbolKind): Rule {
  return (code, keyword) => {
    let at = keyword + 1;
    if (kind === "impl") {
      if (code.text(at) === "type") at += code.text(at + 1) === "const" ? 2 : 1;
      else if (code.text(code.afterAngles(at)) === "on") at = code.afterAngles(at) + 1;
    }
    if (!code.isWord(at)) return undefined;
    const isNewType = code.text(keyword + 1) === "type";
    return statementOf(isNewType ? "class" : kind, [code.name(at)], restOf(code, at, { endsWithBlock: true }));
  };
}

/** Reads past a type, if there is one, to the name that follows it. */
function nameFrom(code: Code, start: number): number | undefined {
  let at = code.text(start) === "(" ? code.next(start) : start;
  for (let count = 0; count < MAX_LOOKAHEAD / 4; count++) {
    const text = code.text(at);
    const after = code.afterAngles(at + 1);
    if (text === "Function") at = code.text(after) === "(" ? code.next(after) : after;
    else if (text === "?" || text === ".") at++;
    else if (!code.isWord(at) || KEYWORDS.has(text)) return undefined;
    else if (text === "operator" || AFTER_NAME.has(code.text(after)) || code.text(at - 1) === "get") return at;
    else at = after;
  }
  return undefined;
}

const member: Rule = (code, start, { kind, isOuter }) => {
  const before = code.text(start - 1);
  // The values of an enum come first in it, and look like constructors.
  if (kind === "enum" && isOuter && !followsSemicolon(code, start)) return undefined;
  const name = before === "," || before === "(" ? undefined : nameFrom(code, start);
  if (name === undefined) return undefined;
  const names = [code.name(name)];
  const after = code.afterAngles(name + 1);
  if (!isOuter) {
    const next = code.text(after) === "(" ? code.text(code.next(after)) : "";
    // `Point() => 1` is a case of a switch.
    const isFunction = BEFORE_BODY.has(next) && code.text(name - 1) !== "." && (name > start || next !== "=>");
    return isFunction ? functionOf(code, names, name) : undefined;
  }
  if (code.text(name) === "operator") {
    const parameters = code.findInLine(name + 2, (at) => code.text(at) === "(");
    return parameters ? functionOf(code, [code.span(name, parameters - 1)], parameters) : undefined;
  }
  if (code.text(after) !== "(" && code.text(name - 1) !== "get") {
    return statementOf("variable", names, restOf(code, name, {}));
  }
  const found = functionOf(code, names, name);
  const isConstructor = kind && (name === start || code.text(name - 1) === ".");
  return isConstructor ? { ...found, isDeclaration: undefined } : found;
};

/** Whether the statement before, which modifiers and annotations may follow, has ended. */
function followsSemicolon(code: Code, start: number): boolean {
  for (let at = start - 1; at > code.opener(start) && at > start - MAX_LOOKAHEAD; at--) {
    if (code.opener(at) === code.opener(start) && code.text(at) === ",") return false;
    if (code.text(at) === ";" || code.text(at) === "}") return true;
  }
  return false;
}

export const LANGUAGE: ScannedLanguage = byKeywords({
  syntax: DART,
  afterPrefix: (code, at) =>
    code.text(at) === "mixin" && code.text(at + 1) === "class" ? at + 1 : afterModifier(code, at),
  rules: {
    class: typeRule("class"),
    mixin: typeRule("trait"),
    enum: typeRule("enum"),
    extension: (code, at, scope) => scope.isOuter ? typeRule("impl")(code, at, scope) : undefined,
    typedef(code, at) {
      const name = nameFrom(code, at + 1);
      return name === undefined ? undefined : statementOf("type", [code.name(name)], restOf(code, name, {}));
    },
    ...testRules("test testWidgets group"),
  },
  otherwise: member,
  calls: { keywords: KEYWORDS },
});
