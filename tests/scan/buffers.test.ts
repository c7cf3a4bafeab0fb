import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import * as fc from "fast-check";
import { memorySource } from "../../mod.ts";
import { patterns, runs, texts } from "../support/arbitraries.ts";
import { grep, testCases } from "../support/cases.ts";
import { LineBuffer, openBytes, SLOW, tunedWorkspace } from "../support/internals.ts";
import { Arena, TEXT_START } from "../support/matching.ts";
import { utf16 } from "../support/samples.ts";

const x = (count) => "x".repeat(count);

// deno-fmt-ignore
testCases([
  ["a line over 16 MiB ends the search of its file",
    { a: `hit\n${x(2 ** 24 + 1)}\nhit\n`, b: `${x(2 ** 24)}\nhit` }, grep(),
    {
      rows: ["a:1:hit", "b:2:hit"], complete: false,
      has: ["[stopped partway through a: a match below that point is not here]"],
    }],
  ["a file over 64 MiB is too large for a multi-line search",
    { a: Buffer.alloc(2 ** 26 + 1, "a\n") }, grep({ pattern: "a\\nb" }),
    { status: "incomplete", kinds: ["skipped"], has: ["64 MiB"] }],
], { slow: false });

test("the answer does not depend on buffer sizes or fast paths", () => {
  const requests = fc.record({
    pattern: patterns(["\\n", "\\r"]),
    before: fc.nat(3),
    after: fc.nat(3),
    limit: fc.nat(4),
    offset: fc.nat(2),
  });
  const contents = fc.tuple(texts(["\r\n", "\r"]), fc.constantFrom((text) => text, (text) => `\uFEFF${text}`, utf16))
    .map(([text, save]) => save(text));
  return fc.assert(
    fc.asyncProperty(
      requests,
      contents,
      contents,
      fc.integer({ min: 1, max: 20 }),
      async (request, a, b, chunkBytes) => {
        const ask = (tuning) => tunedWorkspace({ source: memorySource({ a, b }) }, tuning).call("grep", request);
        const wanted = await ask({});
        assert.deepEqual(await ask({ chunkBytes }), wanted);
        assert.deepEqual(await ask({ ...SLOW, chunkBytes }), wanted);
      },
    ),
    runs(400),
  );
});

test("a read never lands a few bytes further into its page than its source, and the lines come whole", () => {
  const content = Buffer.from(Array.from({ length: 9000 }, (_, line) => `${line}${x(line % 40)}\n`).join(""));
  const file = openBytes(content);
  const skews = [];
  let position = 0;
  const read = (bytes, at, length) => {
    const got = file.read(bytes, at, length);
    if (got > 0) skews.push((at - position) & 4095);
    position += got;
    return got;
  };
  const buffer = new LineBuffer({ ...file, read }, Arena.take(), 4096);
  const parts = [];
  do {
    Array.from(buffer.nextLines(false));
    parts.push(buffer.arena.bytes.slice(TEXT_START, buffer.end));
    buffer.dropLines();
  } while (!buffer.exhausted);
  assert.deepEqual(Buffer.concat(parts), content);
  assert.deepEqual(skews.filter((skew) => skew > 0 && skew < 32), []);
});
