import { badInput } from "../util/errors.ts";
import { excerpt, nearest } from "../util/strings.ts";
import { TYPE_LIST } from "./types.generated.ts";

/** Names of languages that ripgrep does not know and that are no extension. */
const ALIASES = new Map([
  ["javascript", "js"],
  ["c++", "cpp"],
  ["c#", "csharp"],
  ["golang", "go"],
  ["shell", "sh"],
  ["bash", "sh"],
  ["makefile", "make"],
  ["dockerfile", "docker"],
  ["text", "txt"],
]);

let table: Map<string, string[]> | undefined;

/** ripgrep's file types: for each, the globs that a file's name may match. */
export function fileTypes(): Map<string, string[]> {
  table ??= new Map(
    TYPE_LIST.split("\n").map((row) => {
      const [name, globs] = row.split(": ");
      return [name, globs.split(", ")];
    }),
  );
  return table;
}

/** The globs of a type. A name that is no known type is taken for an extension. */
export function globsOfType(type: string): string[] {
  const name = type.replace(/^\*?\./, "");
  const known = fileTypes().get(ALIASES.get(name.toLowerCase()) ?? name.toLowerCase());
  if (known) return name === type ? [...known] : [...known, `*.${name}`];
  if (/^[\p{L}\p{N}_+-][\p{L}\p{N}_+.-]{0,40}$/u.test(name)) return [`*.${name.normalize()}`];
  const closest = nearest(name, fileTypes().keys());
  throw badInput(`type ${excerpt(type)} is neither a file type, such as ${closest}, nor an extension`, "type");
}
