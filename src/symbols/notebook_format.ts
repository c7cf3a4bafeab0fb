// The fields that Jupyter's format (nbformat 4) requires. A notebook that lacks one is still JSON, but not a notebook.

export type JsonPath = (string | number)[];

const CELL = ["metadata", "source"];
const CELL_TYPES = new Map([["code", [...CELL, "outputs", "execution_count"]], ["markdown", CELL], ["raw", CELL]]);
const OUTPUT_TYPES = new Map([
  ["stream", ["name", "text"]],
  ["display_data", ["data", "metadata"]],
  ["execute_result", ["data", "metadata", "execution_count"]],
  ["error", ["ename", "evalue", "traceback"]],
]);

const fieldOf = (value: unknown, name: string): unknown => (value as Record<string, unknown> | null)?.[name];
const itemsOf = (value: unknown): unknown[] => Array.isArray(value) ? value : [];

/** Each kind of field that is missing or has an unknown type, with the first object where that is so. */
export function notebookFaults(notebook: unknown): Map<string, JsonPath> {
  const faults = new Map<string, JsonPath>();
  const add = (fault: string, path: JsonPath): unknown => faults.has(fault) || faults.set(fault, path);
  const expect = (kind: string, value: unknown, names: string[], path: JsonPath): void => {
    for (const name of names) if (fieldOf(value, name) === undefined) add(`${kind}.${name}`, path);
  };
  const expectByType = (field: string, types: Map<unknown, string[]>, value: unknown, path: JsonPath): void => {
    const names = types.get(fieldOf(value, field));
    if (names) expect(field, value, names, path);
    else add(field, path);
  };
  expect("notebook", notebook, ["cells", "metadata", "nbformat", "nbformat_minor"], []);
  for (const [kind, names] of Object.entries({ kernelspec: ["name", "display_name"], language_info: ["name"] })) {
    const value = fieldOf(fieldOf(notebook, "metadata"), kind);
    if (value) expect(kind, value, names, ["metadata", kind]);
  }
  for (const [at, cell] of itemsOf(fieldOf(notebook, "cells")).entries()) {
    expectByType("cell_type", CELL_TYPES, cell, ["cells", at]);
    if (Number(fieldOf(notebook, "nbformat_minor")) >= 5) expect("cell", cell, ["id"], ["cells", at]);
    for (const [index, output] of itemsOf(fieldOf(cell, "outputs")).entries()) {
      expectByType("output_type", OUTPUT_TYPES, output, ["cells", at, "outputs", index]);
    }
  }
  return faults;
}
