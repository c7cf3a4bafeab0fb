// Renames sampled definitions of a project, has its compiler look for new errors, and rolls each rename back:
//
//   deno run -A scripts/refactor/renames.ts LANGUAGE ROOT [COUNT] [SEED]
//
// It writes to ROOT, so give it a copy. Of the sample, 60% are in outlines, 20% are fields, and 20% locals or
// parameters.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { openWorkspace, type Workspace } from "../../mod.ts";
import { isMember } from "../../src/graph/hierarchy.ts";
import { offsetOfName } from "../../src/graph/subject.ts";
import { Unit } from "../../src/graph/unit.ts";
import { FileSymbols } from "../../src/symbols/file_symbols.ts";
import { isTestPath } from "../../src/symbols/test_files.ts";
import { parseFiles } from "../../src/syntax/parse.ts";
import { Deadline } from "../../src/util/deadline.ts";
import { errorsOf, type Language } from "./checkers.ts";

const GLOBS: Record<Language, string> = {
  typescript: "*.ts",
  python: "*.py",
  go: "*.go",
  java: "*.java",
  rust: "*.rs",
};
const KINDS = ["outlined", "field", "outlined", "local", "outlined"] as const;
/** It keeps the case of a name, and is taken out of an error before that is compared with the earlier ones. */
const MARK = "_0x7";

interface Sampled {
  symbol: string;
  name: string;
  kind: typeof KINDS[number];
}

export interface Outcome {
  done: string[];
  /** Each with the start of its answer. */
  undecided: string[];
  refused: string[];
  /** Each with its first new errors. */
  broken: string[];
}

async function pathsIn(workspace: Workspace, language: Language): Promise<string[]> {
  return (await workspace.glob({ pattern: GLOBS[language], limit: 0 })).files.map(({ path }) => path).sort();
}

async function definitionsIn(root: string, paths: string[]): Promise<Sampled[]> {
  const texts = paths.map((each) => fs.readFileSync(path.join(root, each), "utf8"));
  const parsed = await parseFiles(
    paths.map((path, at) => ({ path, text: texts[at], parts: ["definitions", "relations"] })),
    new Deadline([], Infinity),
  );
  return parsed.flatMap((facts, at) => {
    if (typeof facts === "string") return [];
    const unit = new Unit(paths[at], "", new FileSymbols(paths[at], texts[at], facts, undefined));
    const outlined = new Set(unit.symbols.definitions.map((each) => offsetOfName(unit, each)));
    return unit.relations.bindings.flatMap((binding): Sampled[] => {
      const { name, at, kind, scope } = binding;
      const isOwnName = /^[\p{L}_]\w*$/u.test(name) && !/^(?:_|__\w+__|self|cls|constructor)$/.test(name);
      if (at < 0 || !isOwnName || /^(?:import|constructor|outer)$/.test(kind)) return [];
      // The key of a literal is a use of a field more often than a definition.
      if (unit.scopes[scope].kind === "object") return [];
      const sort = outlined.has(at) ? "outlined" : isMember(unit, binding) ? "field" : "local";
      return [{ symbol: `${unit.path}:${unit.symbols.index.pointAt(at).line} ${name}`, name, kind: sort }];
    });
  });
}

function digestOf(root: string, paths: string[]): string {
  const hash = createHash("sha256");
  for (const each of paths) hash.update(each).update(fs.readFileSync(path.join(root, each)));
  return hash.digest("hex");
}

/** A rename that the language forbids, or whose name is ambiguous, is drawn again. */
export async function tryRenames(language: Language, root: string, count: number, seed: string): Promise<Outcome> {
  const workspace = openWorkspace({ root, write: true, stateDir: null, maxBytes: 0, maxResults: 0 });
  const outcome: Outcome = { done: [], undecided: [], refused: [], broken: [] };
  const stateOf = async (): Promise<string> => digestOf(root, await pathsIn(workspace, language));
  const rankOf = ({ symbol }: Sampled): string => createHash("sha256").update(seed + symbol).digest("hex");
  const all = (await definitionsIn(root, (await pathsIn(workspace, language)).filter((each) => !isTestPath(each))))
    .map((each) => ({ ...each, rank: rankOf(each) })).sort((a, b) => a.rank < b.rank ? -1 : 1);
  const original = await stateOf();
  const known = new Set(errorsOf(language, root));
  const rename = ({ symbol, name }: Sampled) => workspace.call("rename", { symbol, to: name + MARK });

  const done: Sampled[] = [];
  for (let drawn = 0; drawn < count;) {
    const at = Math.max(0, all.findIndex(({ kind }) => kind === KINDS[drawn % KINDS.length]));
    const [sampled] = all.splice(at, 1);
    const { status, complete, text } = await rename(sampled);
    if (status !== "error") drawn++;
    if (status === "ok") await workspace.rollback();
    if (await stateOf() !== original) throw new Error(`the files differ after ${sampled.symbol}`);
    if (status === "ok" && complete) done.push(sampled);
    else outcome[status === "error" ? "refused" : "undecided"].push(`${sampled.symbol}: ${text.slice(0, 500)}`);
  }
  outcome.done = done.map(({ symbol }) => symbol);

  /** One check serves many renames, and only a batch that fails is halved. */
  async function check(batch: Sampled[]): Promise<void> {
    const [written, later]: Sampled[][] = [[], []];
    // A rename may change the name by which a later one is asked for.
    for (const each of batch) ((await rename(each)).status === "ok" ? written : later).push(each);
    const errors = errorsOf(language, root).filter((error) => !known.has(error.replaceAll(MARK, "")));
    for (const _ of written) await workspace.rollback();
    if (written.length === 0 || await stateOf() !== original) throw new Error("a batch was not written and undone");
    if (errors.length > 0 && written.length === 1) {
      outcome.broken.push(`${written[0].symbol}: ${errors.slice(0, 3).join("\n")}`);
    } else if (errors.length > 0) {
      await check(written.slice(0, written.length >> 1));
      await check(written.slice(written.length >> 1));
    }
    if (later.length > 0) await check(later);
  }
  if (done.length > 0) await check(done);
  await workspace.close();
  return outcome;
}

if (import.meta.main) {
  const [language, root, count = "50", seed = "1"] = process.argv.slice(2);
  const outcome = await tryRenames(language as Language, path.resolve(root), Number(count), seed);
  for (const kind of ["refused", "undecided", "broken"] as const) {
    for (const each of outcome[kind]) console.log(`--- ${kind}: ${each}`);
  }
  console.log(Object.entries(outcome).map(([kind, all]) => `${all.length} ${kind}`).join(", "));
  if (outcome.broken.length > 0) process.exitCode = 1;
}
