// A program that bundles dowse, run outside its project: first as it is, and then after `dowse assets`.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { bun } from "../programs.ts";
import { checkClient, clientOf, type Outcome } from "./client.ts";
import { folderWith, output, tool } from "./scratch.ts";

/** dowse in a project's `node_modules`. */
export interface Installed {
  cwd: string;
  name: string;
  /** The module that is its command. */
  cli: string;
}

interface Bundler {
  file: string;
  command(out: string): Promise<string[]> | string[];
}

const VITE_CONFIG = `export default {
  ssr: { noExternal: true },
  build: { ssr: "agent.js", rollupOptions: { output: { entryFileNames: "agent.mjs" } } },
};`;
const WEBPACK_FLAGS = ["--mode=production", "--target=node", "--output-filename=agent.cjs"];
const FOREIGN_WORKER = 'process.getBuiltinModule("fs").writeFileSync("ran", "");';

function withEsbuild(format: string, file: string): Bundler {
  const flags = ["--bundle", "--platform=node", `--format=${format}`];
  return { file, command: async (out) => [await tool("esbuild"), "agent.js", ...flags, `--outfile=${out}/${file}`] };
}

function withBun(format: string, file: string, ...more: string[]): Bundler {
  const flags = ["--target=node", `--format=${format}`, ...more];
  return { file, command: (out) => [...bun(), "build", "agent.js", ...flags, `--outfile=${out}/${file}`] };
}

export const BUNDLERS: Record<string, Bundler> = {
  "esbuild as CommonJS": withEsbuild("cjs", "agent.cjs"),
  "esbuild as a module": withEsbuild("esm", "agent.mjs"),
  "Vite": { file: "agent.mjs", command: async (out) => [await tool("vite"), "build", "--outDir", out] },
  "bun build as a module": withBun("esm", "agent.mjs"),
  "bun build as CommonJS": withBun("cjs", "agent.cjs", "--define=import.meta.resolve=undefined"),
  "webpack": {
    file: "agent.cjs",
    command: async (out) => [await tool("webpack"), "./agent.js", ...WEBPACK_FLAGS, "-o", out],
  },
};

export function copyAssets({ cwd, cli }: Installed, folder: string): Promise<string> {
  return output(cwd, ["node", cli, "assets", folder]);
}

async function checkBare(cwd: string, command: string[]): Promise<void> {
  const { text, missing }: Outcome = JSON.parse(await output(cwd, command));
  assert.match(text, /^z\.py:2:\[-\] {3}needle\n\[.*grammars are missing/);
  for (const cause of [missing?.threads, missing?.grammars]) assert.match(cause ?? "", /run "dowse assets FOLDER"/);
}

export async function checkBundle(installed: Installed, bundler: string): Promise<void> {
  const { cwd, name } = installed;
  const { file, command } = BUNDLERS[bundler];
  folderWith(path.basename(cwd), { "agent.js": clientOf(name), "vite.config.js": VITE_CONFIG });
  const folder = `${path.basename(cwd)} by ${bundler}`;
  const out = folderWith(folder, { "package.json": '{"type": "module"}' });
  await output(cwd, await command(out));
  const traps = ["worker.js", "assets/worker.js", "src/api/worker.js"];
  folderWith(folder, Object.fromEntries(traps.map((trap) => [trap, FOREIGN_WORKER])));

  for (const runtime of [["node"], bun()]) await checkBare(out, [...runtime, file]);

  // After -e, the first argument is no script, whatever lies beside it.
  const repository = folderWith(`${folder} searches`, { "a.txt": "" });
  await copyAssets(installed, repository);
  await checkBare(repository, ["node", "-e", `import(${JSON.stringify(path.join(out, file))})`, "a.txt"]);

  await copyAssets(installed, out);
  for (const runtime of [["node"], bun()]) await checkClient(out, [...runtime, file]);
  await checkClient(cwd, ["node", "-e", `import(${JSON.stringify(path.join(out, file))})`]);
  assert.ok(!fs.existsSync(path.join(out, "ran")), "it ran a file that is not its own");
}
