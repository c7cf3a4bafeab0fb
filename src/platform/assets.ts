// Files of other packages that are read as bytes. Bun's executable carries them; elsewhere they are installed.
import { causeOf, DowseError } from "../util/errors.ts";
import { nativeReads } from "./files.ts";
import { builtin } from "./runtime.ts";

/** By name, where the executable has them. Its entry point, which scripts/compile.ts writes, fills this. */
export const CARRIED: Map<string, string> = new Map();

/** `resolve` gives the URL of the installed file. */
export function readAsset(name: string, resolve: () => string): Uint8Array {
  try {
    return nativeReads.readFile(CARRIED.get(name) ?? builtin("node:url").fileURLToPath(resolve()));
  } catch (error) {
    throw new DowseError("ESOURCE", `symbols need the installed file ${name}, which cannot be read: ${causeOf(error)}`);
  }
}
