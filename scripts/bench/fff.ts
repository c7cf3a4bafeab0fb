// fff behind a pipe, as dowse is in the benchmark: bun scripts/bench/fff.ts FOLDER, where npm has put
// @ff-labs/fff-node.
import { createRequire } from "node:module";
import process from "node:process";
import readline from "node:readline";

const { FileFinder } = await import(createRequire(`${process.argv[2]}/`).resolve("@ff-labs/fff-node"));
const created = FileFinder.create({ basePath: process.cwd() });
if (!created.ok) throw new Error(created.error);
const finder = created.value;
const UNBOUNDED = { smartCase: false, pageSize: 1e6, maxMatchesPerFile: 1e6, maxFileSize: 1e9 };

function grep({ pattern, ignore_case, word }: { pattern: string; ignore_case?: boolean; word?: boolean }): object {
  const isPlain = /^\w+$/.test(pattern) && !ignore_case && !word;
  // fff would take what comes before a space for a filter.
  const source = pattern.replaceAll(" ", "\\x20");
  const query = `${ignore_case ? "(?i)" : ""}${word ? `\\b${source}\\b` : source}`;
  const { items } = finder.grep(query, { ...UNBOUNDED, mode: isPlain ? "plain" : "regex" }).value;
  const matches = items.map((item: Record<string, unknown>) => (
    { path: item.relativePath, line: item.lineNumber, text: item.lineContent }
  ));
  return { matches, files: [] };
}

for await (const line of readline.createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  const state = finder.getScanProgress().value.isWarmupComplete ? "ready" : "building";
  console.log(JSON.stringify(request.tool === "status" ? { index: { state, bytes: 0 } } : grep(request)));
}
finder.destroy();
