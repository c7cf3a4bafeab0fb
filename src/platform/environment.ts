// Facts about the process and the machine.
import { codeOf } from "../util/errors.ts";
import { builtin, nodeProcess } from "./runtime.ts";

/** The environment variables. A browser has none. */
export function variables(): Record<string, string | undefined> {
  return nodeProcess()?.env ?? {};
}

export function homeFolder(): string {
  return variables().HOME ?? builtin("node:os").homedir();
}

/** The folders of `PATH`, but for those that depend on the working directory. */
export function programFolders(): string[] {
  const { delimiter, isAbsolute } = builtin("node:path");
  return (variables().PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
}

/** Node 20 has no `navigator`. */
export function coreCount(): number {
  return globalThis.navigator?.hardwareConcurrency ?? builtin("node:os").availableParallelism();
}

export function hostName(): string {
  return builtin("node:os").hostname();
}

export function processId(): number {
  return nodeProcess().pid;
}

export function isRunning(pid: number): boolean {
  try {
    return nodeProcess().kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== "ESRCH";
  }
}
