// Where the preprocessor, or a rule of C++ that is not modelled, can make a name mean more than the resolver sees.
import type { Resolution } from "../dialect.ts";
import type { Doubt, Verdict } from "../doubt.ts";
import { isMember } from "../hierarchy.ts";
import { takes } from "../overloads.ts";
import { type Bound, boundsAmong, type Value } from "../values.ts";
import { HEADER } from "./c_headers.ts";
import { namespaceOf, typeNameOf } from "./c_scopes.ts";

/** The text before a later argument of a macro that takes the name of a field, as `offsetof` does. */
const TAKES_FIELD =
  /(?:offset_?of|container|_entry|for_?each|of_field|_member|_data)\w*\s?\((?:[^;(){}]|\([^()]*\))*,\s*$/i;
/** A macro that stands for fields, on a line of its own. */
const FIELDS_MACRO = /^[ \t]*[A-Z][A-Z\d]*_[A-Z\d_]+;?[ \t]*\r?$/m;
/** The types of the standard library that may be another name for one of the workspace. */
const MAY_BE_OWN = /iterator$|reference$|pointer$|type$|_t$|^\[\]$/;

export function amend(verdict: Verdict, resolution: Resolution): Verdict {
  if (isConstructorOf(resolution)) return "sure";
  if (verdict === "unknown receiver" && isFieldFromMacro(resolution)) return "ruled out";
  if (verdict !== "ruled out") return verdict;
  const { unit, binding } = resolution.definition;
  return (isMember(unit, binding) ? doubtOfMember(resolution) : doubtOfGlobal(resolution)) ?? verdict;
}

/** The second name of `A::A`. */
function isConstructorOf({ definition: { unit, binding }, reference: [, name], receivers }: Resolution): boolean {
  return binding.kind === "type" && name === binding.name &&
    receivers.some((each) =>
      each.is === "type" && each.unit.path === unit.path &&
      each.unit.scopes[each.scope].from === unit.scopeOf(binding)?.from
    );
}

/** A struct of C that has the field from a macro does not have that of another struct. */
function isFieldFromMacro({ definition, unit, receivers }: Resolution): boolean {
  const holder = typeNameOf({ unit: definition.unit, scope: definition.binding.scope });
  return unit.language === "c" && holder !== undefined && receivers.length > 0 &&
    !new RegExp(`#\\s*define\\s+${definition.binding.name}\\b`).test(definition.unit.symbols.text) &&
    receivers.every((each) => {
      if (each.is !== "instance" || (typeNameOf(each) ?? holder) === holder) return false;
      const { from, to } = each.unit.scopes[each.scope];
      return FIELDS_MACRO.test(each.unit.symbols.text.slice(from, to));
    });
}

function doubtOfMember(resolution: Resolution): Doubt | undefined {
  const { definition, unit, reference: [op, , at, , , usage], meanings, receivers } = resolution;
  const isField = definition.binding.kind === "variable";
  if (op === "name" && isField && TAKES_FIELD.test(unit.symbols.text.slice(Math.max(0, at - 200), at))) {
    return "in a macro";
  }
  // It may be a macro's argument, or belong to a class around the one whose method this is.
  const isUnbound = op === "name" && meanings.some((each) => each.is === "foreign" && each.isUnbound);
  if (isUnbound && (usage !== "call" || !isField)) return "global name";
  if (receivers.some(mayBeOwn)) return "unknown receiver";
  // Which struct of one name is meant depends on the build, or on the arguments of a template.
  const holder = typeNameOf({ unit: definition.unit, scope: definition.binding.scope });
  const isOfNamesake = boundsAmong(meanings).some(({ unit, binding: { scope } }) =>
    (unit.path === definition.unit.path
      ? unit.scopes[scope].from !== definition.unit.scopes[definition.binding.scope].from
      : HEADER.test(unit.path) && HEADER.test(definition.unit.path)) && typeNameOf({ unit, scope }) === holder
  );
  return holder !== undefined && isOfNamesake ? "several definitions" : undefined;
}

function doubtOfGlobal(resolution: Resolution): Doubt | undefined {
  const { definition, unit, reference: [op, name, at, , , , callId], meanings, receivers } = resolution;
  const { binding } = definition;
  const isPath = /::\s*$/.test(unit.symbols.text.slice(Math.max(0, at - 40), at));
  if (binding.kind === "macro") {
    return op !== "name" && definition.unit.symbols.text[binding.at + name.length] !== "(" ? "in a macro" : undefined;
  }
  if (isPath && receivers.some(({ is }) => is === "unknown")) return "unknown receiver";
  if (meanings.some(({ is }) => is === "module")) return "global name";
  // A call also finds functions in the namespaces of its arguments, and in those of a `using` directive.
  const [call, own] = [unit.terms[callId], definition.unit.scopeOf(binding)];
  const namespace = namespaceOf({ unit: definition.unit, scope: binding.scope });
  const isSeen = !binding.private || HEADER.test(definition.unit.path) || definition.unit.path === unit.path;
  const isCandidate = op === "name" && !isPath && namespace && isSeen && call[0] === "call" &&
    own?.kind === "function" && takes(own, call);
  const isOfOtherNamespace = ({ unit, binding: { kind, scope } }: Bound): boolean =>
    kind === "function" && (namespaceOf({ unit, scope }) ?? namespace) !== namespace;
  return isCandidate && boundsAmong(meanings).some(isOfOtherNamespace) ? "overload" : undefined;
}

/** A foreign type may be a smart pointer or an iterator, and a number with a member was misread. */
function mayBeOwn(receiver: Value): boolean {
  if (receiver.is !== "foreign" || !receiver.isInstance || /^(?:label|string)$/.test(receiver.name)) return false;
  return receiver.origin !== "std" || MAY_BE_OWN.test(receiver.name);
}
