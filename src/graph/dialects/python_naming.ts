// What a rename must know of the names of Python.
import { anyOf, type ImpliedUse, type Naming } from "../dialect.ts";
import type { Doubt } from "../doubt.ts";
import { isMember } from "../hierarchy.ts";
import type { Place } from "../spelling.ts";
import type { Bound } from "../values.ts";

export const NAMING: Naming = {
  reserved: anyOf(`False None True and as assert async await break class continue def del elif else except finally for
    from global if import in is lambda nonlocal not or pass raise return try while with yield`),
  namesArguments: true,
  calledOutside: anyOf(
    `run emit default format filter read write flush close keys values items get (?:setUp|tearDown)\\w*
    (?:visit|depart|do|handle|test)_\\w+ generic_visit`,
  ),
  inertBases: anyOf("NamedTuple TypedDict \\w*Enum \\w*Flag Exception \\w+Error \\w*Warning"),
  reflects: new RegExp(
    [
      String.raw`\b(?:(?:[gs]et|has|del)attr|patch(?:\.object)?|attrgetter|usefixtures)\((?:[^()]|\([^()]*\))*\0`,
      String.raw`__(?:slots|match_args)__\b[^)\]]*\0`,
    ].join("|"),
  ),
  isFixed: (name, role) => role === "member" ? /^__\w+__$/.test(name) : role === "global" && name === "__all__",
  // `import *` passes over a name that starts with `_`, unless `__all__` lists it.
  canName: (name, { unit: home, binding }, { unit, references }) =>
    name[0] !== "_" || unit.path === home.path || home.symbols.text.includes("__all__") ||
    references.every(([, [op]]) => op !== "name") || unit.bindingsNamed(binding.name).length > 0,
  rebindsImports: true,
  doubtByConvention,
  impliedUse,
};

/** Pytest passes a fixture to the parameters that have its name. */
export function isFixtureParameter(found: Bound, { unit, binding }: Bound): boolean {
  if (found.binding.kind !== "parameter" || found.binding.name !== binding.name) return false;
  if (!isFixture({ unit, binding })) return false;
  const taker = found.unit.bindingOfScope(found.binding.scope);
  return taker !== undefined && (taker.name.startsWith("test") || isFixture({ unit: found.unit, binding: taker }));
}

function isFixture({ unit, binding }: Bound): boolean {
  const definition = binding.kind === "function" && binding.decorated && unit.definitionAt(binding.at);
  const head = definition ? unit.symbols.text.slice(unit.symbols.spanOf(definition).from, binding.at) : "";
  return /@(?:\w+\.)?fixture\b/.test(head);
}

/** Strings name the members of a `TypedDict` or an enum, and `partial` passes its keywords on. */
function doubtByConvention({ unit: home, binding }: Bound, { unit, name, at, references }: Place): Doubt | undefined {
  const { text } = unit.symbols;
  const [before, after] = [text.slice(Math.max(0, at - 300), at), text.slice(at + name.length, at + name.length + 8)];
  const isString = /["']$/.test(before) && after[0] === before.at(-1);
  if (binding.kind === "parameter") {
    const isKeyword = references.some(([, [op]]) => op === "key");
    if (isKeyword && /\bpartial(?:method)?\((?:[^()]|\([^()]*\))*$/.test(before)) return "unknown receiver";
    return isString && /\*\*\{[^{}]*$/.test(before) ? "in a string" : undefined;
  }
  const holder = isString && isMember(home, binding) && home.bindingOfScope(binding.scope);
  if (!holder) return undefined;
  const bases = /^[^:]*/.exec(home.symbols.text.slice(holder.at, holder.at + 300))?.[0] ?? "";
  const isKey = /\bTypedDict\b/.test(bases) || before.slice(0, -1).endsWith(`${holder.name}[`);
  return isKey ? "in a string" : undefined;
}

/** Outside its class `A`, the member `__b` is `_A__b`. */
function impliedUse({ unit, binding: { name, scope } }: Bound): ImpliedUse | undefined {
  const holder = name.startsWith("__") && unit.scopes[scope].kind === "class" && unit.bindingOfScope(scope);
  if (!holder) return undefined;
  const mangled = `_${holder.name.replace(/^_+/, "")}${name}`;
  return { words: [mangled], files: /\.pyi?$/, pattern: new RegExp(`\\b${mangled}\\b`, "g") };
}
