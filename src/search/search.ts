// Picks how a search is run.
import type { Job } from "./job.ts";
import { runListed } from "./listed.ts";
import { type Batches, type Run, runJob } from "./parallel/run.ts";

export type Engine = "builtin" | "ripgrep";

export interface Searching {
  batches: Batches;
  /** What picked the files; ask once the batches have ended. */
  engine(): Engine;
}

/** `auto` is the built-in engine: in the benchmark, no kind of query is faster through ripgrep. */
export async function startSearch(job: Job, run: Run, engine: Engine | "auto"): Promise<Searching> {
  const { onDisk, root } = job.walk;
  const sieve = engine === "ripgrep" && onDisk
    ? await (await import("./filter/ripgrep.ts")).ripgrepSieve(job.scan!, { root, deadline: run.deadline })
    : undefined;
  return {
    batches: onDisk && !sieve ? runJob(job, run) : runListed(job, run, sieve),
    engine: () => sieve && !sieve.failed ? "ripgrep" : "builtin",
  };
}
