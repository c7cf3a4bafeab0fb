// A session holds what stays warm between requests, and runs each request with its own deadline and file access.
//
// options.ts checks the host's options, and sources.ts exports the sources that they may name. workspace.ts is the
// library's interface to a session. definitions.ts and providers.ts describe the tools to a model's API, the latter
// through schemas.ts. other_names.ts maps other tools' names to our fields and options. worker.ts is the entry point of
// the threads, asset_copy.ts completes a bundle, and offer.ts picks the tools that are offered.
import { errorAnswer } from "../toolkit/notices.ts";
import { limitOf } from "../toolkit/window.ts";
import type { Answer, ErrorAnswer, Match } from "../toolkit/types.ts";
import type { Interruptions } from "../write/interruption.ts";
import { disk } from "../fs/disk.ts";
import { mount } from "../sources/mount.ts";
import type { Context, Stream, Tool } from "../toolkit/context.ts";
import { FileAccess } from "../toolkit/file_access.ts";
import { parsedJson, relax } from "./lenient.ts";
import { plainWalk } from "../toolkit/scope.ts";
import type { Indexer } from "../index/indexer.ts";
import { Pool } from "../search/parallel/pool.ts";
import { Search, type SearchEnvironment } from "../search/search.ts";
import { Journal } from "../state/journal.ts";
import { Snapshots } from "../state/snapshots.ts";
import type { ParseHelpers } from "../syntax/parse.ts";
import { Deadline } from "../util/deadline.ts";
import { asDowseError, badInput, DowseError } from "../util/errors.ts";
import { withArticle } from "../util/strings.ts";
import { describeValue, validate } from "../util/validate.ts";
import type { WalkPlan } from "../walk/plan.ts";
import { toolNamed } from "./offer.ts";
import { isTooWide, type Setup, type SharedIndex, stateFolderOf } from "./options.ts";
import { OTHER_FIELDS, OTHER_VALUES } from "./other_names.ts";
import { Revisions } from "./revisions.ts";

export { type Answer, type ErrorAnswer, errorAnswer, type Match };

const DEFAULT_TIMEOUT_MS = 30_000;

export interface Call {
  signal?: AbortSignal;
  onMatch?: Context["onMatch"];
}

export class Session {
  readonly #setup: Setup;
  readonly #pool: Pool;
  readonly #state: Pick<Context, "journal" | "snapshots">;
  readonly #interruptions: Promise<Interruptions> | undefined;
  readonly #closing = new AbortController();
  readonly #indexLoading: Promise<void> | undefined;
  #index: Indexer | undefined;
  readonly #daemon: Promise<SharedIndex> | undefined;

