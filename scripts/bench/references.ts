// references and trace, on trees that the process has never seen and on those that it has.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { run } from "../programs.ts";
import { HOME, linux, prepared, spring } from "./corpus.ts";
import { median, race, session, table, wholeProcess } from "./measure.ts";
import { byDowse, byRg, ON_BUN } from "./queries.ts";

const CODEGRAPH = "@colbymchenry/codegraph@1.6.1";
const SAMPLED = 15;
const SLOW_MS = 3000;
const ON_LINUX = [
  { tool: "references", symbol: "vfs_fsync" },
  { tool: "references", symbol: "file_operations.fsync" },
  { tool: "references", symbol: "kstrdup" },
  { tool: "trace", from: "fs/sync.c:fsync", to: "ext4_sync_file" },
];

/** The first public method of files that are spread evenly over Spring's main code. */
function sampledMethods(): { symbol: string; name: string }[] {
  const files = execFileSync("git", ["ls-files", "*/src/main/*.java"], { cwd: spring(), encoding: "utf8" }).trim()
    .split("\n");
  const methods = files.flatMap((file) => {
    const name = /^\tpublic [\w<>]+ ([a-z]\w+)\(/m.exec(fs.readFileSync(path.join(spring(), file), "utf8"))?.[1];
    return name ? { symbol: `${file}:${name}`, name } : [];
  });
  return Array.from({ length: SAMPLED }, (_, at) => methods[Math.floor((at + 0.5) * methods.length / SAMPLED)]);
}

function checkAnswer(output: string): void {
  const { status, notices, definitions, chains } = JSON.parse(output);
  const isStopped = notices.some(({ kind }: { kind: string }) => kind === "timed_out");
  if (status === "error" || isStopped || (definitions ?? chains).length === 0) {
    throw new Error(`no answer: ${output.slice(0, 300)}`);
  }
}

export async function references(): Promise<void> {
  const row = table("references on Spring, over rg -w", ["Method", "rg -w, ms", "Whole process", "Asked again"]);
  const running = session(spring(), ON_BUN);
  const ratios: number[][] = [];
  for (const { symbol, name } of sampledMethods()) {
    const request = { tool: "references", symbol };
    const contenders = [
      byRg(spring(), { name, pattern: name, word: true }),
      byDowse(spring(), ON_BUN, request),
      () => running.ask(request),
    ];
    // A name that thousands of files spell takes many seconds, and is timed only once.
    const first = [await contenders[0](), await contenders[1](), await contenders[2]()];
    for (const { output } of first.slice(1)) checkAnswer(output);
    const [rg, ...others] = first[1].ms > SLOW_MS
      ? [await contenders[0](), first[1], await contenders[2]()]
      : await race(contenders, () => {});
    ratios.push(others.map(({ ms }) => ms / rg.ms));
    row(name, rg.ms, ...ratios[ratios.length - 1].map((ratio) => ratio.toFixed(1)));
  }
  running.end();
  row("**median**", "", ...[0, 1].map((at) => median(ratios.map((each) => each[at])).toFixed(1)));

  const linuxRow = table("On the Linux tree, as a whole process", ["Request", "ms", "MB"]);
  for (const request of ON_LINUX) {
    const [{ ms, megabytes }] = await race([byDowse(linux(), ON_BUN, request)], ([output]) => checkAnswer(output));
    linuxRow(Object.values(request).join(" "), ms, megabytes);
  }
}

/** codegraph answers from an index, which it writes into the tree. It runs with no network, and is timed once. */
export async function codegraph(): Promise<void> {
  const installed = prepared(
    "codegraph",
    (folder) => run(["npm", "install", "--silent", "--prefix", folder, CODEGRAPH]),
  );
  const program = ["env", "DO_NOT_TRACK=1", "unshare", "-rn", `${installed}/node_modules/.bin/codegraph`];
  const copy = path.join(HOME, "spring-indexed");
  const [{ symbol, name }] = sampledMethods();
  const row = table(`The first answer on Spring: who uses ${name}`, ["Step", "ms", "MB"]);
  fs.rmSync(copy, { recursive: true, force: true });
  run(["cp", "-rl", spring(), copy]);
  const steps = {
    "dowse references": byDowse(copy, ON_BUN, { tool: "references", symbol }),
    "codegraph init": wholeProcess(copy, [...program, "init", "--yes"]),
    "codegraph callers": wholeProcess(copy, [...program, "callers", name]),
  };
  for (const [step, contender] of Object.entries(steps)) {
    const { ms, megabytes, output } = await contender();
    if (step !== "codegraph init" && !output.includes(".java")) throw new Error(`no answer: ${output.slice(0, 300)}`);
    row(step, ms, megabytes);
  }
  fs.rmSync(copy, { recursive: true });
}
