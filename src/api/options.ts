// What a host may set, checked and completed with defaults.
import * as v from "valibot";
import { disk, realPathOf } from "../fs/disk.ts";
import { asFolder } from "../fs/path.ts";
import type { FileIndex } from "../index/criteria.ts";
import type { Source } from "../sources/source.ts";
import { coreCount, homeFolder } from "../platform/environment.ts";
import { isGranted } from "../platform/runtime.ts";
import { userStateFolder } from "../platform/state_folder.ts";
import type { HostRules } from "../redact/redaction.ts";
import type { HideRule, RuleTarget } from "../redact/rules.ts";
import type { KeptIndex, Settings } from "../toolkit/context.ts";
import { DEFAULT_TUNING } from "../search/job.ts";
import type { FactExchange } from "../syntax/cache.ts";
import type { Deadline } from "../util/deadline.ts";
import { badInput, causeOf, DowseError, isMissing } from "../util/errors.ts";
import { flag, oneOf, text, whole } from "../util/fields.ts";
import { excerpt } from "../util/strings.ts";
import { isRecord, type Shape, validate } from "../util/validate.ts";
import type { AccessPolicy, FolderPaths } from "../walk/boundary.ts";
import { offeredTools, TOOL_NAMES } from "./offer.ts";
import { OTHER_OPTIONS, OTHER_VALUES } from "./other_names.ts";

export const DEFAULT_IGNORE_FILES = [".gitignore", ".ignore", ".rgignore", ".dowseignore"];
export const DEFAULT_PRUNE = ["node_modules", "__pycache__", "target"];
/** The first argument of a daemon's process. */
export const AS_DAEMON = "--as-daemon";
const DEFAULT_MAX_BYTES = 30_000;
const LEAN_MAX_BYTES = 10_000;
const MAX_DEFAULT_THREADS = 8;
const SOURCE_TOP: FolderPaths = { spelled: "/", real: "/" };
export const SOURCE_POLICY: AccessPolicy = { root: SOURCE_TOP, allowed: [], approve: undefined, onDisk: false };

/** A change that is about to be written. */
export interface WriteChange {
  /** The tool that makes it: `edit`, `replace`, `rename` or `rollback`. */
  tool: string;
  /** Each file or folder that it makes, changes or removes, from the root. A folder's path ends in `/`. */
  paths: string[];
  /** All of it as a unified diff, with hidden text redacted. A move or a binary file has a row in words. */
  diff: string;
}

/** What the host decides. A request can never change these. */
export interface Options {
  /** The workspace. By default, the working directory. */
  root?: string;
  /** Folders outside the root that may be read. */
  allow?: string[];
  /** Asked about any other path outside the root, with its links resolved. Only `true` lets it be read. */
  approve?: (path: string) => boolean | Promise<boolean>;
  /** What to search in place of the disk. */
  source?: Source;
  /** The most UTF-8 bytes of an answer's rows; 0 means all. 30000 by default; with `lean` 10000, but for `read`. */
  maxBytes?: number;
  /** A ceiling on a request's `limit`, 0 included. */
  maxResults?: number;
  /** A ceiling on a request's `timeout_ms`, 0 included. */
  maxTimeoutMs?: number;
  /** A folder for the whole text of answers that are over `maxBytes`. */
  spillDir?: string;
  /**
   * Where undo is kept; by default the user's state folder. Naming one also turns the read journal on. With `null`
   * nothing is stored, and undo ends with the process.
   */
  stateDir?: string | null;
  /** The name under which the journal records what is read. `default` by default. */
  conversation?: string;
  /** Offers `edit`, `replace` and `rollback`. */
  write?: boolean;
  /** Asked before each write. Only `true` lets it through. `signal` fires if the request is cancelled meanwhile. */
  approveWrite?: (change: WriteChange, call: { signal: AbortSignal }) => boolean | Promise<boolean>;
  /** The names of the tools to offer. Any other is refused. */
  only?: string[];
  /** Takes other agents' names for fields, and numbers, booleans and arrays written as strings. */
  lenient?: boolean;
  /** Makes each answer's `text` as short as it can be. It turns `lenient` and `symbols` on, and suits a model best. */
  lean?: boolean;
  /** What picks the matching files. `auto`, the default, is the built-in engine. */
  engine?: "auto" | "builtin" | "ripgrep";
  /** Builds an index in memory, in the background, that makes searches faster. It suits a workspace that stays open. */
  index?: boolean;
  /** How the index learns of changes. `events`, the default, falls back on `stat` wherever it cannot be had. */
  freshness?: "events" | "stat";
  /** Text to hide, besides that which `.dowse.json` files name. */
  hide?: HideRule[];
  /** Shows the values in `.env` files and the bodies of private keys, which are otherwise hidden. */
  showSecrets?: boolean;
  /** How many threads a large job may use; 1 starts no worker. By default the cores, 8 at most. */
  threads?: number;
  /** The names of ignore files, weakest first. By default `.gitignore`, `.ignore`, `.rgignore`, `.dowseignore`. */
  ignoreFiles?: string[];
  /** The names of folders to skip everywhere. By default `node_modules`, `__pycache__` and a built `target`. */
  prune?: string[];
  /** Stops early; an answer holds what was found. */
  signal?: AbortSignal;
}

function names(): v.GenericSchema<string[]> {
  return v.array(v.pipe(text(), v.regex(/^[^/]+$/, "a name with no slash")), "an array of names");
}

function isSource(value: unknown): boolean {
  return isRecord(value) && typeof value.list === "function" && typeof value.read === "function";
}

