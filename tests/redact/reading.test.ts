import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { memorySource, openWorkspace } from "../../mod.ts";
import { runs } from "../support/arbitraries.ts";
import { SECRET } from "../support/secrets.ts";

/** Each `x` may be hidden. It stands in names, heads, comments and bodies, so that the file still parses. */
const SAMPLES = {
  "a.py": "# xx\nclass b(xx):\n  # xx\n  @xx\n  def a(xx,\n    x='xx'):\n    xx\n  def xx(x): xx\nxx = 'xx'\n",
  "a.ts": "/** xx\n xx */\nclass b<xx> {\n  // xx\n  a(xx = 'xx',\n x) { xx }\n  xx() {}\n}\nit('xx', () => {});\n",
  "a.go": "package xx\n// xx\ntype b struct{ xx x }\n// xx\nfunc (x b) a(xx x) {}\nfunc (x xx) a() {}\nvar xx = 1\n",
  "a.md": "# b\nxx\n## xx\nxx\n### a\nxx\n## x x\n",
  "a.kt": "// xx\nclass b(xx: x) {\n  fun a(xx: x) { xx() }\n  fun xx.xx() = xx\n}\n",
  "a.yaml": "b:\n  xx: xx\n  a:\n    xx: xx\nxx:\n  a: xx\n",
  "a.toml": "[b.xx]\na = 'xx'\n[xx]\nxx.a = 1\n",
  "a.ipynb": `{"xx": "xx",\n"a": "${"aB".repeat(200)}xx"}\n`,
};

/** The sample with the picked `x`s written in a marked letter, and the spans that hide those. */
function hiddenIn(sample: string, picks: boolean[]) {
  const spans = [];
  const lines = sample.split("\n").map((text, row) =>
    text.replace(/x/g, (x, at) => {
      if (!picks.pop()) return x;
      spans.push({ start_line: row + 1, start_column: at + 1, end_line: row + 1, end_column: at + 1 });
      return "Ж";
    })
  );
  return { text: lines.join("\n"), spans };
}

test("no hidden character leaves through outline, a signature, doc, or any form of read", async () => {
  const cases = fc.record({
    path: fc.constantFrom(...Object.keys(SAMPLES)),
    picks: fc.array(fc.boolean(), { minLength: 30, maxLength: 30 }),
    lean: fc.boolean(),
    maxBytes: fc.constantFrom(0, 30, 70),
  });
  let masked = 0;
  await fc.assert(
    fc.asyncProperty(cases, async ({ path, picks, ...options }) => {
      const { text, spans } = hiddenIn(SAMPLES[path], [...picks, true]);
      const source = memorySource({ [path]: text, "b.py": "def c(): pass\n" });
      await using workspace = openWorkspace({ source, hide: [{ path, spans }], ...options });
      const requests = [
        ...[path, ".", [path, "b.py"], `${path}:3-`].flatMap((path) =>
          [undefined, "b", "xy"].flatMap((symbol) =>
            [true, false].map((signatures) => ["outline", { path, symbol, signatures }])
          )
        ),
        ...[path, undefined, [path, "b.py"]].flatMap((path) =>
          ["a", ["b", "xx"], "xy"].map((symbol) => ["read", { path, symbol, doc: true }])
        ),
        ["read", { path }],
        ["read", { path: [`${path}:2-`, "b.py"], line_range: "1-2,4-" }],
      ];
      for (const [tool, request] of requests) {
        const answer = await workspace.call(tool, request);
        assert.notEqual(answer.error?.code, "EINTERNAL", answer.text);
        assert.doesNotMatch(JSON.stringify(answer), SECRET);
        if (request.signatures && answer.text.includes("[hidden]")) masked++;
      }
    }),
    runs(60),
  );
  assert.ok(masked > 0);
});
