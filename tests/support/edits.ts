// What the tests of edit and rollback share.
import fs from "node:fs";
import { openWorkspace, type Options, type Workspace } from "../../mod.ts";
import { withTree } from "./trees.ts";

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
    const inMemory = openWorkspace({ root, write: true, ...options });
    const open = () => inState ? openWorkspace({ root, write: true, stateDir, ...options }) : inMemory;
    return use({ root, stateDir, open, read: (name) => fs.readFileSync(`${root}/${name}`, "utf8") });
  });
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
