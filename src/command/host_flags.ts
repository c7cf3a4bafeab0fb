import {
  DEFAULT_IGNORE_FILES,
  DEFAULT_PRUNE,
  type Options,
  type Setup,
  setUp,
  type SharedIndex,
} from "../api/options.ts";
import { variables } from "../platform/environment.ts";
import { badInput } from "../util/errors.ts";
import { type Flag, wholeNumber } from "./flags.ts";

export interface HostArgs {
  options: Options;
  /** Which revision to read in place of the disk. */
  rev?: string;
  github?: string;
  daemon?: boolean;
  asks?: "help" | "version";
}

type OptionOf<Value> = { [Name in keyof Options]-?: Value extends Options[Name] ? Name : never }[keyof Options];

function numeric(names: string, field: OptionOf<number>, help: string): Flag<HostArgs> {
  return {
    names,
    value: "N",
    help,
    field,
    set: ({ options }, value, name) => options[field] = wholeNumber(value, name),
  };
}

/** The value is checked later, with the rest of the options. */
function textual(names: string, value: string, field: keyof Options, help: string): Flag<HostArgs> {
  return { names, value, help, field, set: ({ options }, value) => Object.assign(options, { [field]: value }) };
}

function switches(names: string, change: Options, help: string): Flag<HostArgs> {
  return { names, help, set: ({ options }) => Object.assign(options, change) };
}

export const HOST_FLAGS: Flag<HostArgs>[] = [
  textual("-p --root", "DIR", "root", "The workspace. Default: the working directory."),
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
  numeric("--max-bytes", "maxBytes", "Room for an answer's rows. Default 30000, or 10000 with --lean; 0 means all."),
  numeric("--max-results", "maxResults", "A ceiling on a request's limit."),
  numeric("--max-timeout-ms", "maxTimeoutMs", "A ceiling on a request's timeout_ms."),
  textual("--spill", "DIR", "spillDir", "Save the whole text of a cut answer there."),
  textual(
    "--state",
    "DIR",
    "stateDir",
    "Keep undo there, with a journal of what was read. Default: the user's state folder, with no journal.",
  ),
  switches("--no-state", { stateDir: null }, "Store nothing: undo ends with the process."),
  textual("--conversation", "ID", "conversation", "The name under which the journal records what is read."),
  switches("--write", { write: true }, "Offer edit, replace and rollback."),
  {
    names: "--tools",
    field: "only",
    value: "A,B",
    help: "Offer only these tools. Repeats.",
    set: ({ options }, value) => (options.only ??= []).push(...value.split(/[\s,]+/).filter(Boolean)),
  },
  switches("--lean", { lean: true }, "Make answers as short as they can be. Best for a model."),
  switches("--no-lean", { lean: false }, "Give full answers, even for mcp."),
  switches("--lenient", { lenient: true }, "Take other agents' field names, and values in strings."),
  textual("--engine", "NAME", "engine", "auto, builtin or ripgrep."),
  switches("--index", { index: true }, "Keep an index in memory, for faster searches."),
  switches("--no-index", { index: false }, "Use no index, not even a daemon's."),
  {
    names: "--daemon",
    help: "Use an index that a background process keeps. So does DOWSE_DAEMON=1.",
    set: (args) => args.daemon = true,
  },
  { names: "--no-daemon", help: "Use none, whatever DOWSE_DAEMON says.", set: (args) => args.daemon = false },
  textual("--freshness", "HOW", "freshness", "events, or stat to have the index check each file at each request."),
  switches("--show-secrets", { showSecrets: true }, "Show the values in .env files and the bodies of private keys."),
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
