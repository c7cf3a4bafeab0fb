// The queries, and how each program is asked them.
import path from "node:path";
import process from "node:process";
import { DENO } from "../programs.ts";
import { type Contender, wholeProcess } from "./measure.ts";

export const RG: string = process.env.DOWSE_RG_PATH ?? "rg";
export const ON_BUN: string[] = [path.resolve("dist/dowse")];
export const ON_DENO: string[] = [...DENO, "run", "-A", path.resolve("cli.ts")];
export const ON_NODE: string[] = ["node", path.resolve("lib/cli.js")];
/** On some queries ugrep takes minutes; it is not waited for. */
export const UGREP_SECONDS = 5;
export const UNCAPPED = ["--max-bytes", "0"];

export interface Query {
  name: string;
  pattern: string;
  ignore_case?: boolean;
  word?: boolean;
  mode?: "files";
  type?: string;
  context?: number;
}

const ALTERNATIVES = "ERR_SYS|PME_TURN_OFF|LINK_REQ_RST|CFG_BME_EVT";

export const NO_LITERAL: Query = { name: "no literal", pattern: "\\w{5}\\s+\\w{5}\\s+\\w{5}\\s+\\w{5}\\s+\\w{5}" };

/** Those whose literals rule out most files. */
export const SELECTIVE: Query[] = [
  { name: "rare literal", pattern: "PM_RESUME" },
  { name: "case-blind", pattern: "pm_resume", ignore_case: true },
  { name: "whole word", pattern: "suspend_ops", word: true },
  { name: "inner literal", pattern: "\\w+_resume\\(" },
  { name: "anchored definition", pattern: "^static int \\w+_thaw\\(" },
  { name: "four alternatives", pattern: ALTERNATIVES },
  { name: "the same, case-blind", pattern: ALTERNATIVES, ignore_case: true },
];

export const QUERIES: Query[] = [
  ...SELECTIVE,
  { name: "common literal", pattern: "mutex_lock" },
  { name: "Greek", pattern: "\\p{Greek}" },
  NO_LITERAL,
  { name: "files mode", pattern: "MODULE_LICENSE", mode: "files" },
  { name: "type filter", pattern: "PM_RESUME", type: "c" },
];

export function requestOf({ name: _, ...fields }: Query, more: object = {}): object {
  return { tool: "grep", ...fields, limit: 0, hints: false, timeout_ms: 0, ...more };
}

export function byDowse(cwd: string, command: string[], request: object): Contender {
  return wholeProcess(cwd, command, JSON.stringify(request));
}

function flagsOf({ ignore_case, word, mode, context }: Query): string[] {
  return [ignore_case && "-i", word && "-w", mode ? "-l" : "-nH", context && `-C${context}`].filter((flag) =>
    typeof flag === "string"
  );
}

export function byRg(cwd: string, query: Query): Contender {
  const type = query.type ? ["-t", query.type] : [];
  return wholeProcess(cwd, [RG, "--no-config", "--no-require-git", ...flagsOf(query), ...type, "-e", query.pattern]);
}

export function byUgrep(cwd: string, query: Query): Contender {
  const type = query.type ? ["-O", "c,h,H,cats"] : [];
  return wholeProcess(cwd, [
    "timeout",
    String(UGREP_SECONDS),
    "ugrep",
    "-rI",
    "--ignore-files",
    ...flagsOf(query),
    ...type,
    "-e",
    query.pattern,
  ]);
}

/** The `path:line` of each matching line, or each path, from dowse's answer or a grep's output. */
export function linesOf(output: string): string[] {
  if (!output.startsWith("{")) {
    return output.split("\n").flatMap((row) => /^[^:\s]+(:\d+(?=:)|$)/.exec(row)?.[0] ?? []).filter((row) =>
      !/^--$|\.log-\d+-/.test(row)
    ).sort();
  }
  const { matches = [], files } = JSON.parse(output) as Record<string, { path: string; line?: number }[]>;
  return (matches.length > 0 ? matches : files).map(({ path, line }) => line ? `${path}:${line}` : path).sort();
}

export function sameLines(a: string, b: string): boolean {
  return linesOf(a).join("\n") === linesOf(b).join("\n");
}

export function assertSameLines([first, ...others]: string[]): void {
  const other = others.find((output) => !sameLines(first, output));
  if (other !== undefined) {
    throw new Error(`the lines differ: ${linesOf(first).length} against ${linesOf(other).length}`);
  }
}