  constructor(setup: Setup, pool: Pool = new Pool(setup.threads - 1)) {
    this.#setup = setup;
    this.#pool = pool;
    const { stateDir, conversation = "default", write, source } = setup.options;
    if (setup.options.index && !source && !isTooWide(setup.policy.root)) this.#indexLoading = this.#startIndex();
    if (setup.options.index === undefined && !source) this.#daemon = setup.openDaemon?.(setup);
    // A process that cannot write stores copies of files only where the host has asked for that.
    const folder = stateDir || (write && !source) ? stateFolderOf(setup.options) : undefined;
    const { root } = setup.settings;
    const isDefault = !stateDir && stateDir !== null;
    const snapshots = (write || folder) && !source
      ? new Snapshots({ folder, isDefault, conversation, root })
      : undefined;
    this.#state = { journal: stateDir && folder ? new Journal(folder, conversation) : undefined, snapshots };
    if (write && snapshots) {
      this.#interruptions = import("../write/interruption.ts").then((loaded) =>
        new loaded.Interruptions(snapshots, root)
      );
    }
  }

  async run<Request, Result extends Answer>(
    tool: Tool<Request, Result>,
    input: unknown,
    call: Call = {},
  ): Promise<Result> {
    const { only, approveWrite } = this.#setup.options;
    if (only && !only.includes(tool.name)) {
      throw new DowseError("EDENIED", `${tool.name} is refused: the host offers only ${only.join(", ")}`, "tool");
    }
    if (tool.writes && !this.#setup.settings.write) {
      throw new DowseError("EDENIED", `${tool.name} is refused: the host has not turned writing on (--write)`);
    }
    const request = this.#requestOf(tool, input);
    const context = this.#contextFor((request as { timeout_ms?: number }).timeout_ms ?? DEFAULT_TIMEOUT_MS, call);
    context.approveWrite = approveWrite && ((change, call) => approveWrite({ tool: tool.name, ...change }, call));
    try {
      const run = async (): Promise<Result> => tool.run(request, await contextAsked(request, context));
      return await (this.#interruptions ? (await this.#interruptions).around(tool, run) : run());
    } catch (error) {
      throw asDowseError(error);
    } finally {
      context.end();
    }
  }

  /** A stream waits for its reader, so it has no deadline unless it is given one. */
  async *stream<Request extends { timeout_ms?: number }, Event>(
    { name, shape, events }: Stream<Request, Event>,
    input: unknown,
    call: Call = {},
  ): AsyncGenerator<Event, void> {
    const request = this.#requestOf({ name, shape }, input);
    const context = this.#contextFor(request.timeout_ms ?? 0, call);
    try {
      yield* events(request, await contextAsked(request, context));
    } catch (error) {
      throw asDowseError(error);
    } finally {
      context.end();
    }
  }

  /** Runs work that is not a tool, such as `dowse rg`, with no deadline. */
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
      return await this.run(toolNamed(name, this.#setup.options.only), input, call);
    } catch (error) {
      return errorAnswer(error);
    }
  }

  /** The session's own index, if it keeps one. */
  async index(): Promise<Indexer | undefined> {
    await this.#indexLoading;
    return this.#index;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.#index?.close();
    await Promise.all([this.#pool.end(), this.#setup.options.source?.close?.()]);
  }

  /** Reads a protocol field, such as `stream`, as leniently as the fields of a request. */
  readValue(given: unknown): unknown {
    return this.#setup.settings.lenient ? parsedJson(given) : given;
  }

  async #startIndex(): Promise<void> {
    const { Indexer } = await import("../index/indexer.ts");
    if (this.#closing.signal.aborted) return;
    const { policy, settings, options } = this.#setup;
    const root = policy.root.real;
    const plan = (): WalkPlan => indexedWalk(this.#setup);
    const usesEvents = options.freshness !== "stat";
    this.#index = new Indexer({ root, plan, pool: this.#pool, tuning: settings.tuning, usesEvents });
  }

  #requestOf<Request>(
    { name, shape, lean }: Pick<Tool<Request, Answer>, "name" | "shape" | "lean">,
    input: unknown,
  ): Request {
    const { settings } = this.#setup;
    const listed = settings.lean && lean ? Object.keys(lean.fields) : undefined;
    const words = { fields: OTHER_FIELDS, values: OTHER_VALUES, listed };
    return validate(shape, settings.lenient ? relax(shape, input) : input, withArticle(`${name} request`), words);
  }

  #parseHelpers({ pool, tuning, deadline }: SearchEnvironment): ParseHelpers {
    const daemon = this.#daemon;
    return {
      share: pool &&
        (async (tasks, parseHere) =>
          (await import("../search/parallel/parsing.ts")).shareParsing(tasks, parseHere, {
            pool,
            minChars: tuning.sharesParsingAt,
            deadline,
          })),
      store: daemon && {
        get: async (keys) => (await daemon).exchangeFacts({ get: keys }, deadline),
        put: async (entries) => void await (await daemon).exchangeFacts({ put: entries }, deadline),
      },
    };
  }

  #contextFor(timeoutMs: number, { signal, onMatch }: Call): Context & { end(): void } {
    const { options, settings } = this.#setup;
    if (this.#closing.signal.aborted) throw badInput("the workspace is closed");
    if (signal != null && !(signal instanceof AbortSignal)) {
      throw badInput(`signal must be an AbortSignal, but got ${describeValue(signal)}`, "signal");
    }
    const timeout = limitOf(timeoutMs, settings.maxTimeoutMs).value;
    const deadline = new Deadline([signal ?? undefined, options.signal, this.#closing.signal], timeout);
    const release = this.#index?.hold();
    const revisions = new Revisions(this.#setup);
    return {
      ...this.#contextOver(this.#setup, { deadline, revisions, onMatch }),
      end() {
        deadline.dispose();
        release?.();
        revisions.close();
      },
    };
  }

  /** `setup` is the session's, or that of a revision. */
  #contextOver(setup: Setup, request: Pick<Context, "deadline" | "onMatch"> & { revisions: Revisions }): Context {
    const { options, settings, policy } = setup;
    const { deadline, revisions, onMatch } = request;
    const fileSystem = options.source ? mount(options.source) : disk;
    const files = new FileAccess({ ...setup, spillDir: settings.spillDir }, fileSystem, deadline);
    const index = policy.revision ? undefined : this.#daemon ?? this.#index;
    const environment: SearchEnvironment = {
      fileSystem,
      pool: options.source ? undefined : this.#pool,
      index: index &&
        (async (job, omissions) =>
          (await import("../index/criteria.ts")).consult(await index, job, omissions, deadline)),
      deadline,
      tuning: settings.tuning,
      redaction: () => files.redaction(),
    };
    return {
      settings,
      deadline,
      files,
      newSearch: () => new Search(environment),
      pool: environment.pool,
      parsing: this.#parseHelpers(environment),
      indexStatus: async () => this.#daemon ? (await this.#daemon).status(deadline) : (await this.index())?.status,
      checkout: () => revisions.checkout(),
      at: async (rev) => this.#contextOver(await revisions.setupAt(rev), request),
      ...policy.revision ? { journal: undefined, snapshots: undefined } : this.#state,
      onMatch,
    };
  }
}

/** A tool takes `rev` by listing that field: it then works on the revision's files. */
function contextAsked(request: unknown, context: Context): Context | Promise<Context> {
  const { rev } = request as { rev?: string };
  return rev ? context.at(rev) : context;
}

/** The walk of the files to index. It includes hidden files, since hints search them. */
export function indexedWalk({ policy, settings }: Setup): WalkPlan {
  return { ...plainWalk([{ real: policy.root.real, shown: "" }], policy, settings), hidden: true };
}
