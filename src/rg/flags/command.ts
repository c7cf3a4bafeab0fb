// The parsed command line of `dowse rg` or `dowse grep`, and helpers that define the flags which fill it.
import { type Flag, wholeNumber } from "../../command/flags.ts";
import type { HostArgs } from "../../command/host_flags.ts";
import { variables } from "../../platform/environment.ts";
import { badInput } from "../../util/errors.ts";
import { excerpt } from "../../util/strings.ts";
import { suggestionFor } from "../../util/suggestions.ts";
import type { GivenGlob, LineQuery, Mode } from "../search/query.ts";

/** A query, and how to print it. An absent field is off, or is decided by the paths and the terminal. */
export interface Command extends LineQuery {
  host: HostArgs;
  /** How often `-u` was given. */
  unrestricted?: number;
  /** The one of `-E`, `-F`, `-G` and `-P` that was given to GNU grep. */
  syntaxFlag?: string;
  /** Suppresses messages about unreadable files, and hints. */
  silent?: boolean;

  lineNumbers?: boolean;
  columns?: boolean;
  byteOffsets?: boolean;
  fileNames?: boolean;
  headings?: boolean;
  nulAfterPath?: boolean;
  /** These four are byte strings. With `null`, groups of lines have no separator. */
  groupSeparator?: string | null;
  matchSeparator?: string;
  contextSeparator?: string;
  pathSeparator?: string;
  trim?: boolean;
  color: "auto" | "always" | "never";
  /** The values of `--colors`. */
  styles: string[];
  hyperlinks?: boolean;
  headLimit: number;
  maxColumns: number;
  previewsLongLines?: boolean;
}

export const NO_IGNORE: Partial<Command> = ignoring(true);

/** Switches every source of ignore rules except `--ignore-file`. */
export function ignoring(off: boolean): Partial<Command> {
  return { noIgnoreDot: off, noIgnoreVcs: off, noIgnoreGlobal: off, noIgnoreExclude: off, noIgnoreParent: off };
}

/** The default command, before any flag is applied. */
export function commandOf(dialect: Command["dialect"], compat: boolean, host: HostArgs): Command {
  const lists = { patterns: [], globs: [], types: [], ignoreFiles: [], styles: [] };
  const shared = { dialect, compat, host, mode: "lines", folders: "recurse", color: "auto", ...lists } as const;
  if (!compat) return { ...shared, symbols: true, headLimit: 200, maxColumns: 300 };
  const plain = { ...shared, symbols: false, headLimit: 0, maxColumns: 0 };
  if (dialect === "rg") return { ...plain, requiresGit: true };
  const { LC_ALL, LC_CTYPE, LANG } = variables();
  const noUnicode = !/\.utf-?8\b|^utf-8$/i.test(LC_ALL || LC_CTYPE || LANG || "");
  return { ...plain, ...NO_IGNORE, hidden: true, folders: "read", color: "never", noUnicode };
}

type Field<Value> = { [Name in keyof Command]-?: Value extends Command[Name] ? Name : never }[keyof Command];

export function takes(names: string, value: string, set: Flag<Command>["set"], help?: string): Flag<Command> {
  return { names, value, set, help };
}

export function sets(names: string, change: Partial<Command>, help?: string): Flag<Command> {
  return { names, help, set: (command) => Object.assign(command, change) };
}

/** A flag, and the one that undoes it: its last name with `no-` put in or taken out. */
export function toggles(names: string, change: Field<boolean> | Partial<Command>, help?: string): Flag<Command>[] {
  const on = typeof change === "string" ? { [change]: true } : change;
  const off = Object.fromEntries(
    Object.entries(on).map(([field, value]) => [field, value === true ? false : undefined]),
  );
  const long = names.slice(names.lastIndexOf("--") + 2);
  return [sets(names, on, help), sets(long.startsWith("no-") ? `--${long.slice(3)}` : `--no-${long}`, off)];
}

export function counts(names: string, field: Field<number>, help?: string): Flag<Command> {
  return { names, value: "N", help, set: (command, value, name) => command[field] = wholeNumber(value, name) };
}

/** A flag whose value is one of a few words. */
export function chooses(names: string, choices: Record<string, Partial<Command>>, help?: string): Flag<Command> {
  const set = (command: Command, value: string, name: string): Command =>
    Object.assign(command, choices[oneOf(Object.keys(choices), value, name)]);
  return { names, value: "WHAT", help, set };
}

export function oneOf<Word extends string>(words: readonly Word[], value: string, flag: string): Word {
  const word = words.find((word) => word === value);
  if (word !== undefined) return word;
  const suggestion = suggestionFor(value, [...words]);
  const got = `"${excerpt(value, 60)}"${suggestion ? `; ${suggestion}` : ""}`;
  throw badInput(`the flag ${flag} takes ${words.slice(0, -1).join(", ")} or ${words.at(-1)}, but got ${got}`);
}

/** The last mode given wins, except that none overrides help or the version. */
export function selects(names: string, mode: Mode, help?: string): Flag<Command> {
  const set = (command: Command): void => {
    if (command.mode !== "help" && command.mode !== "version") command.mode = mode;
  };
  return { names, help, set };
}

export function globs(names: string, flag: GivenGlob["flag"], help?: string): Flag<Command> {
  const value = flag === "--exclude-from" ? "FILE" : "GLOB";
  return { names, value, help, set: ({ globs }, value) => globs.push({ flag, value }) };
}

export function refuses(names: string, why: string): Flag<Command> {
  const set = (_: Command, __: string, name: string): never => {
    throw badInput(`${name} is not supported: ${why}`);
  };
  return { names, value: "[=VALUE]", valueIsOptional: true, set };
}
