// Suggestions for flags that exist only elsewhere: in ripgrep, GNU grep, the other front end, or as a tool's field.
import { OTHER_OPTIONS } from "../../api/other_names.ts";
import { lacking, oppositeOf, type OtherName, sameAs } from "../../util/suggestions.ts";

export const OTHER_FLAGS: OtherName[] = [
  sameAs("--regexp", "--pattern --query"),
  sameAs("--fixed-strings", "--literal"),
  sameAs("--ignore-case", "--case-insensitive"),
  sameAs("--word-regexp", "--whole-word"),
  sameAs("--head-limit", "--limit"),
  sameAs("--max-count", "--max-per-file"),
  sameAs("--max-filesize", "--max-file-bytes"),
  sameAs("--max-depth", "--depth"),
  sameAs("--quiet", "--silent"),
  lacking("--path", "give paths after the pattern"),

  // In dowse rg.
  sameAs("--glob", "--include"),
  sameAs("--glob", "--exclude --exclude-dir", "with ! before the glob"),
  sameAs("--null", "-Z"),
  lacking("--recursive -R", "leave it out: folders are always searched"),
  lacking("--extended-regexp", "leave it out: patterns are always extended"),

  // In dowse grep.
  sameAs("--include", "-g --glob --iglob"),
  sameAs("--include", "-t --type", "with a glob such as *.py"),
  sameAs("--exclude", "--type-not", "with a glob such as *.py"),
  sameAs("--null", "-0"),
  oppositeOf("--ignore-case", "--case-sensitive"),
  lacking(
    "--multiline --smart-case -S --json --files --replace --follow --max-depth --max-filesize --vimgrep --stats",
    "dowse rg can do that",
  ),

  ...OTHER_OPTIONS,
];
