// What the optional parts cost.
import { execFileSync } from "node:child_process";
import process from "node:process";
import { linux, linuxCheckout, repository, sampleTree } from "./corpus.ts";
import { race, ratio, session, table, wholeProcess } from "./measure.ts";
import { assertSameLines, byDowse, byRg, linesOf, ON_BUN, ON_DENO, QUERIES, requestOf, UNCAPPED } from "./queries.ts";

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
  const row = table("Hints", ["Pattern, in the Linux tree", "Status", "Without, ms", "With"]);
  const patterns = ["PM_RESUME", "suspend_ops", "no_such_name", "no_such_call\\(x\\)\\|other.name", "int no_such_name"];
  for (const pattern of patterns) {
    const status = pattern.includes("no_such") ? "no_match" : "ok";
    const contenders = [false, true].map((hints) => byDowse(linux(), ON_BUN, { tool: "grep", pattern, hints }));
    const [without, hinted] = await race(contenders, (outputs) => {
      if (outputs.some((output) => JSON.parse(output).status !== status)) throw new Error(`${pattern}: not ${status}`);
    });
    row(`\`${pattern}\``, status, without.ms, ratio(hinted, without));
  }
}

/**
 * What it costs to read git's index and look for worktrees, against a repository with no index. With
 * `DOWSE_BENCH_BASE`, the path of an older executable, that is run on the checkout instead.
 */
export async function checkout(): Promise<void> {
  const base = process.env.DOWSE_BENCH_BASE;
  const row = table("A git checkout of the Linux tree", ["Tree", `${base ? "Older" : "No index"}, ms`, "Checkout"]);
  const request = { tool: "grep", pattern: "PM_RESUME" };
  for (const isBuilt of [false, true]) {
    const tracked = linuxCheckout({ isTracked: true, isBuilt });
    const plain = base
      ? byDowse(tracked, [base], request)
      : byDowse(linuxCheckout({ isTracked: false, isBuilt }), ON_BUN, request);
    const [without, tracking] = await race([plain, byDowse(tracked, ON_BUN, request)], (outputs) => {
      assertSameLines(outputs);
      const [fewer, more] = outputs.map((output) => JSON.parse(output).files_searched);
      if (more <= fewer) throw new Error("no ignored file was searched for being tracked");
    });
    row(isBuilt ? "With ignored build output" : "Clean", without.ms, ratio(tracking, without));
  }
}

/** The time goes with the size of the files that are shown, so the patterns range from one file to many. */
export async function labels(): Promise<void> {
  const row = table("dowse rg on 500 files", ["Pattern", "Lines", "Files", "rg, ms", "Without symbols", "With"]);
  const cwd = sampleTree(500);
  for (const pattern of ["acpi_lid_open", "acpi_bus_get_status", "acpi_evaluate_integer"]) {
    const byFrontEnd = [["--no-symbol"], []].map((flags) =>
      wholeProcess(cwd, [...ON_BUN, "rg", "-n", ...flags, pattern])
    );
    const [rg, ...others] = await race([byRg(cwd, { name: "", pattern }), ...byFrontEnd], (outputs) => {
      assertSameLines(outputs);
      if (!/:\[\w+\] /.test(outputs[2])) throw new Error("no line has a symbol");
    });
    const lines = linesOf(rg.output);
    const files = new Set(lines.map((line) => line.split(":")[0]));
    row(`\`${pattern}\``, lines.length, files.size, rg.ms, ...others.map((sample) => ratio(sample, rg)));
  }
}

export async function revision(): Promise<void> {
  const columns = ["Query", "git grep, ms", "dowse, Bun", "dowse, Deno", "Bun, asked again", "git cat-file alone"];
  const row = table("A git revision of 5,800 files", columns);
  const cwd = repository();
  const flags = [...UNCAPPED, "--rev", "HEAD"];
  const blobs = execFileSync("git", ["ls-tree", "-r", "--object-only", "HEAD"], { cwd, encoding: "utf8" });
  const running = session(cwd, [...ON_BUN, ...flags]);
  for (const pattern of ["pm_wakeup_event", "mutex_lock"]) {
    const request = requestOf({ name: "", pattern });
    const [git, ...others] = await race([
      wholeProcess(cwd, ["git", "grep", "-n", pattern, "HEAD"]),
      ...[ON_BUN, ON_DENO].map((command) => byDowse(cwd, [...command, ...flags], request)),
      () => running.ask(request),
      wholeProcess(cwd, ["sh", "-c", "git cat-file --batch | wc -c"], blobs),
    ], ([git, ...others]) => assertSameLines([git.replace(/^HEAD:/gm, ""), ...others.slice(0, -1)]));
    row(`\`${pattern}\``, git.ms, ...others.map((sample) => ratio(sample, git)));
  }
  running.end();
}
