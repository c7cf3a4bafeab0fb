// The patterns of a command line, with those of its -f files. An error may quote a pattern, so such a file is under
// the same boundary and rules as one that is searched.
import { badInput, causeOf, DowseError } from "../../util/errors.ts";
import { diskCalls, nodeFs } from "../../platform/files.ts";
import { decodeText } from "../../scan/line_buffer.ts";
import { splitLines } from "../../scan/text_rows.ts";
import { redactorFor } from "../../redact/plan.ts";
import { disk } from "../../fs/disk.ts";
import { excerpt } from "../../util/strings.ts";
import type { Context } from "../../request/context.ts";
import { readRedaction } from "../../redact/redaction.ts";
import { Boundary, resolvePath } from "../../walk/boundary.ts";
import type { Command } from "../../cli/front/command.ts";
import { isPipe } from "./inputs.ts";

export async function readPatterns({ patterns, dialect }: Command, context: Context): Promise<string[]> {
  const lists: string[][] = [];
  for (const given of patterns) {
    if (typeof given !== "string") lists.push(await patternsIn(given.file, context));
    else lists.push(dialect === "grep" ? given.split("\n") : [given]);
  }
  return lists.flat();
}

async function patternsIn(file: string, context: Context): Promise<string[]> {
  const isStream = file === "-" || isInherited(file) || (context.settings.diskPolicy.approve && isPipe(file));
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
async function permitted(file: string, { settings, deadline }: Context): Promise<string> {
  const { real } = await new Boundary(settings.diskPolicy, disk).locate(resolvePath(file), "the pattern file");
  const { redaction } = await readRedaction({ ...settings.redaction, applies: "disk" }, deadline);
  if (redaction && redactorFor(redaction, real)) {
    throw new DowseError("EDENIED", `the patterns in ${excerpt(file, 300)} cannot be read: it has hidden text`);
  }
  return real;
}
