// The index of a short-lived process: it asks a daemon, and starts one where there is none.
//
// address.ts says where a root's socket lies, protocol.ts what is said on it, and build.ts who may talk to whom.
// server.ts is the daemon, which takes requests as checked_request.ts reads them. checked_items.ts reads its answers.
import { removeQuietly, statOf } from "../fs/disk.ts";
import { splitPath } from "../fs/path.ts";
import { variables } from "../platform/environment.ts";
import { startDetached } from "../platform/own_program.ts";
import type { KeptIndex } from "../toolkit/context.ts";
import type { Question } from "../index/criteria.ts";
import type { Item } from "../search/items.ts";
import type { Deadline } from "../util/deadline.ts";
import { gitVariables } from "../walk/git_variables.ts";
import { isFolder, type WalkPlan } from "../walk/plan.ts";
import { AS_DAEMON, isTooWide, type Setup, type SharedIndex } from "../api/options.ts";
import { socketFolder, socketName } from "./address.ts";
import { currentBuild } from "./build.ts";
import { checkedItems } from "./checked_items.ts";
import { exchange, isReplaceable, type Outcome, type Request, viewOf } from "./protocol.ts";

/** For this long it does not ask again after a silence, nor start a second daemon. */
const REST_MS = 2000;

/** What a daemon needs to find its socket, and a runtime its libraries and modules. */
const PASSED_ON = ["XDG_RUNTIME_DIR", "TMPDIR", "LD_LIBRARY_PATH", "DENO_DIR", "XDG_CACHE_HOME"];

export interface Found {
  socket: string;
  outcome: Outcome;
}

/** Walking gives them sooner than the socket does. */
function wantsEveryName({ criteria, walk: { filters } }: Question): boolean {
  return !criteria && filters.types.length === 0 && ("globs" in filters ? filters.globs : filters.include).length === 0;
}

export class DaemonClient implements SharedIndex {
  readonly #setup: Setup;
  readonly #build = currentBuild();
  #answers = 0;
  #silentAt = -Infinity;
  #startedAt = -Infinity;

  constructor(setup: Setup) {
    this.#setup = setup;
  }

  async select(question: Question, deadline: Deadline): Promise<Item[] | undefined> {
    if (!this.#isInRoot(question.walk) || wantsEveryName(question)) return this.prepare(question.walk, deadline);
    const outcome = await this.#ask({ question }, deadline);
    const items = typeof outcome === "object" ? checkedItems(outcome.items, question.walk) : undefined;
    if (items) this.#answers++;
    return items;
  }

  async prepare(walk: WalkPlan, deadline: Deadline): Promise<undefined> {
    if (this.#isInRoot(walk)) await this.#ask({}, deadline);
  }

  async status(deadline: Deadline): Promise<KeptIndex | undefined> {
    const outcome = await this.#ask({}, deadline);
    if (outcome === "started") return { state: "building", files: 0, bytes: 0, daemon: { answers: this.#answers } };
    if (typeof outcome !== "object" || !outcome.status) return undefined;
    const { state, files, bytes, freshness } = outcome.status;
    return { state, files, bytes, freshness, daemon: { pid: outcome.pid, answers: this.#answers } };
  }

  /**
   * Asks the daemon of the root, or else the nearest above it that serves this client. Failing both, it gives what the
   * root's own socket said. It throws if there is no safe folder for sockets.
   */
  async find(asked: Pick<Request, "question" | "stops">, signal?: AbortSignal): Promise<Found> {
    const root = this.#setup.policy.root.real;
    const folder = socketFolder();
    const byStat = this.#setup.options.freshness === "stat";
    const request = { ...asked, root, build: this.#build.id, view: viewOf(root), variables: gitVariables(), byStat };
    const own: Found = { socket: folder + socketName(root), outcome: "gone" };
    for (let top = root; top.length > 1; top = splitPath(top.slice(0, -1))[0]) {
      const socket = folder + socketName(top);
      if (!statOf(socket)) continue;
      const outcome = await exchange(socket, request, signal);
      if (outcome === "gone") continue;
      if (outcome === "silent") return { socket, outcome };
      const serves = outcome.build.id === this.#build.id && outcome.status !== undefined;
      if (serves || (asked.stops && outcome.covers)) return { socket, outcome };
      if (top === root) own.outcome = { build: outcome.build, pid: outcome.pid, covers: outcome.covers };
    }
    return own;
  }

  /** Whether there was one. One that does not reply loses its socket, and so ends once it runs again. */
  async stop(): Promise<boolean> {
    const { socket, outcome } = await this.find({ stops: true });
    if (typeof outcome === "string") removeQuietly(socket);
    return outcome !== "gone";
  }

  #isInRoot({ starts }: WalkPlan): boolean {
    return starts.some(isFolder) && starts.every(({ real }) => real.startsWith(this.#setup.policy.root.real));
  }

  async #ask(asked: Pick<Request, "question">, { signal }: Deadline): Promise<Outcome | "started"> {
    if (performance.now() < this.#silentAt + REST_MS) return "silent";
    try {
      const { outcome } = await this.find(asked, signal);
      if (outcome === "silent" && !signal.aborted) this.#silentAt = performance.now();
      if (!isReplaceable(outcome, this.#build) || isTooWide(this.#setup.policy.root)) return outcome;
      if (performance.now() >= this.#startedAt + REST_MS) this.#start();
      return "started";
    } catch {
      // A daemon is only ever faster. `dowse daemon status` tells why there can be none.
      return "gone";
    }
  }

  #start(): void {
    const { policy, options: { freshness = "events" }, threads } = this.#setup;
    const all = variables();
    const passed = Object.fromEntries(PASSED_ON.flatMap((name) => all[name] ? [[name, all[name]]] : []));
    const flags = [`--root=${policy.root.real}`, `--freshness=${freshness}`, `--threads=${threads}`];
    startDetached([AS_DAEMON, ...flags], { ...passed, ...gitVariables() });
    this.#startedAt = performance.now();
  }
}
