// find, against one search by ripgrep.
import { linux, sampleTree } from "./corpus.ts";
import { race, ratio, ROUNDS, session, table } from "./measure.ts";
import { byDowse, byRg, ON_BUN, SELECTIVE } from "./queries.ts";

/** The last are the slowest kinds: a name of short and common parts, one that is nowhere, and a word on most lines. */
const QUERIES = [
  ...["how is a device driver resumed after suspend", "out of memory killer picks a victim", "kmalloc"],
  ...["try_to_wake_up", "is_in_use", "struct"],
];

function assertFound(output: string): void {
  const { files, complete } = JSON.parse(output);
  if (!complete || files.length === 0) throw new Error(`find did not answer: ${output.slice(0, 200)}`);
}

export async function find(): Promise<void> {
  const row = table("find", ["Query", "rg on Linux, ms", "find on Linux", "MB", "2,000 files, ms", "Asked again, ms"]);
  const running = session(sampleTree(2000), ON_BUN);
  // Other words load the grammar and start the threads, and leave the queries' own files unparsed.
  for (const query of ["network packet checksum", "timer interrupt handler"]) {
    await running.ask({ tool: "find", query });
  }
  for (const query of QUERIES) {
    const request = { tool: "find", query };
    const contenders = [byRg(linux(), SELECTIVE[0]), byDowse(linux(), ON_BUN, request)];
    const [rg, cold] = await race(contenders, ([, output]) => assertFound(output));
    const first = await running.ask(request);
    const [again] = await race([() => running.ask(request)], ([output]) => assertFound(output), ROUNDS * 3);
    row(query, rg.ms, ratio(cold, rg), cold.megabytes, first.ms, again.ms);
  }
  running.end();
}
