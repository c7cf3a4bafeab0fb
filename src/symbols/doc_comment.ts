import type { Definition } from "./definition.ts";

const LINE_COMMENT = /^\s*(\/\/|--(?!-+$)|#)/;
/** These only look like comments. */
const DIRECTIVE = /^\s*#(!|\[|\s*(include|import|define|undef|ifn?def|endif|pragma)\b|if\b|el(se|if)\b|(end)?region\b)/;

/** The first line of the comment that stands directly above a definition, or else its own. */
export function docStartOf({ start, kind }: Definition, lines: string[]): number {
  let first = start.line;
  while (first > 1 && kind !== "heading") {
    const above = lines[first - 2];
    if (LINE_COMMENT.test(above) && !DIRECTIVE.test(above)) {
      first--;
      continue;
    }
    if (!above.trimEnd().endsWith("*/")) break;
    let opening = first - 1;
    while (opening > 1 && !/(^|\s)\/\*/.test(lines[opening - 1])) opening--;
    if (!lines[opening - 1].trimStart().startsWith("/*")) break;
    first = opening;
  }
  return first;
}
