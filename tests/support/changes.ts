// Random changes to a repository, made by another process, each followed at once by a request.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import process from "node:process";
import readline from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import * as fc from "fast-check";
import { openWorkspace } from "../../mod.ts";
import { joined, runs } from "./arbitraries.ts";
import { has } from "./needs.ts";
import { moduleUrl } from "./project.ts";
import { numbered, plant, withTree } from "./trees.ts";

export const WORDS = ["alpha", "ALPHA", "bravo", "kilos", "\u212ailoſ", "ÉTÉS", "étés", " ", "\n", "\r\n"];
export const PATTERNS = String.raw`alpha bravo|kilos (?i)kilos (?i)étés \w+bravo alpha\nbravo alpha.*bravo ^br[a-c]vo$
  (alpha)?kilos`.split(/\s+/);

const WEIGHTS = {
  write: 60,
  append: 20,
  disguise: 40,
  replace: 20,
  remove: 10,
  rename: 20,
  makeFolder: 20,
  moveFolder: 4,
  replaceFolder: 8,
  symlink: 4,
  hardLink: 8,
  hardLinkInNewFolder: 8,
  throughOutsideLink: 8,
  ignore: 10,
  exclude: 6,
  configure: 4,
  checkout: 6,
  flood: 2,
  replaceRoot: 1,
};

const places = fc.tuple(
  fc.constantFrom("", "d/", "d/e/", "g/", ".h/"),
  fc.constantFrom(...numbered(8), "x.log"),
).map((parts) => parts.join(""));

const requests = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({
      tool: fc.constant("grep"),
      pattern: fc.constantFrom(...PATTERNS),
      max_file_bytes: fc.constantFrom(0, 0, 0, 20),
      context: fc.constantFrom(0, 0, 1),
    }).chain((request) =>
      fc.constantFrom({}, {}, {}, { hidden: true }, { no_ignore: true }, { path: "d" }, { glob: "f00[0-3]" })
        .map((scope) => ({ ...request, ...scope }))
    ),
  },
  {
    weight: 1,
    arbitrary: fc.constantFrom({ tool: "glob", pattern: "*" }, { tool: "tree" }, { tool: "find", query: "bravo" }),
  },
);

/**
 * A repository with the branches `one` and `two`, and a file that has another name outside it. Without git it has only
 * the files, and the changes that need git are refused.
 */
export function withBranches(use) {
  return withTree({}, (root) => {
    const git = (line) =>
      has("git") &&
      execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...line.split(" ")], { cwd: root });
    plant(root, { ".git/info/": "" });
    git("init -q");
    for (const [at, branch] of ["one", "two"].entries()) {
      git(`checkout -qb ${branch}`);
      plant(root, Object.fromEntries(fc.sample(fc.tuple(places, joined(WORDS, 12)), { seed: at, numRuns: 50 })));
      for (const line of ["add -A", "commit -qm m"]) git(line);
    }
    plant(root, { "../outside": "alpha ".repeat(5), "linked/": "" });
    fs.linkSync(`${root}/../outside`, `${root}/linked/a`);
    return use(root);
  });
}

/** `ask` must answer as a workspace with no index does. Returns how often each kind of change was made. */
export async function assertFreshAmidChanges(root, ask, count, { without = [] } = {}) {
  const kinds = Object.entries(WEIGHTS).filter(([kind]) => !without.includes(kind));
  const changes = fc.oneof(...kinds.map(([kind, weight]) => ({ weight, arbitrary: fc.constant(kind) })));
  const steps = fc.sample(fc.tuple(changes, places, joined(WORDS, 12), places, requests), {
    ...runs(count),
    unbiased: true,
  });
  const flags = process.versions.deno ? ["run", "-A", "--quiet"] : [];
  const changer = spawn(process.execPath, [...flags, fileURLToPath(moduleUrl("tests/support/changer.ts")), root], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const outcomes = readline.createInterface({ input: changer.stdout })[Symbol.asyncIterator]();
  const made = Object.fromEntries(kinds.map(([kind]) => [kind, 0]));
  await using plain = openWorkspace({ root, threads: 1 });
  try {
    for (const [at, [change, path, text, other, { tool, ...args }]] of steps.entries()) {
      // The index gets time to take in files that it can then lose.
      if (at % 40 === 20) await sleep(130);
      changer.stdin.write(`${JSON.stringify([change, path, text, other])}\n`);
      const { value: outcome } = await outcomes.next();
      assert.ok(outcome, "the changer died");
      made[change] += Number(outcome === "done");
      const answer = await ask(tool, args);
      assert.deepEqual(answer, await plain.call(tool, args), `after step ${at}, ${change} ${path} ${other}`);
    }
  } finally {
    changer.stdin.end();
  }
  return made;
}
