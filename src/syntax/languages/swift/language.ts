// Swift's definitions. An extension is named for the type that it extends.
import { hasTrailingBlock } from "../../scanned/calls.ts";
import { setOf } from "../../scanned/code.ts";
import {
  isBraceOrEquals,
  keywordAsName,
  named,
  pathAt,
  prefixesOf,
  testRules,
  wordOrOperator,
} from "../../scanned/heads.ts";
import { byKeywords, type Rule } from "../../scanned/keywords.ts";
import type { ScannedLanguage } from "../../language.ts";
import { SWIFT } from "../../scanned/syntaxes.ts";

const afterModifier = prefixesOf(`public private fileprivate internal package open final static override required
  convenience mutating nonmutating lazy weak unowned dynamic optional indirect nonisolated distributed prefix postfix
  infix consuming borrowing`);
const MEMBERS = setOf("func var let subscript");

const special: Rule = (code, at, scope) =>
  scope.isOuter && scope.kind ? named("function", keywordAsName)(code, at, scope) : undefined;

export const LANGUAGE: ScannedLanguage = byKeywords({
  syntax: SWIFT,
  afterPrefix(code, at) {
    // As in `class func`, where it is a modifier.
    const isModifier = code.text(at) === "class" &&
      (MEMBERS.has(code.text(at + 1)) || afterModifier(code, at + 1) > at + 1);
    return isModifier ? at + 1 : afterModifier(code, at);
  },
  rules: {
    class: named("class"),
    actor: named("class"),
    struct: named("struct"),
    enum: named("enum"),
    protocol: named("interface"),
    extension: named("impl", pathAt),
    typealias: named("type"),
    associatedtype: named("type"),
    macro: named("macro"),
    func: named("function", wordOrOperator),
    init: special,
    deinit: special,
    subscript: special,
    let: named("variable"),
    var: named("variable"),
    ...testRules("describe context it", isBraceOrEquals),
  },
  calls: {
    keywords: setOf(`if else guard switch case default for while repeat do try await catch defer return throw throws
      rethrows async in is as where let var func get set willSet didSet some any inout escaping available`),
    isBareCall: hasTrailingBlock,
  },
});
