// Gets past a syntax error that has swallowed the items after it, by taking each line at the margin for the start of
// a new one.
import { partitionPoint } from "../../util/sorted.ts";
import type { Span } from "../facts.ts";
import { ROW_LENGTH } from "./parser.ts";
import { ERROR_TYPE } from "./syntax_tree.ts";

const AT_MARGIN = new RegExp(
  String.raw`^(?=[A-Za-z_$@]|#\[)(?!(?:else|elif|elsif|except|catch|finally|rescue|ensure|when|where|extends|` +
    String.raw`implements|end|fi|done|esac|then|do)\b)`,
  "gm",
);
/** Of the line above: a decorator, or a statement that goes on. */
const LEADS_ON = /^(?:@|#?\[)|[,([=\\|&+.?]\s*$/;

export interface Item extends Span {
  /** The parse of the whole has no top-level node that starts here. */
  wasSwallowed: boolean;
  hasError: boolean;
}

/** The file's items by its layout. `rows` are those of the whole. */
export function itemsByLayout(text: string, rows: number[]): Item[] {
  const topStarts = new Set<number>();
  const [leaves, errors]: Span[][] = [[], []];
  for (let at = 0; at < rows.length; at += ROW_LENGTH) {
    const [type, , from, to, depth] = rows.slice(at, at + ROW_LENGTH);
    if (depth === 0) topStarts.add(from);
    if (type === ERROR_TYPE) errors.push({ from, to });
    else if (!(rows[at + ROW_LENGTH + 4] > depth) && to - from > 1) leaves.push({ from, to });
  }
  // The text of a string or a comment may stand at the margin too.
  const isInToken = (offset: number): boolean =>
    leaves[partitionPoint(leaves.length, (at) => leaves[at].to > offset)]?.from < offset;
  const starts = [0];
  for (const { index } of text.matchAll(AT_MARGIN)) {
    if (index === 0 || isInToken(index)) continue;
    const above = text.slice(text.lastIndexOf("\n", index - 2) + 1, index);
    if (!LEADS_ON.test(above.length > 400 ? above.slice(0, 200) + above.slice(-200) : above)) starts.push(index);
  }
  let [next, reach] = [0, -1];
  return starts.map((from, at) => {
    const to = starts[at + 1] ?? text.length;
    let hasError = reach > from;
    for (; next < errors.length && (errors[next].from < to || to === text.length); next++) {
      reach = Math.max(reach, errors[next].to);
      hasError = true;
    }
    return { from, to, wasSwallowed: at > 0 && !topStarts.has(from), hasError };
  });
}

/** Groups each item with those that it swallowed. */
export function stretchesOf(items: Item[]): Item[][] {
  const stretches: Item[][] = [];
  for (const item of items) {
    if (item.wasSwallowed) stretches[stretches.length - 1].push(item);
    else stretches.push([item]);
  }
  return stretches;
}
