// A daemon keeps an index warm for short-lived commands. It only names candidate files, and keeps the facts that
// clients have parsed: the client reads, redacts and prints files itself.
// This file is the client, which asks a daemon and starts one if there is none.
//
// server.ts is the daemon. address.ts locates a root's socket, protocol.ts defines the messages, and build.ts
// identifies builds, which must match. Neither side trusts the other: see validate_request.ts and validate_reply.ts.
import * as v from "valibot";
import { AS_DAEMON, isTooWide, type Setup, type SharedIndex } from "../api/options.ts";
import { removeQuietly, statOf } from "../fs/disk.ts";
import { splitPath } from "../fs/path.ts";
import type { Question } from "../index/criteria.ts";
import { variables } from "../platform/environment.ts";
import { startDetached } from "../platform/own_program.ts";
import type { Item } from "../search/items.ts";
import type { FactExchange } from "../syntax/cache.ts";
import type { KeptIndex } from "../toolkit/context.ts";
import type { Deadline } from "../util/deadline.ts";
import { gitVariables } from "../walk/git_variables.ts";
import { isFolder, type WalkPlan } from "../walk/plan.ts";
import { socketFolder, socketName } from "./address.ts";
import { currentBuild } from "./build.ts";
import { exchange, isReplaceable, MAX_REQUEST_BYTES, type Outcome, type Request, viewOf } from "./protocol.ts";
import { validatedItems } from "./validate_reply.ts";

/** How long the client waits before it retries a daemon that timed out, or starts another. */
const BACKOFF_MS = 2000;

/** The variables that a daemon needs to find its socket, and that its runtime needs to find modules. */
const INHERITED_VARIABLES = ["XDG_RUNTIME_DIR", "TMPDIR", "LD_LIBRARY_PATH", "DENO_DIR", "XDG_CACHE_HOME"];

const FACTS = v.array(v.strictTuple([v.string(), v.pipe(v.string(), v.parseJson())]));

export interface Found {
  socket: string;
  outcome: Outcome;
}

/** Whether the question asks for every file name. Walking lists those faster than the socket delivers them. */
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
    const items = typeof outcome === "object" ? validatedItems(outcome.items, question.walk) : undefined;
    if (items) this.#answers++;
    return items;
  }

  async prepare(walk: WalkPlan, deadline: Deadline): Promise<undefined> {
    if (this.#isInRoot(walk)) await this.#ask({}, deadline);
  }

  async exchangeFacts({ get, put = [] }: FactExchange, deadline: Deadline): Promise<[string, string][]> {
    let chars = 0;
    // Quotes double when JSON is put in JSON, and a character may take three bytes.
    const fitting = put.filter(([key, text]) => (chars += key.length + text.length) < MAX_REQUEST_BYTES / 4);
    const outcome = await this.#ask({ facts: { get, put: fitting } }, deadline);
    return typeof outcome === "object" && v.is(FACTS, outcome.facts) ? outcome.facts : [];
  }

  async status(deadline: Deadline): Promise<KeptIndex | undefined> {
    const outcome = await this.#ask({}, deadline);
    if (outcome === "started") return { state: "building", files: 0, bytes: 0, daemon: { answers: this.#answers } };
    if (typeof outcome !== "object" || !outcome.status) return undefined;
    const { state, files, bytes, freshness } = outcome.status;
    return { state, files, bytes, freshness, daemon: { pid: outcome.pid, answers: this.#answers } };
  }

  /** Asks the root's daemon, or the nearest above that can serve. Throws if there is no safe folder for sockets. */
  async find(asked: Pick<Request, "question" | "facts" | "stops">, signal?: AbortSignal): Promise<Found> {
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

  /** Returns whether there was a daemon. An unresponsive one loses its socket, and exits when it notices. */
  async stop(): Promise<boolean> {
    const { socket, outcome } = await this.find({ stops: true });
    if (typeof outcome === "string") removeQuietly(socket);
    return outcome !== "gone";
  }

  #isInRoot({ starts }: WalkPlan): boolean {
    return starts.some(isFolder) && starts.every(({ real }) => real.startsWith(this.#setup.policy.root.real));
  }

  async #ask(asked: Pick<Request, "question" | "facts">, { signal }: Deadline): Promise<Outcome | "started"> {
    if (performance.now() < this.#silentAt + BACKOFF_MS) return "silent";
    try {
      const { outcome } = await this.find(asked, signal);
      if (outcome === "silent" && !signal.aborted) this.#silentAt = performance.now();
      if (!isReplaceable(outcome, this.#build) || isTooWide(this.#setup.policy.root)) return outcome;
      if (performance.now() >= this.#startedAt + BACKOFF_MS) this.#start();
      return "started";
    } catch {
      // The search works without a daemon. `dowse daemon status` reports why there can be none.
      return "gone";
    }
  }

  #start(): void {
    const { policy, options: { freshness = "events" }, threads } = this.#setup;
    const all = variables();
    const passed = Object.fromEntries(INHERITED_VARIABLES.flatMap((name) => all[name] ? [[name, all[name]]] : []));
    const flags = [`--root=${policy.root.real}`, `--freshness=${freshness}`, `--threads=${threads}`];
    startDetached([AS_DAEMON, ...flags], { ...passed, ...gitVariables() });
    this.#startedAt = performance.now();
  }
}
