// Whether each declaration that TypeScript's own parser finds exported is in its file's outline:
//   deno run -A scripts/bench/exports.ts FOLDER…
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { type Node, SyntaxKind } from "typescript/ast";
import { API } from "typescript/async";
import { parseFiles } from "../../src/syntax/parse.ts";
import { Deadline } from "../../src/util/deadline.ts";
import { table } from "./measure.ts";

const TYPESCRIPT_FILE = /\.(?:[cm]?ts|tsx)$/;

/** The fields that are read here, of whichever kind of node has them. */
type Declaring = Node & {
  name?: Declaring;
  text?: string;
  body?: Declaring;
  modifiers?: readonly Node[];
  statements?: readonly Declaring[];
  elements?: readonly Declaring[];
  declarationList?: { declarations: readonly Declaring[] };
};

/** A destructuring pattern binds several. */
function namesOf({ name }: Declaring): Declaring[] {
  return name?.elements?.flatMap(namesOf) ?? (name ? [name] : []);
}

/** The names of the exported declarations of a file or a namespace, and of the namespaces in it. */
function exportedIn({ statements = [], body }: Declaring): Declaring[] {
  if (body) return exportedIn(body);
  return statements.flatMap((statement) => {
    const isExported = statement.modifiers?.some(({ kind }) => kind === SyntaxKind.ExportKeyword) &&
      statement.kind !== SyntaxKind.ImportEqualsDeclaration;
    const own = isExported ? (statement.declarationList?.declarations ?? [statement]).flatMap(namesOf) : [];
    return statement.kind === SyntaxKind.ModuleDeclaration ? [...own, ...exportedIn(statement)] : own;
  });
}

function filesIn(folder: string): string[] {
  return fs.readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => TYPESCRIPT_FILE.test(file) && !file.split(path.sep).includes("node_modules"))
    .map((file) => path.resolve(folder, file))
    .filter((file) => fs.lstatSync(file).isFile());
}

/** Prints each miss, and returns how many there are. */
async function againstTypeScript(folders: string[]): Promise<number> {
  const row = table("Against TypeScript", ["Source", "Files", "With unparsed ranges", "Exported", "Missed"]);
  const api = new API();
  let allMissed = 0;
  for (const folder of folders) {
    const files = filesIn(folder);
    let [unparsed, exported, missed] = [0, 0, 0];
    for (const file of files) {
      const text = fs.readFileSync(file, "utf8").replace(/^\uFEFF/, "");
      const deadline = new Deadline([], 60_000);
      const [facts] = await parseFiles([{ path: file, text, parts: ["definitions"] }], deadline);
      deadline.dispose();
      const definitions = typeof facts === "string" ? [] : facts.definitions ?? [];
      if (typeof facts === "string" || facts.unparsed.length > 0) unparsed++;
      const nameEnds = new Set(definitions.map(([, , nameSpans]) => nameSpans.at(-1)));
      const source = await api.createSourceFile(file, text);
      for (const name of exportedIn(source.sourceFile as Declaring)) {
        exported++;
        if (nameEnds.has(name.end)) continue;
        missed++;
        console.error(`${file}:${text.slice(0, name.end).split("\n").length}: ${name.text}`);
      }
      await source.dispose();
    }
    row(path.basename(folder), files.length, unparsed, exported, missed);
    allMissed += missed;
  }
  await api.close();
  return allMissed;
}

const folders = process.argv.slice(2);
if (folders.length > 0) process.exitCode = Number(await againstTypeScript(folders) > 0);
else process.exitCode = (console.error("usage: scripts/bench/exports.ts FOLDER…"), 2);
