import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "../support/executable.ts";
import { hits, withTree } from "../support/trees.ts";

// deno-fmt-ignore
for (const [args, status, stdout, stderr = /^$/] of [
  ["glob *.ts", 0, /^a.ts\nd\/b.ts\n$/],
  ["glob * d --exclude *.md --hidden", 0, /^d\/.h\nd\/b.ts\n$/],
  ["--root d glob * --limit=1", 0, /^b.ts\n\[1 more/],
  ["glob *.rs", 1, /^no path matched \*.rs\n$/],
  ["tree d", 0, /^d\/\n├── b.ts\n└── c.md\n\n0 directories, 2 files\n$/],
  ["tree --no-include-files", 0, /1 directory, 0 files/],
  ["tree --include-files=false --max-depth 1", 0, /1 directory, 0 files/],
  ["tree --help", 0, /--max-depth N +Levels/],
  ["tree --max-dept 1", 2, /^$/, /nearest is --max-depth/],
  ["tree e", 2, /^$/, /^dowse tree: path e does not exist/],
  ["glob", 2, /^$/, /needs the field pattern/],
]) {
  test(`dowse ${args}`, () =>
    withTree(hits("a.ts", "d/b.ts", "d/c.md", "d/.h"), (cwd) => {
      const ran = run(args.split(" "), { cwd });
      assert.match(ran.stdout, stdout);
      assert.match(ran.stderr, stderr);
      assert.equal(ran.status, status);
    }));
}
