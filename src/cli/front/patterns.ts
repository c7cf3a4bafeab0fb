// The patterns of a command line, with those of its -f files. An error may quote a pattern, so such a file is under
// the same boundary and rules as one that is searched.
import { badInput, causeOf, DowseError } from "../../errors.ts";
import { diskCalls, nodeFs } from "../../runtime/disk_calls.ts";
import { decodeText } from "../../scan/feed.ts";
import { splitLines } from "../../scan/rows.ts";
import { veilOf } from "../../search/veils.ts";
import { disk } from "../../source/disk.ts";
import { excerpt } from "../../strings.ts";
import type { Context } from "../../tools/context.ts";
import { readRedaction } from "../../tools/redaction.ts";
import { Boundary, resolvePath } from "../../walk/boundary.ts";
import type { Command } from "./command.ts";
import { isPipe } from "./pipes.ts";

export async function readPatterns({ patterns, dialect }: Command, context: Context): Promise<string[]> {
  const lists: string[][] = [];
  for (const given of patterns) {
    if (typeof given !== "string") lists.push(await patternsIn(given.file, context));
    else lists.push(dialect === "grep" ? given.split("\n") : [given]);
  }
  return lists.flat();
}

async function patternsIn(file: string, context: Context): Promise<string[]> {
  const isStream = file === "-" || isInherited(file) || (context.settings.diskGrounds.approve && isPipe(file));
  const path = isStream ? file : await permitted(file, context);
  try {
    return splitLines(decodeText(path === "-" ? nodeFs().readFileSync(0) : diskCalls.readFile(path)));
  } catch (error) {
    throw badInput(`the patterns in ${excerpt(file, 300)} cannot be read: ${causeOf(error)}`);
  }
}

/** A pipe that the caller handed over, as a shell does for `<(command)`. */
function isInherited(file: string): boolean {
  return /^\/(dev\/(null|stdin|fd\/\d+)|proc\/self\/fd\/\d+)$/.test(file) && isPipe(file);
}

/** Such a file lies on the disk whatever the source, and its path counts from the working directory. */
async function permitted(file: string, { settings, stop }: Context): Promise<string> {
  const { real } = await new Boundary(settings.diskGrounds, disk).locate(resolvePath(file), "the pattern file");
  const { veils } = await readRedaction({ ...settings.redaction, applies: "disk" }, stop);
  if (veils && veilOf(veils, real)) {
    throw new DowseError("EDENIED", `the patterns in ${excerpt(file, 300)} cannot be read: it has hidden text`);
  }
  return real;
}
