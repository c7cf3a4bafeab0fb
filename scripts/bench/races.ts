// dowse against ripgrep and ugrep, as whole processes.
import fs from "node:fs";
import path from "node:path";
import { run } from "../programs.ts";
import { bigFile, functionNames, HOME, linux, sampleTree } from "./corpus.ts";
import { type Contender, geometricMean, median, race, ratio, ROUNDS, session, table, wholeProcess } from "./measure.ts";
import {
  assertSameLines,
  byDowse,
  byRg,
  byUgrep,
  COUNTED_REPEATS,
  linesOf,
  manyLiterals,
  NO_LITERAL,
  ON_BUN,
  ON_DENO,
  ON_NODE,
  QUERIES,
  type Query,
  requestOf,
  RG,
  sameLines,
  UGREP_SECONDS,
  UNCAPPED,
} from "./queries.ts";

const COLUMNS = ["Query", "Results", "rg, ms", "ugrep", "dowse, Bun", "MB", "dowse, Deno", "MB", "dowse, Node", "MB"];
const BUILTIN = [...UNCAPPED, "--engine", "builtin"];
const RARE_IN_SAMPLE: Query = { name: "rare literal", pattern: "pm_wakeup_event" };

type Row = ReturnType<typeof table>;

/** Prints one row, and gives the ratios of the runtimes. ugrep has rules of its own, so it may find other lines. */
async function compare(
  row: Row,
  name: string,
  [rg, ugrep]: Contender[],
  ask: { cwd: string; request: object },
): Promise<number[]> {
  const dowse = [ON_BUN, ON_DENO, ON_NODE].map((command) => byDowse(ask.cwd, [...command, ...BUILTIN], ask.request));
  const finishes = (await ugrep()).ms < Infinity;
  const contenders = [rg, ...dowse, ...finishes ? [ugrep] : []];
  const [base, bun, deno, node, other] = await race(contenders, (outputs) => assertSameLines(outputs.slice(0, 4)));
  const samples = [bun, deno, node];
  const ofUgrep = !finishes
    ? `over ${UGREP_SECONDS} s`
    : ratio(other, base) + (sameLines(base.output, other.output) ? "" : ` (${linesOf(other.output).length} results)`);
  row(
    name,
    linesOf(base.output).length,
    base.ms,
    ofUgrep,
    ...samples.flatMap((sample) => [ratio(sample, base), sample.megabytes]),
  );
  return samples.map(({ ms }) => ms / base.ms);
}

function compareGrep(row: Row, cwd: string, query: Query): Promise<number[]> {
  return compare(row, query.name, [byRg(cwd, query), byUgrep(cwd, query)], { cwd, request: requestOf(query) });
}

export async function wholeTree(): Promise<void> {
  const cwd = linux();
  const row = table("The Linux tree", COLUMNS);
  const ratios: number[][] = [];
  for (const query of QUERIES) ratios.push(await compareGrep(row, cwd, query));
  const byRuntime = ratios[0].map((_, at) => ratios.map((ofQuery) => ofQuery[at]));
  const summaries = { "geometric mean": geometricMean, median, "worst query": (all: number[]) => Math.max(...all) };
  for (const [name, summarize] of Object.entries(summaries)) {
    row(`**${name}**`, "", "", "", ...byRuntime.flatMap((all) => [`**${summarize(all).toFixed(2)}**`, ""]));
  }
  const listers = [[RG, "--no-config", "--no-require-git", "--files", "-g", "*.rs"], [
    "timeout",
    String(UGREP_SECONDS),
    "ugrep",
    "-rl",
    "--ignore-files",
    "-g",
    "*.rs",
    "",
  ]];
  const request = { tool: "glob", pattern: "*.rs", limit: 0 };
  await compare(row, "glob", listers.map((command) => wholeProcess(cwd, command)), { cwd, request });
}

