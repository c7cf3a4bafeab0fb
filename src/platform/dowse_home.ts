// Where dowse's own files lie: the code of its threads, and its grammars.
//
// This module tells by its own address. While that ends in its own name, it lies in the package, and the rest lies
// around it. Otherwise it is part of a bundle, and the only files nearby that are ours are those of `dowse assets`.
import { DowseError } from "../util/errors.ts";
import { VERSION } from "../util/version.ts";
import { nativeReads } from "./files.ts";
import { builtin, isExecutable, isGranted, nodeProcess, RUNTIME } from "./runtime.ts";

export const ASSETS_FOLDER = `dowse-assets/${VERSION}/`;
export const WORKER = "src/search/parallel/worker";

const OWN_PATH = /src\/platform\/dowse_home(\.[jt]s)(\?.*)?$/;

/** A CommonJS bundle has this in place of `import.meta.url`. */
declare const __filename: string | undefined;

export interface Home {
  /** Of a folder, with a `/` at its end. */
  url: string;
  /** That of its modules. */
  extension: string;
  /** It is what `dowse assets` made. */
  isCopy: boolean;
}

/** It throws if there is none, and says what to do. */
export function findHome(): Home {
  const own = import.meta.url as string | undefined;
  const [path, extension] = OWN_PATH.exec(own ?? "") ?? [];
  const url = path && own?.slice(0, -path.length);
  // Bun writes the address that a module had when it was bundled into a CommonJS bundle.
  if (url && mayHoldWorker(url, extension)) return { url, extension, isCopy: url.endsWith(`/${ASSETS_FOLDER}`) };
  const copies = placesOfBundle(url ? undefined : own).map((place) => new URL(ASSETS_FOLDER, place).href);
  const copy = copies.find((url) => mayHoldWorker(url, ".js"));
  if (copy) return { url: copy, extension: ".js", isCopy: true };
  const folder = copies.length > 0 ? pathOrUrl(new URL("../..", copies[0]).href) : "FOLDER_OF_THE_BUNDLE";
  throw new DowseError(
    "ESOURCE",
    `dowse is bundled, and has no ${ASSETS_FOLDER} beside it; run: dowse assets ${folder}`,
  );
}

export function pathOrUrl(url: string): string {
  return url.startsWith("file:") ? builtin("node:url").fileURLToPath(url) : url;
}

/** The file that holds this module, and the one that was started, which a bundler may have put in another folder. */
function placesOfBundle(own: string | undefined): string[] {
  if (RUNTIME === "web") return own?.startsWith("http") ? [own] : [];
  const { argv, execPath } = nodeProcess();
  const files = isExecutable() ? [execPath] : [own ? undefined : typeof __filename === "string" && __filename, argv[1]];
  const urls = files.flatMap((file) =>
    file && exists(file) ? builtin("node:url").pathToFileURL(nativeReads.realPath(file)).href : []
  );
  return own && !isExecutable() ? [own, ...urls] : urls;
}

/** What is not on the disk cannot be looked at without fetching it. */
function mayHoldWorker(folder: string, extension: string): boolean {
  return !folder.startsWith("file:") || exists(pathOrUrl(folder + WORKER + extension));
}

/** Where Deno may not look, a module can still be loaded. */
function exists(path: string): boolean {
  return !isGranted({ name: "read", path }) || builtin("node:fs").existsSync(path);
}
