// The daemon: a session with an index, behind a socket.
//
// There is no lock file for a kill to leave behind. A daemon listens on a socket of its own, renames it to the root's
// name unless a working daemon replies there, and exits once it loses that name. So the last one started survives.
import { isTooWide, type Setup } from "../api/options.ts";
import { indexedWalk, Session } from "../api/session.ts";
import { disk, entriesOf, realPathOf, removeQuietly, statOf } from "../fs/disk.ts";
import { nameOfEntry } from "../fs/file_system.ts";
import { asFolder } from "../fs/path.ts";
import type { Indexer } from "../index/indexer.ts";
import { isRunning, processId } from "../platform/environment.ts";
import { type Connection, listen } from "../platform/sockets.ts";
import { FactCache } from "../syntax/cache.ts";
import { Deadline } from "../util/deadline.ts";
import { badInput } from "../util/errors.ts";
import { onAbort } from "../util/signals.ts";
import { EnteredFolders } from "../walk/entered.ts";
import { Folders } from "../walk/folders.ts";
import { adoptGitVariables } from "../walk/git_variables.ts";
import { socketFolder, socketName } from "./address.ts";
import { currentBuild } from "./build.ts";
import {
  exchange,
  HEARTBEAT_MS,
  isReplaceable,
  MAX_REQUEST_BYTES,
  MAX_WAIT_MS,
  type Reply,
  type Request,
  viewOf,
} from "./protocol.ts";
import { type Call, isRequest, parseCall } from "./validate_request.ts";

const LIMITS = { maxConnections: 256, maxBytes: MAX_REQUEST_BYTES, maxMs: 2 * MAX_WAIT_MS };
/** A walk continues after its client has left, since the next client can use the result. */
const MAX_QUESTION_MS = 30_000;
/** The interval between checks on whether to exit. It starts short, since rival daemons start together. */
const CHECK_MS = { first: 50, most: 3000 };
const IDLE_MS = 30 * 60_000;

/** Resolves when the daemon has stopped, or has found that another one already serves the root. */
export async function serveDaemon(setup: Setup, idleMs = IDLE_MS): Promise<void> {
  const { root } = setup.policy;
  if (isTooWide(root)) throw badInput(`no daemon is kept for ${root.real}`);
  disk.makeFolder(socketFolder());
  // Check again: another user may have created the folder first.
  const folder = socketFolder();
  for (const name of entriesOf(folder).map(nameOfEntry)) {
    const [, pid] = /\.(\d+)$/.exec(name) ?? [];
    if (pid && (Number(pid) === processId() || !isRunning(Number(pid)))) removeQuietly(folder + name);
  }
  await new Daemon(setup, folder + socketName(root.real), idleMs).run();
}

class Daemon {
  readonly #setup: Setup;
  readonly #root: string;
  readonly #socket: string;
  readonly #idleMs: number;
  readonly #build = currentBuild();
  /** A key is the hash of a whole file, so a client can ask only about text that it has read. */
  readonly #facts = new FactCache();
  readonly #ending = new AbortController();
  #session: Session | undefined;
  #inode: number | undefined;
  #usedAt = Date.now();
  /** Questions run one at a time, since each is answered under its own client's environment variables. */
  #lastTurn: Promise<unknown> = Promise.resolve();
  #turnBeganAt = Infinity;

  constructor(setup: Setup, socket: string, idleMs: number) {
    this.#setup = setup;
    this.#root = setup.policy.root.real;
    this.#socket = socket;
    this.#idleMs = idleMs;
  }

