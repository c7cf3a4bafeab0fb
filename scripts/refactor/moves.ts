// Makes seeded moves of files and folders in a copy of a project, and holds them to its type checker:
//
//   deno run -A scripts/refactor/moves.ts typescript|python ROOT FOLDER [COUNT] [SEED] [MOVES_PER_CHECK]
//
// Everything moves within FOLDER. A move whose answer is complete must add no error, and each must be undone exactly.
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { openWorkspace } from "../../mod.ts";
import { errorsOf } from "./checkers.ts";

const SOURCES = { typescript: /\.tsx?$/, python: /(?<!__)\.py$/ };

export interface Trial {
  language: keyof typeof SOURCES;
  /** It is changed, and then restored. */
  root: string;
  folder: string;
  count: number;
  seed: string;
  movesPerCheck: number;
}

export interface Tally {
  moves: number;
  folders: number;
  /** The moves whose answer was complete, and the lines of imports that they rewrote. */
  decided: number;
  lines: number;
  /** The answers of the others. */
  undecided: string[];
  faults: string[];
}

export async function tryMoves(trial: Trial): Promise<Tally> {
  const { language, root, count, movesPerCheck } = trial;
  const tally: Tally = { moves: 0, folders: 0, decided: 0, lines: 0, undecided: [], faults: [] };
  const known = errorsOf(language, root);
  await using workspace = openWorkspace({ root, write: true, stateDir: null, maxBytes: 0 });
  const undo = async ({ name, state }: { name: string; state: string }): Promise<void> => {
    await workspace.call("rollback", {});
    if (stateOf(root) !== state) tally.faults.push(`${name} was not undone exactly`);
  };
  while (tally.moves < count) {
    const made: { name: string; state: string }[] = [];
    while (made.length < movesPerCheck && tally.moves < count) {
      const target = pickMove(trial, tally.moves++);
      const step = { name: `${target.path} > ${target.move_to}`, state: stateOf(root) };
      tally.folders += Number(fs.statSync(path.join(root, target.path)).isDirectory());
      const { complete, notices, text } = await workspace.edit({ targets: [target] });
      tally.lines += Number(/imports rewritten \((\d+)/.exec(text)?.[1] ?? 0);
      // A long list of mentions is cut, which leaves no import undone.
      const isOnlyCut = notices.some(({ kind }) => kind === "limit_reached") &&
        notices.every(({ kind }) => kind === "limit_reached" || kind === "hint");
      if (complete || isOnlyCut) made.push(step);
      else {
        tally.undecided.push(`${step.name}\n${text}`);
        await undo(step);
      }
    }
    tally.decided += made.length;
    const added = addedErrors(known, errorsOf(language, root));
    if (added.length > 0) tally.faults.push([...made.map(({ name }) => name), ...added].join("\n"));
    for (const step of made.reverse()) await undo(step);
  }
  return tally;
}

/** Every third move is of a folder. They go to a new name, to another folder, or into a new one. */
function pickMove({ language, root, folder, seed }: Trial, number: number): { path: string; move_to: string } {
  const pick = <Item>(items: Item[], what: string): Item =>
    items[createHash("sha1").update(`${seed} ${number} ${what}`).digest().readUInt32BE() % items.length];
  const files = namesUnder(path.join(root, folder)).filter((name) => SOURCES[language].test(name))
    .map((name) => `${folder}/${name}`);
  const folders = [...new Set(files.map((file) => path.posix.dirname(file)))];
  const inner = folders.filter((each) => each !== folder);
  const from = pick(number % 3 === 2 && inner.length > 0 ? inner : files, "from");
  const [home, name] = [path.posix.dirname(from), path.posix.basename(from)];
  const other = pick([folder, ...folders].filter((each) => !`${each}/`.startsWith(`${from}/`)), "to");
  const renamed = `m${number}_${name}`;
  const to = pick(
    [`${home}/${renamed}`, `${other}/${name}`, `${other}/${renamed}`, `${other}/new${number}/${name}`],
    "how",
  );
  const isTaken = ["", ".py", ".ts"].some((end) =>
    fs.existsSync(path.join(root, to.replace(SOURCES[language], "") + end))
  );
  return { path: from, move_to: isTaken ? `${other}/${renamed}` : to };
}

/** Errors are told apart by what is wrong, since their files and lines move. */
function addedErrors(known: string[], found: string[]): string[] {
  const kindOf = (error: string): string => error.replace(/^.*?:\d+: /, "");
  const rest = known.map(kindOf);
  return found.filter((error) => {
    const at = rest.indexOf(kindOf(error));
    return at < 0 || rest.splice(at, 1).length === 0;
  });
}

function namesUnder(folder: string): string[] {
  return fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => name.replaceAll(path.sep, "/"))
    .sort();
}

/** A digest of every name, mode and byte. */
function stateOf(root: string): string {
  const hash = createHash("sha1");
  for (const name of namesUnder(root)) {
    const stat = fs.lstatSync(path.join(root, name));
    hash.update(`${name} ${stat.mode}\0`).update(stat.isFile() ? fs.readFileSync(path.join(root, name)) : "");
  }
  return hash.digest("hex");
}

if (import.meta.main) {
  const [language, project, folder, count = "30", seed = "1", movesPerCheck = "5"] = process.argv.slice(2);
  if (language !== "typescript" && language !== "python") throw new Error("the language is typescript or python");
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "dowse-moves-")));
  try {
    fs.cpSync(project, root, { recursive: true });
    const { undecided, faults, ...counts } = await tryMoves({
      language,
      root,
      folder,
      seed,
      count: Number(count),
      movesPerCheck: Number(movesPerCheck),
    });
    console.log([...undecided, ...faults.map((fault) => `FAULT ${fault}`), JSON.stringify(counts)].join("\n\n"));
    process.exitCode = Number(faults.length > 0);
  } finally {
    fs.rmSync(root, { recursive: true });
  }
}
