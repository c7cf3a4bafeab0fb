import { test } from "node:test";
import { memorySource, openWorkspace } from "../../mod.ts";
import { assertAnswer, grep, testCases } from "../support/cases.ts";
import { withReplaced } from "../support/probes.ts";
import { CLIENT } from "../support/samples.ts";

const readSymbol = (symbol) => ({ tool: "read", path: "a.ts", symbol });
const hiding = (start) => ({ hide: [{ path: "a.ts", lines: [{ start, end: start }] }] });

// deno-fmt-ignore
testCases([
  ["a row names its symbol",
    CLIENT, grep({ symbols: true }),
    {
      text: "a.ts:3:[Client/timeout]     return hit;",
      matches: [{
        path: "a.ts", line: 3, column: 12, text: "    return hit;",
        symbol: { name: "Client/timeout", kind: "method", start_line: 2, end_line: 4 },
      }],
    }],
  ["a hidden name stays hidden in a label",
    CLIENT, grep({ symbols: true }), { has: ["[Client/[hidden]]"], lacks: ["timeout"] }, hiding(2)],
  ["a hidden name cannot be guessed by reading it as a symbol",
    CLIENT, readSymbol("Client/timeout"), { status: "no_match" }, hiding(2)],
]);

/** As if the machine were suspended for ten seconds at each look at the clock. */
function whileSuspended(work) {
  let lostMs = 0;
  return withReplaced(performance, "now", (now) => () => now() + (lostMs += 10_000), work);
}

test("a parse that runs out of time is reported, leaves a read incomplete, and is tried again", async () => {
  const source = memorySource({ "slow.ts": `function f() {\n  hit;\n}\n${"g();".repeat(20_000)}` });
  await using workspace = openWorkspace({ source });
  // Unlike read, grep can do without a deadline of its own.
  const search = () => workspace.grep({ pattern: "hit", symbols: true, timeout_ms: 0 });
  assertAnswer(await whileSuspended(search), { rows: ["slow.ts:2:[-]   hit;"], kinds: ["unparsed"] });
  let looks = 0;
  const late = (now) => () => now() + Math.min(looks++ * 200, 20_000);
  const read = () => workspace.read({ path: "slow.ts", symbol: "f" });
  assertAnswer(await withReplaced(performance, "now", late, read), { status: "incomplete", kinds: ["unparsed"] });
  assertAnswer(await read(), { status: "ok", has: ["2:  hit;"] });
  assertAnswer(await search(), { text: "slow.ts:2:[f]   hit;" });
});
