import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import { grep as search, memorySource } from "../../mod.ts";
import { FORMS } from "./samples.ts";

for (const [path, [names, text]] of Object.entries(FORMS)) {
  test(`the lines of ${path} get their symbols, however the file is saved`, async () => {
    for (const saved of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`, Buffer.from(`\uFEFF${text}`, "utf16le")]) {
      const { matches } = await search({ pattern: "hit", symbols: true }, { source: memorySource({ [path]: saved }) });
      assert.equal(matches.map(({ symbol }) => symbol?.name ?? "-").join(" "), names);
    }
  });
}
