import { variables } from "../platform/environment.ts";
import { badInput } from "../util/errors.ts";
import {
  DEFAULT_IGNORE_FILES,
  DEFAULT_PRUNE,
  type Options,
  type Setup,
  setUp,
  type SharedIndex,
} from "../api/options.ts";
import { type Flag, wholeNumber } from "./flags.ts";

export interface HostArgs {
  options: Options;
  /** Which revision to read in place of the disk. */
  rev?: string;
  github?: string;
  daemon?: boolean;
  asks?: "help" | "version";
}

function numeric(
  names: string,
  option: "maxBytes" | "maxResults" | "maxTimeoutMs" | "threads",
  help: string,
): Flag<HostArgs> {
  const set = ({ options }: HostArgs, value: string, name: string): number =>
    options[option] = wholeNumber(value, name);
  return { names, value: "N", help, field: option, set };
}

export const HOST_FLAGS: Flag<HostArgs>[] = [
  {
    names: "-p --root",
    field: "root",
    value: "DIR",
    help: "The workspace. Default: the working directory.",
    set: ({ options }, value) => options.root = value,
  },
  {
    names: "--allow",
    value: "DIR",
    help: "A folder outside the root that may be read. Repeats.",
    set: ({ options }, value) => (options.allow ??= []).push(value),
  },
  {
    names: "--rev",
    field: "rev",
    value: "REV",
    help: "Read this git revision of the root.",
    set: (args, value) => args.rev = value,
  },
  {
    names: "--github",
    value: "OWNER/REPO@REV",
    help: "Read a repository on GitHub. It uses GITHUB_TOKEN and GITHUB_API_URL.",
    set: (args, value) => args.github = value,
  },
  numeric(
    "--max-bytes",
    "maxBytes",
    "OutputBudget for an answer's rows. Default 30000, or 10000 with --lean; 0 means all.",
  ),
  numeric("--max-results", "maxResults", "A ceiling on a request's limit."),
  numeric("--max-timeout-ms", "maxTimeoutMs", "A ceiling on a request's timeout_ms."),
  {
    names: "--spill",
    value: "DIR",
    help: "Save the whole text of a cut answer there.",
    set: ({ options }, value) => options.spillDir = value,
  },
  {
    names: "--state",
    value: "DIR",
    help: "Keep undo there, with a journal of what was read. Default: the user's state folder, with no journal.",
    set: ({ options }, value) => options.stateDir = value,
  },
  {
    names: "--no-state",
    help: "Store nothing: undo ends with the process.",
    set: ({ options }) => options.stateDir = null,
  },
  {
    names: "--conversation",
    value: "ID",
    help: "The name under which the journal records what is read.",
    set: ({ options }, value) => options.conversation = value,
  },
  { names: "--write", help: "Offer edit, replace and rollback.", set: ({ options }) => options.write = true },
  {
    names: "--lean",
    help: "Make answers as short as they can be. Best for a model.",
    set: ({ options }) => options.lean = true,
  },
  { names: "--no-lean", help: "Give full answers, even for mcp.", set: ({ options }) => options.lean = false },
  {
    names: "--lenient",
    help: "Take other agents' field names, and values in strings.",
    set: ({ options }) => options.lenient = true,
  },
  {
    names: "--engine",
    field: "engine",
    value: "NAME",
    help: "auto, builtin or ripgrep.",
    set: ({ options }, value) => options.engine = value as Options["engine"],
  },
  {
    names: "--index",
    help: "Keep an index in memory, for faster searches.",
    set: ({ options }) => options.index = true,
  },
  { names: "--no-index", help: "Use no index, not even a daemon's.", set: ({ options }) => options.index = false },
  {
    names: "--daemon",
    help: "Use an index that a background process keeps. So does DOWSE_DAEMON=1.",
    set: (args) => args.daemon = true,
  },
  { names: "--no-daemon", help: "Use none, whatever DOWSE_DAEMON says.", set: (args) => args.daemon = false },
  {
    names: "--freshness",
    field: "freshness",
    value: "HOW",
    help: "events, or stat to have the index check each file at each request.",
    set: ({ options }, value) => options.freshness = value as Options["freshness"],
  },
  {
    names: "--show-secrets",
    help: "Show the values in .env files and the bodies of private keys.",
    set: ({ options }) => options.showSecrets = true,
  },
  numeric("--threads", "threads", "Default: the cores, 8 at most. 1 starts no worker."),
  {
    names: "--ignore-name",
    field: "ignoreFiles",
    value: "NAME",
    help: "One more name for ignore files. Repeats.",
    set: ({ options }, value) => (options.ignoreFiles ??= [...DEFAULT_IGNORE_FILES]).push(value),
  },
  {
    names: "--prune",
    field: "prune",
    value: "NAME",
    help: "One more folder name to skip everywhere. Repeats.",
    set: ({ options }, value) => (options.prune ??= [...DEFAULT_PRUNE]).push(value),
  },
  { names: "-h --help", help: "Show this help.", set: (args) => args.asks = "help" },
  { names: "-V --version", help: "Show the version.", set: (args) => args.asks = "version" },
];

/** The flags win over `defaults`. */
export async function setupOf(host: HostArgs, defaults: Options): Promise<Setup> {
  const usesDaemon = host.daemon ?? variables().DOWSE_DAEMON === "1";
  return { ...setUp({ ...defaults, ...await optionsOf(host) }), openDaemon: usesDaemon ? openDaemon : undefined };
}

async function openDaemon(setup: Setup): Promise<SharedIndex> {
  return new (await import("../daemon/client.ts")).DaemonClient(setup);
}

/** The options, with the source that the flags name. */
async function optionsOf({ options, rev, github }: HostArgs): Promise<Options> {
  if (github !== undefined) {
    const [repository, ...revision] = github.split("@");
    if (revision.length > 0 && rev !== undefined) throw badInput("give the revision in --github or in --rev, not both");
    const { githubSource } = await import("../api/sources.ts");
    return { ...options, source: githubSource({ repository, rev: rev ?? revision.join("@") }) };
  }
  if (rev === undefined) return options;
  return { ...options, source: (await import("../api/sources.ts")).gitSource({ rev, folder: options.root }) };
}
