// Files of other packages that are read as bytes. Bun's executable carries them; elsewhere they are installed.
import process from "node:process";
import { diskCalls } from "./files.ts";

/** By name, where the executable has them. Its entry point, which scripts/compile.ts writes, fills this. */
export const CARRIED: Map<string, string> = new Map();

/** `resolve` gives the URL of the installed file. */
export function readAsset(name: string, resolve: () => string): Uint8Array {
  return diskCalls.readFile(CARRIED.get(name) ?? process.getBuiltinModule("node:url").fileURLToPath(resolve()));
}
