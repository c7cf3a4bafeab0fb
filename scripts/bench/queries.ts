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
  pattern: string | string[];
  fixed?: boolean;
  ignore_case?: boolean;
  word?: boolean;
  mode?: "files" | "count";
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

/** The first two match millions of lines, more than the benchmark can hold, so they are counted in each file. */
export const COUNTED_REPEATS: Query[] = [
  ...["\\w{30}", "[\\w\\s]{100}"].map((pattern): Query => ({
    name: `\`${pattern}\`, counted`,
    pattern,
    mode: "count",
  })),
  { name: "`\\w{30}`, files", pattern: "\\w{30}", mode: "files" },
  ...["\\w{80}", "\\p{L}{20,40}", ".{200}", "(\\w+\\s+){8}\\w{12}"].map((pattern) => ({
    name: `\`${pattern}\``,
    pattern,
  })),
];

/** `present` names occur in the tree. Spelt backwards, next to none does. */
export function manyLiterals(present: string[]): Query[] {
  const absent = present.map((name) => [...name].reverse().join(""));
  const many = present.length.toLocaleString("en");
  return [
    { name: `${many} names`, pattern: present },
    { name: `${many} names, as one alternation`, pattern: present.join("|") },
    { name: `${many} names, case-blind`, pattern: present, ignore_case: true },
    { name: `${many} names, backwards`, pattern: absent, fixed: true },
  ];
}

export function requestOf({ name: _, ...fields }: Query, more: object = {}): object {
  return { tool: "grep", ...fields, limit: 0, hints: false, timeout_ms: 0, ...more };
}

export function byDowse(cwd: string, command: string[], request: object): Contender {
  return wholeProcess(cwd, command, JSON.stringify(request));
}

export function flagsOf({ pattern, fixed, ignore_case, word, mode, context }: Query): string[] {
  const output = mode ? { files: "-l", count: "-c" }[mode] : "-nH";
  const flags = [fixed && "-F", ignore_case && "-i", word && "-w", output, context && `-C${context}`];
  return [...flags.filter((flag) => typeof flag === "string"), ...[pattern].flat().flatMap((each) => ["-e", each])];
}

export function byRg(cwd: string, query: Query): Contender {
  const type = query.type ? ["-t", query.type] : [];
  return wholeProcess(cwd, [RG, "--no-config", "--no-require-git", ...flagsOf(query), ...type]);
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
  ]);
}

/** The `path:line` of each matching line, or each path or `path:count`, from dowse's answer or a grep's output. */
export function linesOf(output: string): string[] {
  if (!output.startsWith("{")) {
    return output.split("\n").flatMap((row) => /^[^:\s]+(:\d+(?=:|$)|$)/.exec(row)?.[0] ?? []).filter((row) =>
      !/^--$|\.log-\d+-/.test(row)
    ).sort();
  }
  const { matches = [], files } = JSON.parse(output) as Record<
    string,
    { path: string; line?: number; count?: number }[]
  >;
  const results = matches.length > 0 ? matches : files;
  return results.map(({ path, line, count }) => line ?? count ? `${path}:${line ?? count}` : path).sort();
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
