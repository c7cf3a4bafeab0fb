// What a tool is, and what it gets for one request. This folder holds what several tools share.
//
// A tool reaches files in two ways, and both enforce the workspace boundary and redaction: through file_access.ts, and
// through a `Search` over a walk that scope.ts plans. window.ts, page.ts, spill.ts and notices.ts turn results into an
// answer, worded by style.ts. matches/ searches file contents, and definitions/ serves `read` and `outline`.
import type { IndexStatus } from "../index/indexer.ts";
import type { Tuning } from "../search/job.ts";
import type { Pool } from "../search/parallel/pool.ts";
import type { Engine, Search } from "../search/search.ts";
import type { Journal } from "../state/journal.ts";
import type { Snapshots } from "../state/snapshots.ts";
import type { ParseHelpers } from "../syntax/parse.ts";
import type { Deadline } from "../util/deadline.ts";
import type { Shape } from "../util/validate.ts";
import type { FileAccess } from "./file_access.ts";
import type { OutputBudget } from "./spill.ts";
import type { Answer, Match } from "./types.ts";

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
  maxReadBytes: number;
  engine: Engine | "auto";
  tuning: Tuning;
}

/** A daemon that has only just been started has no `freshness` or `pid` yet. */
export interface KeptIndex extends Omit<IndexStatus, "freshness">, Partial<Pick<IndexStatus, "freshness">> {
  daemon?: { pid?: number; answers: number };
}

/** Where git is to be asked about the workspace. */
export interface Checkout {
  folder: string;
  /** The revision that is the workspace's source, if the files are not those on the disk. */
  rev?: string;
}

export interface Context {
  settings: Settings;
  deadline: Deadline;
  files: FileAccess;
  newSearch(): Search;
  /** Throws if the workspace's source is neither the disk nor a git revision. */
  checkout(): Promise<Checkout>;
  /** The same request over the files of a git revision, with no journal, snapshots or index. */
  at(rev: string): Promise<Context>;
  /** Undefined if the files come from a source. */
  pool: Pool | undefined;
  parsing: ParseHelpers;
  indexStatus(): Promise<KeptIndex | undefined>;
  journal: Journal | undefined;
  /** Undefined unless this process or another may edit. */
  snapshots: Snapshots | undefined;
  /** Asks the host about a change that is about to be written. Undefined if it does not want to be asked. */
  approveWrite?(change: { paths: string[]; diff: string }, call: { signal: AbortSignal }): unknown;
  /** Called for each match as soon as it is sure to be in the answer, or in its spill file. */
  onMatch?(match: Match): void | Promise<void>;
}

export interface Tool<Request, Result extends Answer> {
  name: string;
  description: string;
  /** Requests are checked against it, and its JSON Schema is made from it. */
  shape: Shape<Request>;
  /** The description and fields offered under `lean`. A tool without this is not offered there. */
  lean?: { description: string; fields: { [Field in keyof Request]?: string } };
  /** The tool changes files, so it is offered only if the host allows writing. */
  writes?: true;
  run(request: Request, context: Context): Promise<Result>;
}

/** A tool's results as events, for the library. */
export interface Stream<Request, Event> {
  name: string;
  shape: Shape<Request>;
  events(request: Request, context: Context): AsyncIterable<Event>;
}
