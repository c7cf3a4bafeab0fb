// What a match is replaced by, in ripgrep's syntax: `$1`, `$name` and `${name}` are groups, and `$$` is a `$`.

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
