// Where each system keeps what a program remembers between runs.
import { homeFolder, variables } from "./environment.ts";
import { builtin, nodeProcess } from "./runtime.ts";

/** The user's state folder for dowse. Returns undefined where there is no home, or Deno may not read the variables. */
export function userStateFolder(): string | undefined {
  try {
    const { isAbsolute, join } = builtin("node:path");
    const { XDG_STATE_HOME = "", LOCALAPPDATA = "" } = variables();
    // The XDG specification has a relative path ignored.
    const base = isAbsolute(XDG_STATE_HOME) ? XDG_STATE_HOME : systemStateFolder(LOCALAPPDATA);
    return isAbsolute(base) ? join(base, "dowse") : undefined;
  } catch {
    return undefined;
  }
}

function systemStateFolder(localAppData: string): string {
  const { platform } = nodeProcess();
  if (platform === "win32") return localAppData || `${homeFolder()}/AppData/Local`;
  if (homeFolder() === "") return "";
  return platform === "darwin" ? `${homeFolder()}/Library/Application Support` : `${homeFolder()}/.local/state`;
}
