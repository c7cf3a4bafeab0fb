// The flags that `dowse rg` and `dowse grep` share.
import { type Flag, wholeNumber } from "../../command/flags.ts";
import { type Command, counts, NO_IGNORE, oneOf, refuses, selects, sets, takes } from "./command.ts";

const OTHER_WHENS = new Map([
  ...["", "tty", "if-tty"].map((word) => [word, "auto"] as const),
  ...["ansi", "yes", "force"].map((word) => [word, "always"] as const),
  ...["no", "none"].map((word) => [word, "never"] as const),
]);

export function setColor(command: Command, value: string, name: string): void {
  const when = command.dialect === "grep" ? value.toLowerCase() : value;
  command.color = OTHER_WHENS.get(when) ?? oneOf(["auto", "always", "never"], when, name);
}

function context(names: string, field: "before" | "after" | "context", help: string): Flag<Command> {
  const set = (command: Command, value: string, name: string): Command =>
    Object.assign(command, { [field]: wholeNumber(value, name), passthru: false });
  return { names, value: "N", help, set };
}

/** The flags that both ripgrep and GNU grep have. */
export const SHARED_FLAGS: Flag<Command>[] = [
  takes("-e --regexp", "PATTERN", ({ patterns }, value) => patterns.push(value), "A pattern. Repeats."),
  takes("-f --file", "FILE", ({ patterns }, file) => patterns.push({ file }), "Patterns, one a line; - is stdin."),
  sets("-i --ignore-case", { letterCase: "ignore" }, "Match either case."),
  sets("-x --line-regexp", { boundary: "line" }, "Whole lines only."),
  context("-A --after-context", "after", "Lines after each match."),
  context("-B --before-context", "before", "Lines before each match."),
  context("-C --context", "context", "Lines around each match."),
  sets("-o --only-matching", { onlyMatching: true }, "Print each match alone."),
  selects("-l --files-with-matches", "matching", "Print the paths that match."),
  sets("-q --quiet", { quiet: true }, "Print nothing, and stop at the first match."),
  sets("-n --line-number", { lineNumbers: true }, "Print line numbers."),
  sets("-H --with-filename", { fileNames: true }, "Print paths, even for one file."),
  sets("--line-buffered", {}),
  selects("-V --version", "version"),
  refuses("--null-data", "lines end in a newline"),
];

/** The flags of both front ends that GNU grep lacks. */
export const OWN_FLAGS: Flag<Command>[] = [
  sets("--compat", {}, "Use the files and defaults of ripgrep or GNU grep, with no symbols, caps or hints."),
  sets("--column", { columns: true }, "Print columns, in bytes."),
  sets("--hidden", { hidden: true }, "Search hidden files too."),
  sets("--no-ignore", NO_IGNORE, "Search ignored and pruned files too."),
  sets("--no-symbol", { symbols: false }, "Leave out the enclosing [symbol]."),
  counts("--head-limit", "headLimit", "Matching lines or paths to print. Default 200; 0 means all."),
  counts("-M --max-columns", "maxColumns", "Clip longer lines, in bytes. Default 300; 0 means no limit."),
];
