// Parses a sample, for the tests beside this file.
import type { Extent } from "../../src/symbols/definition.ts";
import { FileSymbols } from "../../src/symbols/file_symbols.ts";
import { FactCache } from "../../src/syntax/cache.ts";
import { parseFile } from "../../src/syntax/extract/file.ts";
import type { Facts, Part } from "../../src/syntax/facts.ts";

/** It goes past the cache. */
export async function factsOf(path: string, text: string, parts: Part[], lines?: number[]) {
  const result = await parseFile({ path, text, parts, lines });
  return typeof result === "string" ? result : FactCache.decode(result);
}

export function viewOf(text: string, facts: Facts) {
  const file = new FileSymbols("a", text, facts, undefined);
  const regions = facts.regions &&
    Object.fromEntries(Object.entries(facts.regions).map(([name, list]) => [name, file.index.extentsOf(list)]));
  return { file, definitions: file.definitions, lines: file.lines, regions };
}

export async function parsed(path: string, text: string, onLines?: number[]) {
  const facts = await factsOf(path, text, ["definitions", "regions"], onLines);
  if (typeof facts === "string") throw new Error(`${path} was not parsed: ${facts}`);
  return viewOf(text, facts);
}

export function textOf(lines: string[], { start, end }: Extent): string {
  const held = lines.slice(start.line - 1, end.line).join("\n");
  return held.slice(start.at, held.length - lines[end.line - 1].length + end.at);
}
