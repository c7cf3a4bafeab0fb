// Runs a file of cases from Rust's `regex` crate with each fast path on and off:
//   deno run -A scripts/check_regex_cases.ts CASES.json
// A case is {name, pattern, text, spans, ignore_case?, unicode?, first?}; spans are byte ranges in the whole text.
import fs from "node:fs";
import process from "node:process";
import { isDeepStrictEqual } from "node:util";
import { Pattern } from "../src/pattern/compile.ts";
import { parse } from "../src/pattern/syntax/parser.ts";
import { FAST_PATH_MIXES, spansOf } from "../tests/support/matching.ts";

let passed = 0;
let failed = 0;
for (const example of JSON.parse(fs.readFileSync(process.argv[2], "utf8"))) {
  const { node, traits } = parse([example.pattern], {
    ignoreCase: example.ignore_case ?? false,
    unicode: example.unicode ?? true,
  });
  const pattern = new Pattern(node, traits, { multiline: true, lineEnds: "lf" });
  for (const fast of FAST_PATH_MIXES) {
    const spans = spansOf(pattern, example.text, fast).slice(0, example.first);
    if (isDeepStrictEqual(spans, example.spans)) passed++;
    else {
      failed++;
      console.log(`FAIL ${example.name} with ${JSON.stringify(fast)}: got ${JSON.stringify(spans)}`);
    }
  }
}
console.log(`regex cases: ${passed} right, ${failed} wrong`);
process.exitCode = failed > 0 || passed === 0 ? 1 : 0;