const OPTIONS_SHAPE: Shape<Options> = v.partial(v.object({
  root: text(),
  allow: v.array(text(), "an array of folders"),
  approve: v.custom<NonNullable<Options["approve"]>>((value) => typeof value === "function", "a function"),
  source: v.custom<Source>(isSource, "a Source, with list and read"),
  maxBytes: whole(),
  maxResults: whole(),
  maxTimeoutMs: whole(),
  spillDir: text(),
  stateDir: v.nullable(text()),
  conversation: text(),
  write: flag(),
  approveWrite: v.custom<NonNullable<Options["approveWrite"]>>((value) => typeof value === "function", "a function"),
  only: TOOL_NAMES,
  lenient: flag(),
  lean: flag(),
  engine: oneOf("auto", "builtin", "ripgrep"),
  index: flag(),
  freshness: oneOf("events", "stat"),
  // A mistake in it denies each request that would show a file, as one in a rules file does.
  hide: v.custom<HideRule[]>(() => true),
  showSecrets: flag(),
  threads: whole(1, 256),
  ignoreFiles: names(),
  prune: names(),
  signal: v.instance(AbortSignal, "an AbortSignal"),
}));

/** An index that another process keeps. */
export interface SharedIndex extends FileIndex {
  status(deadline: Deadline): Promise<KeptIndex | undefined>;
  exchangeFacts(asked: FactExchange, deadline: Deadline): Promise<[string, string][]>;
}

export interface Setup {
  options: Options;
  settings: Settings;
  policy: AccessPolicy;
  diskPolicy: AccessPolicy;
  redaction: HostRules;
  threads: number;
  /** Connects to a daemon. Only the executable sets this, since a daemon is that same program started again. */
  openDaemon?(setup: Setup): Promise<SharedIndex>;
}

function folderPathsOf(folder: string): FolderPaths {
  const spelled = disk.resolve(folder);
  return { spelled: asFolder(spelled), real: asFolder(realPathOf(spelled) ?? spelled) };
}

function existingFolder(folder: string, field: string): FolderPaths {
  try {
    if (disk.stat(disk.realPath(disk.resolve(folder)))?.kind === "folder") return folderPathsOf(folder);
  } catch (error) {
    if (isMissing(error)) throw new DowseError("ENOENT", `${field} ${excerpt(folder, 300)} does not exist`, field);
    throw new DowseError("ESOURCE", `${field} ${excerpt(folder, 300)} cannot be reached: ${causeOf(error)}`, field);
  }
  throw badInput(`${field} ${excerpt(folder, 300)} is not a folder`, field);
}

export function setUp(given: unknown): Setup {
  const options = validate(OPTIONS_SHAPE, given, "the options object", { fields: OTHER_OPTIONS, values: OTHER_VALUES });
  // Any other option that is null counts as absent.
  if ((given as Options).stateDir === null) options.stateDir = null;
  // This throws if `only` names a tool that cannot be offered.
  offeredTools(options);
  const { root = ".", allow = [], approve, source, lean = false } = options;
  // Of the disk, a source needs only the rules file. Unless that is sure to be meant, Deno is not made to ask.
  const usesDisk = !source || source.isRevision || options.root !== undefined || isGranted({ name: "read", path: "." });
  const hostRoot = usesDisk ? existingFolder(root, "root") : SOURCE_TOP;
  const allowed = allow.filter((folder) => folder !== "").map(folderPathsOf);
  const diskPolicy = { root: hostRoot, allowed, approve, onDisk: true };
  return {
    options,
    settings: {
      root: hostRoot.real,
      maxBytes: (options.maxBytes ?? (lean ? LEAN_MAX_BYTES : DEFAULT_MAX_BYTES)) || Infinity,
      maxReadBytes: (options.maxBytes ?? DEFAULT_MAX_BYTES) || Infinity,
      maxResults: options.maxResults ?? 0,
      maxTimeoutMs: options.maxTimeoutMs ?? 0,
      ignoreFiles: options.ignoreFiles ?? DEFAULT_IGNORE_FILES,
      prune: options.prune ?? DEFAULT_PRUNE,
      spillDir: options.spillDir && disk.resolve(options.spillDir),
      write: options.write ?? false,
      lenient: options.lenient ?? lean,
      lean,
      engine: options.engine ?? "auto",
      tuning: DEFAULT_TUNING,
    },
    policy: source ? SOURCE_POLICY : diskPolicy,
    diskPolicy,
    redaction: {
      root: usesDisk ? hostRoot.real : undefined,
      hide: options.hide,
      showSecrets: options.showSecrets ?? false,
      // Only rules on the disk are recorded, and Deno is not made to ask for the variables otherwise.
      stateFolder: source ? undefined : stateFolderOf(options),
      target: targetOf(source),
    },
    threads: options.threads ?? (source ? 1 : Math.min(coreCount(), MAX_DEFAULT_THREADS)),
  };
}

/** The folder that holds undo and the digests of hidden lines. Returns undefined if they are kept in memory. */
export function stateFolderOf({ stateDir }: Options): string | undefined {
  const folder = stateDir === null ? undefined : stateDir || userStateFolder();
  return folder && disk.resolve(folder);
}

function targetOf(source: Source | undefined): RuleTarget {
  if (!source) return "disk";
  return source.isRevision ? "revision" : "source";
}

/** Whether it is `/` or the home folder, which nobody means for a workspace. */
export function isTooWide(root: FolderPaths): boolean {
  return /^(\w:)?\/$/.test(root.real) || root.real === folderPathsOf(homeFolder()).real;
}
