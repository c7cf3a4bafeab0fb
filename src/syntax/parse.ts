// Gives the facts of files (facts.ts), parsing each content once.
//
// languages/ has a folder for each language, which is mostly tree-sitter queries. tree/ makes a file's syntax tree,
// query/ runs the queries on it, and extract/ turns their matches into facts. scanned/ serves the languages that dowse
// reads with no grammar. cache.ts keeps the facts by content.
import type { Deadline } from "../util/deadline.ts";
import { cacheKeysOf, type Encoded, FactCache, type FactStore } from "./cache.ts";
import type { Facts, ParseFault, ParseResult, ParseTask } from "./facts.ts";
import { languageOf } from "./languages/registry.ts";

export type Outcome = Facts | ParseFault | "no parser" | "stopped";

export interface ParseHelpers {
  /** Parses on several threads, this one by `parseHere`. A result is missing if the request stopped first. */
  share?(tasks: ParseTask[], parseHere: (task: ParseTask) => Promise<ParseResult>): Promise<ParseResult[]>;
  /** Facts that other processes have found. */
  store?: FactStore;
}

const cache = new FactCache();

export async function parseFiles(
  tasks: ParseTask[],
  deadline: Deadline,
  helpers: ParseHelpers = {},
): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  let lacking: { at: number; keys: string[] }[] = [];
  for (const [at, task] of tasks.entries()) {
    if (deadline.shouldYield) await deadline.yieldToEventLoop();
    const language = languageOf(task.path, task.text);
    const keys = language && cacheKeysOf(language.name, task);
    const known = keys ? cache.factsFor(keys, task) : "no parser";
    outcomes.push(known ?? "stopped");
    if (keys && !known) lacking.push({ at, keys });
  }
  if (helpers.store && lacking.length > 0) {
    cache.add(await helpers.store.get(lacking.flatMap(({ keys }) => keys)));
    for (const { at, keys } of lacking) outcomes[at] = cache.factsFor(keys, tasks[at]) ?? "stopped";
    lacking = lacking.filter(({ at }) => outcomes[at] === "stopped");
  }
  if (lacking.length === 0) return outcomes;

  // A file that is asked about twice is likely to be asked about again, so it is then parsed whole.
  const asked = lacking.map(({ at, keys }) => cache.hasAny(keys) ? { ...tasks[at], lines: undefined } : tasks[at]);
  const results = await parseEach(asked, deadline, helpers);
  const found: [string, Encoded][] = [];
  for (const [each, { at, keys }] of lacking.entries()) {
    const result = results[each] ?? "stopped";
    if (typeof result !== "string") keys.forEach((key, part) => found.push([key, result[part]]));
    outcomes[at] = typeof result === "string" ? result : FactCache.decode(result);
  }
  cache.add(found);
  if (found.length > 0) await helpers.store?.put(found);
  return outcomes;
}

async function parseEach(tasks: ParseTask[], deadline: Deadline, { share }: ParseHelpers): Promise<ParseResult[]> {
  const parseHere = async (task: ParseTask): Promise<ParseResult> =>
    (await import("./extract/file.ts")).parseFile(task, deadline);
  if (share && tasks.length > 1) return share(tasks, parseHere);
  const results: ParseResult[] = [];
  for (const task of tasks) {
    if (deadline.shouldYield) await deadline.yieldToEventLoop();
    if (!deadline.reason) results.push(await parseHere(task));
  }
  return results;
}
