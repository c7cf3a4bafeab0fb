// What the optional parts cost.
import { linux, repository } from "./corpus.ts";
import { race, ratio, table, wholeProcess } from "./measure.ts";
import { assertSameLines, byDowse, ON_BUN, ON_DENO, QUERIES, requestOf, UNCAPPED } from "./queries.ts";

export async function engines(): Promise<void> {
  const row = table("The ripgrep engine", ["Query", "Built-in, ms", "Through rg"]);
  for (const query of QUERIES) {
    const contenders = ["builtin", "ripgrep"].map((engine) =>
      byDowse(linux(), [...ON_BUN, ...UNCAPPED, "--engine", engine], requestOf(query))
    );
    const [builtin, ripgrep] = await race(contenders, (outputs) => {
      assertSameLines(outputs);
      if (JSON.parse(outputs[1]).engine !== "ripgrep") throw new Error("ripgrep was not used");
    });
    row(query.name, builtin.ms, ratio(ripgrep, builtin));
  }
}

export async function hints(): Promise<void> {
  const row = table("Hints, after no match in the Linux tree", ["Pattern", "Without, ms", "With"]);
  for (const pattern of ["no_such_name", "no_such_call\\(x\\)\\|other.name", "struct\\s+no_such_name"]) {
    const contenders = [false, true].map((hints) => byDowse(linux(), ON_BUN, { tool: "grep", pattern, hints }));
    const [without, hinted] = await race(contenders, (outputs) => {
      if (!outputs.every((output) => JSON.parse(output).status === "no_match")) throw new Error(`${pattern} matched`);
    });
    row(`\`${pattern}\``, without.ms, ratio(hinted, without));
  }
}

export async function revision(): Promise<void> {
  const row = table("A git revision of 6,000 files", ["Query", "git grep, ms", "dowse, Bun", "dowse, Deno"]);
  for (const pattern of ["pm_wakeup_event", "mutex_lock"]) {
    const request = requestOf({ name: "", pattern });
    const [git, ...ours] = await race([
      wholeProcess(repository(), ["git", "grep", "-n", pattern, "HEAD"]),
      ...[ON_BUN, ON_DENO].map((command) => byDowse(repository(), [...command, ...UNCAPPED, "--rev", "HEAD"], request)),
    ], ([git, ...ours]) => assertSameLines([git.replace(/^HEAD:/gm, ""), ...ours]));
    row(`\`${pattern}\``, git.ms, ...ours.map((sample) => ratio(sample, git)));
  }
}
