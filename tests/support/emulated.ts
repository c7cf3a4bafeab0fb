// Runs a command line through ripgrep or GNU grep and through its stand-in, and makes random ones.
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { joined } from "./arbitraries.ts";
import { run, runProgram } from "./executable.ts";
import { RG } from "./oracles.ts";

/** Times differ from run to run, and GNU grep walks in the order of the disk. */
function steady(stdout: string, sortsLines: boolean): string {
  const timeless = stdout.replace(/^[\d.]+ seconds/gm, "seconds").replace(/"(secs|nanos|human)":[^,}]+/g, "$1");
  return sortsLines ? timeless.split("\n").sort().join("\n") : timeless;
}

/** The stdout and exit code of the stand-in, and then of the namesake. */
export function outcomes(name: string, args: string[], { env, sortsLines = false, ...options }) {
  const settings = { ...options, encoding: "latin1", env: { LC_ALL: "C.UTF-8", ...env } };
  const wanted = runProgram([...name === "rg" ? [RG, "--sort=path"] : [name], ...args], settings);
  return [run(["--compat", name, ...args], settings), wanted]
    .map(({ stdout, status }) => ({ stdout: steady(stdout, sortsLines), status }));
}

function listOf(text: string): string[][] {
  return text.trim().split(/,\s+/).map((entry) => entry.split(" "));
}

/** Each entry is one or more words of a command line. Those that leave the order open set it again. */
export const RG_FLAGS = {
  matching: listOf(String.raw`-e b, --regexp=foo, -f patterns, --file patterns, -s, --case-sensitive, -i, --ignore-case,
    -S, --smart-case, --crlf, --no-crlf, -F, --fixed-strings, --no-fixed-strings, -v, --invert-match, --no-invert-match,
    -x, --line-regexp, -w, --word-regexp, -m1, --max-count=2, -m0, -U, --multiline, --no-multiline, --multiline-dotall,
    --no-multiline-dotall, --no-unicode, --unicode, --no-pcre2-unicode, --pcre2-unicode, -P, --pcre2, --no-pcre2,
    --engine=auto, --engine default, --engine=pcre2, --auto-hybrid-regex, --no-auto-hybrid-regex, -a, --text, --no-text,
    --binary, --no-binary, -E latin1, --encoding=none, -E=utf-16le, -E auto, --no-encoding, --mmap, --no-mmap`),
  files: listOf(
    `-L, --follow, --no-follow, -g *.c, --glob=!d, -g d/**, -g *.{log,md}, -g !.git/*, -g *.C, -g [, -g /a.c,
    --iglob *.C, --glob-case-insensitive, --no-glob-case-insensitive, -., --hidden, --no-hidden, --ignore-file rules,
    --ignore-file missing, --ignore-file-case-insensitive, --no-ignore-file-case-insensitive, -d1, --max-depth=0,
    --maxdepth 2, --max-filesize 20, --no-ignore, --ignore, --no-ignore-dot, --ignore-dot, --no-ignore-exclude,
    --ignore-exclude, --no-ignore-files, --ignore-files, --no-ignore-global, --ignore-global, --no-ignore-parent,
    --ignore-parent, --no-ignore-vcs, --ignore-vcs, --no-require-git, --require-git, -t c, --type=md, -T c, -tall,
    --type-not log, --type-add c:*.md, --type-add x:include:c,md -tx, --type-clear c, -u, -uu, -uuu, --unrestricted,
    --sort modified, --sortr=modified, --sort accessed, --sortr path, --sort=none --sort=path, --sort-files,
    --no-sort-files --sort-files, --no-one-file-system`,
  ),
  printing: listOf(
    String.raw`-A1, --after-context=2, -B2, --before-context 1, -C1, --context=0, -A=1, -b, --byte-offset,
    --no-byte-offset, --color always, --color=always, --color=ansi, --color never, --color=auto, --colors match:none,
    --colors path:fg:0x33,200,1, --colors line:style:intense, --colors column:bg:blue, --colors highlight:bg:17,
    --colors match:style:nobold --colors match:style:underline, --column, --no-column, --context-separator=\t=,
    --context-separator=, --no-context-separator, --field-context-separator=\x7c, --field-match-separator=é\0,
    --heading, --no-heading, -n, --line-number, -N, --no-line-number, -M3, --max-columns=6, -M0,
    -M4 --max-columns-preview,
    --no-max-columns-preview, -0, --null, -o, --only-matching, --path-separator=+, --passthru, --passthrough, -p,
    --pretty, -r <$1|$0>, --replace=X, --trim, --no-trim, --vimgrep, -H, --with-filename, -I, --no-filename,
    --hyperlink-format=none`,
  ),
  modes: listOf(`-q, --quiet, -c, --count, --count-matches, -l, --files-with-matches, --files-without-match, --json,
    --json, --no-json, --include-zero, -c --include-zero, --no-include-zero, --stats, --stats, --no-stats, --files,
    --type-list`),
  others: listOf(`--dfa-size-limit=1M, --regex-size-limit 10M, -j1, --threads 4, -j0, --block-buffered, --line-buffered,
    --no-block-buffered, --no-line-buffered, --hostname-bin=hostname, --pre-glob=*.c, --no-pre, --no-search-zip,
    --debug, --trace, --no-ignore-messages, --ignore-messages, --no-messages, --messages, --no-config`),
};

