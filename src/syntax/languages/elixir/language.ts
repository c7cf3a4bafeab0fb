// Elixir's definitions. Each clause of a function is one, and a module's name keeps its dots.
import type { SymbolKind } from "../../facts.ts";
import { type Code, setOf } from "../../scanned/code.ts";
import { type Namer, oneWord, pathAt, restOf, statementOf, wordOrOperator } from "../../scanned/heads.ts";
import { byKeywords, type Rule } from "../../scanned/keywords.ts";
import type { ScannedLanguage } from "../../language.ts";
import { ELIXIR } from "../../scanned/syntaxes.ts";

/** The attributes that belong to the definition below them. */
const ANNOTATIONS = setOf("spec impl tag deprecated doc decorate");
const NO_CONSTANTS = setOf("moduledoc typedoc behaviour derive enforce_keys compile dialyzer moduletag describetag");
const KEYWORDS = setOf(`do end fn when in and or not else after rescue catch true false nil if unless case cond with for
  try receive quote def defp defmacro defmacrop defmodule defprotocol defimpl defguard defguardp defdelegate defstruct
  alias import require use`);

function opensBody(code: Code, at: number): boolean {
  return code.text(at) === "do" || code.text(at) === "do:";
}

function ruleOf(kind: SymbolKind, namer: Namer, needsBody = true): Rule {
  return (code, at, { indent }) => {
    const naming = code.token(at + 1).startsLine ? undefined : namer(code, at + 1);
    if (!naming) return undefined;
    const found = statementOf(kind, naming.names, restOf(code, at, { indent, endsWithBlock: true, opensBody }));
    return needsBody ? found : { ...found, isDeclaration: undefined };
  };
}

const moduleName: Namer = (code, at) => {
  const after = pathAt(code, at)?.after;
  return after === undefined ? undefined : { names: [code.span(at, after - 1)], after };
};

/** The protocol, and then the type that it is for. */
const implemented: Namer = (code, at) => {
  const protocol = moduleName(code, at);
  const type = protocol && code.text(protocol.after + 1) === "for:" && moduleName(code, protocol.after + 2);
  return type ? { names: [...protocol.names, ...type.names], after: type.after } : protocol;
};

/** `def left <> right` defines the operator. */
const functionName: Namer = (code, at) => {
  const isOperator = code.isWord(at) && /^[-+*/<>|&^~=!]/.test(code.text(at + 1)) && !code.token(at + 1).startsLine;
  return wordOrOperator(code, isOperator ? at + 1 : at);
};

const title: Namer = (code, at) => code.isString(at) ? { names: [code.name(at)], after: at + 1 } : undefined;

const attribute: Rule = (code, at, scope) => {
  const word = code.text(at + 1);
  if (!scope.isOuter || !code.isWord(at + 1) || NO_CONSTANTS.has(word) || code.token(at + 2).startsLine) {
    return undefined;
  }
  if (["type", "typep", "opaque"].includes(word)) return ruleOf("type", oneWord)(code, at + 1, scope);
  if (word === "callback" || word === "macrocallback") return ruleOf("function", oneWord)(code, at + 1, scope);
  return statementOf("variable", [code.name(at + 1)], restOf(code, at + 1, { indent: scope.indent }));
};

/** `|> name`, `Module.name` and `name argument`. */
function isBareCall(code: Code, at: number): boolean {
  if (!/^[a-z_]/.test(code.text(at)) || code.text(at - 1) === "@") return false;
  if (code.text(at - 1) === "|>") return code.text(at + 1) !== ".";
  if (code.text(at - 1) === "." && /^[A-Z:]/.test(code.text(at - 2))) return true;
  const next = code.token(at + 1);
  return !next.startsLine && next.kind !== "mark" && !KEYWORDS.has(next.text);
}

export const LANGUAGE: ScannedLanguage = byKeywords({
  syntax: ELIXIR,
  blocks: { do: "end", fn: "end" },
  afterPrefix: (code, at) =>
    code.text(at) === "@" && code.token(at).startsLine && ANNOTATIONS.has(code.text(at + 1))
      ? restOf(code, at + 1, { indent: code.token(at).indent }).last + 1
      : at,
  rules: {
    defmodule: ruleOf("module", moduleName),
    defprotocol: ruleOf("interface", moduleName),
    defimpl: ruleOf("impl", implemented),
    def: ruleOf("function", functionName),
    defp: ruleOf("function", functionName),
    defdelegate: ruleOf("function", functionName, false),
    defmacro: ruleOf("macro", functionName),
    defmacrop: ruleOf("macro", functionName),
    defguard: ruleOf("macro", functionName),
    defguardp: ruleOf("macro", functionName),
    test: ruleOf("test", title),
    describe: ruleOf("test", title),
    property: ruleOf("test", title),
    "@": attribute,
  },
  calls: { keywords: KEYWORDS, isBareCall },
});
