import assert from "node:assert/strict";
import { test } from "node:test";
import { toolsFor } from "../../mod.ts";
import { run } from "../support/executable.ts";

test("dowse schema prints what toolsFor gives", () => {
  const cases = [
    ["schema", {}],
    ["--lean schema --provider gemini", { provider: "gemini", lean: true }],
    ["schema --provider=openai --strict --write", { provider: "openai", strict: true, write: true }],
  ];
  for (const [args, options] of cases) assert.deepEqual(JSON.parse(run(args.split(" ")).stdout), toolsFor(options));
});

test("dowse schema says what is wrong with its arguments, and has help", () => {
  const cases = [["--provider claude", /"anthropic"/], ["openai", /--provider P/], ["--strict", /no strict form/]];
  for (const [args, message] of cases) {
    const { status, stdout, stderr } = run(["schema", ...args.split(" ")]);
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, message);
  }
  assert.match(run(["schema", "--help"]).stdout, /--provider P .*gemini/);
});
