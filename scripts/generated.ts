import fs from "node:fs";
import process from "node:process";

/** Writes a generated file or, with `--check`, fails if it is outdated. */
export function keepCurrent(path: string, text: string): void {
  if (!process.argv.includes("--check")) fs.writeFileSync(path, text);
  else if (fs.readFileSync(path, "utf8") !== text) throw new Error(`${path} is outdated: run deno task generate`);
}
