// Nothing is left out without a word: the walker's account, and the hints that are drawn from it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import * as fc from "fast-check";
import { gitSource, grep, openWorkspace } from "../../mod.ts";
import { runs } from "../support/arbitraries.ts";
import { assertAnswer } from "../support/cases.ts";
import { disk, planWalk, Session, setUp, threadDisk, tunedWorkspace, Walker, wholeWalk } from "../support/internals.ts";
import { needs } from "../support/needs.ts";
import { withReplaced } from "../support/probes.ts";
import { hits, plantableHere, withTree } from "../support/trees.ts";

const WORD = "trésor";
const latin1 = (text) => Uint8Array.from(text, (char: string) => char.charCodeAt(0));

const FOLDERS = ["a", "b", ".h", "out", "node_modules", "sub"];
const CONTENTS = {
  "t.txt": (text) => text,
  ".dot": (text) => text,
  "i.log": (text) => text,
  "nul": (text) => `\0${text}`,
  "p.png": (text) => text,
  "big": (text) => text + "x\n".repeat(600),
  "old": (text) => latin1(`é${text}`),
  "locked": (text) => text,
};

const folders = fc.array(fc.constantFrom(...FOLDERS), { maxLength: 3 }).map((names) => names.join("/") + "/");
const files = fc.tuple(folders, fc.constantFrom(...Object.keys(CONTENTS)));

/** The word is in the first file. Where `isApart`, that lies outside the searched folder, and a link leads to it. */
const trees = fc.record({
  placed: fc.array(files, { minLength: 1, maxLength: 8 }),
  links: fc.array(fc.tuple(folders, fc.constantFrom("l", ".l", "l.log"), folders), { maxLength: 3 }),
  isApart: fc.boolean(),
  wayIn: fc.tuple(folders, fc.constantFrom("m", ".m"), fc.boolean()),
}).map(({ placed, links, isApart, wayIn }) => {
  const tree = { ".gitignore": "out/\n*.log\n", "in/sub/.git": "gitdir: nowhere\n" };
  const at = (top, folder) => `${top}/${folder}`.replace("//", "/");
  const up = (folder) => "../".repeat(folder.split("/").length - 1);
  for (const [folder, name] of placed.slice(1)) tree[at("in", folder) + name] = CONTENTS[name]("other\n");
  for (const [folder, name, to] of links) tree[at("in", folder) + name] = { link: up(at("in", folder)) + at("in", to) };
  const [folder, name] = placed[0];
  const holder = at(isApart ? "apart" : "in", folder) + name;
  tree[holder] = CONTENTS[name](`${WORD}\n`);
  const from = at("in", wayIn[0]);
  if (isApart) tree[from + wayIn[1]] = { link: up(from) + (wayIn[2] && name !== "locked" ? holder : "apart") };
  return { tree, holder };
});

/** The request that an answer advises, if any. */
function advised(request, { text }) {
  const named = /\(([^,)]+).*name one in path to search it/.exec(text)?.[1];
  if (named && !request.path.includes(named)) return { ...request, path: [...request.path, named] };
  const fields = Array.from(text.matchAll(/(hidden|no_ignore|follow): true/g), ([, field]) => [field, true]);
  if (fields.length === 0 && /set encoding/.test(text)) fields.push(["encoding", "latin1"]);
  const next = { ...request, ...Object.fromEntries(fields) };
  return JSON.stringify(next) === JSON.stringify(request) ? undefined : next;
}

const refusingLocked = (open) => (folder, name) => {
  if (name === "locked") throw Object.assign(new Error(), { code: "EACCES" });
  return open(folder, name);
};

test("after no match, taking the advice finds a word wherever it lies", needs("links"), async () => {
  const ways = new Set();
  const search = async ({ tree, holder }) => {
    await withTree(tree, async (root) => {
      await using workspace = tunedWorkspace({ root, threads: 1 }, { directDisk: false });
      let request = { pattern: WORD, path: ["in"], max_file_bytes: 1000 };
      let answer = await workspace.grep(request);
      while (answer.status === "no_match") {
        request = advised(request, answer);
        assert.ok(request, `no advice in: ${answer.text}`);
        answer = await workspace.grep(request);
      }
      for (const field of Object.keys(request)) ways.add(field);
      ways.add(answer.status);
      if (answer.status === "ok") assert.equal(fs.realpathSync(`${root}/${answer.files[0].path}`), `${root}/${holder}`);
      else assert.match(answer.text, /skipped \d+ paths?, (permission denied|over max_file_bytes)/);
    });
  };
  await withReplaced(disk, "open", refusingLocked, () => fc.assert(fc.asyncProperty(trees, search), runs(200)));
  for (const way of ["hidden", "no_ignore", "follow", "encoding", "ok", "incomplete"]) assert.ok(ways.has(way), way);
});