/** What is left to win: the time of the executable and of ripgrep that floor.c does not need. */
export async function floor(): Promise<void> {
  const program = path.join(HOME, "floor");
  const [cwd, query] = [linux(), QUERIES[0]];
  run(["cc", "-O2", "-pthread", "-o", program, "scripts/bench/floor.c"]);
  const contenders = {
    ripgrep: byRg(cwd, query),
    "dowse, Bun": byDowse(cwd, [...ON_BUN, ...BUILTIN], requestOf(query)),
    "A C loop that only reads": wholeProcess(cwd, [program]),
  };
  const samples = await race(Object.values(contenders), (outputs) => assertSameLines(outputs.slice(0, 2)), ROUNDS * 3);
  const row = table("The floor", ["Program", "Wall, ms", "Of rg's", "User, ms", "System, ms"]);
  for (const [at, name] of Object.keys(contenders).entries()) {
    const { ms, userMs = 0, systemMs = 0 } = samples[at];
    row(name, ms, ratio(samples[at], samples[0]), userMs, systemMs);
  }
}

export async function largePatterns(): Promise<void> {
  const cwd = linux();
  const row = table("Many literals, and counted repeats", ["Query", "Results", "rg, ms", "dowse, Bun", "MB"]);
  const measure = async (name: string, contenders: Contender[]): Promise<void> => {
    const [base, bun] = await race(contenders, assertSameLines);
    row(name, linesOf(base.output).length, base.ms, ratio(bun, base), bun.megabytes);
  };
  // The repeats also match in a private key of the tree, which ripgrep shows.
  const dowse = [...ON_BUN, ...BUILTIN, "--show-secrets"];
  const runQuery = (query: Query): Promise<void> =>
    measure(query.name, [byRg(cwd, query), byDowse(cwd, dowse, requestOf(query))]);
  for (const names of [1000, 4000].map(functionNames)) {
    for (const query of manyLiterals(names)) await runQuery(query);
    const list = path.join(HOME, "names");
    fs.writeFileSync(list, `${names.join("\n")}\n`);
    const commands = [[RG, "--no-config", "--no-require-git"], [
      ...ON_BUN,
      ...BUILTIN,
      "rg",
      "--no-symbol",
      "--head-limit",
      "0",
      "-M",
      "0",
    ]];
    await measure(
      `${names.length.toLocaleString("en")} names, by \`rg -F -f\``,
      commands.map((command) => wholeProcess(cwd, [...command, "-nH", "--no-heading", "-F", "-f", list])),
    );
  }
  for (const query of COUNTED_REPEATS) await runQuery(query);
}

export async function otherSizes(): Promise<void> {
  const row = table("One large file, and a small tree", COLUMNS);
  await compareGrep(row, bigFile(1000), { name: "1 GB file, rare literal", pattern: "pm_wakeup_pending" });
  await compareGrep(row, bigFile(1000), { ...NO_LITERAL, name: "1 GB file, no literal" });
  await compareGrep(row, sampleTree(2000), { ...RARE_IN_SAMPLE, name: "2,000 files, rare literal" });
  await compareGrep(row, sampleTree(2000), { name: "2,000 files, inner literal", pattern: "\\w+_resume\\(" });
}

export async function shortRequests(): Promise<void> {
  const row = table("Short requests", ["Request", "rg, ms", "dowse, Bun", "dowse, Deno"]);
  const sessions = [ON_BUN, ON_DENO].map((command) => session(sampleTree(2000), [...command, ...BUILTIN]));
  const warm = sessions.map((running): Contender => () => running.ask(requestOf(RARE_IN_SAMPLE)));
  const [base, ...running] = await race([byRg(sampleTree(2000), RARE_IN_SAMPLE), ...warm], assertSameLines, ROUNDS * 3);
  row("2,000 files, in a running process", base.ms, ...running.map((sample) => ratio(sample, base)));
  for (const each of sessions) each.end();

  const capped = [ON_BUN, ON_DENO].map((command) => byDowse(linux(), command, { tool: "grep", pattern: "return" }));
  const [all, ...first] = await race([byRg(linux(), { name: "", pattern: "return" }), ...capped], ([rg, ...others]) => {
    const known = new Set(linesOf(rg));
    if (!others.every((output) => linesOf(output).filter((line) => known.has(line)).length === 200)) {
      throw new Error("the lines differ");
    }
  });
  row("The first 200 of `return` in Linux", all.ms, ...first.map((sample) => ratio(sample, all)));
}
