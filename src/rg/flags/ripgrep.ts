// ripgrep's flags.
import { type Flag, wholeNumber } from "../../command/flags.ts";
import { asByteString } from "../../util/bytes.ts";
import { badInput } from "../../util/errors.ts";
import { excerpt } from "../../util/strings.ts";
import type { TypeChange } from "../search/query.ts";
import {
  chooses,
  type Command,
  counts,
  globs,
  ignoring,
  NO_IGNORE,
  oneOf,
  refuses,
  selects,
  sets,
  takes,
  toggles,
} from "./command.ts";
import { OWN_FLAGS, setColor, SHARED_FLAGS } from "./shared.ts";

const UNRESTRICTED: Partial<Command>[] = [NO_IGNORE, { hidden: true }, { binary: "search" }];
const MAX_THREADS = 256;
const ESCAPES: Record<string, string> = { 0: "\0", n: "\n", r: "\r", t: "\t", "\\": "\\" };

function types(names: string, flag: TypeChange["flag"], value: string, help: string): Flag<Command> {
  return takes(names, value, ({ types }, value) => types.push({ flag, value }), help);
}

function sorts(names: string, descending: boolean, help: string): Flag<Command> {
  const orders = (["modified", "accessed", "created"] as const).map((by) => [by, { order: { by, descending } }]);
  const path = { order: descending ? { by: "path", descending } as const : undefined };
  return chooses(names, { path, ...Object.fromEntries(orders), none: { order: undefined } }, help);
}

/** Resolves escapes such as `\t` and `\x1b`, and returns a byte string. */
function unescaped(value: string): string {
  return asByteString(value).replace(
    /\\(?:x([\da-fA-F]{2})|([0nrt\\]))/g,
    (_, hex, letter) => hex ? String.fromCharCode(parseInt(hex, 16)) : ESCAPES[letter],
  );
}

function separates(names: string, field: `${"group" | "match" | "context"}Separator`, help: string): Flag<Command> {
  return takes(names, "TEXT", (command, value) => command[field] = unescaped(value), help);
}

function setPathSeparator(command: Command, value: string, name: string): void {
  command.pathSeparator = unescaped(value) || undefined;
  if (unescaped(value).length > 1) throw badInput(`the flag ${name} takes one byte, but got "${excerpt(value, 60)}"`);
}

function sizeOf(value: string, flag: string): number {
  const [, number, unit] = /^(\d{1,15})([KMG]?)$/.exec(value) ?? [];
  if (!number) throw badInput(`the flag ${flag} takes a size such as 50K or 2M, but got "${excerpt(value, 60)}"`);
  return Number(number) * 1024 ** ["", "K", "M", "G"].indexOf(unit);
}

/** ripgrep's engines select a syntax here. `builtin` and `ripgrep` are values of the host's `--engine`. */
function setEngine(command: Command, value: string, name: string): void {
  const engine = oneOf(["default", "pcre2", "auto", "builtin", "ripgrep"], value, name);
  if (engine === "builtin" || engine === "ripgrep") command.host.options.engine = engine;
  else command.syntax = ({ default: undefined, pcre2: "perl", auto: "either" } as const)[engine];
}

function setUnrestricted(command: Command): void {
  command.unrestricted = (command.unrestricted ?? 0) + 1;
  if (command.unrestricted > UNRESTRICTED.length) throw badInput("-u can be given three times at most");
  Object.assign(command, UNRESTRICTED[command.unrestricted - 1]);
}

