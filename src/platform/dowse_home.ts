// Where dowse's own files lie: the code of its threads, and its grammars.
//
// This module tells by its own address. While that ends in its own name, it lies in the package, and the rest lies
// around it. Otherwise it is part of a bundle, and the only files nearby that are ours are those of `dowse assets`.
import { DowseError } from "../util/errors.ts";
import { BUILD } from "../util/version.ts";
import { nativeReads } from "./files.ts";
import { builtin, isExecutable, isGranted, nodeProcess, RUNTIME } from "./runtime.ts";

export const ASSETS_FOLDER = `dowse-assets/${BUILD}/`;
export const WORKER = "src/api/worker";

const OWN_PATH = /src\/platform\/dowse_home(\.[jt]s)(\?.*)?$/;
/** A line of a stack trace, and the path or URL in one. */
const FRAME = /^.*:\d+:\d+\)?$/m;
const FILE_IN_FRAME = /(?:\(|@|at )((?:file:|https?:|[a-z]:[\\/]|\/).*):\d+:\d+\)?$/i;
const EVAL_FLAG = /^(-p?e|-p|--eval|--print)(=|$)/;

/** A CommonJS bundle has this in place of `import.meta.url`. */
declare const __filename: string | undefined;

export interface Home {
  /** The folder's URL, with a trailing `/`. */
  url: string;
  /** The extension of dowse's modules there. */
  extension: string;
  /** Whether the folder is a copy made by `dowse assets`. */
  isCopy: boolean;
}

/** Throws, with instructions, if dowse is bundled and its assets are missing. */
export function findHome(): Home {
  const own = ownUrl();
  const [path, extension] = OWN_PATH.exec(own ?? "") ?? [];
  const url = path && own?.slice(0, -path.length);
  if (url && mayHoldWorker(url, extension)) return { url, extension, isCopy: url.endsWith(`/${ASSETS_FOLDER}`) };
  const copies = placesOfBundle(url ? undefined : own).map((place) => new URL(ASSETS_FOLDER, place).href);
  const copy = copies.find((url) => mayHoldWorker(url, ".js"));
  if (copy) return { url: copy, extension: ".js", isCopy: true };
  throw missingAssetsError(copies[0], `there is no ${ASSETS_FOLDER}`);
}

/** `copy` is the URL at which the assets were expected. */
export function missingAssetsError(copy: string | undefined, cause: string): DowseError {
  const folder = copy ? pathOrUrl(new URL("../..", copy).href) : "the folder of the bundle";
  const remedy = `in the project that bundles it, run "dowse assets FOLDER" for ${folder}`;
  return new DowseError("ESOURCE", `dowse is bundled, and ${cause}; ${remedy}`);
}

export function pathOrUrl(url: string): string {
  return url.startsWith("file:") ? builtin("node:url").fileURLToPath(url) : url;
}

/**
 * That of the file which holds this module. webpack and Bun write the module's old address into a bundle, and another
 * version may be installed there by now. A stack trace has the true one, unless a source map has rewritten it.
 */
function ownUrl(): string | undefined {
  const declared = import.meta.url as string | undefined;
  if (declared && !OWN_PATH.test(declared)) return declared;
  const [frame] = FRAME.exec(String(new Error().stack)) ?? [""];
  const [, file] = FILE_IN_FRAME.exec(frame) ?? [];
  if (!file || frame.includes("dowse_home.")) return declared;
  return /^\w\w+:/.test(file) || RUNTIME === "web" ? file : builtin("node:url").pathToFileURL(file).href;
}

/** The file that holds this module, and the one that was started, which a bundler may have put in another folder. */
function placesOfBundle(own: string | undefined): string[] {
  if (RUNTIME === "web") return own?.startsWith("http") ? [own] : [];
  const { argv, execArgv, execPath } = nodeProcess();
  // After -e, the first argument is no script, and may name a file of the repository that is searched.
  const script = !execArgv.some((flag) => EVAL_FLAG.test(flag)) && argv[1];
  const files = isExecutable() ? [execPath] : [!own && typeof __filename === "string" && __filename, script];
  const urls = files.flatMap((file) =>
    file && exists(file) ? builtin("node:url").pathToFileURL(nativeReads.realPath(file)).href : []
  );
  return own && !isExecutable() ? [own, ...urls] : urls;
}

/** What is not on the disk cannot be looked at without fetching it. */
function mayHoldWorker(folder: string, extension: string): boolean {
  if (!folder.startsWith("file:")) return true;
  return RUNTIME !== "web" && exists(pathOrUrl(folder + WORKER + extension));
}

/** Where Deno may not look, a module can still be loaded. */
function exists(path: string): boolean {
  return !isGranted({ name: "read", path }) || builtin("node:fs").existsSync(path);
}
