// The fenced examples of the README and the docs.
import fs from "node:fs";
import process from "node:process";
import { COMMAND } from "./executable.ts";
import { PROJECT } from "./project.ts";
import { withTree } from "./trees.ts";

export const PAGES = ["README.md", ...fs.readdirSync(`${PROJECT}docs`).map((name) => `docs/${name}`)];

export function examplesIn(language: string) {
  return PAGES.flatMap((page) =>
    Array.from(fs.readFileSync(PROJECT + page, "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms))
      .flatMap(([, its, text], at) => its === language ? { name: `example ${at + 1} of ${page}`, text } : [])
  );
}

/** The AI SDK is no dependency, so tests/oracles/sdks.test.ts runs such an example. */
export function needsAiSdk({ text }): boolean {
  return text.includes('from "ai"');
}

/** Gives what it takes to run a program in a copy of a folder of fixtures, with `dowse` on its `PATH`. */
export function inSample(use, fixture = "sample") {
  return withTree(
    { "../bin/dowse": `#!/bin/sh\nexec ${COMMAND.map((word) => `'${word}'`).join(" ")} "$@"\n` },
    (cwd) => {
      fs.cpSync(`${PROJECT}fixtures/${fixture}`, cwd, { recursive: true });
      fs.chmodSync(`${cwd}/../bin/dowse`, 0o755);
      return use({
        cwd,
        env: { ...process.env, PATH: `${cwd}/../bin:${process.env.PATH}` },
        encoding: "utf8",
        stdio: ["ignore", "pipe", "pipe"],
      });
    },
  );
}
