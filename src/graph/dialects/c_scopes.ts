// The names of the scopes of C and C++, by which those of different files are matched.
import type { Shape } from "../unit.ts";

const TYPE_HEAD = /^(?:struct|union|class)\s+(?:[A-Z_]+\s+(?=\w))?([\w:]*\w)/;

/** Such as `a::b::`, or `""` for the file. Returns undefined for a scope that is no namespace. */
export function namespaceOf({ unit, scope }: Shape): string | undefined {
  let path = "";
  for (let each = scope; each > 0; each = unit.scopes[each].parent) {
    const { kind, name, from } = unit.scopes[each];
    if (kind !== "module") return undefined;
    if (!unit.symbols.text.startsWith("inline", from)) path = `${name}::${path}`;
  }
  return path;
}

/** The namespace that a scope is, or lies in. */
export function namespaceAround({ unit, scope }: Shape): string {
  return namespaceOf({ unit, scope }) ?? namespaceAround({ unit, scope: unit.scopes[scope].parent });
}

/** A namespace and those around it, innermost first. */
export function outwardsFrom(namespace: string): string[] {
  return namespace === "" ? [""] : [namespace, ...outwardsFrom(namespace.replace(/[^:]*::$/, ""))];
}

/** The qualified tag of a struct, or else its `typedef`. Returns undefined unless it lies right in a namespace. */
export function typeNameOf({ unit, scope }: Shape): string | undefined {
  const { kind, from, to, parent } = unit.scopes[scope];
  const { text } = unit.symbols;
  const namespace = kind === "class" ? namespaceOf({ unit, scope: parent }) : undefined;
  const name = TYPE_HEAD.exec(text.slice(from, from + 200)) ?? /^\s*(\w+)/.exec(text.slice(to, to + 200));
  return namespace !== undefined && name ? namespace + name[1] : undefined;
}
