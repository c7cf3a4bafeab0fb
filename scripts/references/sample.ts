// Samples what a compiler has resolved into a set of cases for `references`, and scores answers against one.
// As a program, it reads a `Resolved` as JSON from standard input and prints the set:
//
//   python3 scripts/references/python.py ROOT src | deno run -A scripts/references/sample.ts [COUNT] [SEED]
import { createHash } from "node:crypto";
import fs from "node:fs";
import process from "node:process";
import { groupedBy } from "../../src/util/groups.ts";

interface Spelling {
  name: string;
  /** `path:line`, relative to the root. */
  at: string;
}

export interface Resolved {
  made_with: string;
  scope: string[];
  /** `related` are the ids of what it overrides, implements or overloads. */
  definitions: (Spelling & { id: string; kind: string; related: string[] })[];
  /** Every name that declares nothing, with the ids of what it means. There are none if it was not resolved. */
  places: (Spelling & { ids: string[] })[];
}

export interface Case {
  name: string;
  path: string;
  line: number;
  kind: string;
  /** Another definition has the same name. */
  ambiguous: boolean;
  uses: string[];
  /** Lines that are not scored: they were not resolved, or concern an override or an overload. */
  unknown: string[];
}

export type Scores = Record<"kept" | "sure_right" | "sure_found" | "shown_right", number>;

const SHARES: Record<string, number> = { method: 0.45, function: 0.25, type: 0.15, field: 0.15 };

/** Takes definitions that are used, of each kind its share, and two thirds of them with a shared name. */
export function sample({ definitions, places }: Resolved, count: number, seed: string): Case[] {
  const [namesakes, spellings] = [groupedBy(definitions, ({ name }) => name), groupedBy(places, ({ name }) => name)];
  // A case is asked about by its line, which must then have no other definition.
  const lines = groupedBy(definitions, ({ at }) => at);
  const rankOf = ({ name, path }: Case): string => createHash("sha1").update(`${seed} ${path} ${name}`).digest("hex");
  const cases = [...groupedBy(definitions, ({ id }) => id).values()].map(([{ id, name, at, kind, related }]): Case => {
    const others = namesakes.get(name) ?? [];
    const kin = new Set([id, ...related, ...others.filter((each) => each.related.includes(id)).map(({ id }) => id)]);
    const spelled = spellings.get(name) ?? [];
    const uses = new Set(spelled.filter(({ ids }) => ids.length === 1 && ids[0] === id).map(({ at }) => at));
    const unknown = [
      ...spelled.filter(({ ids }) => ids.length === 0 || ids.some((each) => kin.has(each))),
      ...others.filter((each) => kin.has(each.id)),
    ].map(({ at }) => at).filter((each) => !uses.has(each) && each !== at);
    const [, path, line] = /(.*):(\d+)$/.exec(at) ?? [];
    const ambiguous = others.some((each) => each.id !== id);
    return { name, path, line: Number(line), kind, ambiguous, uses: [...uses], unknown: [...new Set(unknown)] };
  }).filter(({ uses, path, line }) => uses.length > 0 && lines.get(`${path}:${line}`)?.length === 1);
  const ranks = new Map(cases.map((each) => [each, rankOf(each)]));
  cases.sort((a, b) => ranks.get(a)! < ranks.get(b)! ? -1 : 1);
  const kinds = groupedBy(cases, ({ kind }) => kind);
  const total = [...kinds.keys()].reduce((sum, kind) => sum + SHARES[kind], 0);
  return [...kinds].flatMap(([kind, all]) => {
    const wanted = Math.round(count * SHARES[kind] / total);
    const shared = all.filter(({ ambiguous }) => ambiguous).slice(0, Math.round(wanted * 2 / 3));
    return [...shared, ...all.filter(({ ambiguous }) => !ambiguous)].slice(0, wanted);
  });
}

/** `rows` are those of an answer that spell the name, since a set lists no use under an alias. */
export function scoresOf(wanted: Case, rows: { path: string; line: number; sure: boolean }[]): Scores {
  const isScored = (at: string): boolean => at !== `${wanted.path}:${wanted.line}` && !wanted.unknown.includes(at);
  const linesOf = (list: typeof rows): string[] =>
    [...new Set(list.map(({ path, line }) => `${path}:${line}`))].filter(isScored);
  const [shown, sure, uses] = [linesOf(rows), linesOf(rows.filter(({ sure }) => sure)), wanted.uses.filter(isScored)];
  const share = (part: string[], whole: string[]): number =>
    part.length === 0 ? 1 : part.filter((at) => whole.includes(at)).length / part.length;
  return {
    kept: share(uses, shown),
    sure_right: share(sure, uses),
    sure_found: share(uses, sure),
    shown_right: share(shown, uses),
  };
}

if (import.meta.main) {
  const [count = "50", seed = "1"] = process.argv.slice(2);
  const resolved: Resolved = JSON.parse(fs.readFileSync(0, "utf8"));
  const { made_with, scope } = resolved;
  console.log(JSON.stringify({ made_with, scope, symbols: sample(resolved, Number(count), seed) }));
}
