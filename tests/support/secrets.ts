// Files with text to hide, and rules that hide it.
import * as fc from "fast-check";
import { joined } from "./arbitraries.ts";

export const SECRET = /[Ж𝒬]/u;

/** A random file with a rule that hides parts of it. Those parts, and no others, are written in marked characters. */
export function secretFiles() {
  const lines = fc.array(joined([..."aabé😀 ", "def a():", "class b:", "x".repeat(390)], 6), {
    minLength: 1,
    maxLength: 6,
  });
  const place = fc.tuple(fc.integer({ min: 1, max: 6 }), fc.integer({ min: 1, max: 9 }));
  const ranges = fc.array(fc.tuple(place, place).map((ends) => ends.sort((a, b) => a[0] - b[0] || a[1] - b[1])), {
    maxLength: 2,
  });
  return fc.tuple(lines, ranges, ranges, fc.constantFrom("\n", "\r\n")).map(([lines, whole, parts, lineEnd]) => {
    const isHidden = (line, column) =>
      whole.some(([[first], [last]]) => first <= line && line <= last) ||
      parts.some(([from, to]) => (line - from[0] || column - from[1]) >= 0 && (to[0] - line || to[1] - column) >= 0);
    const marked = lines.map((text, line) =>
      Array.from(text, (char, column) => isHidden(line + 1, column + 1) ? (column % 3 ? "Ж" : "𝒬") : char).join("")
    );
    const rule = {
      path: "a.py",
      lines: whole.map(([[start], [end]]) => ({ start, end })),
      spans: parts.map(([[start_line, start_column], [end_line, end_column]]) => (
        { start_line, start_column, end_line, end_column }
      )),
    };
    return { text: marked.join(lineEnd), rule };
  });
}

export const rules = (...hide) => ({ ".dowse.json": JSON.stringify({ hide }) });

export const line = (start, path = "a") => ({ path, lines: [{ start, end: start }] });

export const TWO = { a: "hit\nhit s3cret\n" };

export const SECRET_LINE = "hit s3cret\n";

export const read = (path, more = {}) => ({ tool: "read", path, ...more });
