// The fenced examples of the README and the docs.
import fs from "node:fs";
import process from "node:process";
import { COMMAND } from "./executable.ts";
import { PROJECT } from "./project.ts";
import { withTree } from "./trees.ts";

export const PAGES = ["README.md", ...fs.readdirSync(`${PROJECT}docs`).map((name) => `docs/${name}`)];

/** An example's language; or `mcp` for a host's configuration, or `ai-sdk` if only sdks.test.ts can run it. */
function kindOf(language: string, text: string): string {
  if (text.includes("mcpServers")) return "mcp";
  return text.includes('from "ai"') ? "ai-sdk" : language;
}

export function examplesIn(kind: string) {
  return PAGES.flatMap((page) =>
    Array.from(fs.readFileSync(PROJECT + page, "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms))
      .flatMap(([, language, text], at) =>
        kindOf(language, text) === kind ? { name: `example ${at + 1} of ${page}`, text } : []
      )
  );
}

/** Gives what it takes to run a program in a copy of a folder of fixtures, with `dowse` on its `PATH`. */
export function inSample(use, fixture = "sample") {
  return withTree(
    {
      "../bin/dowse": `#!/bin/sh\nexec ${COMMAND.map((word) => `'${word}'`).join(" ")} "$@"\n`,
      // The real npx would fetch whatever the registry has under the name.
      "../bin/npx": '#!/bin/sh\nexec "$@"\n',
    },
    (cwd) => {
      fs.cpSync(`${PROJECT}fixtures/${fixture}`, cwd, { recursive: true });
      for (const name of ["dowse", "npx"]) fs.chmodSync(`${cwd}/../bin/${name}`, 0o755);
      return use({
        cwd,
        env: { ...process.env, PATH: `${cwd}/../bin:${process.env.PATH}` },
        encoding: "utf8",
        stdio: ["ignore", "pipe", "pipe"],
      });
    },
  );
}
