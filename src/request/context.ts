// What a tool is, and what a workspace gives it for one request.
import type { Room } from "../answer/spill.ts";
import type { Answer, Match } from "../answer/wire.ts";
import type { Snapshots } from "../state/snapshots.ts";
import type { Indexer } from "../search/filter/indexer.ts";
import type { Tuning } from "../search/job.ts";
import type { Pool } from "../search/parallel/pool.ts";
import type { Engine } from "../search/search.ts";
import type { FileSystem } from "../fs/file_system.ts";
import type { Deadline } from "../util/deadline.ts";
import type { Journal } from "../state/journal.ts";
import type { AccessPolicy, Boundary } from "../walk/boundary.ts";
import type { RedactionSettings } from "../redact/redaction.ts";
import type { Shape } from "../util/validate.ts";

/** The host's options, with their defaults. */
export interface Settings extends Room {
  /** 0 where there is no ceiling. */
  maxResults: number;
  maxTimeoutMs: number;
  ignoreFiles: string[];
  prune: string[];
  write: boolean;
  lenient: boolean;
  engine: Engine | "auto";
  redaction: RedactionSettings;
  /** What may be read of the disk, whatever the source. */
  diskPolicy: AccessPolicy;
  tuning: Tuning;
}

export interface Context {
  settings: Settings;
  fileSystem: FileSystem;
  boundary: Boundary;
  /** Only the disk can be shared among threads. */
  pool: Pool | undefined;
  deadline: Deadline;
  index: Indexer | undefined;
  journal: Journal | undefined;
  /** Only where this process or another may edit. */
  snapshots: Snapshots | undefined;
  /** Hears of each match as soon as it is sure to be in the answer. */
  onMatch?(match: Match): void | Promise<void>;
}

export interface Tool<Request, Result extends Answer> {
  name: string;
  description: string;
  shape: Shape<Request>;
  /** It changes files, so only a host that allows that offers it. */
  writes?: true;
  run(request: Request, context: Context): Promise<Result>;
}
