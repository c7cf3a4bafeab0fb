// Copies the files that a bundle cannot contain, the worker's code and the grammars, to where a bundled dowse looks.
import { disk, entriesOf, realPathOf, statOf } from "../fs/disk.ts";
import { kindOfEntry, nameOfEntry } from "../fs/file_system.ts";
import { asFolder, splitPath } from "../fs/path.ts";
import { GRAMMARS_FOLDER, PACKED, PARSER, readUrl, readWasm } from "../platform/assets.ts";
import { DEPENDENCIES } from "../platform/dependencies.ts";
import { ASSETS_FOLDER, findHome, pathOrUrl, WORKER } from "../platform/dowse_home.ts";
import { isExecutable } from "../platform/runtime.ts";
import { PACKAGED_GRAMMARS } from "../syntax/languages/grammars.ts";
import { grammarFileOf } from "../syntax/tree/grammar.ts";
import { decodeUtf8, encodeUtf8, gzip } from "../util/bytes.ts";
import { badInput, cannotWrite } from "../util/errors.ts";
import { excerpt } from "../util/strings.ts";

/** File contents by path. */
export type Files = Map<string, Uint8Array>;

const RELATIVE_IMPORT = /(?:\bfrom|\bimport\(?)\s*["'](\.\.?\/[^"']+\.js)["']/g;
const PACKAGE_IMPORT = /^import [^;]*?["']((?:@[\w.-]+\/)?\w[\w.-]*)["'];/gm;

export async function copyAssets(folder: string): Promise<string> {
  const home = isExecutable() ? undefined : findHome();
  if (!home?.url.startsWith("file:") || home.extension !== ".js") {
    throw badInput("the assets come from the package that is bundled: run the dowse that is in your node_modules");
  }
  if (folder === "" || statOf(realPathOf(disk.resolve(folder)) ?? "")?.kind !== "folder") {
    throw badInput(`"${excerpt(folder, 300)}" is not a folder: give that of the bundle, once it is built`);
  }
  const target = asFolder(disk.resolve(folder, ASSETS_FOLDER));
  const files = new Map([
    ["package.json", encodeUtf8('{ "type": "module" }\n')],
    ...await grammarFiles(),
    // The worker is written last, since its presence marks the copy as complete.
    ...[...await workerFiles(home.url)].reverse(),
  ]);
  try {
    disk.remove(target);
    for (const [path, bytes] of files) {
      disk.makeUsersFolder(splitPath(target + path)[0]);
      disk.createUsersFile(target + path, bytes, undefined);
    }
  } catch (error) {
    throw cannotWrite(target, error, "the copy is incomplete");
  }
  return target;
}

/** Returns the parser and the grammars, laid out as in an installed package. */
export async function grammarFiles(): Promise<Files> {
  const files: Files = new Map();
  for (const file of [`${PARSER}.js`, `${PARSER}.wasm`, ...PACKAGED_GRAMMARS.map(grammarFileOf)]) {
    const isWasm = file.endsWith(".wasm");
    const path = GRAMMARS_FOLDER + file + (isWasm ? PACKED : "");
    if (DEPENDENCIES && isWasm) files.set(path, await gzip(await readWasm(file)));
    else files.set(path, await readUrl(await DEPENDENCIES?.locate(file) ?? findHome().url + path));
  }
  return files;
}

/** Returns the worker's module and all that it imports, which from JSR includes other packages. */
async function workerFiles(home: string): Promise<Files> {
  const files: Files = new Map();
  const modules = new Set([`${home}${WORKER}.js`]);
  const packages = new Set<string>();
  for (const url of modules) {
    const bytes = await readUrl(url);
    const code = decodeUtf8(bytes);
    files.set(url.slice(home.length), bytes);
    for (const [, path] of code.matchAll(RELATIVE_IMPORT)) modules.add(new URL(path, url).href);
    for (const [, name] of code.matchAll(PACKAGE_IMPORT)) packages.add(name);
  }
  for (const name of packages) {
    const entry = disk.resolve(pathOrUrl(import.meta.resolve(name)));
    const path = `node_modules/${name}/`;
    addFolder(files, entry.slice(0, entry.lastIndexOf(path)), path);
  }
  return files;
}

function addFolder(files: Files, top: string, path: string): void {
  for (const entry of entriesOf(top + path)) {
    const inner = path + nameOfEntry(entry);
    if (kindOfEntry(entry) === "folder") addFolder(files, top, `${inner}/`);
    else files.set(inner, disk.readFile(top + inner));
  }
}
