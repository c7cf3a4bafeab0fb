// references and trace, on trees that the process has never seen and on those that it has.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { linux, spring } from "./corpus.ts";
import { median, race, session, table } from "./measure.ts";
import { byDowse, byRg, ON_BUN } from "./queries.ts";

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
