// What a rename must know of the names of Java.
import { escapeRegex } from "../../pattern/syntax/quote.ts";
import { anyOf, type ImpliedUse, type Naming } from "../dialect.ts";
import type { Bound } from "../values.ts";

export const NAMING: Naming = {
  form: /^[\p{L}_$][\p{L}\p{N}\p{M}_$]*$/u,
  reserved: anyOf(`_ abstract assert boolean break byte case catch char class const continue default do double else enum
    extends false final finally float for goto if implements import instanceof int interface long native new null
    package private protected public return short static strictfp super switch synchronized this throw throws transient
    true try var void volatile while yield`),
  calledOutside: anyOf("close flush run call compare compareTo iterator hasNext next apply accept test read write"),
  reflects: /\b(?:get(?:Declared)?(?:Method|Field)|find(?:Method|Field)|MethodSource)\([^;)]*\0/,
  impliedUse,
  namedAlike,
};

/** `@A(1)` is short for `@A(value = 1)`. */
function impliedUse({ unit, binding: { name, scope } }: Bound): ImpliedUse | undefined {
  const holder = name === "value" && unit.bindingOfScope(scope);
  if (!holder || !followsWord("@interface", { unit, binding: holder })) return undefined;
  const pattern = new RegExp(String.raw`@(?:\w+\.)*${escapeRegex(holder.name)}\s*\((?!\s*(?:\)|\w+\s*=(?!=)))`, "g");
  return { words: [holder.name], files: /\.java$/, pattern };
}

/** The parameters of a record's canonical constructor have the names of its components. */
function namedAlike({ unit, binding }: Bound): Bound[] {
  const scope = unit.scopes[binding.scope].kind === "function" ? unit.scopes[binding.scope].parent : binding.scope;
  const holder = unit.bindingOfScope(scope);
  if (!holder || !followsWord("record", { unit, binding: holder })) return [];
  const members = unit.bindingsOf(scope);
  const components = members.filter(({ kind, static: isStatic }) => kind === "variable" && !isStatic);
  const canonical = members.filter(({ kind }) => kind === "constructor").map((each) => unit.scopeOf(each))
    .filter((each) => each?.parameters?.length === components.length);
  const alike = unit.bindingsNamed(binding.name).filter((each) =>
    components.includes(each) || (each.kind === "parameter" && canonical.includes(unit.scopes[each.scope]))
  );
  return alike.some(({ at }) => at === binding.at) ? alike.map((each) => ({ unit, binding: each })) : [];
}

function followsWord(word: string, { unit, binding: { at } }: Bound): boolean {
  return unit.symbols.text.slice(Math.max(0, at - 40), at).trimEnd().endsWith(word);
}
