import { ON_NUL } from "../../api/lines/query.ts";
import { type Flag, wholeNumber } from "../flags.ts";
import { type Command, NO_PCRE, refuses, setColor, sets, SHARED_FLAGS } from "./command.ts";

function names(flag: string, rule: (glob: string) => string, help: string): Flag<Command> {
  const set = (command: Command, value: string): void => {
    const filesOnly = flag !== "--exclude-dir";
    // A file that no glob matches is searched, unless the first of them is an --include.
    if (filesOnly) command.unmatched ??= flag === "--include" ? "unwanted" : "wanted";
    command.globs.push({ line: rule(value.replace(/^[!#]/, "\\$&")), filesOnly });
  };
  return { names: flag, value: "GLOB", help, set };
}

/** `-3` is `-C 3`. */
export function withContextFlags(args: string[]): string[] {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const isValue = (at: number): boolean => /^-\w*[efABCmM]$|^--regexp$/.test(args[at - 1] ?? "");
  return args.map((arg, at) =>
    at < end && /^-\d+$/.test(arg) && !isValue(at) ? `-C${wholeNumber(arg.slice(1), arg)}` : arg
  );
}

export const GREP_FLAGS: Flag<Command>[] = [
  ...SHARED_FLAGS,
  { names: "-w --word-regexp", help: "Whole words only.", set: (command) => command.boundary ??= "word" },
  sets("--no-ignore-case", { letterCase: undefined }),
  names("--include", (glob) => glob, "Only files whose names match. Repeats."),
  names("--exclude", (glob) => `!${glob}`, "No files whose names match. Repeats."),
  names("--exclude-dir", (glob) => `!${glob.replace(/\/*$/, "/")}`, "No folders whose names match. Repeats."),
  sets("-I", { binary: { walked: ON_NUL.quit, named: ON_NUL.quit } }, "Skip binary files."),
  {
    names: "-c --count",
    help: "Print each file's number of matching lines.",
    set: (command) => command.mode = command.mode === "lines" ? "count" : command.mode,
  },
  sets("-L --files-without-match", { mode: "notMatching" }, "Print the paths that do not match."),
  sets("-h --no-filename", { fileNames: false }, "No paths."),
  sets("-Z --null", { nulAfterPath: true }, "A NUL after each path."),
  sets("-s --no-messages", { silent: true }, "No word of unreadable files, and no hints."),
  sets("--silent", { quiet: true }),
  { names: "--color --colour", value: "[=WHEN]", valueIsOptional: true, help: "auto, always or never.", set: setColor },
  sets("-r -R -E -G", {}, "Change nothing: folders are always searched, and patterns are ripgrep's."),
  sets("--recursive --dereference-recursive --extended-regexp --basic-regexp", {}),
  sets("--help", { mode: "help" }, "Show this help."),
  refuses("-P --perl-regexp", NO_PCRE),
  refuses("-z", "lines end in a newline"),
];
