// Lets ripgrep rule files out. It is asked for a superset of the matching files, and the usual scan makes the rows,
// so the two engines cannot disagree.
import { spawn } from "node:child_process";
import process from "node:process";
import { compilePattern, type PatternSpec } from "../../pattern/compile.ts";
import { MAX_LINE_BYTES } from "../../scan/line_buffer.ts";
import type { ScanPlan } from "../../scan/scanner.ts";
import { statOf } from "../../fs/disk.ts";
import type { Deadline } from "../../util/deadline.ts";
import { findRipgrep } from "./find_ripgrep.ts";
import type { Sieve } from "../listed.ts";

/** Older ones know an older Unicode, and would miss letters that dowse matches. */
const OLDEST_VERSION = 15;
const VERSION_TIMEOUT_MS = 2000;

const versions = new Map<string, Promise<number>>();

/** What a program printed, if it ended as a grep that worked does. It is killed when the signal fires. */
function outputOf(program: string, args: string[], signal: AbortSignal): Promise<string | undefined> {
  return new Promise<string | undefined>((resolve) => {
    const child = spawn(program, args, {
      cwd: "/",
      stdio: ["ignore", "pipe", "ignore"],
      signal,
      killSignal: "SIGKILL",
    });
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (text) => output += text);
    child.on("error", () => resolve(undefined));
    child.on("close", (code) => resolve(code === (output === "" ? 1 : 0) ? output : undefined));
  }).catch(() => undefined);
}

function versionOf(program: string): Promise<number> {
  const ask = async (): Promise<number> => {
    const output = await outputOf(program, ["--no-config", "--version"], AbortSignal.timeout(VERSION_TIMEOUT_MS));
    return Number(/^ripgrep (\d+)/.exec(output ?? "")?.[1] ?? 0);
  };
  return versions.get(program) ?? versions.set(program, ask()).get(program)!;
}

/** Nothing for a pattern that asks about the ends of the text, which ripgrep's line search takes for its buffer's. */
function flagsOf(spec: PatternSpec): string[] | undefined {
  const { patterns, fixed, ignoreCase } = spec;
  if (!fixed && patterns.some((pattern) => /\\[Az]|\(\?\w*-\w*m/.test(pattern))) return undefined;
  const regexes = patterns.map((pattern) => fixed ? pattern.replace(/[\\.+*?()|[\]{}^$]/g, "\\$&") : pattern);
  const options = [ignoreCase && "--ignore-case", compilePattern(spec).multiline && "--multiline"];
  // dowse reads CRLF as one line end, so it looks at each file with a CR itself.
  return [
    ...options.filter((flag) => typeof flag === "string"),
    ...[...regexes, "\\r"].flatMap((regex) => ["-e", regex]),
  ];
}

export interface RipgrepSieve extends Sieve {
  /** Whether it has failed, so that the built-in engine looked at files in its place. */
  failed: boolean;
}

/** Nothing where there is no ripgrep that can do this scan. */
export async function ripgrepSieve(
  scan: ScanPlan,
  { root, deadline }: { root: string; deadline: Deadline },
): Promise<RipgrepSieve | undefined> {
  const program = findRipgrep(root);
  const flags = flagsOf(scan.pattern);
  if (!program || !flags || (await deadline.race(versionOf(program)) ?? 0) < OLDEST_VERSION) return undefined;
  const args = ["--no-config", "--files-with-matches", "--null", "--text", ...flags, "--"];
  const noticedBytes = Math.min(MAX_LINE_BYTES / 2, scan.maxFileBytes ?? Infinity);
  const sieve: RipgrepSieve = {
    failed: false,
    groupBytes: process.platform === "win32" ? 20_000 : 200_000,
    async keep(paths) {
      const listing = sieve.failed ? undefined : outputOf(program, [...args, ...paths], deadline.signal);
      // A large file may earn a notice without a match.
      const large = listing ? paths.filter((path) => (statOf(path)?.size ?? Infinity) > noticedBytes) : [];
      const output = await listing;
      const kept = output?.split("\0");
      const asked = new Set(paths);
      sieve.failed ||= !deadline.reason && !(kept?.pop() === "" && kept.every((path) => asked.has(path)));
      return sieve.failed || !kept ? asked : new Set([...kept, ...large]);
    },
  };
  return sieve;
}
