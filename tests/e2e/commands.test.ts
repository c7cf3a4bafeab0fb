import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "../support/executable.ts";
import { hits, withTree } from "../support/trees.ts";

// deno-fmt-ignore
const COMMANDS = [
  ["dowse glob prints the paths that match",
    "glob *.ts", 0, /^a.ts\nd\/b.ts\n$/],
  ["dowse glob takes a folder, --exclude and --hidden",
    "glob * d --exclude *.md --hidden", 0, /^d\/.h\nd\/b.ts\n$/],
  ["dowse glob obeys --root and --limit",
    "--root d glob * --limit=1", 0, /^b.ts\n\[1 more/],
  ["dowse glob exits with 1 when no path matches",
    "glob *.rs", 1, /^no path matched \*.rs\n$/],
  ["a hint of dowse glob names flags",
    "glob *h", 1, /\(d\/.h\), skipped as hidden; set --hidden, or name one\]/],
  ["a hint of dowse tree names flags",
    "tree --pattern *.md --max-depth 1", 0, /no file down to --max-depth 1/],
  ["so does the way to the next page",
    "glob * --limit 1", 0, /\[for the next page: --offset 1\]/],
  ["dowse tree draws a folder",
    "tree d", 0, /^d\/\n├── b.ts\n└── c.md\n\n0 directories, 2 files\n$/],
  ["a flag is switched off by the prefix --no-",
    "tree --no-include-files", 0, /1 directory, 0 files/],
  ["a flag is switched off by the value false",
    "tree --include-files=false --max-depth 1", 0, /1 directory, 0 files/],
  ["dowse outline lists the files of a folder",
    "outline d", 0, /^d\/b.ts\nd\/c.md\n$/],
  ["dowse read shows the lines of a file",
    "read a.ts:1", 0, /a.ts#\w+\n1:hit\n$/],
  ["dowse read --help describes its flags",
    "read --help", 0, /--symbol TEXT +Only these/],
  ["--tools is refused where it would narrow nothing",
    "--tools read rg hit", 2, /--tools is not for rg/],
  ["--tools narrows the schema",
    "--tools read,status --lean schema", 0, /^(?![^]*"name": "grep")[^]*"name": "read"[^]*"name": "status"/],
  ["dowse tree --help describes its flags",
    "tree --help", 0, /--max-depth N +Levels/],
  ["an unknown flag of a tool is answered with the nearest known one",
    "tree --max-dept 1", 2, /^$/, /nearest is --max-depth/],
  ["dowse tree exits with 2 for a missing path",
    "tree e", 2, /^$/, /^dowse tree: path e does not exist/],
  ["dowse glob exits with 2 when it has no pattern",
    "glob", 2, /^$/, /a pattern is needed: dowse glob/],
  ["a bad value of a tool's flag is told by the flag's name",
    "tree --max-depth 51", 2, /^$/, /^dowse tree: --max-depth must be a whole number from 1 to 50/],
  ["another tool's name for a flag is answered with ours",
    "tree -L 2", 2, /^$/, /nearest is --max-depth/],
  ["a host's flag that is near to none is answered with --help",
    "--passthru", 2, /"unknown flag --passthru; --help lists the flags"/],
  ["an option's name is answered with its flag",
    "--spill-dir x", 2, /nearest is --spill"/],
  ["a bad value of a host's flag is told by the flag's name",
    "--threads 0", 2, /"--threads must be .*"field":"threads"/],
  ["a bad value of --freshness is too",
    "--freshness x", 2, /"--freshness must be /],
  ["another tool's name for a command is answered with ours",
    "ls", 2, /nearest is tree"/],
  ["a command that is near to none is answered with them all",
    "build", 2, /unknown command build; the commands are rg, grep/],
];

for (const [name, args, status, stdout, stderr = /^$/] of COMMANDS) {
  test(name, () =>
    withTree(hits("a.ts", "d/b.ts", "d/c.md", "d/.h"), (cwd) => {
      const ran = run(args.split(" "), { cwd });
      assert.match(ran.stdout, stdout);
      assert.match(ran.stderr, stderr);
      assert.equal(ran.status, status);
    }));
}
