// A program that bundles dowse, run where nothing is installed: first as it is, and then after `dowse assets`.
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
const FOREIGN_WORKER = 'process.getBuiltinModule("fs").writeFileSync("ran", "");';

function withEsbuild(format: string, file: string): Bundler {
  const flags = ["--bundle", "--platform=node", `--format=${format}`];
  return { file, command: async (out) => [await tool("esbuild"), "agent.js", ...flags, `--outfile=${out}/${file}`] };
}

export const BUNDLERS: Record<string, Bundler> = {
  "esbuild as CommonJS": withEsbuild("cjs", "agent.cjs"),
  "esbuild as a module": withEsbuild("esm", "agent.mjs"),
  "Vite": { file: "agent.mjs", command: async (out) => [await tool("vite"), "build", "--outDir", out] },
  "bun build": {
    file: "agent.mjs",
    command: (out) => [...bun(), "build", "agent.js", "--target=node", `--outfile=${out}/agent.mjs`],
  },
};

export function copyAssets({ cwd, cli }: Installed, folder: string): Promise<string> {
  return output(cwd, ["node", cli, "assets", folder]);
}

export async function checkBundle(installed: Installed, bundler: string): Promise<void> {
  const { cwd, name } = installed;
  const { file, command } = BUNDLERS[bundler];
  folderWith(path.basename(cwd), { "agent.js": clientOf(name), "vite.config.js": VITE_CONFIG });
  const folder = `${path.basename(cwd)} by ${bundler}`;
  const out = folderWith(folder, { "package.json": '{"type": "module"}' });
  await output(cwd, await command(out));
  const traps = ["worker.js", "assets/worker.js", "src/search/parallel/worker.js"];
  folderWith(folder, Object.fromEntries(traps.map((trap) => [trap, FOREIGN_WORKER])));

  const bare: Outcome = JSON.parse(await output(out, ["node", file]));
  assert.match(bare.text, /^z\.py:2:\[-\] {3}needle\n\[.*grammars are missing/);
  for (const cause of [bare.missing?.threads, bare.missing?.grammars]) assert.match(cause ?? "", /run: dowse assets /);
  await copyAssets(installed, out);
  for (const runtime of [["node"], bun()]) await checkClient(out, [...runtime, file]);
  assert.ok(!fs.existsSync(path.join(out, "ran")), "it ran a file that is not its own");
}
