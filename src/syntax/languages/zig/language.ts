// Zig's definitions. A type is a constant whose value is a container.
import type { SymbolKind } from "../../facts.ts";
import { type Code, setOf } from "../../scanned/code.ts";
import { restOf, statementOf } from "../../scanned/heads.ts";
import { byKeywords, type Rule } from "../../scanned/keywords.ts";
import type { ScannedLanguage } from "../../language.ts";
import { ZIG } from "../../scanned/syntaxes.ts";

const MODIFIERS = setOf("pub export extern inline noinline threadlocal packed");
const CONTAINERS = new Map<string, SymbolKind>([
  ["struct", "struct"],
  ["union", "struct"],
  ["opaque", "struct"],
  ["enum", "enum"],
  ["error", "enum"],
]);

/** A return type may have braces too. */
function opensBody(code: Code, at: number): boolean {
  return code.text(at) === "{" && !CONTAINERS.has(code.text(at - 1)) && code.text(code.next(at)) !== "{";
}

const binding: Rule = (code, at, { isOuter }) => {
  if (!code.isWord(at + 1) || !["=", ":"].includes(code.text(at + 2))) return undefined;
  const value = MODIFIERS.has(code.text(at + 3)) ? at + 4 : at + 3;
  const brace = code.text(value + 1) === "(" ? code.next(value + 1) : value + 1;
  const kind = code.text(brace) === "{" ? CONTAINERS.get(code.text(value)) : undefined;
  const names = [code.name(at + 1)];
  if (kind) return { kind, names, body: brace, last: restOf(code, at, {}).last };
  // An import defines nothing, and a file has dozens.
  return isOuter && code.text(value) !== "@import" ? statementOf("variable", names, restOf(code, at, {})) : undefined;
};

const field: Rule = (code, at, { isOuter }) =>
  isOuter && code.isWord(at) && code.text(at + 1) === ":"
    ? statementOf("variable", [code.name(at)], restOf(code, at, { endsAtComma: true }))
    : undefined;

export const LANGUAGE: ScannedLanguage = byKeywords({
  syntax: ZIG,
  afterPrefix: (code, at) => MODIFIERS.has(code.text(at)) ? at + (code.isString(at + 1) ? 2 : 1) : at,
  rules: {
    fn: (code, at) =>
      code.isWord(at + 1)
        ? statementOf("function", [code.name(at + 1)], restOf(code, at, { endsWithBlock: true, opensBody }))
        : undefined,
    const: binding,
    var: binding,
    test(code, at) {
      const body = code.text(at + 1) === "{" ? at + 1 : at + 2;
      if (code.text(body) !== "{") return undefined;
      return { kind: "test", names: [code.name(body - 1)], body, last: code.last(body) };
    },
  },
  otherwise: field,
  calls: {
    keywords: setOf(`if else while for switch catch orelse and or try return fn struct union enum error opaque align
      callconv linksection defer errdefer comptime`),
    isBareCall: (code, at) => code.text(at + 1) === "{" && code.isJoined(at + 1),
  },
});
