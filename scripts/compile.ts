// Builds dist/dowse with Deno or with Bun: deno run -A scripts/compile.ts deno|bun
import process from "node:process";
import { bun, DENO, run } from "./programs.ts";

const WORKER = "src/search/worker.ts";
const OUTPUT = process.argv[3] ?? "dist/dowse";

if (process.argv[2] === "deno") {
  const permissions = ["--allow-read", "--allow-env", "--allow-sys=cpus"];
  run([...DENO, "compile", ...permissions, "--include", WORKER, "--output", OUTPUT, "cli.ts"]);
} else {
  // It runs in other people's repositories, whose .env and bunfig.toml are none of its business.
  const isolation = ["--no-compile-autoload-dotenv", "--no-compile-autoload-bunfig"];
  const speed = ["--minify", "--bytecode", "--format=esm", "--splitting"];
  run([
    ...bun(),
    "build",
    "--compile",
    ...isolation,
    ...speed,
    "--entry-naming=[name].[ext]",
    "--outfile",
    OUTPUT,
    "cli.ts",
    WORKER,
  ]);
}
