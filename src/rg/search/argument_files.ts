// Reads the files of patterns, globs and ignore rules that flags name. An error may quote them, so they are under the
// same boundary and redaction as searched files. ripgrep's configuration file is the host's, and is exempt.
import { disk } from "../../fs/disk.ts";
import { variables } from "../../platform/environment.ts";
import { isPipe, readPipe } from "../../platform/stdio.ts";
import type { FileAccess } from "../../toolkit/file_access.ts";
import { contentOf } from "../../util/encoding.ts";
import { badInput, causeOf, DowseError } from "../../util/errors.ts";
import { excerpt, splitLines } from "../../util/strings.ts";

/** The file is read from the disk whatever the source, relative to the working directory. */
export async function readArgumentFile(file: string, holds: "pattern" | "rule", gate: FileAccess): Promise<Uint8Array> {
  const files = gate.onDisk();
  const cannotRead = `the ${holds}s in ${excerpt(file, 300)} cannot be read`;
  const isStream = file === "-" || isInherited(file) || (files.policy.approve && isPipe(file));
  const place = isStream ? undefined : await files.locate(disk.resolve(file), `the ${holds} file`);
  let bytes: Uint8Array;
  try {
    bytes = place ? disk.readFile(place.real) : readPipe(file);
  } catch (error) {
    throw badInput(`${cannotRead}: ${causeOf(error)}`);
  }
  if (!place || !await files.hasHiddenText(place, bytes)) return bytes;
  throw new DowseError("EDENIED", `${cannotRead}: it has hidden text`);
}

/** A pipe that the caller handed over, as a shell does for `<(command)`. */
function isInherited(file: string): boolean {
  return /^\/(dev\/(null|stdin|fd\/\d+)|proc\/self\/fd\/\d+)$/.test(file) && isPipe(file);
}

/** The arguments in the file that `RIPGREP_CONFIG_PATH` names, one a line. It may lie outside the boundary. */
export function configArguments(warn: (message: string) => void): string[] {
  const path = variables().RIPGREP_CONFIG_PATH;
  if (!path) return [];
  try {
    const { text } = contentOf(isPipe(path) ? readPipe(path) : disk.readFile(disk.resolve(path)));
    return splitLines(text).map((line) => line.trim()).filter((line) => line !== "" && !line.startsWith("#"));
  } catch (error) {
    warn(`RIPGREP_CONFIG_PATH names ${excerpt(path, 300)}, which cannot be read: ${causeOf(error)}`);
    return [];
  }
}
