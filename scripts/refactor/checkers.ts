// Runs a language's compiler or type checker on a project. The programs other than TypeScript's must be on `PATH`.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export type Language = "typescript" | "python" | "go" | "java" | "rust";

const TSC = fileURLToPath(new URL("../../node_modules/typescript/bin/tsc", import.meta.url));

interface Checker {
  command(root: string, scratch: string): string[];
  /** Its first group is the file, its second the line, and its third what is wrong. */
  error: RegExp;
}

const CHECKERS: Record<Language, Checker> = {
  typescript: {
    command: () => ["node", TSC, "--noEmit", "--pretty", "false"],
    error: /^(.+?)\((\d+),\d+\): error (TS\d+)/gm,
  },
  python: { command: () => ["pyright"], error: /^\s+(.+?):(\d+):\d+ - error: (.*)/gm },
  go: { command: () => ["go", "vet", "-atomic", "./..."], error: /^(?:vet: )?(.+?\.go):(\d+):\d+: (.*)/gm },
  java: {
    command(root, scratch) {
      const names = fs.readdirSync(root, { recursive: true, encoding: "utf8" }).filter((name) =>
        name.endsWith(".java")
      );
      return [
        "javac",
        "-J-XX:TieredStopAtLevel=1",
        "-proc:none",
        "-nowarn",
        "-encoding",
        "UTF-8",
        "-d",
        scratch,
        ...names,
      ];
    },
    error: /^(.+?):(\d+): error: (.*)/gm,
  },
  rust: {
    command: () => ["cargo", "check", "--quiet", "--workspace", "--all-targets", "--message-format=short"],
    error: /^(.+?):(\d+):\d+: error(.*)/gm,
  },
};

/** Each as `path:line: what`, with the path from the root. */
export function errorsOf(language: Language, root: string): string[] {
  const { command, error } = CHECKERS[language];
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "dowse-check-"));
  try {
    const [program, ...args] = command(root, scratch);
    const run = spawnSync(program, args, { cwd: root, encoding: "utf8", maxBuffer: 1 << 28, timeout: 600_000 });
    const output = `${run.stdout}${run.stderr}`;
    const errors = Array.from(
      output.matchAll(error),
      ([, file, line, what]) =>
        `${path.relative(root, path.resolve(root, file)).replaceAll(path.sep, "/")}:${line}: ${what}`,
    );
    if (run.status !== 0 && errors.length === 0) throw new Error(`${program} failed: ${run.error?.message ?? output}`);
    return errors;
  } finally {
    fs.rmSync(scratch, { recursive: true });
  }
}
