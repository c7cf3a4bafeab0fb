// Builds dist/dowse with Deno or with Bun: deno run -A scripts/compile.ts deno|bun
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { grammarOfC } from "../src/symbols/grammars.ts";
import { LANGUAGES } from "../src/symbols/languages.ts";
import { bun, DENO, run } from "./programs.ts";

const WORKER = "src/search/parallel/worker.ts";
const ENTRY = ".cache/dowse.js";
const C_GRAMMAR = "tree-sitter-c.wasm";
const OUTPUT = process.argv[3] ?? "dist/dowse";

if (process.argv[2] === "deno") {
  // Writing is for edits, spill and state; running, for git and ripgrep; the network, for GitHub. The system's own
  // calls (--allow-ffi) would only be faster, so they are not asked for.
  const permissions = ["read", "write", "env", "run", "net", "sys=cpus,homedir,hostname,uid,gid"].map((name) =>
    `--allow-${name}`
  );
  run([...DENO, "compile", ...permissions, "--include", WORKER, "--output", OUTPUT, "cli.ts"]);
} else {
  // It runs in other people's repositories, whose .env and bunfig.toml are none of its business.
  const isolation = ["--no-compile-autoload-dotenv", "--no-compile-autoload-bunfig"];
  const grammars = [...new Set(LANGUAGES.map(({ grammar }) => `tree-sitter-${grammar}.wasm`))]
    .map((file) => file === C_GRAMMAR ? `./${file}` : `@vscode/tree-sitter-wasm/wasm/${file}`);
  // WebAssembly that is imported is compiled with the rest. As a plain asset it would be interpreted, at a third of
  // the speed.
  const imports = ["web-tree-sitter/web-tree-sitter.wasm", ...grammars].map((file, at) =>
    `import file${at} from "${file}" with { type: "file" };\nCARRIED.set("${path.basename(file)}", file${at});\n`
  );
  fs.mkdirSync(path.dirname(ENTRY), { recursive: true });
  fs.writeFileSync(path.join(path.dirname(ENTRY), C_GRAMMAR), await grammarOfC());
  fs.writeFileSync(
    ENTRY,
    `import { CARRIED } from "../src/platform/assets.ts";\nimport "../cli.ts";\n${imports.join("")}`,
  );
  // Compiled ahead of time: a search is over before a just-in-time compiler has paid for its work on each thread.
  run([...bun(), "build", "--compile", "--aot", ...isolation, "--outfile", OUTPUT, ENTRY, WORKER]);
}