const MATCHING: Flag<Command>[] = [
  ...toggles("-F --fixed-strings", "fixed", "Patterns are plain text."),
  ...toggles("-P --pcre2", { syntax: "perl" }, "Patterns are PCRE2's, without look-around and backreferences."),
  ...toggles("--auto-hybrid-regex", { syntax: "either" }),
  takes("--engine", "NAME", setEngine),
  ...toggles("--no-unicode", "noUnicode", "Classes and letter case know only ASCII."),
  ...toggles("--no-pcre2-unicode", "noUnicode"),
  sets("-s --case-sensitive", { letterCase: undefined }, "Match case exactly, as by default."),
  sets("-S --smart-case", { letterCase: "smart" }, "Match either case if the pattern is all lowercase."),
  sets("-w --word-regexp", { boundary: "word" }, "Whole words only."),
  ...toggles("-v --invert-match", "invert", "Select the lines that do not match."),
  ...toggles("-U --multiline", "multiline", "A match may span lines."),
  ...toggles("--multiline-dotall", "dotAll", "With -U, . matches a newline too."),
  counts("-m --max-count", "maxCount", "Matching lines of each file."),
  ...toggles("--crlf", "crlf", "CRLF ends a line."),
  takes(
    "-E --encoding",
    "NAME",
    (command, value) => command.encoding = value === "auto" ? undefined : value,
    "Of files with no BOM, such as latin1. none reads bytes as they are.",
  ),
  sets("--no-encoding", { encoding: undefined }),
  ...toggles("-a --text", { binary: "text" }, "Search binary files as text."),
  ...toggles("--binary", { binary: "search" }),
  ...toggles("--mmap", "maps"),
];

const FILES: Flag<Command>[] = [
  globs("-g --glob", "--glob", "Only paths that match, even ignored ones; ! excludes. Repeats."),
  globs("--iglob", "--iglob", "As -g, in either case."),
  ...toggles("--glob-case-insensitive", "globsFoldCase", "Every -g is an --iglob."),
  types("-t --type", "--type", "TYPE", "Only files of this type. Repeats."),
  types("-T --type-not", "--type-not", "TYPE", "No files of this type. Repeats."),
  types("--type-add", "--type-add", "TYPE:GLOB", "Add a glob to a type. Repeats."),
  types("--type-clear", "--type-clear", "TYPE", "Forget a type's globs."),
  {
    names: "-u --unrestricted",
    help: "Once is --no-ignore, twice adds --hidden, three times binary files.",
    set: setUnrestricted,
  },
  sets("-.", { hidden: true }),
  sets("--no-hidden", { hidden: false }),
  sets("--ignore", ignoring(false)),
  ...toggles("--no-ignore-vcs", "noIgnoreVcs", "Use none of git's ignore rules."),
  ...toggles("--no-ignore-dot", "noIgnoreDot", "Use no .ignore file or its like."),
  ...toggles("--no-ignore-parent", "noIgnoreParent", "Use no ignore file above the paths."),
  ...toggles("--no-ignore-global", "noIgnoreGlobal", "Do not use git's global excludes."),
  ...toggles("--no-ignore-exclude", "noIgnoreExclude", "Do not use .git/info/exclude."),
  takes("--ignore-file", "FILE", ({ ignoreFiles }, value) => ignoreFiles.push(value), "More ignore rules. Repeats."),
  ...toggles("--no-ignore-files", "noIgnoreFiles", "Use no --ignore-file."),
  ...toggles("--ignore-file-case-insensitive", "ignoreFoldsCase"),
  ...toggles("--require-git", "requiresGit", "Use git's ignore rules only inside a repository."),
  ...toggles("-L --follow", "follow", "Follow symbolic links."),
  counts("-d --max-depth --maxdepth", "maxDepth", "Levels to go down."),
  takes(
    "--max-filesize",
    "SIZE",
    (command, value, name) => command.maxFileBytes = sizeOf(value, name),
    "Skip larger files, such as 2M.",
  ),
  sorts("--sort", false, "path, as by default, or modified, accessed or created."),
  sorts("--sortr", true, "The same, from last to first."),
  sets("--sort-files --no-sort-files", { order: undefined }),
];

const MODES: Flag<Command>[] = [
  selects("-c --count", "count", "Print each file's number of matching lines."),
  selects("--count-matches", "countMatches", "Print each file's number of matches."),
  ...toggles("--include-zero", "includeZero", "Count the files with no match too."),
  selects("--files-without-match", "notMatching", "Print the paths that do not match."),
  selects("--files", "files", "Print the paths that would be searched."),
  selects("--json", "json", "Print ripgrep's JSON events."),
  { names: "--no-json", set: (command) => command.mode = command.mode === "json" ? "lines" : command.mode },
  selects("--type-list", "types", "Print the file types."),
  ...toggles("--stats", "stats", "End with the totals."),
];

