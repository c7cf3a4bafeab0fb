// How time and memory grow with the input.
import fs from "node:fs";
import path from "node:path";
import { bigFile, prepared, repeatedTree } from "./corpus.ts";
import { type Contender, race, ratio, table, wholeProcess } from "./measure.ts";
import { byDowse, ON_BUN } from "./queries.ts";

/** The tag of `one`, `two` and `three`, a line each. */
const THREE = { text: "one\ntwo\nthree\n", tag: "2543" };

interface Growing {
  name: string;
  /** The run at the given multiple of the smaller size. */
  at(times: number): Contender;
  /** Whether an output shows that all of the work was done. */
  isDone(output: string): boolean;
}

function lines(count: number, line: (at: number) => string): string {
  return Array.from({ length: count }, (_, at) => `${line(at)}\n`).join("");
}

function folderOf(name: string, files: () => Record<string, string>): string {
  return prepared(name, (folder) => {
    for (const [file, text] of Object.entries(files())) fs.writeFileSync(path.join(folder, file), text);
  });
}

function searched(name: string, treeOf: (times: number) => string): Growing {
  const request = { tool: "grep", pattern: "\\w+_thaw\\(", context: 2, timeout_ms: 0 };
  return {
    name,
    at: (times) => byDowse(treeOf(times), ON_BUN, request),
    isDone: (text) => JSON.parse(text).totals_exact,
  };
}

function definitions(times: number): Contender {
  const files = (): Record<string, string> => ({ "a.h": lines(2500 * times, (at) => `#define R_${at}_hit ${at}`) });
  return byDowse(folderOf(`definitions-${times}`, files), ON_BUN, { tool: "code_search", pattern: "hit" });
}

function staleOps(times: number): Contender {
  const count = 3000 * times;
  const cwd = folderOf(`ops-${times}`, () => ({ a: "a\n".repeat(2 * count) }));
  const ops = lines(count, (at) => `delete ${count + at}`);
  const input = JSON.stringify({ tool: "edit", targets: [{ path: "a", file_hash: "0000", ops }] });
  // The refusal is the answer that is wanted.
  return wholeProcess(cwd, ["sh", "-c", '"$@" --write || true', "sh", ...ON_BUN], input);
}

function targets(times: number): Contender {
  const names = Array.from({ length: 200 * times }, (_, at) => `f${at}`);
  const cwd = prepared(`targets-${times}`, () => {});
  const request = { tool: "edit", targets: names.map((path) => ({ path, file_hash: THREE.tag, ops: "delete 1" })) };
  const edit = byDowse(cwd, [...ON_BUN, "--write"], request);
  return () => {
    for (const name of names) fs.writeFileSync(path.join(cwd, name), THREE.text);
    return edit();
  };
}

function matchesOnLine(times: number): Contender {
  const count = 50_000 * times;
  const column = 4 * count + 1;
  const spans = [{ start_line: 1, start_column: column, end_line: 1, end_column: column + 5 }];
  const cwd = folderOf(`matches-${times}`, () => ({
    a: `${"hit ".repeat(count)}secret\n`,
    ".dowse.json": JSON.stringify({ hide: [{ path: "a", spans }] }),
  }));
  return wholeProcess(cwd, [...ON_BUN, "rg", "-o", "hit"]);
}

function journal(times: number): Contender {
  const record = (at: number): string =>
    JSON.stringify({ version: 1, conversation: "default", path: "/b.md", symbol: `s${at}`, hash: "0", depth: "full" });
  const state = folderOf(`journal-${times}`, () => ({ "journal.ndjson": lines(50_000 * times, record) }));
  const cwd = folderOf("heading", () => ({ "a.md": "# A\nhit\n" }));
  return byDowse(cwd, [...ON_BUN, "--state", state], { tool: "grep", pattern: "hit", symbols: true });
}

const GROWING: Growing[] = [
  searched("Files, from 20,000", (times) => repeatedTree(10 * times)),
  searched("File size, from 200 MB", (times) => bigFile(200 * times)),
  searched("Line length, from 1 MB, in 50 lines", (times) => bigFile(50 * times, 1e6 * times)),
  { name: "Definitions in a file, from 2,500", at: definitions, isDone: (text) => JSON.parse(text).matches[0].symbol },
  { name: "Ops of a stale edit, from 3,000", at: staleOps, isDone: (text) => JSON.parse(text).error.code === "ESTALE" },
  { name: "Targets in one folder, from 200", at: targets, isDone: (text) => JSON.parse(text).status === "ok" },
  {
    name: "Matches on a redacted line, from 50,000",
    at: matchesOnLine,
    isDone: (text) => text.split("\n").length > 50_000,
  },
  { name: "The journal, from 50,000 records", at: journal, isDone: (text) => JSON.parse(text).complete },
];

export async function growth(): Promise<void> {
  const row = table("Ten times the input", ["What grows", "ms", "ms at ten times", "Ratio", "MB", "MB at ten times"]);
  for (const { name, at, isDone } of GROWING) {
    const [small, large] = await race([at(1), at(10)], (outputs) => {
      if (!outputs.every(isDone)) throw new Error(`${name}: the work was not done`);
    });
    row(name, small.ms, large.ms, ratio(large, small), small.megabytes, large.megabytes);
  }
}
