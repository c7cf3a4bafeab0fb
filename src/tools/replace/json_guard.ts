// Refuses a `replace` that would corrupt a valid JSON file or notebook.
import { dialectOf, parses } from "../../symbols/json_syntax.ts";
import { extentsIn } from "../../symbols/roles.ts";
import { decodeUtf8 } from "../../util/bytes.ts";
import { badInput } from "../../util/errors.ts";
import { excerpt } from "../../util/strings.ts";
import type { Place } from "../../walk/plan.ts";
import type { Rewrite } from "./changed_lines.ts";
import type { Span } from "./substitution.ts";

const BACKSLASH = 0x5c;
const LETTER_U = 0x75;

export async function checkStaysJson({ real, shown }: Place, { before, spans, after }: Rewrite): Promise<void> {
  const errorLineIn = await dialectOf(real, decodeUtf8(before));
  if (!errorLineIn) return;
  const name = excerpt(shown, 300);
  // `n` replaced by `total` would turn the line end `\n` into a tab and `otal`, which is still valid.
  const split = splitEscapeOf(before, spans);
  if (split) {
    const { line } = extentsIn(before)(split).start;
    const message =
      `a match splits the JSON escape ${decodeUtf8(before, ...split)} at ${name}:${line}, so nothing was ` +
      "written. Match the whole escape, or rule it out with (^|[^\\\\]) before the pattern and ${1} before the " +
      "replacement";
    throw badInput(message, "pattern");
  }
  const text = decodeUtf8(after);
  const line = await errorLineIn(text);
  if (line === undefined) return;
  if (parses(text)) {
    const message =
      `${name} would no longer be a valid notebook (the object at line ${line}), so nothing was written. ` +
      "The pattern also matches a name of Jupyter's own format: narrow it, use edit, or exclude the file";
    throw badInput(message, "pattern");
  }
  const message = `${name} would no longer be valid JSON (line ${line}), so nothing was written. In a JSON string, ` +
    'write " as \\", \\ as \\\\ and a line end as \\n; or leave the file out with exclude';
  throw badInput(message, "replacement");
}

/** Returns the first escape, such as `\n` or `\u00e9`, inside which a match starts or ends. */
function splitEscapeOf(bytes: Uint8Array, spans: Span[]): Span | undefined {
  const edges = spans.flat();
  let next = 0;
  for (let from = bytes.indexOf(BACKSLASH); from >= 0 && next < edges.length;) {
    const to = from + (bytes[from + 1] === LETTER_U ? 6 : 2);
    while (edges[next] <= from) next++;
    if (edges[next] < to) return [from, to];
    from = bytes.indexOf(BACKSLASH, to);
  }
  return undefined;
}
