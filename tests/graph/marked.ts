// Cases in which the code itself says what is wanted. A line that ends in the comment `def` is asked about; each that
// ends in `sure` or `unsure` must be given as such, and no other at all.
import assert from "node:assert/strict";
import { test } from "node:test";
import { memorySource, references } from "../../mod.ts";

function linesMarked(files: Record<string, string>, mark: string): string[] {
  return Object.entries(files).flatMap(([path, text]) =>
    text.split("\n").flatMap((line, at) => new RegExp(`(?://|#) ${mark}$`).test(line) ? `${path}:${at + 1}` : [])
  );
}

export function testUses(cases: [name: string, files: Record<string, string>, request?: object][]): void {
  for (const [name, files, request] of cases) {
    test(name, async () => {
      for (const save of [(text) => text, (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`]) {
        const source = memorySource(
          Object.fromEntries(Object.entries(files).map(([path, text]) => [path, save(text)])),
        );
        const answer = await references({ symbol: linesMarked(files, "def")[0], ...request }, { source });
        const given = (sure) =>
          [
            ...new Set(
              answer.references.filter((each) => each.sure === sure).map(({ path, line }) => `${path}:${line}`),
            ),
          ].sort();
        const wanted = [linesMarked(files, "sure").sort(), linesMarked(files, "unsure").sort()];
        assert.deepEqual([given(true), given(false)], wanted, `${wanted.join(" / ")} is not\n${answer.text}`);
      }
    });
  }
}
