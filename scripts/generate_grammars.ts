// Copies grammars out of their makers' packages: deno run -A scripts/generate_grammars.ts [NAME…]
// Those packages are no dependencies, since each takes megabytes and runs an install script that may need a C compiler.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { gzipSync } from "node:zlib";

/** Each grammar's package, and the SHA-256 of its `.wasm` file. NOTICE.md has their licences. */
const GRAMMARS: Record<string, [source: string, sha256: string]> = {
  c: ["tree-sitter-c@0.24.1", "c852c2a85ebf2beb636aa3b0ef7f7e70458684d74f6741b20dcb296885bed9f9"],
  elixir: ["tree-sitter-elixir@0.3.5", "ed99093c548c12d43f7e337fd3440e9e2daa2ec671a5e29aadb6c6dcb2232a62"],
  lua: [
    "@tree-sitter-grammars/tree-sitter-lua@0.4.1",
    "6d95607fc7d78964cfdf065ccb1ba76be5ed217c5ec0d0a3cace13c59fa1ae43",
  ],
  zig: [
    "@tree-sitter-grammars/tree-sitter-zig@1.1.2",
    "54b3b83dd9c62da5815f06132bc3fc914d9dcc780370b32416446a0b7969e8c6",
  ],
};

function generate(name: string, cwd: string): void {
  if (!Object.hasOwn(GRAMMARS, name)) {
    throw new Error(`a grammar is one of ${Object.keys(GRAMMARS).join(", ")}, but got ${name}`);
  }
  const [source, sha256] = GRAMMARS[name];
  const file = `tree-sitter-${name}.wasm`;
  const tarball = execFileSync("npm", ["pack", "--silent", source], { cwd, encoding: "utf8" }).trim();
  const wasm = execFileSync("tar", ["-xzOf", tarball, `package/${file}`], { cwd, maxBuffer: Infinity });
  const digest = createHash("sha256").update(wasm).digest("hex");
  if (digest !== sha256) throw new Error(`the grammar in ${source} has the SHA-256 ${digest}, not ${sha256}`);
  fs.writeFileSync(
    `src/syntax/languages/${name}/grammar.generated.ts`,
    `// ${file} of ${source}.\n// Gzipped by scripts/generate_grammars.ts. Do not edit. See NOTICE.md.\n\n` +
      `export const GRAMMAR: string = "${gzipSync(wasm, { level: 9 }).toString("base64")}";\n`,
  );
}

const names = process.argv.slice(2);
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "dowse-grammar-"));
try {
  for (const name of names.length > 0 ? names : Object.keys(GRAMMARS)) generate(name, folder);
} finally {
  fs.rmSync(folder, { recursive: true, force: true });
}
