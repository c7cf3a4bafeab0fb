// What a rename must know of the names of JavaScript, TypeScript and Vue.
import { escapeRegex } from "../../pattern/syntax/quote.ts";
import { anyOf, type ImpliedUse, type Naming } from "../dialect.ts";
import type { Doubt } from "../doubt.ts";
import { isMember } from "../hierarchy.ts";
import { baseNameOf } from "../project.ts";
import type { Place } from "../spelling.ts";
import type { Bound } from "../values.ts";

const BEFORE_MOCK_FACTORY = /\b(?:(?:vi|jest)\.(?:doM|m)ock|mock\.module)\([^,]*,\s*$/;

export const NAMING: Naming = {
  form: /^#?[\p{ID_Start}_$][\p{ID_Continue}$]*$/u,
  reserved: anyOf(
    `arguments await break case catch class const continue debugger default delete do else enum eval export
    extends false finally for function if implements import in instanceof interface let new null package private
    protected public return static super switch this throw true try typeof undefined var void while with yield`,
  ),
  membersMayBeReserved: true,
  calledOutside: anyOf(`name message stack cause toJSON then next render state props componentDid\\w+ componentWill\\w+
    \\w+Callback _(?:read|write|transform|flush|destroy) handleEvent`),
  reflects: /\b(?:spyOn|stub|defineProperty|hasOwn\w*|Reflect\.\w+)\([^;]*["'`]\0|\0["'] in |\bExclude<keyof[^;]*\0/,
  isFixed: (name, role) => role === "member" && /^(?:constructor|prototype|__proto__)$/.test(name),
  doubtByConvention,
  impliedUse,
};

/**
 * The type `keyof T` makes strings and keys of the members of `T`, and a mock of a module has a key for each export. A
 * file that declares `IntrinsicElements` may declare the attributes of `<div>` too.
 */
function doubtByConvention(
  { unit: home, binding }: Bound,
  { unit, name, at, bindings, references }: Place,
): Doubt | undefined {
  const { text } = unit.symbols;
  const literal = bindings.map(({ scope }) => unit.scopes[scope]).find(({ kind }) => kind === "object");
  if (binding.scope === 0) {
    const isMocked = literal && unit.scopes[literal.parent].kind !== "object" &&
      unit.scopes.some(({ kind, from, to }) =>
        kind === "function" && from <= at && at < to &&
        BEFORE_MOCK_FACTORY.test(text.slice(Math.max(0, from - 300), from))
      );
    return isMocked ? "same shape" : undefined;
  }
  const isAttribute = references.some(([, [op]]) => op === "member") && /^\s$/.test(text[at - 1] ?? "") &&
    text[at + name.length] === "=";
  if (isAttribute && /\binterface IntrinsicElements\b/.test(home.symbols.text)) return "unknown receiver";
  const isString = /["'`]/.test(text[at - 1] ?? "") && text[at - 1] === text[at + name.length];
  const holder = (literal || isString) && isMember(home, binding) && home.bindingOfScope(binding.scope);
  if (!holder || !new RegExp(String.raw`\bkeyof (?:typeof )?${escapeRegex(holder.name)}\b`).test(text)) {
    return undefined;
  }
  return isString ? "in a string" : "same shape";
}

/** The markup of Vue may spell `MyButton` as `<my-button>`, and gives a component its props as attributes. */
function impliedUse({ unit, binding }: Bound): ImpliedUse | undefined {
  const { name, scope } = binding;
  const dashed = name.replace(/\B[A-Z]/g, "-$&").toLowerCase();
  const files = /\.vue$/;
  if (scope === 0 && dashed.includes("-")) {
    return { words: [dashed], files, pattern: new RegExp(`<${escapeRegex(dashed)}(?![\\w-])`, "g") };
  }
  if (!files.test(unit.path) || !isMember(unit, binding) || !/\bdefineProps\b|\bprops:/.test(unit.symbols.text)) {
    return undefined;
  }
  const tag = baseNameOf(unit.path).replace(files, "").split(/-|\B(?=[A-Z])/).map(escapeRegex).join("-?");
  const attribute = `[\\s:](?:${escapeRegex(name)}|${escapeRegex(dashed)})(?=[\\s=/>])`;
  return { words: [name, dashed], files, pattern: new RegExp(`<${tag}(?=\\s)(?:[^>"]|"[^"]*")*?${attribute}`, "gi") };
}
