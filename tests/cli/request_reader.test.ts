import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import * as fc from "fast-check";
import { DowseError } from "../../mod.ts";
import { joined, runs } from "../support/arbitraries.ts";
import { MAX_REQUEST_BYTES, RequestReader } from "../support/internals.ts";

function read(input, chunkBytes = Infinity) {
  const reader = new RequestReader();
  const bytes = Buffer.from(input);
  const requests = [];
  for (let at = 0; at < bytes.length; at += chunkBytes) {
    requests.push(...reader.push(bytes.subarray(at, at + chunkBytes)));
  }
  return [...requests, ...reader.end()];
}

const outline = (requests) => requests.map((request) => request instanceof DowseError ? request.code : request);

test("requests are read whole, however they are printed and cut", () => {
  const requests = fc.array(fc.dictionary(fc.string(), fc.jsonValue(), { noNullPrototype: true }), { maxLength: 3 });
  return fc.assert(
    fc.asyncProperty(
      requests,
      fc.nat(2),
      fc.constantFrom("\n", "\r\n"),
      fc.integer({ min: 1, max: 40 }),
      (sent, indent, lineEnd, chunk) => {
        const text = sent.map((request) => JSON.stringify(request, null, indent)).join("\n\n").replaceAll(
          "\n",
          lineEnd,
        );
        assert.equal(JSON.stringify(read(`\uFEFF${text}`, chunk)), JSON.stringify(sent));
      },
    ),
    runs(300),
  );
});

test("a whole request is read without waiting for a newline", () => {
  assert.deepEqual(new RequestReader().push(Buffer.from('{"a": "}"}')), [{ a: "}" }]);
  assert.deepEqual(new RequestReader().push(Buffer.from('{"a": "}')), []);
});

test("the request after a malformed one is still read", () => {
  const malformed = [
    '{"a": "b',
    "[1]",
    "grep x",
    '{\n  "a": 1,',
    '{\n  "a": [1,\n}',
    "[".repeat(300),
    Buffer.from([0x7b, 0xff, 0x7d]),
  ];
  for (const bad of malformed) {
    const input = Buffer.concat([Buffer.from(bad), Buffer.from('\n{"b": 2}\n')]);
    assert.deepEqual(outline(read(input)), ["EBADINPUT", { b: 2 }]);
  }
  assert.match(read('{"pattern": "\\w"}')[0].message, /backslash/);
});

test("a request over 16 MiB is refused before it ends", () => {
  const reader = new RequestReader();
  assert.match(reader.push(Buffer.from(`{"a": "${"x".repeat(MAX_REQUEST_BYTES)}`))[0].message, /16 MiB/);
  assert.deepEqual(reader.push(Buffer.from('"}\n{"b": 2}\n')), [{ b: 2 }]);
});

test("garbage as a request gives only typed errors", () => {
  const garbage = fc.oneof(fc.uint8Array(), joined([...'{}[]":,\\\n a1', "null", "{\n"], 30));
  return fc.assert(
    fc.asyncProperty(garbage, fc.integer({ min: 1, max: 9 }), (input, chunk) => {
      for (const request of outline(read(input, chunk))) {
        assert.ok(request === "EBADINPUT" || request.constructor === Object);
      }
    }),
    runs(2000),
  );
});
