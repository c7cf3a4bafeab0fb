// Cases as data: a tree, a request and what must be seen. Each runs with the fast paths on, and again with them off.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import type { Options } from "../../mod.ts";
import { SLOW, tunedWorkspace } from "./internals.ts";
import { needs } from "./needs.ts";
import { type Files, needsOfTree, withTree } from "./trees.ts";

export const grep = (more = {}) => ({ tool: "grep", pattern: "hit", ...more });
export const glob = (pattern: string | string[], more = {}) => ({ tool: "glob", pattern, ...more });

/** What is wanted of an answer with a single match, which by default is at the start of the file `a`. */
export const oneMatch = (more) => ({ matches: [{ path: "a", line: 1, column: 1, ...more }] });

/**
 * Compares the given fields of an answer. It also knows `paths`, `kinds` (of notices), `code` and `field` (of an
 * error), `rows` (the text less notices), `lines` (of `read`), and `has` and `lacks`, which list substrings.
 */
export function assertAnswer(answer, { has = [], lacks = [], ...want }) {
  const messages = answer.notices.map(({ message }) => message);
  const lines = answer.text.split("\n");
  assert.deepEqual(lines.slice(lines.length - messages.length), messages);
  assert.ok(answer.text !== "" && answer.text.isWellFormed());
  assert.ok(Buffer.byteLength(messages.join("\n")) < 2000);
  const seen = {
    ...answer,
    rows: lines.slice(0, lines.length - messages.length),
    lines: lines.filter((line) => /^\d+:/.test(line)),
    paths: answer.files?.map(({ path }) => path),
    kinds: answer.notices.map(({ kind }) => kind),
    code: answer.error?.code,
    field: answer.error?.field,
  };
  const picked = Object.fromEntries(Object.keys(want).map((key) => [key, seen[key]]));
  assert.deepEqual(picked, want, `${JSON.stringify(picked)} in ${answer.text.slice(0, 500)}`);
  for (const part of has) assert.ok(answer.text.includes(part), `no ${part} in ${answer.text.slice(0, 2000)}`);
  for (const part of lacks) {
    assert.ok(!JSON.stringify(answer).includes(part), `${part} in ${answer.text.slice(0, 2000)}`);
  }
}

export type Case = [name: string, files: Files, request: Record<string, unknown>, want: object, options?: Options];

/**
 * `$ROOT` in a request, an option or what is wanted stands for the tree's folder. Tables are laid out by hand, since
 * `deno fmt` would give each value a line: the name, then the rest, with a break before `want` if it does not fit.
 * A case is skipped where its tree cannot be planted, or the machine lacks what `want` lists as `needs`.
 */
export function testCases(cases: Case[], { slow = true } = {}): void {
  for (const [name, files, request, { needs: wanted = [], ...want }, options = {}] of cases) {
    test(name, needs(...needsOfTree(files), ...wanted), () =>
      withTree(files, async (root) => {
        const filled = (value) => JSON.parse(JSON.stringify(value).replaceAll("$ROOT", root));
        const { tool, ...args } = filled(request);
        const answers = [];
        for (const tuning of slow ? [{}, SLOW] : [{}]) {
          await using workspace = tunedWorkspace({ root, threads: 1, ...filled(options) }, tuning);
          answers.push(await workspace.call(tool, args));
        }
        assertAnswer(answers[0], filled(want));
        if (slow) assert.deepEqual(answers[1], answers[0]);
      }));
  }
}
