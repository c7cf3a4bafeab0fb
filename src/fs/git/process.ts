// Runs git so that it reads objects and does nothing else, whatever the repository's settings say.
import { Buffer } from "node:buffer";
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import process from "node:process";
import { codeOf, DowseError, messageOf } from "../../util/errors.ts";
import { excerpt } from "../../util/strings.ts";

/** Inside a git hook, these would name another repository than the one asked for. */
const PLACE_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/;

export interface Running {
  child: ChildProcessWithoutNullStreams;
  /** Settles once all its output has been heard: with why it failed, if it did. */
  failure: Promise<DowseError | undefined>;
}

export function startGit(folder: string, args: string[]): Running {
  const inherited = Object.entries(process.env).filter(([name]) => !PLACE_VARIABLES.test(name));
  // A partial clone would fetch what it lacks, through commands that its settings name.
  const env = { ...Object.fromEntries(inherited), GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "", LC_ALL: "C" };
  const flags = ["-C", folder, "--no-pager", "-c", "core.fsmonitor=false"];
  const child = process.getBuiltinModule("node:child_process").spawn("git", [...flags, ...args], { cwd: "/", env });
  let complaint = "";
  child.stderr?.on("data", (chunk) => complaint = (complaint + chunk).slice(-2000));
  child.stdin?.on("error", () => {});
  const failure = new Promise<DowseError | undefined>((resolve) => {
    const fail = (words: string): void => resolve(new DowseError("ESOURCE", words));
    child.on("error", (error) => {
      fail(
        `git cannot be run: ${codeOf(error) === "ENOENT" ? "it is not installed, or not on PATH" : messageOf(error)}`,
      );
    });
    child.on("close", (code, signal) => {
      const reason = /^fatal: (.*)/m.exec(complaint)?.[1] ?? `it ended with ${signal ?? code}`;
      if (code === 0) resolve(undefined);
      else fail(`git failed: ${excerpt(reason, 300)}`);
    });
  });
  return { child, failure };
}

export async function gitOutput(folder: string, args: string[]): Promise<string> {
  const { child, failure } = startGit(folder, args);
  const chunks: Buffer[] = [];
  child.stdin?.end();
  child.stdout?.on("data", (chunk) => chunks.push(chunk));
  const error = await failure;
  if (error) throw error;
  return Buffer.concat(chunks).toString();
}

/** The objects of a commit or a tree that the repository lacks. Unlike cat-file, rev-list goes on past them. */
export async function missingObjects(folder: string, id: string, kinds: "all" | "trees"): Promise<Set<string>> {
  const filter = kinds === "trees" ? ["--filter=blob:none"] : [];
  const args = ["rev-list", "--objects", "--no-walk", "--quiet", "--missing=print", ...filter, id];
  // It is asked only after another failure, which is the one to report.
  const output = await gitOutput(folder, args).catch(() => "");
  return new Set(Array.from(output.matchAll(/^\?([\da-f]+)/gm), (match) => match[1]));
}
