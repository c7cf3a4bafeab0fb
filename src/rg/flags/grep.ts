// GNU grep's flags.
import { type Flag, wholeNumber } from "../../command/flags.ts";
import { asByteString } from "../../util/bytes.ts";
import { badInput } from "../../util/errors.ts";
import { chooses, type Command, globs, refuses, selects, sets, takes } from "./command.ts";
import { setColor, SHARED_FLAGS } from "./shared.ts";

function syntax(names: string, change: Partial<Command>, help: string): Flag<Command> {
  const [own] = names.split(" ");
  const set = (command: Command): void => {
    const other = command.syntaxFlag ?? own;
    if (other !== own) throw badInput(`${other} and ${own} cannot be given together`);
    Object.assign(command, change, { syntaxFlag: own });
  };
  return { names, help, set };
}

/** GNU grep's own flags, whose long names may be abbreviated. */
export const GREP_FLAGS: Flag<Command>[] = [
  ...SHARED_FLAGS,
  syntax("-F --fixed-strings", { fixed: true }, "Patterns are plain text."),
  syntax("-E --extended-regexp", { syntax: "extended" }, "Patterns are POSIX extended ones, as in a|b."),
  syntax("-G --basic-regexp", { syntax: "basic" }, "They are basic ones, as in a\\|b. The default."),
  syntax("-P --perl-regexp", { syntax: "perl" }, "They are Perl's, without look-around and backreferences."),
  { names: "-w --word-regexp", help: "Whole words only.", set: (command) => command.boundary ??= "word" },
  sets("-y", { letterCase: "ignore" }),
  sets("--no-ignore-case", { letterCase: undefined }),
  sets("-v --invert-match", { invert: true }, "Select the lines that do not match."),
  {
    names: "-m --max-count",
    value: "N",
    help: "Matching lines of each file.",
    set: (command, value, name) =>
      command.maxCount = /^-0*[1-9]\d*$/.test(value) ? undefined : wholeNumber(value, name),
  },

  sets("-r --recursive", { folders: "recurse" }, "Search folders. Without --compat they always are."),
  sets("-R --dereference-recursive", { folders: "recurse", follow: true }, "Follow symbolic links too."),
  chooses("-d --directories", {
    read: { folders: "read" },
    recurse: { folders: "recurse" },
    skip: { folders: "skip" },
  }),
  chooses("-D --devices", { read: { skipsPipes: false }, skip: { skipsPipes: true } }),
  globs("--include", "--include", "Only files whose names match. Repeats."),
  globs("--exclude", "--exclude", "No files whose names match. Repeats."),
  globs("--exclude-from", "--exclude-from", "The same for each glob in this file."),
  globs("--exclude-dir", "--exclude-dir", "No folders whose names match. Repeats."),
  sets("-a --text", { binary: "text" }, "Search binary files as text."),
  sets("-I", { binary: "skip" }, "Skip binary files."),
  chooses(
    "--binary-files",
    { binary: { binary: undefined }, text: { binary: "text" }, "without-match": { binary: "skip" } },
    "binary, text as -a, or without-match as -I.",
  ),
  sets("-U --binary", {}),

  {
    names: "-c --count",
    help: "Print each file's number of matching lines.",
    set: (command) => command.mode = command.mode === "lines" ? "count" : command.mode,
  },
  selects("-L --files-without-match", "notMatching", "Print the paths that do not match."),
  sets("-b --byte-offset", { byteOffsets: true }, "Print offsets in the file, in bytes."),
  sets("-h --no-filename", { fileNames: false }, "No paths."),
  { names: "--label", value: "NAME", help: "What to call stdin.", set: (command, value) => command.label = value },
  sets("-Z --null", { nulAfterPath: true }, "A NUL after each path."),
  takes(
    "--group-separator",
    "TEXT",
    (command, value) => command.groupSeparator = asByteString(value),
    "Between groups of lines. Default --.",
  ),
  sets("--no-group-separator", { groupSeparator: null }, "Nothing between them."),
  sets("-s --no-messages", { silent: true }, "No word of unreadable files, and no hints."),
  sets("--silent", { quiet: true }),
  { names: "--color --colour", value: "[=WHEN]", valueIsOptional: true, help: "auto, always or never.", set: setColor },
  selects("--help", "help", "Show this help."),
  refuses("-z", "lines end in a newline"),
  refuses("-T --initial-tab", "fields are not lined up; leave it out"),
];
