// Lets ripgrep rule files out. It is asked for a superset of the matching files.
import { disk } from "../../fs/disk.ts";
import { compilePattern, type PatternSpec } from "../../pattern/compile.ts";
import { escapeRegex } from "../../pattern/syntax/quote.ts";
import { runProgram } from "../../platform/programs.ts";
import { isSystem } from "../../platform/runtime.ts";
import { MAX_LINE_BYTES } from "../../scan/line_buffer.ts";
import type { ScanPlan } from "../../scan/plan.ts";
import type { Deadline } from "../../util/deadline.ts";
import { getOrInsert } from "../../util/maps.ts";
import type { CandidateFilter } from "./filter.ts";
import { findRipgrep } from "./find_ripgrep.ts";

/** Older versions have older Unicode tables, and would miss letters that dowse matches. */
const OLDEST_VERSION = 15;
const VERSION_TIMEOUT_MS = 2000;
/** How many bytes of paths one command line may hold. */
const MAX_PATH_BYTES = { windows: 20_000, others: 200_000 };

const versions = new Map<string, Promise<number>>();

/** Returns the program's output, or undefined if its exit code is not that of a successful grep. */
async function outputOf(program: string, args: string[], signal: AbortSignal): Promise<string | undefined> {
  const ran = await runProgram(program, args, signal);
  return ran && ran.code === (ran.output === "" ? 1 : 0) ? ran.output : undefined;
}

async function askVersion(program: string): Promise<number> {
  const output = await outputOf(program, ["--no-config", "--version"], AbortSignal.timeout(VERSION_TIMEOUT_MS));
  // dowse's own `rg --version` mentions dowse, and does not count.
  return Number(/^ripgrep (\d+)(?!.*dowse)/.exec(output ?? "")?.[1] ?? 0);
}

/** Returns undefined for a pattern anchored to the ends of the text, which ripgrep anchors to its buffer. */
function flagsOf(spec: PatternSpec): string[] | undefined {
  const { patterns, fixed, ignoreCase } = spec;
  if (!fixed && patterns.some((pattern) => /\\[Az]|\(\?\w*-\w*m/.test(pattern))) return undefined;
  const regexes = fixed ? patterns.map(escapeRegex) : patterns;
  return [
    ...ignoreCase ? ["--ignore-case"] : [],
    ...compilePattern(spec).multiline ? ["--multiline"] : [],
    // dowse reads CRLF as one line end, so it looks at each file with a CR itself.
    ...[...regexes, "\\r"].flatMap((regex) => ["-e", regex]),
  ];
}

export class RipgrepFilter implements CandidateFilter {
  /** Once ripgrep has failed, the filter rules nothing out. */
  hasFailed = false;
  readonly ahead = {
    maxBytes: isSystem("win32") ? MAX_PATH_BYTES.windows : MAX_PATH_BYTES.others,
    tell: (paths: string[]): Promise<void> => this.#ask(paths),
  };
  readonly #search: (paths: string[]) => Promise<string | undefined>;
  readonly #deadline: Deadline;
  /** Larger files are never ruled out, since they may produce a notice without a match. */
  readonly #maxFileBytes: number;
  #ruledOut = new Set<string>();

  private constructor(command: string[], scan: ScanPlan, deadline: Deadline) {
    const [program, ...args] = command;
    this.#search = (paths) => outputOf(program, [...args, "--", ...paths], deadline.signal);
    this.#deadline = deadline;
    this.#maxFileBytes = Math.min(MAX_LINE_BYTES / 2, scan.maxFileBytes ?? Infinity);
  }

  /** Returns undefined where there is no ripgrep outside `root` that can do this scan. */
  static async ifPossible(scan: ScanPlan, root: string, deadline: Deadline): Promise<RipgrepFilter | undefined> {
    // ripgrep's decoders may differ from this runtime's, and `flagsOf` handles only the tools' patterns.
    if (scan.encoding !== undefined || scan.lines !== "text") return undefined;
    const program = findRipgrep(root);
    const flags = flagsOf(scan.pattern);
    if (!program || !flags) return undefined;
    const version = await deadline.race(getOrInsert(versions, program, () => askVersion(program)));
    if ((version ?? 0) < OLDEST_VERSION) return undefined;
    const command = [program, "--no-config", "--files-with-matches", "--null", "--text", ...flags];
    return new RipgrepFilter(command, scan, deadline);
  }

  rulesOut(folder: string, name: string): boolean {
    return this.#ruledOut.has(folder + name);
  }

  async #ask(paths: string[]): Promise<void> {
    this.#ruledOut = new Set();
    if (this.hasFailed) return;
    const searching = this.#search(paths);
    const small = new Set(paths.filter((path) => (disk.sizeOf(path) ?? Infinity) <= this.#maxFileBytes));
    const matching = (await searching)?.split("\0");
    const asked = new Set(paths);
    if (matching?.pop() !== "" || !matching.every((path) => asked.has(path))) {
      this.hasFailed = !this.#deadline.reason;
      return;
    }
    for (const path of matching) small.delete(path);
    this.#ruledOut = small;
  }
}
