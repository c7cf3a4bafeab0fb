// Runs a job and gives its findings in path order, whoever found them. The calling thread does tasks like any other,
// and with no pool it does them all.
import type { Volume } from "../source/volume.ts";
import type { Stop } from "../stop.ts";
import { wholeWalk } from "../walk/walker.ts";
import { Agenda, type Segment, stretchesOf } from "./agenda.ts";
import { Crew } from "./crew.ts";
import type { Batch, Job, Quota } from "./job.ts";
import type { Pool } from "./pool.ts";
import { TaskRunner } from "./task.ts";

/** How long a stopped job waits for what a worker has found in the first segment. */
const LAST_WORD_MS = 25;

/** With an index, a task of the same length holds this many times the files. */
const WARM_WEIGHT_FACTOR = 4;

export interface Run {
  volume: Volume;
  pool: Pool | undefined;
  stop: Stop;
  index?: { table: { memory: SharedArrayBuffer } };
  /** What is still wanted, given the batches so far. */
  quota(): Quota;
}

/** Batches that together are a prefix of all there is. The last is `"stopped"` if the stop left the rest unreached. */
export type Batches = AsyncGenerator<Batch | "stopped", void>;

export async function* runJob(planned: Job, run: Run): Batches {
  const job = { ...planned, index: run.index?.table.memory };
  const { volume, pool, stop, quota } = run;
  const { tuning } = job;
  const agenda = new Agenda(wholeWalk(job.walk), tuning.taskWeight * (job.index ? WARM_WEIGHT_FACTOR : 1));
  const runner = new TaskRunner(job, volume);
  let crew: Crew | undefined;
  try {
    while (true) {
      if (stop.due) await stop.breathe();
      const batch = agenda.shift();
      if (batch) yield batch;
      else if (!agenda.first) return;
      else if (stop.reason) break;
      else {
        const worthSharing = agenda.waitingWeight >= (pool?.ready.size ? 2 : tuning.startThreadsAt);
        if (pool && pool.size > 0 && worthSharing) crew ??= new Crew(pool, { job, agenda, quota });
        const segment = nextSegment(agenda, crew, tuning.delegates);
        crew?.supply();
        if (segment) yield* doSegment(segment, { agenda, runner, run });
        else await stop.race(crew!.news());
      }
    }
    if (crew) yield* lastWords(agenda, crew);
    if (agenda.first) yield "stopped";
  } finally {
    crew?.dismiss();
    runner.release();
  }
}

function nextSegment(agenda: Agenda, crew: Crew | undefined, delegates: boolean): Segment | undefined {
  const take = (): Segment | undefined => agenda.take({ sharers: crew?.sharers ?? 1, isCaller: true });
  const first = agenda.first!;
  if (delegates) crew?.supply();
  if (!crew || (!first.taken && (first.reserved || !delegates || !crew.isActive))) return take();
  if (delegates) return undefined;
  return crew.isBackedUp ? crew.takeBack(first) : take() ?? crew.takeBack();
}

async function* doSegment(
  segment: Segment,
  { agenda, runner, run }: { agenda: Agenda; runner: TaskRunner; run: Run },
): AsyncGenerator<Batch, void> {
  const streams = segment === agenda.first;
  const steps = runner.run({ stretches: stretchesOf(segment), quota: run.quota() }, streams);
  const outcome = streams ? yield* runner.drained(run.stop, steps) : await run.stop.run(steps);
  if (outcome) return agenda.finish(segment, outcome);
  if (streams) yield runner.drain();
  agenda.giveBack(segment, { reserved: true });
}

async function* lastWords(agenda: Agenda, crew: Crew): AsyncGenerator<Batch, void> {
  crew.halt();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<"late">((resolve) => timer = setTimeout(resolve, LAST_WORD_MS, "late"));
  try {
    while (agenda.first?.taken) {
      const batch = agenda.shift();
      if (batch) yield batch;
      else if (await Promise.race([crew.news(), late]) === "late") return;
    }
  } finally {
    clearTimeout(timer);
  }
}
