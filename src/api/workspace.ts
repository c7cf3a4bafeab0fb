// The library's interface: a workspace, and each tool as a function that opens one for a single request.
import type { GrepAnswer, GrepRequest } from "../toolkit/matches/types.ts";
import type { Answer, DoneEvent, ErrorAnswer, FileEvent } from "../toolkit/types.ts";
import type { ChangesAnswer, ChangesRequest } from "../tools/changes/types.ts";
import type { ChangeRequest } from "../tools/edit/types.ts";
import type { FindAnswer, FindRequest } from "../tools/find/types.ts";
import type { GlobAnswer, GlobRequest, WalkRequest } from "../tools/glob/types.ts";
import type { MatchEvent } from "../tools/grep/types.ts";
import type { OutlineAnswer, OutlineRequest } from "../tools/outline/types.ts";
import type { ReadAnswer, ReadRequest } from "../tools/read/types.ts";
import { REGISTRY, STREAMS } from "../tools/registry.ts";
import type { ReferencesAnswer, ReferencesRequest } from "../tools/references/types.ts";
import type { RenameAnswer, RenameRequest } from "../tools/rename/types.ts";
import type { ReplaceAnswer, ReplaceRequest } from "../tools/replace/types.ts";
import type { RollbackRequest } from "../tools/rollback/types.ts";
import type { StatusAnswer } from "../tools/status/types.ts";
import type { TraceAnswer, TraceRequest } from "../tools/trace/types.ts";
import type { TreeAnswer, TreeRequest } from "../tools/tree/types.ts";
import type { EditAnswer } from "../write/plan.ts";
import { type Options, setUp } from "./options.ts";
import { Session } from "./session.ts";

/** What goes with one request to a workspace. */
export interface CallOptions {
  /** Stops this request early; its answer holds what was found. */
  signal?: AbortSignal;
}

/** The tools over one root, with threads and caches kept warm until it is closed. */
export interface Workspace extends AsyncDisposable {
  /** Searches file contents. */
  grep(request: GrepRequest, options?: CallOptions): Promise<GrepAnswer>;
  /** Finds files by name. */
  glob(request: GlobRequest, options?: CallOptions): Promise<GlobAnswer>;
  /** Searches code, with definitions first. */
  codeSearch(request: GrepRequest, options?: CallOptions): Promise<GrepAnswer>;
  /** Outlines a folder. */
  tree(request?: TreeRequest, options?: CallOptions): Promise<TreeAnswer>;
  /** Reads files, lines or definitions. */
  read(request: ReadRequest, options?: CallOptions): Promise<ReadAnswer>;
  /** Lists the definitions of a file, or the top level of several. */
  outline(request: OutlineRequest, options?: CallOptions): Promise<OutlineAnswer>;
  /** Ranks files and definitions for plain words, a name or a file name. */
  find(request: FindRequest, options?: CallOptions): Promise<FindAnswer>;
  /** Lists the uses of a definition, resolved by scopes, imports and types. */
  references(request: ReferencesRequest, options?: CallOptions): Promise<ReferencesAnswer>;
  /** Gives the shortest chains of calls from one definition to another, or what one calls. */
  trace(request: TraceRequest, options?: CallOptions): Promise<TraceAnswer>;
  /** Compares a git revision with the working tree, or with another, by definition. */
  changes(request?: ChangesRequest, options?: CallOptions): Promise<ChangesAnswer>;
  /** Changes files by line number, against their tags. It needs the option `write`. */
  edit(request: ChangeRequest, options?: CallOptions): Promise<EditAnswer>;
  /** Replaces every match in every file, or none. It needs the option `write`. */
  replace(request: ReplaceRequest, options?: CallOptions): Promise<ReplaceAnswer>;
  /** Renames a definition with its uses, imports and overrides. It needs the option `write`. */
  rename(request: RenameRequest, options?: CallOptions): Promise<RenameAnswer>;
  /** Undoes the last edit: of one file, or with no `path` all of it. It needs the option `write`. */
  rollback(request?: Partial<RollbackRequest>, options?: CallOptions): Promise<EditAnswer>;
  /** Reports the version, the root, the state of the index, and whether threads and grammars load. */
  status(request?: Record<string, never>, options?: CallOptions): Promise<StatusAnswer>;
  /** Gives each match as it is found. */
  grepStream(request: GrepRequest, options?: CallOptions): AsyncIterable<MatchEvent | FileEvent | DoneEvent>;
  /** Gives each file as it is found. */
  walk(request?: WalkRequest, options?: CallOptions): AsyncIterable<FileEvent | DoneEvent>;
  /** Runs a tool by its name on arguments as a model gave them. It never throws: an error is an answer. */
  call(tool: string, args: unknown, options?: CallOptions): Promise<Answer | ErrorAnswer>;
  /** Stops the requests under way, and ends the threads. */
  close(): Promise<void>;
}

