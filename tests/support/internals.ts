// All that the tests take from inside src/, but for the matcher, which is in matching.ts.
import { setTimeout as sleep } from "node:timers/promises";
import type { Options } from "../../mod.ts";
import { setUp } from "../../src/api/options.ts";
import { Session } from "../../src/api/session.ts";
import { workspaceOver } from "../../src/api/workspace.ts";
import { disk } from "../../src/fs/disk.ts";
import type { Tuning } from "../../src/search/job.ts";
import { Scanner } from "../../src/scan/scanner.ts";
import { Pool } from "../../src/search/parallel/pool.ts";
import { PLAIN } from "./matching.ts";
import { withReplaced, withSpy } from "./probes.ts";

export { serveDaemon } from "../../src/daemon/server.ts";
export { inGroups } from "../../src/toolkit/matches/groups.ts";
export { MAX_REQUEST_BYTES, RequestReader } from "../../src/cli/request_reader.ts";
export { diffOf } from "../../src/write/diff.ts";
export { applyOps, parseOps } from "../../src/tools/edit/ops.ts";
export { staleReportOf } from "../../src/tools/edit/text.ts";
export { blobCache } from "../../src/sources/git/blob_cache.ts";
export { blobIdOf, webBlobIdOf } from "../../src/sources/git/blob_id.ts";
export { FolderTree } from "../../src/tools/tree/folder_tree.ts";
export { draw } from "../../src/tools/tree/text.ts";
export { readGitIndex } from "../../src/fs/git_index/cache.ts";
export { mayEndPath } from "../../src/fs/git_index/path_endings.ts";
export { GitTree } from "../../src/sources/git/tree.ts";
export { tunedGithubSource } from "../../src/sources/github/github.ts";
export { Packs } from "../../src/sources/git/packs.ts";
export { CARRIED } from "../../src/platform/assets.ts";
export { VERSIONS } from "../../src/platform/dependencies.ts";
export { digestOf } from "../../src/platform/hash.ts";
export { filterOf, passes, queryOf } from "../../src/index/grams.ts";
export { Slabs } from "../../src/index/slabs.ts";
export { parseQuery } from "../../src/rank/query.ts";
export { TermCounter } from "../../src/rank/term_counter.ts";
export { KERNELS, RELAXED_KERNELS } from "../../src/pattern/kernels.generated.ts";
export { LineBuffer } from "../../src/scan/line_buffer.ts";
export { openBytes } from "../../src/fs/file_system.ts";
export { Snapshots } from "../../src/state/snapshots.ts";
export { tagOf } from "../../src/state/tag.ts";
export { VERSION } from "../../src/util/version.ts";
export { GitConfig } from "../../src/walk/git_config.ts";
export { booleanOf, parseConfig } from "../../src/walk/git_config_syntax.ts";
export { gitFoldersOf } from "../../src/walk/git_folders.ts";
export { gitSettingsOf } from "../../src/walk/git_layout.ts";
export { Walker, wholeWalk } from "../../src/walk/walker.ts";
export { mount } from "../../src/sources/mount.ts";
export { threadDisk } from "../../src/fs/thread_disk.ts";
export { planWalk } from "../../src/toolkit/scope.ts";
export { disk, Pool, Session, setUp };

/** No fast path, and buffers and tasks so small that every boundary is crossed. */
export const SLOW: Partial<Tuning> = {
  ...PLAIN,
  directDisk: false,
  chunkBytes: 7,
  stepsPerPause: 500,
  taskEntries: 1,
  taskWeight: 1,
  taskOutputBytes: 100,
};

/** Hands even the smallest job to the workers. */
export const DELEGATING: Partial<Tuning> = { taskEntries: 2, taskWeight: 3, startThreadsAt: 0, delegates: true };

export function tunedWorkspace(options: Options, tuning: Partial<Tuning>, pool?: Pool) {
  const setup = setUp(options);
  return workspaceOver(
    new Session({ ...setup, settings: { ...setup.settings, tuning: { ...setup.settings.tuning, ...tuning } } }, pool),
  );
}

/** How often the plain disk was asked to open a file and to list a folder. */
export async function diskCallsOf(work) {
  const calls = { open: 0, list: 0 };
  const counting = (name) => (original) => (...args) => (calls[name]++, original(...args));
  await withReplaced(disk, "open", counting("open"), () => withReplaced(disk, "list", counting("list"), work));
  return calls;
}

/** How often a method of a class was called. */
export async function callsOf({ prototype }, name: string, work) {
  const original = prototype[name];
  let calls = 0;
  prototype[name] = function (...args) {
    calls++;
    return original.apply(this, args);
  };
  try {
    await work();
    return calls;
  } finally {
    prototype[name] = original;
  }
}

/** How many files a scanner began on. */
export function scansOf(work) {
  return callsOf(Scanner, "begin", work);
}

/** As `withSpy`, for a call of the plain disk. */
export function withDiskSpy(method: keyof typeof disk, before, work) {
  return withSpy(disk, method, before, work);
}

/** Counts the tasks that workers finish. Closing a workspace leaves it running. */
export class WatchedPool extends Pool {
  finished = 0;
  parsed = 0;
  #answered = 0;
  #posted = 0;
  readonly #watched = new Set();

  constructor(size: number, url?: URL) {
    super(size, url);
    this.listen({
      onChange: () => this.ready.forEach((worker) => this.#watch(worker)),
      onReply: ({ type }) => {
        this.#answered++;
        if (type === "done") this.finished++;
      },
      onParsed: ({ results }) => void (results && this.parsed++),
    });
  }

  async whenIdle(): Promise<void> {
    while (this.#answered < this.#posted) await sleep(5);
  }

  override end() {
    return Promise.resolve();
  }

  dispose() {
    return super.end();
  }

  #watch(worker) {
    if (this.#watched.has(worker)) return;
    this.#watched.add(worker);
    const { post } = worker;
    worker.post = (message) => {
      if (message.type === "task") this.#posted++;
      post(message);
    };
  }
}
