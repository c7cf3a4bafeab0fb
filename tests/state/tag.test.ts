import assert from "node:assert/strict";
import { test } from "node:test";
import { tagOf } from "../support/internals.ts";

test("a tag ignores line ends and trailing blanks", () =>
  assert.deepEqual(["", "hello\nworld\n", "hello \t\r\nworld\r\n"].map(tagOf), ["5D05", "3030", "3030"]));