const PRINTING: Flag<Command>[] = [
  takes(
    "-r --replace",
    "TEXT",
    (command, value) => command.replacement = value,
    "Print this for each match; $1 and ${name} are groups. No file changes.",
  ),
  sets(
    "--passthru --passthrough",
    { passthru: true, before: undefined, after: undefined, context: undefined },
    "Print the lines that do not match too.",
  ),
  ...toggles("--trim", "trim", "Leave out the blanks that open a line."),
  sets("-N --no-line-number", { lineNumbers: false }, "No line numbers."),
  sets("--no-column", { columns: false }, "No columns."),
  ...toggles("-b --byte-offset", "byteOffsets", "Print offsets in the file, in bytes."),
  sets("-I --no-filename", { fileNames: false }, "No paths."),
  sets("-0 --null", { nulAfterPath: true }, "A NUL after each path."),
  sets("--heading", { headings: true }, "Each path above its lines, as on a terminal."),
  sets("--no-heading", { headings: false }, "The path on each line."),
  sets("--vimgrep", { vimgrep: true }, "A line for each match."),
  sets("-p --pretty", { color: "always", headings: true, lineNumbers: true }, "Print as on a terminal."),
  takes("--color", "WHEN", setColor, "auto, always or never."),
  takes("--colors", "SPEC", ({ styles }, value) => styles.push(value), "Such as match:fg:blue. Repeats."),
  takes("--hyperlink-format", "FORMAT", (command, value) => command.hyperlinks = value !== "" && value !== "none"),
  separates("--context-separator", "groupSeparator", "Between groups of lines. Default --."),
  sets("--no-context-separator", { groupSeparator: null }),
  separates("--field-match-separator", "matchSeparator", "Between the fields of a matching line. Default :."),
  separates("--field-context-separator", "contextSeparator", "Between those of a line of context. Default -."),
  takes("--path-separator", "BYTE", setPathSeparator, "In place of / in paths."),
  ...toggles("--max-columns-preview", "previewsLongLines"),
  ...toggles("--no-messages", "silent"),
  ...toggles("--no-ignore-messages", "silentOnIgnoreFiles"),
];

/** Accepted and ignored: they tune ripgrep's internals, or turn off something that is never on. */
const WITHOUT_EFFECT: Flag<Command>[] = [
  takes("--dfa-size-limit --regex-size-limit", "SIZE", (_, value, name) => sizeOf(value, name)),
  takes("--pre-glob --hostname-bin", "TEXT", () => {}),
  sets("--no-line-buffered --block-buffered --no-block-buffered --debug --trace", {}),
  sets("--no-pre --no-search-zip --no-one-file-system", {}),
];

export const RG_FLAGS: Flag<Command>[] = [
  ...SHARED_FLAGS,
  ...MATCHING,
  ...FILES,
  ...MODES,
  ...PRINTING,
  ...OWN_FLAGS,
  takes(
    "-j --threads",
    "N",
    ({ host }, value, name) => host.options.threads = Math.min(wholeNumber(value, name), MAX_THREADS) || undefined,
    "0, as by default, means the cores.",
  ),
  sets("--no-config", {}, "With --compat, do not read RIPGREP_CONFIG_PATH."),
  selects("-h --help", "help", "Show this help."),
  ...WITHOUT_EFFECT,
  refuses("-z --search-zip --pre", "files are searched as they are; pipe the text in"),
  refuses("--stop-on-nonmatch", "-m N stops after N matching lines"),
  refuses("--one-file-system", "leave a mount out with -g '!PATH'"),
  refuses("--generate", "there is no manual page or completion script; --help lists the flags"),
  refuses("--pcre2-version", "-P translates a pattern, and uses no PCRE2"),
];
