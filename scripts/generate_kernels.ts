// Compiles src/pattern/kernels.wat into a module that JSR can carry. With --check, fails if that module is outdated.
import { Buffer } from "node:buffer";
import fs from "node:fs";
import loadWabt from "wabt";
import { keepCurrent } from "./generated.ts";

const SOURCE = "src/pattern/kernels.wat";
const TARGET = "src/pattern/kernels.generated.ts";

const module = (await loadWabt()).parseWat(SOURCE, fs.readFileSync(SOURCE, "utf8"), { simd: true });
module.validate();
const text = `// Generated from kernels.wat by \`deno task generate\`. Do not edit.

export const KERNELS: string = "${Buffer.from(module.toBinary({}).buffer).toString("base64")}";
`;

keepCurrent(TARGET, text);