export const GREP_FLAGS = {
  matching: listOf(
    `-E, --extended-regexp, -F, --fixed-strings, -G, --basic-regexp, -P, --perl-regexp, -e b, --regexp=foo,
    -f patterns, --file=patterns, -i, --ignore-case, -y, --no-ignore-case, -w, --word-regexp, -x, --line-regexp, -v,
    --invert-match, --inv, -m1, --max-count=2, -m0, -m -1, --binary-files=binary, --binary-files text, -a, --text, -I,
    --binary-files=without-match, -U, --binary`,
  ),
  files: listOf(`-d skip, --directories=recurse, -d read, -D skip, --devices=read, -r, -r, -r, --recursive, -R,
    --dereference-recursive, --include=*.c, --include f.[a-c], --exclude=a*, --exclude=d/e/*, --exclude-from=rules,
    --exclude-dir=e, --exclude-dir d/`),
  printing: listOf(`-b, --byte-offset, -n, --line-number, --line-buffered, -H, --with-filename, -h, --no-filename,
    --label=in, -o, --only-matching, -Z, --null, -B2, --before-context=1, -A1, --after-context 2, -C1, --context=0, -1,
    -n2, --group-separator==, --group-separator=, --no-group-separator, --color=always, --colour=always, --color`),
  modes: listOf(`-s, --no-messages, -q, --quiet, --silent, -L, --files-without-match, -l, --files-with-matches, -c,
    --count`),
};

export function someOf(groups: Record<string, string[][]>, maxLength = 6) {
  const entry = fc.oneof(...Object.values(groups).map((entries) => fc.constantFrom(...entries)));
  return fc.array(entry, { maxLength, size: "max" });
}

const WORDS = ["a", "ab", "b", "A", "foo", "Foo", "é", " ", " ", "\t", "-", "\n", "\n", "\n"];

/** In `more`, `%` stands for a byte that is not UTF-8. */
export function texts(more: string[] = []) {
  return joined([...WORDS, ...more], 24)
    .map((text) => Buffer.from(Buffer.from(text).toString("latin1").replaceAll("%", "\xff"), "latin1"));
}

const POSIX_ATOMS = String.raw`a b a b c A é . \. - , 1 \w \W \s \S [ab] [^a] [a-c] []a] [^]a] [a\] [a-] [[:upper:]]
  [[:alpha:]_] [[:digit:][:punct:]] [[=a=]] [[.-.]] \, \* \[ \\ \^ \$`.split(/\s+/);
const POSIX_LOOKS = String.raw`^ $ \< \> \b \B`.split(" ");

/** Well-formed in one syntax. What is an operator only in the other one is text. */
export function posixPatterns(isBasic: boolean) {
  const mark = (text: string, isMarked = isBasic) => isMarked ? text.replace(/[(){}|+?]/g, "\\$&") : text;
  const repeats = ["*", "+", "?", "{2}", "{0,2}", "{,1}", "{1,}"].map((repeat) => mark(repeat));
  const atom = fc.constantFrom(...POSIX_ATOMS, ...[..."(){}|+?"].map((char) => mark(char, !isBasic)));
  return fc.letrec((tie) => ({
    group: fc.array(tie("branch"), { minLength: 1, maxLength: 3 })
      .map((branches) => mark("(") + branches.join(mark("|")) + mark(")")),
    piece: fc.tuple(
      fc.oneof({ maxDepth: 2 }, { weight: 4, arbitrary: atom }, { weight: 1, arbitrary: tie("group") }),
      fc.constantFrom("", "", "", "", "", "", ...repeats),
    ).map((parts) => parts.join("")),
    branch: fc.array(tie("piece"), { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join("")),
    top: fc.array(
      fc.tuple(
        ...[0, 1, 2].map((at) => at === 1 ? tie("branch") : fc.constantFrom(...Array(12).fill(""), ...POSIX_LOOKS)),
      ),
      { minLength: 1, maxLength: 2 },
    ).map((branches) => branches.map((parts) => parts.join("")).join(mark("|"))),
  })).top;
}

/** Any run of characters that may mean something, which is often no pattern at all. */
export function posixNoise() {
  return joined([..."ab.*+?|(){}[]^$,-1:", ...String.raw`\( \) \{ \} \| \+ \? [:alpha:] a b`.split(" ")], 6, 1);
}
