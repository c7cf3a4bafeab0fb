// What dowse loads as it runs: the code of its threads, the parser and the grammars. Bun's executable carries them.
// Otherwise they lie in its home (dowse_home.ts), or for want of a build step in other packages (dependencies.ts).
import type * as TreeSitter from "web-tree-sitter";
import { gunzip } from "../util/bytes.ts";
import { causeOf } from "../util/errors.ts";
import { DEPENDENCIES, type Dependencies } from "./dependencies.ts";
import { findHome, missingAssetsError, pathOrUrl, WORKER } from "./dowse_home.ts";
import { nativeReads } from "./files.ts";

export const PARSER = "web-tree-sitter";
export const GRAMMARS_FOLDER = "grammars/";
/** With `.gz`, some web servers would have the browser unpack it. */
export const PACKED = ".gzip";

/** By name, where the executable has them. Its entry point, which scripts/compile.ts writes, fills this. */
export const CARRIED: Map<string, string> = new Map();

export function workerUrl(): URL {
  const carried = CARRIED.get(WORKER);
  if (carried) return new URL(carried);
  const { url, extension } = findHome();
  return new URL(url + WORKER + extension);
}

function dependencies(): Dependencies | undefined {
  return CARRIED.size === 0 && findHome().isCopy ? undefined : DEPENDENCIES;
}

export function importParser(): Promise<typeof TreeSitter> {
  return dependencies()?.importParser() ??
    fromHome(`${PARSER}.js`, (url) => import(/* @vite-ignore */ /* webpackIgnore: true */ url));
}

async function fromHome<Loaded>(file: string, load: (url: string) => Promise<Loaded>): Promise<Loaded> {
  const { url, isCopy } = findHome();
  try {
    return await load(url + GRAMMARS_FOLDER + file);
  } catch (error) {
    throw isCopy ? missingAssetsError(url, `${file} cannot be loaded (${causeOf(error)})`) : error;
  }
}

/** The parser's own `.wasm` file, or that of a grammar. */
export async function readWasm(file: string): Promise<Uint8Array> {
  const carried = CARRIED.get(file);
  if (carried) return nativeReads.readFile(carried);
  const installed = await dependencies()?.locate(file);
  return installed ? readUrl(installed) : fromHome(file + PACKED, (url) => readUrl(url).then(gunzip));
}

export async function readUrl(url: string): Promise<Uint8Array> {
  if (url.startsWith("file:")) return nativeReads.readFile(pathOrUrl(url));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`status ${response.status} for ${url}`);
  return new Uint8Array(await response.arrayBuffer());
}
