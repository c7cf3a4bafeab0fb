// What a process that stays running gains: the index, and the cache of symbols.
import { linux, sampleTree } from "./corpus.ts";
import { geometricMean, race, ratio, ROUNDS, type Session, session, table } from "./measure.ts";
import {
  assertSameLines,
  byDowse,
  byRg,
  linesOf,
  ON_BUN,
  ON_DENO,
  QUERIES,
  requestOf,
  SELECTIVE,
  UNCAPPED,
} from "./queries.ts";

async function indexed(command: string[]): Promise<{ running: Session; readyMs: number; megabytes: number }> {
  const began = performance.now();
  const running = session(linux(), [...command, ...UNCAPPED, "--index"]);
  while (true) {
    const { index } = JSON.parse((await running.ask({ tool: "status" })).output);
    if (index.state === "ready") return { running, readyMs: performance.now() - began, megabytes: index.bytes / 1e6 };
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

export async function index(): Promise<void> {
  const [one] = await race([byRg(linux(), SELECTIVE[0])], () => {});
  const both = [await indexed(ON_BUN), await indexed(ON_DENO)];
  const plain = [ON_BUN, ON_DENO].map((command) => session(linux(), [...command, ...UNCAPPED]));
  const sessions = [both[0].running, plain[0], both[1].running, plain[1]];
  const row = table("The index, on the Linux tree", [
    "Query",
    "rg, ms",
    "Bun",
    "Bun, over no index",
    "Deno",
    "Deno, over no index",
  ]);
  const ratios: number[][] = [];
  for (const query of QUERIES) {
    const asks = sessions.map((running) => () => running.ask(requestOf(query)));
    const [rg, bun, bunPlain, deno, denoPlain] = await race([byRg(linux(), query), ...asks], assertSameLines);
    row(query.name, rg.ms, ratio(bun, rg), ratio(bun, bunPlain), ratio(deno, rg), ratio(deno, denoPlain));
    if (SELECTIVE.includes(query)) ratios.push([bun.ms / rg.ms, deno.ms / rg.ms]);
  }
  const [bun, deno] = [0, 1].map((at) => `**${geometricMean(ratios.map((pair) => pair[at])).toFixed(2)}**`);
  row(`**geometric mean of the first ${SELECTIVE.length}**`, "", bun, "", deno, "");
  const globs = await race(
    sessions.map((running) => () => running.ask({ tool: "glob", pattern: "*.rs" })),
    assertSameLines,
  );
  row("glob", "", "", ratio(globs[0], globs[1]), "", ratio(globs[2], globs[3]));
  row("time until ready", one.ms, (both[0].readyMs / one.ms).toFixed(1), "", (both[1].readyMs / one.ms).toFixed(1), "");
  row("size, MB", "", both[0].megabytes, "", both[1].megabytes, "");
  for (const running of sessions) running.end();
}

export async function symbols(): Promise<void> {
  const row = table("Symbols, for 20 hits in 5 of 2,000 files", ["Run", "Without, ms", "With"]);
  const cwd = sampleTree(2000);
  const requests = [false, true].map((symbols) => ({ tool: "grep", pattern: "klist_iter_exit\\(", symbols }));
  const check = (outputs: string[]): void => {
    assertSameLines(outputs);
    const { files, matches } = JSON.parse(outputs[1]);
    if (linesOf(outputs[1]).length !== 20 || files.length !== 5 || !matches[0].symbol) {
      throw new Error("the hits are not those");
    }
  };
  for (const [name, command] of [["Bun", ON_BUN], ["Deno", ON_DENO]] as const) {
    const whole = await race(requests.map((request) => byDowse(cwd, command, request)), check);
    row(`${name}, whole process`, whole[0].ms, ratio(whole[1], whole[0]));
    const running = session(cwd, command);
    const again = await race(requests.map((request) => () => running.ask(request)), check, ROUNDS * 3);
    row(`${name}, asked again`, again[0].ms, ratio(again[1], again[0]));
    running.end();
  }
}
