// What a process that stays running gains: the index, and the cache of symbols.
import path from "node:path";
import process from "node:process";
import { bun } from "../programs.ts";
import { linux, sampleTree } from "./corpus.ts";
import { geometricMean, race, ratio, ROUNDS, type Session, session, table, wholeProcess } from "./measure.ts";
import {
  assertSameLines,
  byDowse,
  byRg,
  linesOf,
  ON_BUN,
  ON_DENO,
  requestOf,
  RG,
  sameLines,
  SELECTIVE,
  UNCAPPED,
} from "./queries.ts";

interface Indexed {
  running: Session;
  readyMs: number;
  megabytes: number;
  /** Peak memory of the process when it was ready. */
  peak: number;
}

async function whenReady(command: string[]): Promise<Indexed> {
  const began = performance.now();
  const running = session(linux(), command);
  while (true) {
    const { output, megabytes: peak } = await running.ask({ tool: "status" });
    const { index } = JSON.parse(output);
    const readyMs = performance.now() - began;
    if (index.state === "ready") return { running, readyMs, megabytes: index.bytes / 1e6, peak };
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

function fffCommand(): string[] {
  const folder = process.env.DOWSE_FFF;
  if (!folder) throw new Error("set DOWSE_FFF to a folder in which npm has installed @ff-labs/fff-node");
  return [...bun(), path.resolve("scripts/bench/fff.ts"), folder];
}

export async function index(): Promise<void> {
  const [one] = await race([byRg(linux(), SELECTIVE[0])], () => {});
  const all: Indexed[] = [];
  for (const command of [ON_BUN, ON_DENO, [...ON_BUN, "--freshness", "stat"]]) {
    all.push(await whenReady([...command, ...UNCAPPED, "--index"]));
  }
  all.push(await whenReady(fffCommand()));
  const columns = ["Query", "rg, ms", "Bun", "Deno", "Bun, by stat", "fff"];
  const row = table("The index, on the Linux tree: how many times faster than rg", columns);
  const gains: number[][] = [];
  for (const query of SELECTIVE) {
    const asks = all.map(({ running }) => () => running.ask(requestOf(query)));
    let isFffSame = true;
    const [rg, ...others] = await race([byRg(linux(), query), ...asks], (outputs) => {
      assertSameLines(outputs.slice(0, -1));
      isFffSame = sameLines(outputs[0], outputs[4]);
    });
    gains.push(others.map(({ ms }) => rg.ms / ms));
    const cells = gains[gains.length - 1].map((gain) => gain.toFixed(1));
    row(query.name, rg.ms, ...cells.slice(0, -1), `${cells.at(-1)}${isFffSame ? "" : " (other lines)"}`);
  }
  row("**geometric mean**", "", ...all.map((_, at) => `**${geometricMean(gains.map((of) => of[at])).toFixed(1)}**`));
  const peaks: number[] = [];
  for (const { running } of all) peaks.push((await running.ask({ tool: "status" })).megabytes);
  const others: [string, object, string[]][] = [
    ["rare literal, with hints", { tool: "grep", pattern: "PM_RESUME" }, ["PM_RESUME"]],
    ["common literal", requestOf({ name: "", pattern: "mutex_lock" }), ["mutex_lock"]],
    ["glob", { tool: "glob", pattern: "*.rs" }, ["--files", "-g", "*.rs"]],
  ];
  for (const [name, request, flags] of others) {
    const asks = all.slice(0, -1).map(({ running }) => () => running.ask(request));
    const byFlags = wholeProcess(linux(), [RG, "--no-config", "--no-require-git", "-n", ...flags]);
    const [rg, ...ours] = await race([byFlags, ...asks], assertSameLines);
    row(name, rg.ms, ...ours.map(({ ms }) => (rg.ms / ms).toFixed(1)), "");
  }
  row("searches by rg until it is ready", one.ms, ...all.map(({ readyMs }) => (readyMs / one.ms).toFixed(1)));
  row("MB of the index", "", ...all.map(({ megabytes }) => megabytes || ""));
  row("MB of the process, when ready", "", ...all.map(({ peak }) => peak));
  row("MB of the process, after the seven", "", ...peaks);
  for (const { running } of all) running.end();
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
