// What the tests of edit and rollback share.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { openWorkspace, type Options, type Workspace } from "../../mod.ts";
import { assertAnswer } from "./cases.ts";
import { needs } from "./needs.ts";
import { needsOfTree, withTree } from "./trees.ts";

export const THREE = "one\ntwo\nthree\n";
export const EDITED = "two\nthree\n";

/** An edit that turns each file from `THREE` to `EDITED`. */
export function editOf(names: string[], file_hash = "2543") {
  return { targets: names.map((path) => ({ path, file_hash, ops: "delete 1" })) };
}

export interface Project {
  root: string;
  stateDir: string;
  /** With a state folder, a new workspace each time, so that nothing rests on memory. */
  open(): Workspace;
  read(name: string): string;
}

/** Files that each hold `THREE`, in a workspace that may write. */
export function withProject<Result>(
  names: string[],
  { inState = false, ...options }: Options & { inState?: boolean },
  use: (project: Project) => Promise<Result>,
): Promise<Result> {
  return withTree(Object.fromEntries(names.map((name) => [name, THREE])), (root) => {
    const stateDir = `${root}/../state`;
    const inMemory = openWorkspace({ root, write: true, stateDir: null, ...options });
    const open = () => inState ? openWorkspace({ root, write: true, stateDir, ...options }) : inMemory;
    return use({ root, stateDir, open, read: (name) => fs.readFileSync(`${root}/${name}`, "utf8") });
  });
}

/** The paths of the undo records in a state folder, oldest first. */
export function recordsIn(stateDir: string): string[] {
  const folder = `${stateDir}/copies.dowse/edits`;
  return fs.existsSync(folder) ? fs.readdirSync(folder).sort().map((name) => `${folder}/${name}`) : [];
}

export const target = (ops, path = "a", file_hash = "2543") => ({ path, file_hash, ops });
export const edit = (...targets) => ({ tool: "edit", targets });
export const WRITE = { write: true };

export const HIDE = { ...WRITE, hide: [{ path: "a", lines: [{ start: 3, end: 3 }] }] };

export function runSteps(steps) {
  for (let pauses = 0;; pauses++) {
    const { done, value } = steps.next();
    if (done) return { value, pauses };
  }
}

/** Every entry under a folder: a file's bytes and mode, or what else it is. */
export function contentsOf(root: string) {
  return Object.fromEntries(
    fs.readdirSync(root, { recursive: true }).sort().map((name) => {
      const stat = fs.lstatSync(`${root}/${name}`);
      return [name, stat.isFile() ? [fs.readFileSync(`${root}/${name}`, "latin1"), stat.mode] : stat.isDirectory()];
    }),
  );
}

/** A case is a tree, requests in turn, and what is wanted of the last. Without `disk`, that must change nothing. */
export function testWrites(cases) {
  for (const [name, files, requests, { disk, ...want }, options] of cases) {
    test(name, needs(...needsOfTree(files)), () =>
      withTree(files, async (root) => {
        await using workspace = openWorkspace({ root, write: true, threads: 1, ...options });
        let before, answer;
        for (const { tool, ...args } of [requests].flat()) {
          before = contentsOf(root);
          answer = await workspace.call(tool, args);
        }
        assertAnswer(answer, want);
        if (!disk) assert.deepEqual(contentsOf(root), before);
        const textOf = (path) => fs.existsSync(`${root}/${path}`) ? fs.readFileSync(`${root}/${path}`, "utf8") : null;
        for (const [path, text] of Object.entries(disk ?? {})) assert.equal(textOf(path), text, path);
      }));
  }
}
