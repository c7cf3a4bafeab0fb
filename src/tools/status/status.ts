import { runtimeVersion } from "../../platform/runtime.ts";
import { faultOfAnyGrammar } from "../../syntax/tree/grammar.ts";
import type { Context } from "../../toolkit/context.ts";
import { answerOf } from "../../toolkit/notices.ts";
import { counted, excerpt, printable } from "../../util/strings.ts";
import { VERSION } from "../../util/version.ts";
import type { StatusAnswer } from "./types.ts";

export async function status({ indexStatus, settings, pool, deadline }: Context): Promise<StatusAnswer> {
  // Only loading a grammar and starting the threads proves that they work.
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
