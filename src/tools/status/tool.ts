import * as v from "valibot";
import { answerOf } from "../../toolkit/notices.ts";
import type { Answer } from "../../toolkit/types.ts";
import { runtimeVersion } from "../../platform/runtime.ts";
import { counted, excerpt, printable } from "../../util/strings.ts";
import { VERSION } from "../../util/version.ts";
import type { Context, Tool } from "../../toolkit/context.ts";

/** The answer of `status`. */
export interface StatusAnswer extends Answer {
  /** That of dowse. */
  version: string;
  /** Its name and version, such as `bun 1.5.0`. */
  runtime: string;
  /** The workspace. */
  root: string;
  /** How far the index is, and what it holds. */
  index: {
    state: "off" | "building" | "ready";
    files: number;
    bytes: number;
    /** Unless it is off: whether the kernel tells it of changes, or each request checks each file. */
    freshness?: "events" | "stat";
    /**
     * Only where a daemon keeps it: its process, and how many of this process's searches it has answered. `files` and
     * `bytes` are 0 if it is the daemon of a folder above the root.
     */
    daemon?: { pid?: number; answers: number };
  };
  /** How many threads a large search runs on, the calling one included. */
  threads: number;
  /** Only where something cannot be loaded, as in a bundle with no assets: why not, and what to do. */
  missing?: { threads?: string; grammars?: string };
}

export const statusTool: Tool<Record<string, never>, StatusAnswer> = {
  name: "status",
  description: "Show the workspace's root, the version and the state of the index. Searches never need to wait for it.",
  shape: v.object({}),
  run: (_, context) => statusOf(context),
};

async function statusOf({ indexStatus, settings, pool, deadline }: Context): Promise<StatusAnswer> {
  const { faultOfAnyGrammar } = await import("../../symbols/grammars.ts");
  // Only trying them tells that they work.
  const [grammars] = await Promise.all([faultOfAnyGrammar(), pool?.settle(deadline)]);
  const faults = Object.entries({ threads: pool?.fault, grammars }).filter(([, fault]) => fault !== undefined);
  const kept = await indexStatus();
  const root = settings.root.slice(0, -1) || "/";
  const index = kept ?? { state: "off" as const, files: 0, bytes: 0 };
  const facts = [
    index.state,
    kept && (!kept.daemon || kept.files > 0) && `${counted(kept.files, "file")} in ${kept.bytes} bytes`,
    kept?.freshness && `fresh by ${kept.freshness}`,
    kept?.daemon && "kept by a daemon",
  ].filter(Boolean);
  const rows = [`dowse ${VERSION} on ${runtimeVersion()}`, `root: ${printable(root)}`, `index: ${facts.join(", ")}`];
  rows.push(...faults.map(([what, fault]) => `missing: ${what}: ${excerpt(fault ?? "", 500)}`));
  return {
    ...answerOf({ rows, found: true }),
    version: VERSION,
    runtime: runtimeVersion(),
    root,
    index,
    threads: 1 + (pool?.ready.size ?? 0),
    ...faults.length > 0 && { missing: Object.fromEntries(faults) },
  };
}
