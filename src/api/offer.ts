// Which tools a host offers.
import * as v from "valibot";
import type { Tool } from "../toolkit/context.ts";
import type { Answer } from "../toolkit/types.ts";
import { TOOLS } from "../tools/registry.ts";
import { badInput } from "../util/errors.ts";
import { text } from "../util/fields.ts";
import { suggestionFor } from "../util/suggestions.ts";
import { describeValue } from "../util/validate.ts";
import { OTHER_TOOLS } from "./other_names.ts";

export const TOOL_NAMES: v.GenericSchema<string[]> = v.array(text(), "an array of tools' names");

/** Returns the tools to list, in the registry's order. Throws if `only` names one that cannot be offered. */
export function offeredTools(
  { only, lean, write }: { only?: string[]; lean?: boolean; write?: boolean },
): typeof TOOLS {
  if (!only) return TOOLS.filter((tool) => (write || !tool.writes) && (!lean || tool.lean));
  if (only.length === 0) throw badInput("only names no tool: name one, or leave it out to offer all", "only");
  for (const name of only) {
    const tool = TOOLS.find((tool) => tool.name === name);
    if (!tool) throw badInput(`only must name some of ${mismatchOf(name, TOOLS.map(({ name }) => name))}`, "only");
    if (tool.writes && !write) {
      throw badInput(`only names ${name}, which changes files: turn writing on too (--write)`, "only");
    }
  }
  return TOOLS.filter(({ name }) => only.includes(name));
}

/** If there is no such tool, the error suggests those of `offered`. */
export function toolNamed(name: unknown, offered: string[] = TOOLS.map(({ name }) => name)): Tool<unknown, Answer> {
  const tool = TOOLS.find((tool) => tool.name === name);
  if (tool) return tool;
  throw badInput(`tool must be one of ${mismatchOf(name, offered)}`, "tool");
}

function mismatchOf(name: unknown, names: string[]): string {
  const suggestion = typeof name === "string" && suggestionFor(name, names, OTHER_TOOLS);
  const got = name === undefined ? "it is missing" : `got ${describeValue(name)}${suggestion ? `; ${suggestion}` : ""}`;
  return `${names.join(", ")}, but ${got}`;
}
