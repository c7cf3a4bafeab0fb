// Installs dowse in each way outside the checkout, and searches with threads and symbols through each:
//   deno run -A scripts/check_packages.ts [PART OF A CHECK'S NAME…]
// It needs Linux on x64, Node, npm, git, dist/dowse, and the Debian packages that .ci/nightly installs.
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { BUNDLERS, checkBundle, type Installed } from "./packages/bundles.ts";
import { checkClient, checkCommand, checkWorkerReads, clientOf } from "./packages/client.ts";
import { installNpmLayer, JSR_NAME, publishToJsr } from "./packages/jsr.ts";
import { checkDaemon, checkInstall, installGitUrl, installTarball } from "./packages/npm.ts";
import { folderWith, output, SCRATCH } from "./packages/scratch.ts";
import { checkChromium, checkWorkerd } from "./packages/web.ts";
import { bun, DENO } from "./programs.ts";

type Check = () => Promise<void>;

const SOURCES: Record<string, () => Promise<Installed>> = {
  npm: async () => ({ cwd: await installTarball(), name: "dowse", cli: "node_modules/.bin/dowse" }),
  JSR: async () => ({ cwd: await installNpmLayer(), name: JSR_NAME, cli: `node_modules/${JSR_NAME}/cli.js` }),
};

async function checkExecutable(file: string, emulator: string[] = []): Promise<void> {
  const alone = path.join(folderWith(`alone-${path.basename(file)}`), "dowse");
  fs.copyFileSync(file, alone);
  await checkCommand(path.dirname(alone), [...emulator, alone]);
  await checkWorkerReads([...emulator, alone]);
}

const CHECKS: Record<string, Check> = {
  async "the JSR tarball, on Deno"() {
    const env = await publishToJsr();
    const cwd = folderWith("jsr", { "client.js": clientOf(`jsr:${JSR_NAME}`) });
    // The port, and with it the cache, may have served another build.
    await checkClient(cwd, [...DENO, "run", "-A", `--reload=${env.JSR_URL}`, "client.js"], env);
    await checkCommand(cwd, [...DENO, "run", "-A", `jsr:${JSR_NAME}/cli`], env);
  },
  async "the JSR tarball as an npm package, on Node and Bun"() {
    const { cwd, name, cli } = await SOURCES.JSR();
    fs.writeFileSync(path.join(cwd, "client.js"), clientOf(name));
    for (const runtime of [["node"], bun()]) {
      await checkClient(cwd, [...runtime, "client.js"]);
      await checkCommand(cwd, [...runtime, cli]);
    }
  },
  "the npm tarball": async () => checkInstall(await installTarball()),
  "the npm command's daemon": async () => checkDaemon(await installTarball()),
  "a git URL": async () => checkInstall(await installGitUrl()),
  ...Object.fromEntries(
    Object.entries(SOURCES).flatMap(([source, install]) =>
      Object.keys(BUNDLERS).map((bundler): [string, Check] => [
        `a bundle from ${source}, by ${bundler}`,
        async () => checkBundle(await install(), bundler),
      ])
    ),
  ),
  "Chromium, from npm": async () => checkChromium(await SOURCES.npm()),
  "Chromium, from JSR": async () => checkChromium(await SOURCES.JSR(), ["--external:fs/promises", "--external:module"]),
  "workerd": async () => checkWorkerd(await SOURCES.npm()),
  "the executable alone": () => checkExecutable("dist/dowse"),
  async "an executable that is built for another machine, under qemu"() {
    await output(".", [...DENO, "task", "release", "linux-arm64"]);
    await checkExecutable("dist/release/dowse-linux-arm64", ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]);
  },
};

const wanted = process.argv.slice(2);
const names = Object.keys(CHECKS).filter((name) => wanted.length === 0 || wanted.some((part) => name.includes(part)));
let failed = 0;
for (const name of names) {
  const began = performance.now();
  const fault = await CHECKS[name]().catch((error) => error);
  if (fault) console.log(fault);
  failed += Number(!!fault);
  console.log(`${fault ? "FAIL" : "ok  "} ${name}, in ${((performance.now() - began) / 1000).toFixed(1)} s`);
}
fs.rmSync(SCRATCH, { recursive: true, force: true, maxRetries: 5 });
console.log(`${names.length - failed} passed, ${failed} failed`);
process.exit(failed > 0 || names.length === 0 ? 1 : 0);
