// Selects the definitions of a file that an outline shows.
import type { Definition } from "../../symbols/definition.ts";
import type { FileSymbols } from "../../symbols/file_symbols.ts";
import { definitionsNamed } from "../../symbols/lookup.ts";
import { distanceOf, readingsOf } from "../../symbols/names.ts";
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
  const distances = new Map<Definition | undefined, number>();
  for (const { definition, distance } of yield* definitionsNamed(file, symbol)) distances.set(definition, distance);
  const queries = readingsOf(symbol);
  let least = Infinity;
  for (const definition of file.definitions) {
    yield;
    const ofOwners = definition.names.slice(1).flatMap((_, at) => {
      const names = file.namesOf(definition).slice(0, -1 - at);
      return queries.map((query) => distanceOf(query, { path: file.path, names }) ?? Infinity);
    });
    const distance = Math.min(
      distances.get(definition) ?? Infinity,
      distances.get(definition.parent) ?? Infinity,
      ...ofOwners,
    );
    distances.set(definition, distance);
    least = Math.min(least, distance);
  }
  return (definition) => least < Infinity && distances.get(definition) === least && isInRange(definition);
}

export function symbolsOf(path: string, file: FileSymbols, { definitions }: Folded): OutlineSymbol[] {
  return definitions.map((definition) => ({ path, ...file.describe(definition) }));
}
