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
  // Compiled ahead of time: a search is over before a just-in-time compiler has paid for its work on each thread.
  run([...bun(), "build", "--compile", "--aot", ...isolation, "--outfile", OUTPUT, "cli.ts", WORKER]);
}
