// What a tool is, and what it is given for one request.
//
// A tool reaches files in two ways, and both hold it to the boundary and the rules of redaction: through the `FileAccess`
// of gate.ts, and through a `Search` over a walk that scope.ts plans. lenient.ts reads a request as a model meant it.
// search_request.ts and match_search.ts are what the tools that search for matches share, and match_filter.ts applies
// `only` and `tests`. ranked_search.ts orders files by interest, for code_search and for lean_search.ts.
// reading.ts, outlining.ts and finding.ts do the work of those tools, and are loaded when one is called.
import type { IndexStatus } from "../index/indexer.ts";
import type { Tuning } from "../search/job.ts";
import type { Pool } from "../search/parallel/pool.ts";
import type { Engine, Search } from "../search/search.ts";
import type { Journal } from "../state/journal.ts";
import type { Snapshots } from "../state/snapshots.ts";
import type { Deadline } from "../util/deadline.ts";
import type { Shape } from "../util/validate.ts";
import type { FileAccess } from "./file_access.ts";
import type { OutputBudget } from "./spill.ts";
import type { Answer, Match } from "./types.ts";

/** The host's options, with their defaults. */
export interface Settings extends OutputBudget {
  /** The host's real root, whatever the source. */
  root: string;
  /** 0 where there is no ceiling. */
  maxResults: number;
  maxTimeoutMs: number;
  ignoreFiles: string[];
  prune: string[];
  write: boolean;
  lenient: boolean;
  lean: boolean;
  /** In place of `maxBytes`, for `read`. */
  maxReadBytes: number;
  engine: Engine | "auto";
  tuning: Tuning;
}

/** A daemon that has only just been started has no `freshness` or `pid` yet. */
export interface KeptIndex extends Omit<IndexStatus, "freshness">, Partial<Pick<IndexStatus, "freshness">> {
  daemon?: { pid?: number; answers: number };
}

export interface Context {
  settings: Settings;
  deadline: Deadline;
  files: FileAccess;
  newSearch(): Search;
  /** Nothing where the files are a source's. */
  pool: Pool | undefined;
  /** Nothing where there is no index. */
  indexStatus(): Promise<KeptIndex | undefined>;
  journal: Journal | undefined;
  /** Only where this process or another may edit. */
  snapshots: Snapshots | undefined;
  /** Hears of each match as soon as it is sure to be in the answer, or in its spill. */
  onMatch?(match: Match): void | Promise<void>;
}

export interface Tool<Request, Result extends Answer> {
  name: string;
  /** When to use it, for the model. */
  description: string;
  /** Requests are checked against it, and its JSON Schema is made from it. */
  shape: Shape<Request>;
  /** How a lean list tells of it: only these fields, in these words. Without this, it is not in that list. */
  lean?: { description: string; fields: { [Field in keyof Request]?: string } };
  /** It changes files, so only a host that allows that offers it. */
  writes?: true;
  run(request: Request, context: Context): Promise<Result>;
}

/** A tool's results as events, for the library. */
export interface Stream<Request, Event> {
  name: string;
  shape: Shape<Request>;
  events(request: Request, context: Context): AsyncIterable<Event>;
}
