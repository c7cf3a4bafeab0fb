// Selects the definitions of a file that an outline shows.
import type { Definition } from "../../symbols/definition.ts";
import type { FileSymbols } from "../../symbols/file_symbols.ts";
import { ownerIn, slashed } from "../../symbols/lookup.ts";
import type { Folded } from "../../toolkit/definitions/outline_rows.ts";
import { type LineRange, shared } from "../../util/ranges.ts";
import type { Steps } from "../../util/steps.ts";
import type { OutlineSymbol } from "./types.ts";

/** Members are matched by name, since those of Go, Rust and C++ may be defined outside their type. */
export function* selectionOf(
  file: FileSymbols,
  { symbol, ranges }: { symbol: string | undefined; ranges: LineRange[] },
): Steps<(definition: Definition) => boolean> {
  const isInRange = ({ start, end }: Definition): boolean =>
    shared([{ first: start.line, last: end.line }], ranges).length > 0;
  if (symbol === undefined) return isInRange;
  const owners = new Map<Definition, string>();
  for (const definition of file.definitions) {
    yield;
    const owner = ownerIn(file.nameOf(definition), symbol);
    if (owner !== undefined) owners.set(definition, owner);
  }
  const exact = slashed(symbol);
  const hasExact = [...owners.values()].includes(exact);
  return (definition) =>
    isInRange(definition) && (hasExact ? owners.get(definition) === exact : owners.has(definition));
}

export function symbolsOf(path: string, file: FileSymbols, { definitions }: Folded): OutlineSymbol[] {
  return definitions.map((definition) => ({ path, ...file.describe(definition) }));
}
