// Prints the tables of docs/performance.md: deno task bench [SECTION…]
// It needs Linux, GNU time, cc, Node, ripgrep 15 (on PATH or in DOWSE_RG_PATH), ugrep, Universal Ctags,
// ast-grep (on PATH or in DOWSE_AST_GREP), and Debian's linux-source-6.1.
import { execFileSync } from "node:child_process";
import os from "node:os";
import process from "node:process";
import { bun, DENO, run } from "../programs.ts";
import { ctags } from "./ctags.ts";
import { daemon } from "./daemon.ts";
import { checkout, engines, hints, labels, revision } from "./features.ts";
import { find } from "./find.ts";
import { growth } from "./growth.ts";
import { responsiveness } from "./limits.ts";
import { ROUNDS } from "./measure.ts";
import { RG } from "./queries.ts";
import { floor, largePatterns, otherSizes, shortRequests, wholeTree } from "./races.ts";
import { codegraph, references } from "./references.ts";
import { replace } from "./replace.ts";
import { calls, parsing, syntaxPatterns } from "./syntax.ts";
import { index, symbols } from "./warm.ts";

const SECTIONS: Record<string, () => Promise<void>> = {
  tree: wholeTree,
  floor,
  patterns: largePatterns,
  sizes: otherSizes,
  short: shortRequests,
  growth,
  waits: responsiveness,
  engines,
  hints,
  checkout,
  revision,
  labels,
  symbols,
  calls,
  parsing,
  structural: syntaxPatterns,
  references,
  codegraph,
  find,
  replace,
  ctags,
  index,
  daemon,
};

function versionOf([program, ...args]: string[]): string {
  return /\d+(\.\d+)+/.exec(execFileSync(program, [...args, "--version"], { encoding: "utf8" }))![0];
}

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS);
const unknown = wanted.find((name) => !Object.hasOwn(SECTIONS, name));
if (unknown) throw new Error(`there is no section ${unknown}; choose from ${Object.keys(SECTIONS).join(", ")}`);
if (!versionOf([RG]).startsWith("15.")) throw new Error(`${RG} is not ripgrep 15: set DOWSE_RG_PATH`);

run([...DENO, "task", "--quiet", "compile:bun"], { stdio: "ignore" });
run(["npm", "run", "--silent", "prepare"]);
console.log(
  `${os.cpus()[0].model}, ${os.availableParallelism()} cores; Bun ${versionOf(bun())}, Deno ${versionOf(DENO)}, ` +
    `Node ${versionOf(["node"])}, ripgrep ${versionOf([RG])}, ugrep ${versionOf(["ugrep"])}; ` +
    `medians of ${ROUNDS} rounds.`,
);
for (const name of wanted) await SECTIONS[name]();
