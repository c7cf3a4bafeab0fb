// The patterns of a command line, with those of its -f files. An error may quote a pattern, so such a file is under
// the same boundary and rules as one that is searched.
import { disk } from "../../fs/disk.ts";
import { isPipe, readPipe } from "../../platform/stdio.ts";
import type { FileGate } from "../../request/gate.ts";
import { contentOf } from "../../util/encoding.ts";
import { badInput, causeOf, DowseError } from "../../util/errors.ts";
import { excerpt, splitLines } from "../../util/strings.ts";
import type { LineQuery } from "./query.ts";

export async function readPatterns({ patterns, dialect }: LineQuery, files: FileGate): Promise<string[]> {
  const lists: string[][] = [];
  for (const given of patterns) {
    if (typeof given !== "string") lists.push(await patternsIn(given.file, files.onDisk()));
    else lists.push(dialect === "grep" ? given.split("\n") : [given]);
  }
  return lists.flat();
}

/** Such a file lies on the disk whatever the source. */
async function patternsIn(file: string, files: FileGate): Promise<string[]> {
  const isStream = file === "-" || isInherited(file) || (files.policy.approve && isPipe(file));
  const path = isStream ? file : await permitted(file, files);
  try {
    return splitLines(contentOf(isStream ? readPipe(path) : disk.readFile(path)).text);
  } catch (error) {
    throw badInput(`the patterns in ${excerpt(file, 300)} cannot be read: ${causeOf(error)}`);
  }
}

/** A pipe that the caller handed over, as a shell does for `<(command)`. */
function isInherited(file: string): boolean {
  return /^\/(dev\/(null|stdin|fd\/\d+)|proc\/self\/fd\/\d+)$/.test(file) && isPipe(file);
}

/** Its path counts from the working directory. */
async function permitted(file: string, files: FileGate): Promise<string> {
  const place = await files.locate(disk.resolve(file), "the pattern file");
  if (await files.isRedacted(place)) {
    throw new DowseError("EDENIED", `the patterns in ${excerpt(file, 300)} cannot be read: it has hidden text`);
  }
  return place.real;
}
