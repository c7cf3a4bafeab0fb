// Compiles src/pattern/kernels.wat into a module that JSR can carry. With --check, fails if that module is outdated.
import fs from "node:fs";
import loadWabt from "wabt";
import * as layout from "../src/pattern/kernel_layout.ts";
import { toBase64 } from "../src/util/bytes.ts";
import { keepCurrent } from "./generated.ts";

const SOURCE = "src/pattern/kernels.wat";
const TARGET = "src/pattern/kernels.generated.ts";

const REPEAT = /^ *;; repeat for N in ([\d ]+)\n([^]*?)^ *;; end\n/gm;

/** Replaces each `{NAME}` and `{NAME + 4}` by its value. */
function filledIn(source: string, values: Record<string, number | string>): string {
  return source.replace(/\{(\w+)(?: \+ (\d+))?\}/g, (_, name: string, added?: string) => {
    const value = values[name];
    if (value === undefined) throw new Error(`${SOURCE} uses ${name}, which kernel_layout.ts does not export`);
    return String(added ? Number(value) + Number(added) : value);
  });
}

const wabt = await loadWabt();

function compiled(swizzle: string): string {
  const values = { ...layout, SWIZZLE: `i8x16.${swizzle}` };
  const unrolled = fs.readFileSync(SOURCE, "utf8").replace(
    REPEAT,
    (_, numbers: string, lines: string) => numbers.split(" ").map((N) => filledIn(lines, { ...values, N })).join(""),
  );
  const module = wabt.parseWat(SOURCE, filledIn(unrolled, values), { simd: true, relaxed_simd: true });
  module.validate();
  return toBase64(module.toBinary({}).buffer);
}

const text = `// Generated from kernels.wat by \`deno task generate\`. Do not edit.

export const KERNELS: string = "${compiled("swizzle")}";

export const RELAXED_KERNELS: string = "${compiled("relaxed_swizzle")}";
`;

keepCurrent(TARGET, text);
