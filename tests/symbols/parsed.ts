// Parses a sample, for the tests beside this file.
import type { Extent } from "../../src/symbols/definition.ts";
import { type Parsed, parseFile, type ParseOptions } from "../../src/symbols/parse.ts";
import { Deadline } from "../../src/util/deadline.ts";

export async function parsed(path: string, text: string, options?: ParseOptions): Promise<Parsed> {
  const deadline = new Deadline([], 60_000);
  const file = await parseFile(path, text, deadline, options).finally(() => deadline.dispose());
  if (typeof file === "string") throw new Error(`${path} was not parsed: ${file}`);
  return file;
}

export function textOf(lines: string[], { start, end }: Extent): string {
  const held = lines.slice(start.line - 1, end.line).join("\n");
  return held.slice(start.at, held.length - lines[end.line - 1].length + end.at);
}
