// What a match is replaced by, in ripgrep's syntax: `$1`, `$name` and `${name}` are groups, and `$$` is a `$`.
import { badInput } from "../util/errors.ts";

/** How sed, Python, Ruby and JavaScript name a group. `'\0'` and `\033` are characters of C, not sed's whole match. */
const FOREIGN_GROUP = /\\([1-9])|\\(0)(?!\d|(?<='\\0)')|(?:\\[gk]|\$)<(\w+)>|\$&/g;

/** Text to write as it is, and the numbers of the groups to write between. */
export type Template = (string | number)[];

/** `groupOf` gives a group's number, or the text to write for one that does not exist. */
export function parseTemplate(template: string, groupOf: (name: string) => number | string): Template {
  return template.split(/(\$(?:\$|\w+|\{\w+\}))/).map((part, at) => {
    if (at % 2 === 0) return part;
    const name = part.replace(/^\$\{?|\}$/g, "");
    return name === "$" ? name : groupOf(name);
  });
}

export function needsGroups(template: Template): boolean {
  return template.some((part) => typeof part === "number" && part > 0);
}

/** Refuses a template that uses no group, but spells one of the pattern's as another tool does, such as `\1`. */
export function checkNoForeignGroup(
  template: Template,
  { groupNames, groupCount }: { groupNames: ReadonlyMap<string, number>; groupCount: number },
): void {
  const texts = template.filter((part) => typeof part === "string");
  if (texts.length < template.length) return;
  for (const [spelled, ...names] of texts.flatMap((text) => [...text.matchAll(FOREIGN_GROUP)])) {
    const name = names.find(Boolean) ?? "0";
    const group = /^\d+$/.test(name) ? Number(name) : groupNames.get(name);
    if (group === undefined || group > groupCount) continue;
    let asText = "make the pattern's groups (?:…)";
    if (spelled.startsWith("$")) asText = "double the $";
    else if (group === 0) asText = `end the pattern with () and the replacement with $${groupCount + 1}`;
    const words = `${spelled} is no group here: write $${name}, or \${${name}} before a letter or digit. ` +
      `To write ${spelled} as text, set fixed, or ${asText}`;
    throw badInput(words, "replacement");
  }
}
