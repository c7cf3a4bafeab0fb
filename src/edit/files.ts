// What all writing shares: the words for a failure, and clearing up.
import { causeOf, DowseError } from "../util/errors.ts";
import { nodeFs } from "../platform/files.ts";
import { statOf } from "../fs/disk.ts";
import { excerpt } from "../util/strings.ts";

export function cannotWrite(shown: string, error: unknown, outcome = "nothing was changed"): DowseError {
  if (error instanceof DowseError) return error;
  return new DowseError("ESOURCE", `${excerpt(shown, 300)} cannot be written: ${causeOf(error)}; ${outcome}`);
}

/** Removes one of dowse's own files, if it is there. A failure must not hide how the edit itself ended. */
export function removeQuietly(path: string): void {
  try {
    if (statOf(path)) nodeFs().unlinkSync(path);
  } catch {
    // A later edit clears it.
  }
}
