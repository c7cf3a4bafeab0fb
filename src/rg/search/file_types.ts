// ripgrep's file types, as changed by `--type-add` and `--type-clear`.
import { badInput } from "../../util/errors.ts";
import { excerpt, sortByCodePoint } from "../../util/strings.ts";
import { suggestionFor } from "../../util/suggestions.ts";
import { ripgrepRules } from "../../walk/ripgrep_globs.ts";
import { fileTypes, globsOfType } from "../../walk/types.ts";
import type { LineQuery } from "./query.ts";

type Table = Map<string, string[]>;

function define(table: Table, definition: string): void {
  const [, name, included, glob] = /^([\p{L}\p{N}]+):(?:include:([^:]+)|([^:]+))$/u.exec(definition) ?? [];
  const lists = included?.split(",").map((other) => table.get(other)) ?? [[glob]];
  if (!name || name === "all" || lists.includes(undefined)) {
    throw badInput(`--type-add takes NAME:GLOB or NAME:include:TYPE,…, but got "${excerpt(definition, 60)}"`);
  }
  table.set(name, [...table.get(name) ?? [], ...lists.flatMap((globs) => globs ?? [])]);
}

/** The final table and the selected types. `all` means the types defined at that point of the command line. */
function applied({ types }: LineQuery): { table: Table; selected: { name: string; sign: string }[] } {
  const table = new Map(fileTypes());
  const selected = types.flatMap(({ flag, value }) => {
    if (flag === "--type-add") define(table, value);
    else if (flag === "--type-clear") table.delete(value);
    const names = flag !== "--type" && flag !== "--type-not" ? [] : value === "all" ? [...table.keys()] : [value];
    return names.map((name) => ({ name, sign: flag === "--type" ? "" : "!" }));
  });
  return { table, selected };
}

/** The selected types as gitignore-style lines, in which `!` excludes. */
export function typeGlobsOf(query: LineQuery): string[] {
  if (query.types.length === 0) return [];
  const { table, selected } = applied(query);
  return selected.flatMap(({ name, sign }) => {
    const globs = table.get(name) ?? (query.compat ? undefined : globsOfType(name));
    if (!globs) {
      const suggestion = suggestionFor(name, [...table.keys()]) ?? "--type-list lists them";
      throw badInput(`unknown file type ${excerpt(name, 60)}; ${suggestion}`);
    }
    return globs.flatMap((glob) => ripgrepRules(glob.replace(/^[!#]/, "\\$&"), { flag: "--type-add" }))
      .map((line) => sign + line);
  });
}

/** What `--type-list` prints. */
export function typeListOf(query: LineQuery): string {
  const { table } = applied(query);
  const rowOf = (name: string): string => `${name}: ${sortByCodePoint([...table.get(name) ?? []]).join(", ")}`;
  return sortByCodePoint([...table.keys()]).map(rowOf).join("\n");
}