export function workspaceOver(session: Session): Workspace {
  // A caller's other fields must not reach the session, which takes more than `CallOptions`.
  const signalOf = (options?: CallOptions): CallOptions => ({ signal: options?.signal });
  return {
    grep: (request, options) => session.run(REGISTRY.grep, request, signalOf(options)),
    glob: (request, options) => session.run(REGISTRY.glob, request, signalOf(options)),
    tree: (request = {}, options) => session.run(REGISTRY.tree, request, signalOf(options)),
    read: (request, options) => session.run(REGISTRY.read, request, signalOf(options)),
    find: (request, options) => session.run(REGISTRY.find, request, signalOf(options)),
    references: (request, options) => session.run(REGISTRY.references, request, signalOf(options)),
    trace: (request, options) => session.run(REGISTRY.trace, request, signalOf(options)),
    changes: (request = {}, options) => session.run(REGISTRY.changes, request, signalOf(options)),
    outline: (request, options) => session.run(REGISTRY.outline, request, signalOf(options)),
    codeSearch: (request, options) => session.run(REGISTRY.codeSearch, request, signalOf(options)),
    edit: (request, options) => session.run(REGISTRY.edit, request, signalOf(options)),
    replace: (request, options) => session.run(REGISTRY.replace, request, signalOf(options)),
    rename: (request, options) => session.run(REGISTRY.rename, request, signalOf(options)),
    rollback: (request = {}, options) => session.run(REGISTRY.rollback, request, signalOf(options)),
    status: (request = {}, options) => session.run(REGISTRY.status, request, signalOf(options)),
    grepStream: (request, options) => session.stream(STREAMS.grep, request, signalOf(options)),
    walk: (request = {}, options) => session.stream(STREAMS.walk, request, signalOf(options)),
    call: (tool, args, options) => session.call(tool, args ?? {}, signalOf(options)),
    close: () => session.close(),
    [Symbol.asyncDispose]: () => session.close(),
  };
}

/**
 * Opens a workspace, for a host that makes many requests. Bad options throw a `DowseError`.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { memorySource, openWorkspace } from "@dowse/dowse";
 *
 * const workspace = openWorkspace({ source: memorySource({ "a.py": "import os\n" }) });
 * assert.equal((await workspace.call("grep", { pattern: "import" })).text, "a.py:1:import os");
 * await workspace.close();
 * ```
 */
export function openWorkspace(options: Options = {}): Workspace {
  return workspaceOver(new Session(setUp(options)));
}

async function once<Result>(
  options: Options | undefined,
  use: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  const workspace = openWorkspace(options);
  try {
    return await use(workspace);
  } finally {
    await workspace.close();
  }
}

async function* streamOnce<Event>(
  options: Options | undefined,
  use: (workspace: Workspace) => AsyncIterable<Event>,
): AsyncGenerator<Event, void> {
  const workspace = openWorkspace(options);
  try {
    yield* use(workspace);
  } finally {
    await workspace.close();
  }
}

/**
 * Searches file contents. Finding nothing is an answer; a bad request throws a `DowseError`.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { grep, memorySource } from "@dowse/dowse";
 *
 * const source = memorySource({ "src/client.rs": "pub fn timeout() {}\n" });
 * const answer = await grep({ pattern: "fn \\w+", glob: "*.rs" }, { source });
 * assert.equal(answer.text, "src/client.rs:1:pub fn timeout() {}");
 * ```
 */
export function grep(request: GrepRequest, options?: Options): Promise<GrepAnswer> {
  return once(options, (workspace) => workspace.grep(request));
}

/**
 * Searches code for reading: definitions of the matched name first, grouped by file and symbol.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { codeSearch, memorySource } from "@dowse/dowse";
 *
 * const source = memorySource({ "a.py": "load()\n", "z.py": "def load():\n  pass\n" });
 * assert.equal((await codeSearch({ pattern: "load" }, { source })).matches[0].symbol?.name, "load");
 * ```
 */
export function codeSearch(request: GrepRequest, options?: Options): Promise<GrepAnswer> {
  return once(options, (workspace) => workspace.codeSearch(request));
}

/**
 * Finds files by name.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { glob, memorySource } from "@dowse/dowse";
 *
 * const source = memorySource({ "src/a.ts": "", "README.md": "" });
 * assert.deepEqual((await glob({ pattern: "*.ts" }, { source })).files, [{ path: "src/a.ts" }]);
 * ```
 */
export function glob(request: GlobRequest, options?: Options): Promise<GlobAnswer> {
  return once(options, (workspace) => workspace.glob(request));
}

