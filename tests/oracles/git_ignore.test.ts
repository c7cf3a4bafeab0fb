import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { glob } from "../../mod.ts";
import { ignoreFiles, runs, trees } from "../support/arbitraries.ts";
import { git } from "../support/oracles.ts";
import { plant, withTree } from "../support/trees.ts";

test("glob lists the files that git ls-files lists", () =>
  fc.assert(
    fc.asyncProperty(trees(fc.constant(""), [".h"]), ignoreFiles(), ignoreFiles(), (files, exclude, global) =>
      withTree(files, async (root) => {
        git(root, "init", "-q", "--template=");
        git(root, "config", "core.excludesFile", `${root}/../global`);
        plant(root, { ".git/info/exclude": exclude, "../global": global });
        const wanted = git(root, "ls-files", "-z", "-o", "--exclude-standard").split("\0").slice(0, -1);
        const { files: found } = await glob({ pattern: "*", hidden: true }, { root });
        const listed = found.map(({ path }) =>
          path
        );
        assert.deepEqual(listed.sort(), wanted.sort());
      })),
    runs(400),
  ));
