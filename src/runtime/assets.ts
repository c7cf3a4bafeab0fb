// Files of other packages that are read as bytes. Bun's executable carries them; elsewhere they are installed.
import process from "node:process";
import { diskCalls } from "./disk_calls.ts";

/** Where scripts/compile.ts gathers them, and so where the executable has them. */
export const ASSETS_FOLDER = ".cache/assets";

/** `resolve` gives the URL of the installed file. */
export function readAsset(name: string, resolve: () => string): Uint8Array {
  const { Bun } = globalThis as { Bun?: { isStandaloneExecutable: boolean; main: string } };
  return diskCalls.readFile(
    Bun?.isStandaloneExecutable
      ? `${Bun.main.replace(/[^/\\]*$/, "")}${ASSETS_FOLDER}/${name}`
      : process.getBuiltinModule("node:url").fileURLToPath(resolve()),
  );
}
