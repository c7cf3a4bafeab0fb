// What a command line of `dowse rg` or `dowse grep` asks for, and the flags that the two share.
import { type LineQuery, ON_NUL } from "../../api/lines/query.ts";
import { badInput } from "../../util/errors.ts";
import { excerpt } from "../../util/strings.ts";
import { suggestionFor } from "../../util/suggestions.ts";
import { type Flag, wholeNumber } from "../flags.ts";

/** A query, and how to print it. What is left out is off, or is decided by the paths and the terminal. */
export interface Command extends LineQuery {
  /** How often `-u` was given. */
  unrestricted?: number;
  /** No word of files that cannot be read, and no hints. */
  silent?: boolean;
  lineNumbers?: boolean;
  columns?: boolean;
  fileNames?: boolean;
  headings?: boolean;
  nulAfterPath?: boolean;
  color: "auto" | "always" | "never";
  headLimit: number;
  maxColumns: number;
}

export function commandOf(dialect: Command["dialect"]): Command {
  const { quit, count, split } = ON_NUL;
  const binary = dialect === "rg" ? { walked: quit, named: count } : { walked: split, named: split };
  const lists = { patterns: [], globs: [], types: [] };
  return { dialect, mode: "lines", ...lists, binary, color: "auto", symbols: true, headLimit: 200, maxColumns: 300 };
}

export function sets(names: string, change: Partial<Command>, help?: string): Flag<Command> {
  return { names, help, set: (command) => Object.assign(command, change) };
}

type Counted = "before" | "after" | "context" | "maxCount" | "maxDepth" | "headLimit" | "maxColumns";

export function counts(names: string, field: Counted, help?: string): Flag<Command> {
  return { names, value: "N", help, set: (command, value, name) => command[field] = wholeNumber(value, name) };
}

export function refuses(names: string, why: string): Flag<Command> {
  const set = (_: Command, __: string, name: string): never => {
    throw badInput(`${name} is not supported: ${why}`);
  };
  return { names, value: "[=VALUE]", valueIsOptional: true, set };
}

export function setColor(command: Command, value: string, name: string): void {
  const when = { "": "auto", tty: "auto", ansi: "always", yes: "always", no: "never" }[value] ?? value;
  if (when !== "auto" && when !== "always" && when !== "never") {
    const suggestion = suggestionFor(value, ["auto", "always", "never"]);
    const got = `"${excerpt(value, 60)}"${suggestion ? `; ${suggestion}` : ""}`;
    throw badInput(`the flag ${name} takes auto, always or never, but got ${got}`);
  }
  command.color = when;
}

export const NO_PCRE = "there is no look-around or backreference; match the neighbouring text, or search twice";

export const SHARED_FLAGS: Flag<Command>[] = [
  {
    names: "-e --regexp",
    value: "PATTERN",
    help: "A pattern. Repeats.",
    set: ({ patterns }, value) => patterns.push(value),
  },
  {
    names: "-f --file",
    value: "FILE",
    help: "Patterns, one a line; - is stdin.",
    set: ({ patterns }, file) => patterns.push({ file }),
  },
  sets("-F --fixed-strings", { fixed: true }, "Patterns are plain text."),
  sets("-i --ignore-case", { letterCase: "ignore" }, "Match either case."),
  sets("-x --line-regexp", { boundary: "line" }, "Whole lines only."),
  sets("-v --invert-match", { invert: true }, "Select the lines that do not match."),
  counts("-A --after-context", "after", "Lines after each match."),
  counts("-B --before-context", "before", "Lines before each match."),
  counts("-C --context", "context", "Lines around each match."),
  counts("-m --max-count", "maxCount", "Matching lines of each file."),
  sets("-a --text", { binary: { walked: ON_NUL.nothing, named: ON_NUL.nothing } }, "Search binary files as text."),
  sets("-o --only-matching", { onlyMatching: true }, "Print each match alone."),
  sets("-l --files-with-matches", { mode: "matching" }, "Print the paths that match."),
  sets("-q --quiet", { quiet: true }, "Print nothing, and stop at the first match."),
  sets("-n --line-number", { lineNumbers: true }, "Print line numbers."),
  sets("-H --with-filename", { fileNames: true }, "Print paths, even for one file."),
  sets("--column", { columns: true }, "Print columns, in bytes."),
  sets("--hidden", { hidden: true }, "Search hidden files too."),
  sets("--no-ignore", { noIgnore: true }, "Search ignored and pruned files too."),
  sets("--no-symbol", { symbols: false }, "Leave out the enclosing [symbol]."),
  counts("--head-limit", "headLimit", "Matching lines or paths to print. Default 200; 0 lifts it."),
  counts("-M --max-columns", "maxColumns", "Clip longer lines, in bytes. Default 300; 0 lifts it."),
  sets("--line-buffered", {}),
  sets("-V --version", { mode: "version" }),
  refuses("--null-data", "lines end in a newline"),
];
