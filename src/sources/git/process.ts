// Runs git so that it reads objects and does nothing else, whatever the repository's settings say.
import { variables } from "../../platform/environment.ts";
import { type Exit, type RunningProgram, startProgram } from "../../platform/programs.ts";
import { concatBytes, decodeUtf8 } from "../../util/bytes.ts";
import { codeOf, DowseError, messageOf } from "../../util/errors.ts";
import { excerpt } from "../../util/strings.ts";

/** Inside a git hook, these would name another repository than the one asked for. */
const PLACE_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/;

export function startGit(folder: string, args: string[], onOutput: (chunk: Uint8Array) => void): RunningProgram {
  const inherited = Object.entries(variables()).filter(([name]) => !PLACE_VARIABLES.test(name));
  // A partial clone would fetch what it lacks, through commands that its settings name.
  const own = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "", GIT_OPTIONAL_LOCKS: "0", LC_ALL: "C" };
  const flags = ["-C", folder, "--no-pager", "-c", "core.fsmonitor=false"];
  return startProgram("git", [...flags, ...args], {
    variables: { ...Object.fromEntries(inherited), ...own },
    onOutput,
  });
}

export function failureOf(exit: Exit): DowseError | undefined {
  if (!exit.started) {
    const cause = codeOf(exit.error) === "ENOENT" ? "it is not installed, or not on PATH" : messageOf(exit.error);
    return new DowseError("ESOURCE", `git cannot be run: ${cause}`);
  }
  if (exit.code === 0) return undefined;
  const reason = /^fatal: (.*)/m.exec(exit.errorOutput)?.[1] ?? `it ended with ${exit.signal ?? exit.code}`;
  // Git gives this command, with the path quoted for a shell, when the repository belongs to another user.
  const command = /^\s*(git config .*safe\.directory .*)/m.exec(exit.errorOutput)?.[1];
  const remedy = command ? `; if you trust it, run: ${command}` : "";
  return new DowseError("ESOURCE", `git failed: ${excerpt(reason, 300)}${remedy}`);
}

export async function gitOutput(folder: string, args: string[], input = ""): Promise<string> {
  const chunks: Uint8Array[] = [];
  const git = startGit(folder, args, (chunk) => chunks.push(chunk));
  if (input !== "") git.write(input);
  git.endInput();
  const failure = failureOf(await git.exit);
  if (failure) throw failure;
  return decodeUtf8(concatBytes(chunks));
}

/** The objects of a commit or a tree that the repository lacks. Unlike cat-file, rev-list goes on past them. */
export async function missingObjects(folder: string, id: string, kinds: "all" | "trees"): Promise<Set<string>> {
  const filter = kinds === "trees" ? ["--filter=blob:none"] : [];
  const args = ["rev-list", "--objects", "--no-walk", "--quiet", "--missing=print", ...filter, id];
  // This runs only after another failure, which is the one to report.
  const output = await gitOutput(folder, args).catch(() => "");
  return new Set(Array.from(output.matchAll(/^\?([\da-f]+)/gm), (match) => match[1]));
}
