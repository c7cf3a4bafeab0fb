// Builds executables: deno run -A scripts/compile.ts bun|deno [OUTPUT], or release [SYSTEM-PROCESSOR…]
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { PARSER } from "../src/platform/assets.ts";
import { WORKER } from "../src/platform/dowse_home.ts";
import { PACKAGED_GRAMMARS, VENDORED_GRAMMARS } from "../src/syntax/languages/grammars.ts";
import { grammarFileOf, readGrammar } from "../src/syntax/tree/grammar.ts";
import { bun, DENO, run } from "./programs.ts";

const ENTRY = ".cache/dowse.js";
const RELEASE = "dist/release";
const TARGETS = ["linux", "darwin", "windows"].flatMap((system) => [`${system}-x64`, `${system}-arm64`]);
const OWN_TARGET = `${process.platform.replace("win32", "windows")}-${process.arch}`;

/** From the npm build, since Deno would put all of node_modules into it. */
function compileWithDeno(output: string): void {
  // Writing is for edits, spill and state; running, for git and ripgrep; the network, for GitHub. The system's own
  // calls (--allow-ffi) would only be faster, so they are not asked for.
  const permissions = ["read", "write", "env", "run", "net", "sys=cpus,homedir,hostname,uid,gid"]
    .map((name) => `--allow-${name}`);
  const included = [`lib/${WORKER}.js`, "lib/grammars"].flatMap((file) => ["--include", file]);
  run([...DENO, "task", "--quiet", "prepare"]);
  const flags = ["--no-config", "--no-check", "--no-npm", "--node-modules-dir=none", ...permissions, ...included];
  run([...DENO, "compile", ...flags, "--output", output, "lib/cli.js"], {
    env: { ...process.env, DENO_NO_PACKAGE_JSON: "1" },
  });
}

async function compileWithBun(output: string, target = OWN_TARGET): Promise<void> {
  // Compiled ahead of time, since a search is over before a just-in-time compiler has paid for its work on each thread.
  // Bun can do that only for the machine that it runs on.
  const isAheadOfTime = target === OWN_TARGET;
  // Modules then keep their addresses. Otherwise the entry lies at the top, and the worker is JavaScript.
  const worker = isAheadOfTime ? `../${WORKER}.ts` : `./${WORKER}.js`;
  const files = [
    `${PARSER}/${PARSER}.wasm`,
    ...Object.keys(VENDORED_GRAMMARS).map((name) => `./${grammarFileOf(name)}`),
    ...PACKAGED_GRAMMARS.map((name) => `@vscode/tree-sitter-wasm/wasm/${grammarFileOf(name)}`),
  ];
  // WebAssembly that is imported is compiled with the rest. As a plain asset it would be interpreted, at a third of
  // the speed.
  const imports = files.map((file, at) =>
    `import file${at} from "${file}" with { type: "file" };\nCARRIED.set("${path.basename(file)}", file${at});\n`
  );
  fs.mkdirSync(path.dirname(ENTRY), { recursive: true });
  for (const name of Object.keys(VENDORED_GRAMMARS)) {
    fs.writeFileSync(path.join(path.dirname(ENTRY), grammarFileOf(name)), await readGrammar(name));
  }
  fs.writeFileSync(
    ENTRY,
    `import { CARRIED } from "../src/platform/assets.ts";\nimport "../cli.ts";\n${imports.join("")}` +
      `CARRIED.set("${WORKER}", new URL("${worker}", import.meta.url).href);\n`,
  );
  // It runs in other people's repositories, whose .env and bunfig.toml are none of its business.
  const isolation = ["--no-compile-autoload-dotenv", "--no-compile-autoload-bunfig"];
  const how = isAheadOfTime ? "--aot" : `--target=bun-${target}`;
  // Bun would take the whole package along, with the grammars that dowse does not use.
  const unused = "--external=@vscode/tree-sitter-wasm/package.json";
  run([...bun(), "build", "--compile", how, ...isolation, unused, "--outfile", output, ENTRY, `${WORKER}.ts`]);
}

async function release(targets: string[]): Promise<void> {
  const unknown = targets.find((target) => !TARGETS.includes(target));
  if (unknown) throw new Error(`a target is one of ${TARGETS.join(", ")}, but got ${unknown}`);
  for (const target of targets) {
    const name = `dowse-${target}${target.startsWith("windows") ? ".exe" : ""}`;
    await compileWithBun(`${RELEASE}/${name}`, target);
    const sum = createHash("sha256").update(fs.readFileSync(`${RELEASE}/${name}`)).digest("hex");
    fs.writeFileSync(`${RELEASE}/${name}.sha256`, `${sum}  ${name}\n`);
  }
}

const [kind, ...words] = process.argv.slice(2);
if (kind === "release") await release(words.length > 0 ? words : TARGETS);
else await (kind === "deno" ? compileWithDeno : compileWithBun)(words[0] ?? "dist/dowse");
