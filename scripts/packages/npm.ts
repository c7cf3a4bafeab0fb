// The npm package, as a tarball and by a git URL. Both come from what is committed.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { bun, DENO } from "../programs.ts";
import { checkClient, checkCommand, clientOf, TREE } from "./client.ts";
import { folderWith, npmInstall, once, output, SCRATCH } from "./scratch.ts";

const MAX_INSTALLED_KB = 8000;
const TYPED = `import { grep } from "dowse";
// @ts-expect-error: a limit is a number
grep({ pattern: "", limit: "" });
`;

const cloned = once(async () => {
  const source = path.join(SCRATCH, "source");
  await output(".", ["git", "clone", "-q", ".", source]);
  await npmInstall(source);
  return source;
});

async function install(name: string, source: string): Promise<string> {
  const cwd = folderWith(name, { "package.json": '{"type": "module"}' });
  await npmInstall(cwd, source);
  return cwd;
}

export const installTarball: () => Promise<string> = once(async () => {
  const source = await cloned();
  return install("tarball", path.join(source, await output(source, ["npm", "pack", "--silent", "--ignore-scripts"])));
});

export async function installGitUrl(): Promise<string> {
  return install("git", `git+file://${await cloned()}`);
}

export async function checkInstall(cwd: string): Promise<void> {
  const command = "node_modules/.bin/dowse";
  folderWith(path.basename(cwd), { "client.js": clientOf("dowse"), "typed.ts": TYPED });
  for (const runtime of [["node"], bun(), [...DENO, "run", "-A"]]) await checkClient(cwd, [...runtime, "client.js"]);
  await checkClient(cwd, ["node", "--input-type=module", "-e", clientOf("dowse")]);
  await checkCommand(cwd, [command]);
  await checkCommand(cwd, [...bun(), command]);
  for (const folder of ["", "none"]) await assert.rejects(output(cwd, [command, "assets", folder]), /not a folder/);
  const copy = await output(cwd, [command, "assets", "."]);
  assert.match(copy, /\/dowse-assets\/[\d.]+-[\da-f]{8}\/$/);
  fs.symlinkSync(command, path.join(cwd, "grep"));
  assert.equal(await output(cwd, ["./grep", "-rh", "ne\\+dle", TREE]), "needle");
  const tsc = path.join(await cloned(), "node_modules/.bin/tsc");
  await output(cwd, [tsc, "--noEmit", "--strict", "--module", "nodenext", "--lib", "esnext,dom", "typed.ts"]);
  const nodeTypes = ["--typeRoots", path.join(await cloned(), "node_modules/@types"), "--types", "node"];
  await output(cwd, [tsc, "--noEmit", "--strict", "--module", "nodenext", "--lib", "es2022", ...nodeTypes, "typed.ts"]);
  const kilobytes = parseInt(await output(cwd, ["du", "-sk", "node_modules"]));
  assert.ok(kilobytes < MAX_INSTALLED_KB, `it installs ${kilobytes} KB`);
}

/** The command has to find its own code, to start it once more. */
export async function checkDaemon(cwd: string): Promise<void> {
  const env = { XDG_RUNTIME_DIR: fs.mkdtempSync(path.join(SCRATCH, "run")) };
  const dowse = (...args: string[]): Promise<string> =>
    output(cwd, ["node_modules/.bin/dowse", "--root", TREE, ...args], { env });
  await dowse("--daemon", "rg", "needle", ".");
  for (let tries = 0; !await dowse("daemon", "status").catch(() => ""); tries++) assert.ok(tries < 100, "none started");
  await dowse("daemon", "stop");
}
