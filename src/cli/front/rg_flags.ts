import { expandBraces, fileTypes, globsOfType, ON_NUL } from "../../api/lines/query.ts";
import { badInput } from "../../util/errors.ts";
import { excerpt } from "../../util/strings.ts";
import type { Flag } from "../flags.ts";
import { type Command, counts, NO_PCRE, refuses, setColor, sets, SHARED_FLAGS } from "./command.ts";

const UNRESTRICTED: Partial<Command>[] = [{ noIgnore: true }, { hidden: true }, {
  binary: { walked: ON_NUL.split, named: ON_NUL.count },
}];

function globs(names: string, foldsCase: boolean, help: string): Flag<Command> {
  const set = (command: Command, value: string, name: string): void => {
    command.globs.push(...expandBraces(value, name).map((line) => ({ line, foldsCase })));
    // As in ripgrep, those of --iglob come last, and so win.
    command.globs.sort((a, b) => Number(a.foldsCase) - Number(b.foldsCase));
    if (!/^[!#]|^$/.test(value)) command.unmatched = "unwanted";
  };
  return { names, value: "GLOB", help, set };
}

function types(names: string, sign: string, help: string): Flag<Command> {
  const set = ({ types }: Command, value: string): unknown =>
    types.push(...(value === "all" ? [...fileTypes().values()].flat() : globsOfType(value)).map((glob) => sign + glob));
  return { names, value: "TYPE", help, set };
}

function setMaxFileBytes(command: Command, value: string, name: string): void {
  const [, number, unit] = /^(\d{1,12})([KMG]?)$/.exec(value) ?? [];
  if (!number) throw badInput(`the flag ${name} takes a size such as 50K or 2M, but got "${excerpt(value, 60)}"`);
  command.maxFileBytes = Number(number) * 1024 ** ["", "K", "M", "G"].indexOf(unit);
}

function checkOrder(_: Command, value: string, name: string): void {
  if (value === "path" || value === "none") return;
  throw badInput(
    `${name} ${excerpt(value, 60)} is not supported: the order is always path; try dowse glob --sort modified`,
  );
}

export const RG_FLAGS: Flag<Command>[] = [
  ...SHARED_FLAGS,
  sets("-s --case-sensitive", { letterCase: undefined }, "Match case exactly, as by default."),
  sets("-S --smart-case", { letterCase: "smart" }, "Match either case if the pattern is all lowercase."),
  sets("-w --word-regexp", { boundary: "word" }, "Whole words only."),
  sets("-U --multiline", { multiline: true }, "A match may span lines."),
  sets("--multiline-dotall", { dotAll: true }, "With -U, . matches a newline too."),
  sets("--crlf", { crlf: true }, "CRLF ends a line."),
  globs("-g --glob", false, "Only paths that match, even ignored ones; ! excludes. Repeats."),
  globs("--iglob", true, "As -g, in either case."),
  types("-t --type", "", "Only files of this type. Repeats."),
  types("-T --type-not", "!", "No files of this type. Repeats."),
  {
    names: "-u --unrestricted",
    help: "Once is --no-ignore, twice adds --hidden, three times binary files.",
    set(command) {
      command.unrestricted = (command.unrestricted ?? 0) + 1;
      if (command.unrestricted > UNRESTRICTED.length) throw badInput("-u can be given three times at most");
      Object.assign(command, UNRESTRICTED[command.unrestricted - 1]);
    },
  },
  sets("-L --follow", { follow: true }, "Follow symbolic links."),
  counts("-d --max-depth --maxdepth", "maxDepth", "Levels to go down."),
  { names: "--max-filesize", value: "SIZE", help: "Skip larger files, such as 2M.", set: setMaxFileBytes },
  {
    names: "-r --replace",
    value: "TEXT",
    help: "Print this for each match; $1 and ${name} are groups. No file changes.",
    set: (command, value) => command.replacement = value,
  },
  sets("-c --count", { mode: "count" }, "Print each file's number of matching lines."),
  sets("--count-matches", { mode: "countMatches" }, "Print each file's number of matches."),
  sets("--files-without-match", { mode: "notMatching" }, "Print the paths that do not match."),
  sets("--files", { mode: "files" }, "Print the paths that would be searched."),
  sets("--json", { mode: "json" }, "Print ripgrep's JSON events."),
  sets("--type-list", { mode: "types" }, "Print the file types."),
  sets("-N --no-line-number", { lineNumbers: false }, "No line numbers."),
  sets("--no-column", { columns: false }, "No columns."),
  sets("-I --no-filename", { fileNames: false }, "No paths."),
  sets("-0 --null", { nulAfterPath: true }, "A NUL after each path."),
  sets("--heading", { headings: true }, "Each path above its lines, as on a terminal."),
  sets("--no-heading", { headings: false }, "The path on each line."),
  sets("--vimgrep", { vimgrep: true }, "A line for each match."),
  { names: "--color", value: "WHEN", help: "auto, always or never.", set: setColor },
  { names: "--sort", value: "path", help: "Changes nothing: the order is always path.", set: checkOrder },
  sets("-h --help", { mode: "help" }, "Show this help."),
  sets("-.", { hidden: true }),
  sets("--no-hidden", { hidden: false }),
  sets("--binary", UNRESTRICTED[2]),
  sets("--no-messages", { silent: true }),
  sets("--no-config --no-require-git --sort-files --max-columns-preview --no-mmap", {}),
  { names: "-j --threads", value: "N", set() {} },
  refuses("-P --pcre2", NO_PCRE),
  refuses("-z --search-zip --pre", "files are searched as they are; pipe the text in"),
  refuses("-E --encoding", "a BOM selects UTF-16, and all else is searched as it is"),
  refuses("--sortr", "the order is always path"),
];
