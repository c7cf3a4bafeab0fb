// A rename across 1,000 files, against ripgrep and sed. The files lie in memory, where fsync costs nothing.
import fs from "node:fs";
import { sampleTree } from "./corpus.ts";
import { race, ratio, table, wholeProcess } from "./measure.ts";
import { byDowse, ON_BUN, RG } from "./queries.ts";

const FILES = 1000;

export async function replace(): Promise<void> {
  const row = table("A rename across 1,000 files", ["Run", "rg and sed, ms", "replace", "Bytes of its lean text"]);
  const home = fs.mkdtempSync("/dev/shm/dowse-bench-");
  const cwd = `${home}/tree`;
  try {
    fs.cpSync(sampleTree(FILES), cwd, { recursive: true });
    const paths = fs.readdirSync(cwd, { recursive: true, encoding: "utf8" }).filter((path) => /\.[ch]$/.test(path));
    for (const path of paths) fs.appendFileSync(`${cwd}/${path}`, "int old_name(void);\nint *p = old_name;\n");
    // Each renames what the other has left.
    const bySed = wholeProcess(cwd, ["sh", "-c", `${RG} -lw old_name . | xargs sed -i 's/\\bold_name\\b/new_name/g'`]);
    const request = { tool: "replace", pattern: "\\bnew_name\\b", replacement: "old_name" };
    // The state folder is named only so that it lies in memory too.
    const runs = [["Undo on disk", ["--state", `${home}/state`]], ["Undo in memory", ["--no-state"]]] as const;
    for (const [name, flags] of runs) {
      const [sed, ours] = await race(
        [bySed, byDowse(cwd, [...ON_BUN, "--write", "--lean", ...flags], request)],
        (outputs) => {
          if (JSON.parse(outputs[1]).files_with_matches !== FILES) throw new Error(outputs[1].slice(0, 300));
        },
      );
      row(name, sed.ms, ratio(ours, sed), new TextEncoder().encode(JSON.parse(ours.output).text).length);
    }
  } finally {
    fs.rmSync(home, { recursive: true });
  }
}
