// Where a text spells a name.
import type { Binding, Reference } from "../syntax/relations.ts";
import { groupedBy } from "../util/groups.ts";
import type { Unit } from "./unit.ts";

/** In these, `#name` is another name. */
const HAS_PRIVATE_NAMES = /^(?:typescript|tsx|javascript|vue|vue-tsx|svelte)$/;

/** One spelling of a name, with the facts that stand there. */
export interface Place {
  unit: Unit;
  name: string;
  at: number;
  references: [number, Reference][];
  bindings: Binding[];
}

/** The places of a file that spell a name and are not hidden, in the order of the text. */
export function placesIn(unit: Unit, name: string): Place[] {
  const offsets = offsetsOf(name, unit.symbols.text, unit.language).filter((at) => !unit.isHidden(at, name.length));
  if (offsets.length === 0) return [];
  const references = groupedBy(unit.references(([, spelled]) => spelled === name), ([, [, , at]]) => at);
  const bindings = groupedBy(unit.bindingsNamed(name), ({ at }) => at);
  return offsets.map((at) => ({
    unit,
    name,
    at,
    references: references.get(at) ?? [],
    bindings: bindings.get(at) ?? [],
  }));
}

/** The offsets at which a text has a name as a whole word. */
export function offsetsOf(name: string, text: string, language: string | undefined): number[] {
  const word = language === "php" || language === "bash" ? /[\p{L}\p{N}\p{M}_]/u : /[\p{L}\p{N}\p{M}_$]/u;
  const isJoined = (own: string, other = ""): boolean => word.test(own) && word.test(other);
  const offsets: number[] = [];
  for (let at = name === "" ? -1 : text.indexOf(name); at >= 0; at = text.indexOf(name, at + name.length)) {
    if (text[at - 1] === "#" && HAS_PRIVATE_NAMES.test(language ?? "")) continue;
    const next = text[at + name.length];
    // A format string of Rust names a width as `{:width$}`.
    const isEnded = !isJoined(name[name.length - 1], next) || (next === "$" && language === "rust");
    if (isEnded && !isJoined(name[0], text[at - 1])) offsets.push(at);
  }
  return offsets;
}

/** The numbers of the lines that spell one of the names, in order. */
export function linesSpelling(names: string[], text: string, language: string): number[] {
  const lines = new Set<number>();
  let [line, end] = [1, text.indexOf("\n")];
  for (const offset of names.flatMap((name) => offsetsOf(name, text, language)).sort((a, b) => a - b)) {
    for (; end >= 0 && end < offset; end = text.indexOf("\n", end + 1)) line++;
    lines.add(line);
  }
  return [...lines];
}
