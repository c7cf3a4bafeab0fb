// Cases in which the files say what must change: `«a»` is `a` before and the new name after, and `«a|b»` becomes `b`.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { openWorkspace } from "../../../mod.ts";
import { assertAnswer } from "../../support/cases.ts";
import { withTree } from "../../support/trees.ts";

const SAVES = [(text) => text, (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`];

function filesIn(root: string) {
  const names = fs.readdirSync(root, { recursive: true }).filter((name) => fs.statSync(path.join(root, name)).isFile());
  return Object.fromEntries(
    names.map((name) => [name.replaceAll(path.sep, "/"), fs.readFileSync(path.join(root, name), "utf8")]),
  );
}

/** With no `want`, the answer must be complete. One `rollback` must undo whatever was written. */
export function testRenames(cases: [name: string, files: object, request: object, want?: object, options?: object][]) {
  for (const [name, files, request, want = { status: "ok", complete: true }, options = {}] of cases) {
    test(name, async () => {
      for (const save of SAVES) {
        const treeOf = (pick) => {
          const filled = (text) => text.replace(/«([^»|]*)(?:\|([^»]*))?»/g, (_, old, fresh) => pick(old, fresh));
          return Object.fromEntries(Object.entries(files).map(([path, text]) => [filled(path), save(filled(text))]));
        };
        const [before, after] = [treeOf((old) => old), treeOf((_, fresh) => fresh ?? request.to)];
        await withTree(before, async (root) => {
          await using workspace = openWorkspace({ root, write: true, threads: 1, stateDir: null, ...options });
          const answer = await workspace.call("rename", request);
          assertAnswer(answer, want);
          assert.deepEqual(filesIn(root), after, answer.text);
          if (answer.status !== "ok" || request.dry_run) return;
          await workspace.rollback();
          assert.deepEqual(filesIn(root), before);
        });
      }
    });
  }
}

export const to = (symbol, to, more = {}) => ({ symbol, to, ...more });
export const refused = (...has) => ({ code: "EBADINPUT", has });
export const asks = (...has) => ({ status: "incomplete", complete: false, renamed: 0, has });
