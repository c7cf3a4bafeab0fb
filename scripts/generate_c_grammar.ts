// Copies the grammar of C out of its makers' package: deno run -A scripts/generate_c_grammar.ts
// That package is no dependency, since it takes 9 MB and runs an install script that may need a C compiler.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";

const PACKAGE = "tree-sitter-c@0.24.1";
const SHA256 = "c852c2a85ebf2beb636aa3b0ef7f7e70458684d74f6741b20dcb296885bed9f9";
const TARGET = "src/syntax/languages/c/grammar.generated.ts";

const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "dowse-grammar-"));
try {
  const tarball = execFileSync("npm", ["pack", "--silent", PACKAGE], { cwd, encoding: "utf8" }).trim();
  const wasm = execFileSync("tar", ["-xzOf", tarball, "package/tree-sitter-c.wasm"], { cwd });
  const digest = createHash("sha256").update(wasm).digest("hex");
  if (digest !== SHA256) throw new Error(`the grammar in ${PACKAGE} has the SHA-256 ${digest}, not ${SHA256}`);
  fs.writeFileSync(
    TARGET,
    `// tree-sitter-c.wasm of ${PACKAGE}, gzipped by scripts/generate_c_grammar.ts. Do not edit. See NOTICE.md.\n\n` +
      `export const GRAMMAR: string = "${gzipSync(wasm, { level: 9 }).toString("base64")}";\n`,
  );
} finally {
  fs.rmSync(cwd, { recursive: true, force: true });
}