  async run(): Promise<void> {
    const own = `${this.#socket}.${processId()}`;
    const stopListening = await listen(own, LIMITS, (line, connection) => this.#serve(line, connection));
    try {
      if (!isReplaceable(await exchange(this.#socket, { root: this.#root }), this.#build)) return;
      this.#inode = statOf(own)?.inode;
      disk.rename(own, this.#socket);
      this.#session = new Session({ ...this.#setup, options: { ...this.#setup.options, index: true } });
      await this.#untilUnneeded();
    } finally {
      this.#giveUpSocket();
      stopListening();
      removeQuietly(own);
      this.#ending.abort();
      await this.#session?.close();
    }
  }

  #untilUnneeded(): Promise<void> {
    return new Promise((resolve) => {
      let timer: ReturnType<typeof setTimeout> | undefined;
      const checkIn = (ms: number): void => {
        timer = setTimeout(() => this.#isNeeded() ? checkIn(Math.min(2 * ms, CHECK_MS.most)) : resolve(), ms);
      };
      checkIn(CHECK_MS.first);
      for (const signal of [this.#ending.signal, this.#setup.options.signal ?? []].flat()) {
        onAbort(signal, () => resolve(clearTimeout(timer)));
      }
    });
  }

  #isNeeded(): boolean {
    const hasRoot = asFolder(realPathOf(this.#root) ?? "") === this.#root;
    return hasRoot && this.#hasSocket() && Date.now() - this.#usedAt < this.#idleMs;
  }

  #hasSocket(): boolean {
    return this.#inode !== undefined && statOf(this.#socket)?.inode === this.#inode;
  }

  #giveUpSocket(): void {
    if (this.#hasSocket()) removeQuietly(this.#socket);
  }

  async #serve(line: string, connection: Connection): Promise<void> {
    const heartbeat = setInterval(() => connection.write("\n"), HEARTBEAT_MS);
    const call = parseCall(line);
    const reply: Reply = { build: this.#build, pid: processId(), covers: false };
    let ends = false;
    try {
      reply.covers = call !== undefined && await this.#covers(call.root);
      ends = reply.covers && call?.stops === true;
      if (call?.build === this.#build.id && reply.covers && !ends) {
        Object.assign(reply, await this.#answer(call, connection));
      } else if (call && call.build !== this.#build.id && currentBuild().id !== this.#build.id) {
        // The daemon's own program has been replaced on disk, so it yields even to an older build.
        reply.build = { ...this.#build, madeMs: 0 };
        ends = true;
      }
    } catch {
      // Without items the client searches by itself, and reports any real failure.
    }
    clearInterval(heartbeat);
    if (ends) this.#giveUpSocket();
    await connection.end(JSON.stringify(reply));
    if (ends) this.#ending.abort();
  }

  async #covers(folder: string): Promise<boolean> {
    if (folder === this.#root) return true;
    const walk = indexedWalk(this.#setup);
    const entered = new EnteredFolders(walk.starts, new Folders(walk, disk));
    return await this.#within((deadline) => deadline.run(entered.atRealPath(folder))) !== undefined;
  }

  async #answer(call: Call, connection: Connection): Promise<Pick<Reply, "status" | "items" | "facts">> {
    const index = await this.#session?.index();
    if (!index || !isRequest(call) || !seesSameFolder(call) || (call.byStat && index.status.freshness !== "stat")) {
      return {};
    }
    // A client of a subfolder must not learn how much lies outside its root.
    const status = call.root === this.#root ? index.status : { ...index.status, files: 0, bytes: 0 };
    if (call.facts) {
      this.#facts.add(call.facts.put ?? []);
      return { status, facts: this.#facts.get(call.facts.get ?? []) };
    }
    if (!call.question || performance.now() - this.#turnBeganAt > MAX_WAIT_MS) return { status };
    this.#usedAt = Date.now();
    const turn = this.#lastTurn.then(() => connection.isOpen ? this.#select(index, call) : undefined);
    this.#lastTurn = turn.catch(() => {});
    return { status, items: await turn.catch(() => undefined) };
  }

  async #select(index: Indexer, { question, variables }: Request): Promise<unknown> {
    const release = index.hold();
    this.#turnBeganAt = performance.now();
    try {
      // A cached walk is reused only if git's settings, read again under these variables, are unchanged.
      adoptGitVariables(variables);
      return question && await this.#within((deadline) => index.selectEvenWithoutEvents(question, deadline));
    } finally {
      this.#turnBeganAt = Infinity;
      release();
    }
  }

  async #within<Result>(work: (deadline: Deadline) => Promise<Result>): Promise<Result> {
    const deadline = new Deadline([this.#ending.signal], MAX_QUESTION_MS);
    try {
      return await work(deadline);
    } finally {
      deadline.dispose();
    }
  }
}

/** In a container or a sandbox, the same path may be another folder, or one with other mounts or rights. */
function seesSameFolder({ root, view }: Request): boolean {
  const { device, inode, access } = viewOf(root);
  return view.device === device && view.inode === inode && (!access || !view.access || view.access === access);
}
