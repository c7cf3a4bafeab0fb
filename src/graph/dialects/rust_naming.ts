// What a rename must know of the names of Rust.
import { anyOf, type Naming } from "../dialect.ts";
import type { Doubt } from "../doubt.ts";
import { isMember } from "../hierarchy.ts";
import type { Place } from "../spelling.ts";
import type { Bound } from "../values.ts";

export const NAMING: Naming = {
  form: /^(?:r#)?[\p{XID_Start}_]\p{XID_Continue}*$/u,
  reserved: anyOf(
    `_ Self abstract as async await become box break const continue crate do dyn else enum extern false final
    fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super trait
    true try type typeof unsafe unsized use virtual where while yield`,
  ),
  // An attribute may name a function in a string, as serde's `default = "f"` does.
  reflects: /#\[[^\]]*\b(?:default|with|\w+_with|\w+_if|getter)\s*=\s*"\0/,
  doubtByConvention,
  isFixed: (name, role) => role === "global" && name === "main",
};

/**
 * The format string of an attribute names fields, as in thiserror's `#[error("{a}")]`. Two `impl` blocks with one head
 * and one member are for different builds.
 */
function doubtByConvention(definition: Bound, { unit, at, bindings }: Place): Doubt | undefined {
  if (!isMember(definition.unit, definition.binding)) return undefined;
  const before = unit.symbols.text.slice(Math.max(0, at - 300), at);
  if (definition.unit.path === unit.path && /#\[\w+\([^\]]*\{$/.test(before)) return "in a macro";
  const head = unit.path === definition.unit.path && headOfImpl(definition);
  return head && bindings.some((binding) => headOfImpl({ unit, binding }) === head) ? "several definitions" : undefined;
}

/** With the scope around it, since two modules may each have a type of that name. */
function headOfImpl({ unit, binding }: Bound): string | undefined {
  const { kind, from, parent } = unit.scopes[binding.scope];
  return kind === "impl"
    ? `${parent} ${unit.symbols.text.slice(from, unit.symbols.text.indexOf("{", from))}`
    : undefined;
}
