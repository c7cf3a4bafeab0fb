// How an index speeds up a search. src/index/ implements these, so that the search knows nothing of its insides.
import type { DiskReader } from "../fs/disk.ts";
import type { Steps } from "../util/steps.ts";
import type { WalkedFile } from "../walk/walker.ts";
import type { BatchBuilder } from "./batch_builder.ts";
import type { CandidateFilter } from "./filter/filter.ts";
import type { Item } from "./items.ts";
import type { IndexView, Job } from "./job.ts";

/** Indexes the files of a job with `buildsIndex`. */
export interface FileIndexer {
  file(file: WalkedFile, batch: BatchBuilder): Steps<true>;
  release(): void;
}

/** The index's code that runs inside tasks, on every thread. */
export interface IndexHooks {
  filter(view: IndexView, disk: DiskReader): CandidateFilter | undefined;
  indexer(disk: DiskReader, blockBytes: number): FileIndexer;
}

/** What an index offers for one job. */
export interface IndexAdvice {
  /** The result of the walk, without the files that cannot match. Undefined if the job must walk. */
  items?: Item[];
  /** Lets a job that walks look its files up one by one. */
  view?(): IndexView | undefined;
  hooks?: IndexHooks;
}

/** `omissions` says whether the entries that the walk leaves out are wanted too. */
export type ConsultIndex = (job: Job, omissions: boolean) => Promise<IndexAdvice>;
