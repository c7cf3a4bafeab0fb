// Compiles src/pattern/kernels.wat into a module that JSR can carry. With --check, fails if that module is outdated.
import fs from "node:fs";
import loadWabt from "wabt";
import * as layout from "../src/pattern/kernel_layout.ts";
import { toBase64 } from "../src/util/bytes.ts";
import { keepCurrent } from "./generated.ts";

const SOURCE = "src/pattern/kernels.wat";
const TARGET = "src/pattern/kernels.generated.ts";

/** Replaces each `{NAME}` and `{NAME + 4}` by its number. */
function withLayout(source: string): string {
  const constants = new Map<string, number>(Object.entries(layout));
  return source.replace(/\{(\w+)(?: \+ (\d+))?\}/g, (_, name: string, added = "0") => {
    const value = constants.get(name);
    if (value === undefined) throw new Error(`${SOURCE} uses ${name}, which kernel_layout.ts does not export`);
    return String(value + Number(added));
  });
}

const module = (await loadWabt()).parseWat(SOURCE, withLayout(fs.readFileSync(SOURCE, "utf8")), { simd: true });
module.validate();
const text = `// Generated from kernels.wat by \`deno task generate\`. Do not edit.

export const KERNELS: string = "${toBase64(module.toBinary({}).buffer)}";
`;

keepCurrent(TARGET, text);
