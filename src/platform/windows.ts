// How Windows differs: in the spelling of paths, in the names that it takes, and in files that are open.
import { codeOf } from "../util/errors.ts";
import { block } from "./event_loop.ts";
import { isSystem } from "./runtime.ts";

export const IS_WINDOWS: boolean = isSystem("win32");

const DEVICE_NAME = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)/i;
/** In all, a little over two seconds. */
const BUSY_WAITS_MS = [5, 10, 20, 40, 80, 160, 250, 500, 500, 500];

/** With `/` between its names. Windows also loses the prefix `\\?\`, and gets its drive in capitals. */
export function withSlashes(path: string): string {
  if (!IS_WINDOWS) return path;
  return path.replaceAll("\\", "/")
    .replace(/^\/\/[?.]\/UNC\//i, "//")
    .replace(/^(?:\/\/[?.]\/)?([a-z]:)/i, (_, drive) => drive.toUpperCase());
}

/** The drive or the network share that a path with slashes starts with, if any. */
export function driveOf(path: string): string {
  return IS_WINDOWS && /^([a-z]:|\/\/[^/]+\/[^/]+)/i.exec(path)?.[0] || "";
}

/** `C:/src` for `/c/src`, as Git Bash writes it, and likewise for WSL and Cygwin. Undefined for any other path. */
export function fromUnixShell(path: string): string | undefined {
  const found = IS_WINDOWS && /^(?:\/mnt|\/cygdrive)?\/([a-z])(?:\/|$)/i.exec(path);
  return found ? `${found[1].toUpperCase()}:/${path.slice(found[0].length)}` : undefined;
}

/** Whether a path with slashes names a stream of a file, as `a.txt::$DATA` does, which is `a.txt` by another name. */
export function namesStream(path: string): boolean {
  return IS_WINDOWS && path.includes(":", driveOf(path).length);
}

/** Why a new file must not have this name: most programs would open something else by it, or nothing. */
export function faultOfName(name: string): string | undefined {
  if (!IS_WINDOWS) return undefined;
  if (/[. ]$/.test(name)) return "ends in a dot or a space";
  if (DEVICE_NAME.test(name)) return "is that of a device";
  return /[<>"|?*]|[^ -\uFFFF]/.test(name) ? 'holds one of <>"|?* or a control character' : undefined;
}

/**
 * Windows refuses to replace or remove a file that is open, and to read one that is locked, as virus scanners and
 * editors have them for a moment. Only a lock has a code of its own. It blocks, as a commit must not pause.
 */
export function whenFree<Result>(action: "read" | "change", attempt: () => Result): Result {
  for (let tries = 0;; tries++) {
    try {
      return attempt();
    } catch (error) {
      const code = IS_WINDOWS && codeOf(error);
      if (code !== "EBUSY" && !(action === "change" && (code === "EPERM" || code === "EACCES"))) throw error;
      if (tries === BUSY_WAITS_MS.length) {
        throw code === "EBUSY" ? error : new Error("another program has it open, or permission is denied");
      }
      block(BUSY_WAITS_MS[tries]);
    }
  }
}
