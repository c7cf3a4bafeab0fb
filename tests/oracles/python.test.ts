import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { examplesIn, inSample } from "../support/examples.ts";

for (const { name, text } of examplesIn("python")) {
  test(`${name} runs`, () => inSample((options) => void execFileSync("python3", ["-c", text], options)));
}