test("the walker tells of each entry of a folder that it enters exactly once", () => {
  const scopes = fc.record({ hidden: fc.boolean(), no_ignore: fc.boolean(), follow: fc.boolean() });
  const globs = fc.constantFrom(undefined, "*.txt", "in/a/**", "!b");
  return fc.assert(
    fc.asyncProperty(
      trees,
      scopes,
      globs,
      ({ tree }, scope, glob) =>
        withTree(plantableHere({ ...tree, "in/pipe": { fifo: true } }), async (root) => {
          const session = new Session(setUp({ root, threads: 1 }));
          const plan = await session.use((context) => planWalk(scope, { globs: { glob } }, context));
          const told = [];
          const entered = [""];
          let filtered = 0;
          const visitor = {
            file: ({ shown }) => told.push(shown) > 0,
            folder: ({ shown }) => (told.push(shown), entered.push(shown)),
            omitted: ({ shown }) => told.push(shown),
            unreadable: (shown) => told.push(shown),
            filtered: (count) => filtered += count,
            hasEnough: () => false,
          };
          Array.from(new Walker(plan, threadDisk({ follows: plan.follows })).walk(wholeWalk(plan), visitor));
          const entries = entered.flatMap((folder) => fs.readdirSync(`${root}/${folder}`).map((name) => folder + name));
          const names = new Set(told.map((path) => path.replace(/\/$/, "")));
          assert.equal(names.size, told.length);
          assert.equal(entries.filter((path) => !names.has(path)).length, filtered);
          assert.equal(told.length + filtered, entries.length);
          await session.close();
        }),
    ),
    runs(60),
  );
});

test("thousands of links that need no word do not crowd a hidden file out of the hints", async () => {
  for (const link of ["nowhere", "../plain", "/"]) {
    const links = Object.fromEntries(Array.from({ length: 2600 }, (_, at) => [`a/${at}`, { link }]));
    await withTree({ ...links, plain: "other\n", "z/.env": "hit other\n" }, async (root) => {
      for (const pattern of ["hit", "other"]) {
        assertAnswer(await grep({ pattern, follow: true }, { root }), { has: ["(z/.env), skipped as hidden"] });
      }
    });
  }
});

test("matches under many ignore rules do not crowd a hidden file out of the hints", () =>
  withTree({ ...hits("a", "b", "c", "d", ".h/e"), ".gitignore": "a\nb\nc\nd\n" }, async (root) => {
    assertAnswer(await grep({ pattern: "hit" }, { root }), { has: ["2 files match (.h/e, d)", "set hidden: true"] });
  }));

const git = (root, line) =>
  execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...line.split(" ")], {
    cwd: root,
    stdio: "ignore",
  });
const commit = (root) => ["init -q", "add -A", "commit -qm m"].forEach((line) => git(root, line));

test(
  "a revision names its submodules and its links",
  needs("git", "links"),
  () =>
    withTree({ ...hits("lib/a", ".h/lib/a"), "b.c": "x\n", "l": { link: "b.c" } }, async (root) => {
      for (const folder of ["/lib", "/.h/lib", ""]) commit(root + folder);
      await using workspace = openWorkspace({ source: gitSource({ rev: "HEAD", folder: root }) });
      assertAnswer(await workspace.grep({ pattern: "hit" }), {
        status: "incomplete",
        has: ["skipped 1 path, a submodule", ": lib/", "1 link was not read (l)", "(.h/lib/); set hidden: true"],
      });
      assertAnswer(await workspace.grep({ pattern: "hit", path: "b.c" }), { text: "nothing matched hit" });
    }),
);

test(
  "a sparse checkout earns a hint, unless it has all of the path",
  needs("git"),
  () =>
    withTree({ ...hits("gone/a"), "kept/b": "x\n" }, async (root) => {
      commit(root);
      git(root, "sparse-checkout set --cone kept");
      assertAnswer(await grep({ pattern: "hit" }, { root }), { status: "no_match", has: ["sparse checkout"] });
      assertAnswer(await grep({ pattern: "hit", path: "kept" }, { root }), { kinds: [] });
      git(root, "sparse-checkout disable");
      assertAnswer(await grep({ pattern: "miss" }, { root }), { kinds: [] });
    }),
);
