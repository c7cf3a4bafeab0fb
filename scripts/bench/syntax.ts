// What parsing costs.
import { AST_GREP } from "../../tests/support/ast_grep.ts";
import { TEXTS } from "../../tests/syntax/samples.ts";
import { parseFile } from "../../src/syntax/extract/file.ts";
import { linux, spring } from "./corpus.ts";
import { race, ratio, table, wholeProcess } from "./measure.ts";
import { byDowse, byRg, ON_BUN, type Query } from "./queries.ts";

const NAMES: [tree: string, folder: () => string, names: string[]][] = [
  ["Linux", linux, ["try_to_wake_up", "vfs_fsync", "kthread_run", "schedule_timeout", "kstrdup", "kmalloc"]],
  ["Spring", spring, ["doGetBean", "hasTransaction", "registerBeanDefinition", "hasText", "getBean"]],
];

export async function calls(): Promise<void> {
  const row = table('only: "calls", counted, as a whole process', ["Tree", "Name", "Files", "rg -w, ms", "dowse"]);
  for (const [tree, folder, names] of NAMES) {
    for (const pattern of names) {
      const query: Query = { name: "", pattern, word: true, mode: "count" };
      const request = { tool: "grep", pattern, word: true, mode: "count", only: "calls", limit: 0 };
      const contenders = [byRg(folder(), query), byDowse(folder(), [...ON_BUN, "--max-bytes", "0"], request)];
      const [rg, dowse] = await race(contenders, ([, output]) => {
        const { complete, total_matches } = JSON.parse(output);
        if (!complete || total_matches === 0) throw new Error(`the calls of ${pattern} were not all counted`);
      });
      row(tree, pattern, rg.output.split("\n").length - 1, rg.ms, ratio(dowse, rg));
    }
  }
}

const SYNTAX_PATTERNS = [
  "$A.doGetBean($$$)",
  "new CannotGetJdbcConnectionException($$$)",
  "$A.registerBeanDefinition($B, $C)",
  "Assert.hasText($A, $B)",
  "$A.getBean($B)",
];

export async function syntaxPatterns(): Promise<void> {
  const row = table("Syntax patterns on Spring, as a whole process", ["Pattern", "Lines", "ast-grep, ms", "dowse"]);
  for (const pattern of SYNTAX_PATTERNS) {
    const request = { tool: "grep", pattern, syntax: true, glob: "*.java", limit: 0, hints: false };
    const contenders = [
      wholeProcess(spring(), [AST_GREP, "run", "--lang", "java", "--pattern", pattern, "--json=stream", "."]),
      byDowse(spring(), [...ON_BUN, "--max-bytes", "0"], request),
    ];
    const [theirs, ours] = await race(contenders, ([rows, answer]) => {
      const matches = rows.trimEnd().split("\n").map((each) => JSON.parse(each));
      const lines = new Set(matches.map(({ file, range }) => `${file}:${range.start.line}`));
      if (JSON.parse(answer).total_matches !== lines.size) throw new Error(`the matches of ${pattern} differ`);
    });
    row(`\`${pattern}\``, JSON.parse(ours.output).total_matches, theirs.ms, ratio(ours, theirs));
  }
}

/** Linear time gives 10. */
export async function parsing(): Promise<void> {
  const row = table("Parsing 500 KB over 50 KB", ["Sample", "50 KB, ms", "Whole", "On one line", "Brackets left open"]);
  for (const [path, text] of TEXTS) {
    const timeOf = async (unit: string, chars: number): Promise<number> => {
      const began = performance.now();
      await parseFile({ path, text: unit.repeat(chars / unit.length), parts: ["definitions", "regions", "relations"] });
      return performance.now() - began;
    };
    await timeOf(text, 50_000);
    const times: number[][] = [];
    for (const unit of [`${text}\n\n`, `${text.replaceAll("\n", " ")} `, `${text.replace(/[)\]}]/g, "")}\n`]) {
      times.push([await timeOf(unit, 50_000), await timeOf(unit, 500_000)]);
    }
    row(path, times[0][0], ...times.map(([small, large]) => (large / small).toFixed(1)));
  }
}
