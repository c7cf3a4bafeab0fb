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

const tables = new Map<string, string>();
const sections = tools.map(({ name, description, input_schema }) => {
  const rows = rowsOf(input_schema as Schema).join("\n");
  const table = tables.has(rows)
    ? `Its fields are those of \`${tables.get(rows)}\`.`
    : `| Field | Type | Meaning |\n| --- | --- | --- |\n${rows}`;
  tables.set(rows, name);
  return `## ${name}\n\n${description}\n\n${rows === "" ? "It has no fields." : table}\n`;
});

keepCurrent(
  "docs/tools.md",
  `<!-- Generated from the schemas by \`deno task generate\`. Do not edit. -->

# Tools

Each tool's description and all its fields. [Models](models.md) says how to give them to a model.
[Searching](searching.md), [Answers](answers.md) and [Editing](editing.md) say more.

${sections.join("\n")}`,
);
