// Lua's definitions. The tables that a function is put in are its owners.
import { type Code, setOf } from "../../scanned/code.ts";
import { type Naming, pathAt, restOf, statementOf, testRules } from "../../scanned/heads.ts";
import { byKeywords, type Rule } from "../../scanned/keywords.ts";
import type { ScannedLanguage } from "../../language.ts";
import { LUA } from "../../scanned/syntaxes.ts";

const MAX_STEPS = 8;

const declared: Rule = (code, at) => {
  const naming = pathAt(code, at + 1, ".:");
  if (!naming) return undefined;
  const kind = code.text(naming.after - 2) === ":" ? "method" : "function";
  return { kind, names: naming.names, body: code.next(naming.after), last: code.last(at) };
};

/** `a.b`, `a["b"]`, `a[key]`, `f().b`, and `["b"]` in a table. */
function targetAt(code: Code, start: number): Naming {
  let { names, after } = pathAt(code, start) ?? { names: [], after: start };
  for (let count = 0; count < MAX_STEPS && (after > start || code.text(after) === "["); count++) {
    const text = code.text(after);
    if (text === "." && code.isWord(after + 1)) names.push(code.name(++after));
    else if (text === "[" && code.isString(after + 1) && code.last(after) === after + 2) {
      names.push(code.name(after + 1));
    } else if (text === "[") names.push(code.span(after, code.last(after)));
    else if (text === "(" && code.text(code.next(after)) === ".") names = [];
    else break;
    after = code.next(after);
  }
  return { names, after };
}

const assigned: Rule = (code, start, { isOuter, indent }) => {
  const { names, after } = targetAt(code, start);
  if (names.length === 0 || code.text(after) !== "=") return undefined;
  if (code.text(after + 1) === "function") {
    return { kind: "function", names, body: code.next(after + 2), last: code.last(after + 1) };
  }
  const isStatement = code.token(start).startsLine || code.text(start - 1) === "local";
  // An import defines nothing, and a file has dozens.
  if (!isOuter || !isStatement || code.text(after + 1) === "require") return undefined;
  if (code.text(after + 1) === "{") return { kind: "variable", names, body: after + 1, last: code.last(after + 1) };
  return statementOf("variable", names, restOf(code, after - 1, { indent }));
};

export const LANGUAGE: ScannedLanguage = byKeywords({
  syntax: LUA,
  blocks: { function: "end", if: "end", do: "end", repeat: "until" },
  afterPrefix: (code, at) => code.text(at) === "local" ? at + 1 : at,
  rules: { function: declared, ...testRules("describe context it test") },
  otherwise: assigned,
  calls: {
    keywords: setOf("function if elseif then else while until do for in return and or not end"),
    isBareCall: (code, at) => !code.token(at + 1).startsLine && (code.isString(at + 1) || code.text(at + 1) === "{"),
  },
});
