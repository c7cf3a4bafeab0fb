// Holds what stays warm between requests, and runs each request with its clock and its view of the files.
import { errorAnswer, limitOf } from "../answer/notices.ts";
import type { Answer, ErrorAnswer } from "../answer/wire.ts";
import { Snapshots } from "../state/snapshots.ts";
import { asDowseError, badInput, DowseError } from "../util/errors.ts";
import { isTooWide, type Setup } from "./options.ts";
import { Indexer } from "../search/filter/indexer.ts";
import { Pool } from "../search/parallel/pool.ts";
import { disk } from "../fs/disk.ts";
import { mount } from "../fs/mount.ts";
import { Deadline } from "../util/deadline.ts";
import { nearest } from "../util/strings.ts";
import { Journal } from "../state/journal.ts";
import type { Context, Tool } from "../request/context.ts";
import { relax } from "../request/lenient.ts";
import { TOOLS } from "../tools/registry.ts";
import { plainWalk } from "../request/scope.ts";
import { describeValue, type Shape, validate } from "../util/validate.ts";
import { Boundary, resolvePath } from "../walk/boundary.ts";
import type { WalkPlan } from "../walk/plan.ts";

const DEFAULT_TIMEOUT_MS = 30_000;

export interface Call {
  signal?: AbortSignal;
  onMatch?: Context["onMatch"];
}

export class Session {
  readonly #setup: Setup;
  readonly #pool: Pool;
  readonly #memory: Pick<Context, "journal" | "snapshots">;
  readonly #index: Indexer | undefined;
  readonly #closing = new AbortController();

  constructor(setup: Setup, pool: Pool = new Pool(setup.threads - 1)) {
    this.#setup = setup;
    this.#pool = pool;
    const { stateDir, conversation = "default", write, source } = setup.options;
    const { policy, settings } = setup;
    const wholeRoot = (): WalkPlan => plainWalk([{ real: policy.root.real, shown: "" }], policy, settings);
    const isIndexed = setup.options.index && !source && !isTooWide(policy.root);
    this.#index = isIndexed ? new Indexer(wholeRoot, settings.tuning) : undefined;
    const folder = stateDir && resolvePath(stateDir);
    this.#memory = {
      journal: folder ? new Journal(folder, conversation) : undefined,
      snapshots: (write || folder) && !source ? new Snapshots(folder, conversation) : undefined,
    };
  }

  async run<Request, Result extends Answer>(
    tool: Tool<Request, Result>,
    input: unknown,
    call: Call = {},
  ): Promise<Result> {
    if (tool.writes && !this.#setup.settings.write) {
      throw new DowseError("EDENIED", `${tool.name} is refused: the host has not turned writing on (--write)`);
    }
    const request = this.#requestOf(tool, input);
    const context = this.#contextFor((request as { timeout_ms?: number }).timeout_ms ?? DEFAULT_TIMEOUT_MS, call);
    try {
      return await tool.run(request, context);
    } catch (error) {
      throw asDowseError(error);
    } finally {
      context.end();
    }
  }

  /** A stream waits for its reader, so it has no deadline unless it is given one. */
  async *stream<Request extends { timeout_ms?: number }, Event>(
    { name, shape, events }: {
      name: string;
      shape: Shape<Request>;
      events(request: Request, context: Context): AsyncIterable<Event>;
    },
    input: unknown,
    call: Call = {},
  ): AsyncGenerator<Event, void> {
    const request = this.#requestOf({ name, shape }, input);
    const context = this.#contextFor(request.timeout_ms ?? 0, call);
    try {
      yield* events(request, context);
    } catch (error) {
      throw asDowseError(error);
    } finally {
      context.end();
    }
  }

  /** For a way in that is no tool, and has no deadline. */
  async use<Result>(work: (context: Context) => Promise<Result>): Promise<Result> {
    const context = this.#contextFor(0, {});
    try {
      return await work(context);
    } finally {
      context.end();
    }
  }

  async call(name: unknown, input: unknown, call?: Call): Promise<Answer | ErrorAnswer> {
    try {
      return await this.run(toolNamed(name), input, call);
    } catch (error) {
      return errorAnswer(error);
    }
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.#index?.close();
    await Promise.all([this.#pool.end(), this.#setup.options.source?.close?.()]);
  }

  get isLenient(): boolean {
    return this.#setup.settings.lenient;
  }

  #requestOf<Request>({ name, shape }: { name: string; shape: Shape<Request> }, input: unknown): Request {
    return validate(shape, this.isLenient ? relax(shape, input) : input, `a ${name} request`);
  }

  #contextFor(timeoutMs: number, { signal, onMatch }: Call): Context & { end(): void } {
    const { options, settings, policy } = this.#setup;
    if (this.#closing.signal.aborted) throw badInput("the workspace is closed");
    if (signal != null && !(signal instanceof AbortSignal)) {
      throw badInput(`signal must be an AbortSignal, but got ${describeValue(signal)}`, "signal");
    }
    const fileSystem = options.source ? mount(options.source) : disk;
    const timeout = limitOf(timeoutMs, settings.maxTimeoutMs).value;
    const deadline = new Deadline([signal ?? undefined, options.signal, this.#closing.signal], timeout);
    const pool = options.source ? undefined : this.#pool;
    const release = this.#index?.hold();
    const end = (): void => {
      deadline.dispose();
      release?.();
    };
    return {
      settings,
      fileSystem,
      boundary: new Boundary(policy, fileSystem),
      pool,
      deadline,
      onMatch,
      index: this.#index,
      ...this.#memory,
      end,
    };
  }
}

function toolNamed(name: unknown): Tool<unknown, Answer> {
  const names = TOOLS.map((tool) => tool.name);
  const tool = TOOLS[names.indexOf(name as string)];
  if (tool) return tool;
  const closest = typeof name === "string" && nearest(name, names, 3);
  const got = name === undefined
    ? "it is missing"
    : `got ${describeValue(name)}${closest ? `; the nearest is ${closest}` : ""}`;
  throw badInput(`tool must be one of ${names.join(", ")}, but ${got}`, "tool");
}
