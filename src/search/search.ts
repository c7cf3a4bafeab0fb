// The one entry point for walking and searching files, for the tools and the front ends alike.
//
// A `SearchPlan` plus the request's redaction rules becomes a `Job` (job.ts). parallel/ splits a job into tasks for
// threads, and yields their reports (report.ts) in path order. task.ts runs one task: it walks, or visits the items.ts
// of an earlier walk, scans files with file_searcher.ts, and collects reports with batch_builder.ts.
//
// listed.ts lists the files before scanning, piped.ts reads a stream, and ordered.ts sorts the files. filter/, gaps.ts
// and an index (index_hooks.ts) skip what cannot match. coverage.ts records what was left out, and hints/ uses that to
// find what else would have matched.
import type { FileSystem } from "../fs/file_system.ts";
import type { RedactionPlan } from "../redact/lookup.ts";
import { Redactor } from "../redact/redactor.ts";
import { TextFile } from "../redact/text_file.ts";
import type { Deadline } from "../util/deadline.ts";
import { DowseError } from "../util/errors.ts";
import { addTo, isSurprising } from "../walk/omission.ts";
import { Coverage } from "./coverage.ts";
import type { RipgrepFilter } from "./filter/ripgrep.ts";
import type { EndedSearch } from "./hints/hints.ts";
import type { HintWording } from "./hints/wording.ts";
import type { ConsultIndex } from "./index_hooks.ts";
import { type Job, NO_BOUNDS, type Quota, type TaskQuota, type Tuning } from "./job.ts";
import type { FileOrder } from "./ordered.ts";
import type { Pool } from "./parallel/pool.ts";
import { type Batches, runJob } from "./parallel/run.ts";
import type { PipeInput } from "./piped.ts";
import type { Batch, Report } from "./report.ts";

export type { FileOrder, HintWording, Quota, Report };
export type { FileEnd, Searched } from "./report.ts";

const HINTS_STOPPED = "stopped before the skipped files were checked";

export type Engine = "builtin" | "ripgrep";

export interface SearchPlan extends Pick<Job, "walk" | "scan" | "terms" | "skipsOverBytes" | "details"> {
  /** What selects the matching files, if it can. `auto` is the built-in engine, which is the faster. */
  engine?: Engine | "auto";
  /** Whether to record the omissions that hints need. */
  hints?: boolean;
  /** A stream to search in place of the walk's starts. */
  pipe?: PipeInput;
  /** The order of the files, where it is not that of the walk. */
  order?: FileOrder;
}

interface HintOptions extends Pick<EndedSearch, "wording" | "filterNames" | "keptNone" | "hadPipe" | "namesFolders"> {
  /** Whether the answer has results, where this search's own do not tell. */
  hasResults?: boolean;
}

/** What a request's searches run on. */
export interface SearchEnvironment {
  fileSystem: FileSystem;
  /** Only the disk can be shared among threads. */
  pool: Pool | undefined;
  index: ConsultIndex | undefined;
  deadline: Deadline;
  tuning: Tuning;
  /** Returns undefined if the request stopped before its rules were known. */
  redaction(): Promise<RedactionPlan | undefined>;
}

export class Search {
  /** Covers every report consumed from `run`, over one call or several. */
  readonly coverage: Coverage = new Coverage();
  readonly #environment: SearchEnvironment;
  #ripgrep: RipgrepFilter | undefined;

  constructor(environment: SearchEnvironment) {
    this.#environment = environment;
  }

  /** The engine that selected the matching files. */
  get engine(): Engine {
    return this.#ripgrep && !this.#ripgrep.hasFailed ? "ripgrep" : "builtin";
  }

  /** Yields batches of reports in path order until the caller stops. `quota` returns what is still wanted. */
  async *run(plan: SearchPlan, quota: () => Quota = () => NO_BOUNDS): AsyncGenerator<Iterable<Report>, void> {
    const job = await this.#jobOf(plan);
    const taskQuota = (): TaskQuota => ({
      ...quota(),
      reportedOmissions: plan.hints ? this.coverage.reportedOmissions : undefined,
    });
    for await (const batch of job ? await this.#start(job, plan, taskQuota) : ["stopped" as const]) {
      if (batch === "stopped") this.coverage.stopped = this.#environment.deadline.reason;
      else yield this.#noted(batch);
    }
  }

