// Writes docs/tools.md from the tools' schemas. With --check, fails if that page is outdated.
import { tools } from "../mod.ts";
import { keepCurrent } from "./generated.ts";

interface Schema {
  type?: string;
  enum?: string[];
  anyOf?: Schema[];
  items?: Schema;
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
}

function typeOf({ type, enum: choices, anyOf, items }: Schema): string {
  return choices?.map((choice) => `\`${choice}\``).join(", ") ?? anyOf?.map(typeOf).join(" or ") ??
    (items ? `${typeOf(items)}[]` : type!);
}

function rowsOf({ properties = {}, required = [] }: Schema, prefix = ""): string[] {
  return Object.entries(properties).flatMap(([name, field]) => {
    const meaning = `${required.includes(name) ? "Required. " : ""}${field.description ?? ""}`.replace(/[*|]/g, "\\$&");
    return [
      `| \`${prefix}${name}\` | ${typeOf(field)} | ${meaning.trim()} |`,
      ...rowsOf(field.items ?? {}, `${name}[].`),
    ];
  });
}

/** The first tool that has each row. A later tool with the same row refers to it. */
const firstToolWith = new Map<string, string>();

function fieldsOf(tool: string, schema: Schema): string[] {
  const rows = rowsOf(schema);
  if (rows.length === 0) return ["It has no fields."];
  for (const row of rows) if (!firstToolWith.has(row)) firstToolWith.set(row, tool);
  return Array.from(Map.groupBy(rows, (row) => firstToolWith.get(row)), ([first, group]) => {
    if (first === tool) return ["| Field | Type | Meaning |", "| --- | --- | --- |", ...group].join("\n");
    return `As in [${first}](#${first}): ${group.map((row) => row.split(" ")[1]).join(", ")}.`;
  });
}

const sections = tools.map(({ name, description, input_schema }) =>
  [`## ${name}`, description, ...fieldsOf(name, input_schema as Schema)].join("\n\n") + "\n"
);

keepCurrent(
  "docs/tools.md",
  `<!-- Generated from the schemas by \`deno task generate\`. Do not edit. -->

# Tools

Each tool's description and all its fields. [Integration](integration.md) says how to call them.
[Searching](searching.md), [Reading](reading.md) and [Editing](editing.md) say more.

${sections.join("\n")}`,
);
