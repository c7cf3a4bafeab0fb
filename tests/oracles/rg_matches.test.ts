import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import * as fc from "fast-check";
import { patterns, runs, texts } from "../support/arbitraries.ts";
import { SLOW, tunedWorkspace } from "../support/internals.ts";
import { rg } from "../support/oracles.ts";
import { withTree } from "../support/trees.ts";

function matchesOfRg(root, { pattern, ignore_case, word, multiline }) {
  const flags = [ignore_case && "-i", word && "-w", multiline && "-U"].filter(Boolean);
  const { status, stdout, stderr } = rg(root, ["--json", "--sort=path", ...flags, "-e", pattern]);
  assert.ok(status < 2, String(stderr));
  return String(stdout).trim().split("\n").map((line) => JSON.parse(line)).filter(({ type }) => type === "match").map((
    { data },
  ) => data);
}

const contents = fc.record({ a: texts(), b: texts(), c: texts().map((text) => `${text}\n`) });

test("the same lines match, at the same columns, as for ripgrep", () => {
  const requests = fc.record({ pattern: patterns(), ignore_case: fc.boolean(), word: fc.boolean() });
  return fc.assert(
    fc.asyncProperty(
      requests,
      contents,
      fc.integer({ min: 1, max: 16 }),
      (request, files, chunkBytes) =>
        withTree(files, async (root) => {
          const wanted = matchesOfRg(root, request);
          for (const tuning of [{}, { chunkBytes }, SLOW]) {
            const { matches } = await tunedWorkspace({ root, threads: 1 }, tuning).grep(request);
            assert.deepEqual(
              matches.map(({ path, line, text }) => [path, line, text]),
              wanted.map(({ path, line_number, lines }) => [path.text, line_number, lines.text.replace(/\n$/, "")]),
            );
            // ripgrep gives no place for an empty match at the very end of a file.
            wanted.forEach(({ lines, submatches: [first] }, at) => {
              if (first) {
                assert.equal(
                  matches[at].column,
                  [...Buffer.from(lines.text).toString("utf8", 0, first.start)].length + 1,
                );
              }
            });
          }
        }),
    ),
    runs(500),
  );
});

test("a pattern that spans lines matches the same lines as for ripgrep", () => {
  // After a match, ripgrep's multi-line search forgets what came before, so there `^` and `\b` can hold wrongly.
  const heads = patterns().filter((pattern) => !/(?<!\[)\^|\\[bB<>]/.test(pattern));
  const requests = fc.record({
    pattern: fc.tuple(heads, patterns(["\\n"])).map((parts) => parts.join("\\n")),
    multiline: fc.constant(true),
  });
  return fc.assert(
    fc.asyncProperty(requests, contents, (request, files) =>
      withTree(files, async (root) => {
        const wanted = matchesOfRg(root, request).flatMap(({ path, line_number, lines }) =>
          lines.text.replace(/\n$/, "").split("\n").map((text, at) => `${path.text}:${line_number + at}:${text}`)
        );
        const { text, status } = await tunedWorkspace({ root, threads: 1 }, { chunkBytes: 5 }).grep(request);
        assert.deepEqual(status === "ok" ? text.split("\n") : [], wanted);
      })),
    runs(300),
  );
});
