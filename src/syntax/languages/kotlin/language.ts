// Kotlin's definitions. A receiver is the owner of its function or property.
import { hasTrailingBlock } from "../../scanned/calls.ts";
import { type Code, setOf } from "../../scanned/code.ts";
import {
  isBraceOrEquals,
  keywordAsName,
  named,
  type Namer,
  pathAt,
  prefixesOf,
  restOf,
  testRules,
} from "../../scanned/heads.ts";
import { byKeywords, type Rule } from "../../scanned/keywords.ts";
import type { ScannedLanguage } from "../../language.ts";
import { KOTLIN } from "../../scanned/syntaxes.ts";

const afterPrefix = prefixesOf(`public private protected internal open abstract final override sealed data inner value
  annotation inline suspend tailrec operator infix external const lateinit expect actual`);

const withReceiver: Namer = (code, start) => {
  const at = code.afterAngles(start);
  // The receiver may be a function type, in parentheses.
  return pathAt(code, code.text(at) === "(" && code.text(code.next(at)) === "." ? code.next(at) + 1 : at);
};

/** Formatters may put `private constructor(…)` on a line of its own, and not indent it. */
function withConstructor(code: Code, name: number): ReturnType<Namer> {
  if (!code.isWord(name)) return undefined;
  let at = code.afterAngles(name + 1);
  for (let count = 0; count < 8; count++) at = afterPrefix(code, at);
  return { names: [code.name(name)], after: code.text(at) === "constructor" ? at + 1 : name + 1 };
}

/** One with no body is whole all the same. */
const initializer: Rule = (code, at, scope) =>
  scope.isOuter && scope.kind && ["(", "{"].includes(code.text(at + 1))
    ? named("method", keywordAsName)(code, at, scope)
    : undefined;

export const LANGUAGE: ScannedLanguage = byKeywords({
  syntax: KOTLIN,
  afterPrefix: (code, at) =>
    code.text(at) === "fun" && code.text(at + 1) === "interface" ? at + 1 : afterPrefix(code, at),
  rules: {
    class: named("class", withConstructor),
    object: named("class"),
    interface: named("interface"),
    enum: (code, at, scope) =>
      code.text(at + 1) === "class" ? named("enum", withConstructor)(code, at + 1, scope) : undefined,
    companion(code, at, { indent }) {
      if (code.text(at + 1) !== "object") return undefined;
      const names = code.isWord(at + 2) && !code.token(at + 2).startsLine ? [code.name(at + 2)] : "Companion";
      return { kind: "class", names, ...restOf(code, at + 1, { indent, endsWithBlock: true }) };
    },
    typealias: named("type"),
    fun: named("function", withReceiver),
    constructor: initializer,
    init: initializer,
    val: named("variable", withReceiver),
    var: named("variable", withReceiver),
    ...testRules("test describe context it should", isBraceOrEquals),
  },
  calls: {
    keywords: setOf(`if else when for while do try catch finally return throw in is as fun val var object init
      constructor get set by suspend`),
    isBareCall: hasTrailingBlock,
  },
});
