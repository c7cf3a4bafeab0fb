// How many of the functions that Universal Ctags finds dowse names too, for docs/languages.md:
//   deno run -A scripts/bench/ctags.ts [--missed] FOLDER…
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import type { Definition } from "../../src/symbols/definition.ts";
import { FileSymbols } from "../../src/symbols/file_symbols.ts";
import { MAX_PARSED_BYTES } from "../../src/symbols/loader.ts";
import { parseFiles } from "../../src/syntax/parse.ts";
import { Deadline } from "../../src/util/deadline.ts";
import { linux } from "./corpus.ts";
import { table } from "./measure.ts";

const FUNCTION_KINDS = ["function", "func", "method", "singletonMethod", "generator", "getter", "setter"];
/** The names that ctags makes up for functions that have none. */
const ANONYMOUS = /^(?:__anon|[aA]nonymousFunction|anonFunc|<lambda>)/;

interface Tag {
  name: string;
  path: string;
  line: number;
  kind: string;
  language: string;
}

type Verdict = "same" | "inside" | "missed";

function functionsIn(folder: string): Tag[] {
  const flags = [
    "--options=NONE",
    "--quiet",
    "-R",
    "--links=no",
    "--sort=no",
    "--output-format=json",
    "--fields=NFnKl",
  ];
  const output = execFileSync("ctags", [...flags, "-f", "-", folder], {
    encoding: "utf8",
    maxBuffer: 1 << 30,
    stdio: "pipe",
  });
  const tags: Tag[] = output.split("\n").filter((row) => row !== "").map((row) => JSON.parse(row));
  // In Python, ctags calls a method a member.
  const isFunction = ({ kind, language }: Tag) => FUNCTION_KINDS.includes(kind) || language + kind === "Pythonmember";
  return tags.filter((tag) => isFunction(tag) && !ANONYMOUS.test(tag.name));
}

/** Without its owner or white space, which the two write differently. */
function bare(name: string): string {
  return name.replace(/\s+/g, "").replace(/^.*[.:](?=[\w$]+$)/, "");
}

function verdictOn({ name, line }: Tag, { definitions, lines }: FileSymbols): Verdict {
  const holding = definitions.filter(({ start, end }) => start.line <= line && line <= end.line);
  if (holding.some(({ names }) => bare(names[names.length - 1]) === bare(name))) return "same";
  // Ctags gives the name of a macro such as TEST, and dowse the name inside it.
  const isInside = ({ start, nameRanges }: Definition) => start.line === line && nameRanges.length > 0;
  const isMacro = /^[A-Z][A-Z\d_]+$/.test(name) && lines[line - 1].trimStart().startsWith(name);
  return isMacro && holding.some(isInside) ? "inside" : "missed";
}

async function parsed(file: string): Promise<FileSymbols | string> {
  const text = fs.readFileSync(file, "utf8").replace(/^\uFEFF/, "");
  const deadline = new Deadline([], 60_000);
  const [found] = await parseFiles([{ path: file, text, parts: ["definitions"] }], deadline).finally(() =>
    deadline.dispose()
  );
  if (typeof found === "string") return found;
  return fs.statSync(file).size > MAX_PARSED_BYTES ? "too large" : new FileSymbols(file, text, found, undefined);
}

export async function againstCtags(folders: string[], showsMissed = false): Promise<void> {
  const row = table("Against Universal Ctags", [
    "Source",
    "Language",
    "Functions",
    "Same name",
    "Name inside",
    "Share",
  ]);
  for (const folder of folders) {
    const tallies = new Map<string, Record<Verdict, number>>();
    for (const [file, tags] of Map.groupBy(functionsIn(folder), (tag) => tag.path)) {
      const found = await parsed(file);
      if (found === "no parser") continue;
      for (const tag of tags) {
        // Ctags takes every header for C++.
        const language = /^C(\+\+)?$/.test(tag.language) ? "C, C++" : tag.language;
        const tally = tallies.get(language) ?? { same: 0, inside: 0, missed: 0 };
        const verdict = typeof found === "string" ? "missed" : verdictOn(tag, found);
        tally[verdict]++;
        tallies.set(language, tally);
        if (showsMissed && verdict === "missed") console.error(`${file}:${tag.line}: ${tag.name}`);
      }
    }
    for (const [language, { same, inside, missed }] of tallies) {
      const all = same + inside + missed;
      row(
        path.basename(folder),
        language,
        all,
        same,
        inside,
        `${(Math.floor(1000 * (all - missed) / all) / 10).toFixed(1)}%`,
      );
    }
  }
}

export function ctags(): Promise<void> {
  return againstCtags(["kernel", "mm", "fs/ext4", "drivers/usb/core"].map((folder) => path.join(linux(), folder)));
}

if (import.meta.main) {
  const { values, positionals } = parseArgs({ options: { missed: { type: "boolean" } }, allowPositionals: true });
  if (positionals.length > 0) await againstCtags(positionals, values.missed);
  else process.exitCode = (console.error("usage: scripts/bench/ctags.ts [--missed] FOLDER…"), 2);
}