  /** Hints on what else would have matched. */
  async hints(plan: SearchPlan, options: HintOptions = {}): Promise<string[]> {
    const { fileSystem, deadline } = this.#environment;
    const { coverage } = this;
    const { stopped, account } = coverage;
    const { hasResults = coverage.hasResults } = options;
    const hasUnexpectedSkips = coverage.omissions.some(({ why }) => isSurprising(why.cause));
    if (!plan.hints || stopped || (hasResults && !hasUnexpectedSkips && !options.keptNone)) return [];
    const filterNames = account.filtered ? options.filterNames : undefined;
    const job = await this.#jobOf(plan);
    if (!job) return [HINTS_STOPPED];
    const ended = { ...options, filterNames, job, fileSystem, coverage };
    const steps = hasResults
      ? (await import("./hints/hints.ts")).hintsBesideMatches(ended)
      : (await import("./hints/miss.ts")).hintsAfterMiss(ended);
    return await deadline.run(steps) ?? [HINTS_STOPPED];
  }

  /** Returns undefined if the request stopped first. No rules apply to a listing, nor to a stream. */
  async #jobOf({ walk, scan, terms, skipsOverBytes, details }: SearchPlan): Promise<Job | undefined> {
    const { tuning } = this.#environment;
    const job = { walk, scan, terms, skipsOverBytes, details, tuning };
    if (!scan || walk.starts.length === 0) return job;
    const redaction = await this.#environment.redaction();
    return redaction && { ...job, redaction };
  }

  async #start(
    job: Job,
    { pipe, engine, order, hints = false }: SearchPlan,
    quota: () => TaskQuota,
  ): Promise<Batches | Iterable<Batch | "stopped">> {
    const { fileSystem, pool, deadline, index } = this.#environment;
    const { walk, scan } = job;
    if (pipe) return (await import("./piped.ts")).runPiped(job, pipe, quota());
    if (engine === "ripgrep" && scan && walk.onDisk) {
      const { RipgrepFilter } = await import("./filter/ripgrep.ts");
      this.#ripgrep = await RipgrepFilter.ifPossible(scan, walk.root, deadline);
    }
    // Only one walker can know which files it has reached before.
    const resources = { fileSystem, pool: walk.follows?.once ? undefined : pool, deadline, quota };
    if (order) {
      const { inOrder, walkedItems } = await import("./ordered.ts");
      const known = (await index?.(job, hints))?.items;
      const found = known?.every(({ kind }) => kind !== "unwalked") ? known : await walkedItems(job, resources, known);
      const items = found && await deadline.run(inOrder(found, order, walk.onDisk));
      return items ? runJob(job, resources, items) : ["stopped"];
    }
    if (scan && (!walk.onDisk || this.#ripgrep)) {
      return (await import("./listed.ts")).runListed({ ...job, scan }, resources, this.#ripgrep);
    }
    const { items, view, hooks } = await index?.(job, hints) ?? {};
    if (!items) return runJob({ ...job, index: view?.() }, { ...resources, hooks });
    // Listing names that are already known is faster than sending them to a thread.
    return runJob(job, scan || job.details?.times ? resources : { ...resources, pool: undefined }, items);
  }

  /** Adds reports to the coverage only as they are consumed, so that it does not depend on where batches end. */
  *#noted({ reports, reached, account }: Batch): Generator<Report, void> {
    for (const report of reports) {
      if (report.kind === "denied") throw new DowseError("EDENIED", report.message);
      if (report.kind === "searched" && report.content && report.real !== undefined) {
        const redactor = report.hidden && new Redactor(report.hidden);
        report.file = new TextFile({ real: report.real, shown: report.path }, report.content, redactor);
        report.content = undefined;
      }
      this.coverage.note(report);
      yield report;
    }
    this.coverage.filesSearched += reached;
    addTo(this.coverage.account, account);
  }
}