/**
 * Outlines a folder, folding deep levels where it does not fit.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { memorySource, tree } from "@dowse/dowse";
 *
 * const answer = await tree({}, { source: memorySource({ "src/a.ts": "" }) });
 * assert.equal(answer.text, "./\n└── src/\n    └── a.ts\n\n1 directory, 1 file");
 * ```
 */
export function tree(request?: TreeRequest, options?: Options): Promise<TreeAnswer> {
  return once(options, (workspace) => workspace.tree(request));
}

/**
 * Reads text files, some lines of them, or definitions by name.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { memorySource, read } from "@dowse/dowse";
 *
 * const source = memorySource({ a: "one\ntwo\nthree\n" });
 * assert.match((await read({ path: "a", line_range: "2-3" }, { source })).text, /^2:two\n3:three$/m);
 * ```
 */
export function read(request: ReadRequest, options?: Options): Promise<ReadAnswer> {
  return once(options, (workspace) => workspace.read(request));
}

/**
 * Lists the definitions of a file, or the top level of each file in a folder.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { memorySource, outline } from "@dowse/dowse";
 *
 * const source = memorySource({ "a.py": "class Box:\n  def put(self):\n    pass\n" });
 * assert.equal((await outline({ path: "a.py" }, { source })).text, "Box 1-3\n put 2-3");
 * ```
 */
export function outline(request: OutlineRequest, options?: Options): Promise<OutlineAnswer> {
  return once(options, (workspace) => workspace.outline(request));
}

/**
 * Ranks files and their definitions for plain words, a name, or a file name that may be misspelt.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { find, memorySource } from "@dowse/dowse";
 *
 * const source = memorySource({ "a.py": "def parse():\n  pass\n", "b.py": "def retry_later():\n  pass\n" });
 * assert.equal((await find({ query: "what is retried" }, { source })).files[0].symbols[0].name, "retry_later");
 * ```
 */
export function find(request: FindRequest, options?: Options): Promise<FindAnswer> {
  return once(options, (workspace) => workspace.find(request));
}

/**
 * Lists the uses of a definition. Each place that spells its name is sure, unsure or ruled out.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { memorySource, references } from "@dowse/dowse";
 *
 * const source = memorySource({ "a.py": "def load(): ...\ndef f(load): load()\nload()\n" });
 * assert.deepEqual((await references({ symbol: "load" }, { source })).references.map(({ line }) => line), [3]);
 * ```
 */
export function references(request: ReferencesRequest, options?: Options): Promise<ReferencesAnswer> {
  return once(options, (workspace) => workspace.references(request));
}

/**
 * Gives the shortest chains of calls from one definition to another, or with no `to` what one calls.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { memorySource, trace } from "@dowse/dowse";
 *
 * const source = memorySource({ "a.py": "def a(): b()\ndef b(): c()\ndef c(): ...\n" });
 * const { chains } = await trace({ from: "a", to: "c" }, { source });
 * assert.deepEqual(chains[0].map(({ callee }) => callee), ["b", "c"]);
 * ```
 */
export function trace(request: TraceRequest, options?: Options): Promise<TraceAnswer> {
  return once(options, (workspace) => workspace.trace(request));
}

/**
 * Compares a git revision with the working tree, or with another, by definition.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { changes, memorySource } from "@dowse/dowse";
 *
 * // Only the disk and a git revision have a history.
 * await assert.rejects(changes({ since: "main..." }, { source: memorySource({}) }), /not a git repository/);
 * ```
 */
export function changes(request?: ChangesRequest, options?: Options): Promise<ChangesAnswer> {
  return once(options, (workspace) => workspace.changes(request));
}

/**
 * Gives each match in path order, then `done`. In the other modes, and for a named binary file, it gives the file.
 * It has no limit or deadline unless the request sets one, waits for its reader, and stops at `break`.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { grepStream, memorySource } from "@dowse/dowse";
 *
 * const events = grepStream({ pattern: "b" }, { source: memorySource({ a: "a\nb\n" }) });
 * assert.deepEqual((await Array.fromAsync(events)).map(({ event }) => event), ["match", "done"]);
 * ```
 */
export function grepStream(request: GrepRequest, options?: Options): AsyncIterable<MatchEvent | FileEvent | DoneEvent> {
  return streamOnce(options, (workspace) => workspace.grepStream(request));
}

/**
 * Gives each file in path order, then `done`, in the way of `grepStream`.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { memorySource, walk } from "@dowse/dowse";
 *
 * const [first] = await Array.fromAsync(walk({}, { source: memorySource({ b: "", a: "" }) }));
 * assert.deepEqual(first, { event: "file", path: "a" });
 * ```
 */
export function walk(request?: WalkRequest, options?: Options): AsyncIterable<FileEvent | DoneEvent> {
  return streamOnce(options, (workspace) => workspace.walk(request));
}
