// Text that a diff moves into a hidden place, or out of one, is hidden at its other end too.
import type { Steps } from "../util/steps.ts";
import { findPieces, type Piece, piecesOf } from "./moved_text.ts";
import { rangesOfSpans, Redactor } from "./redactor.ts";
import type { TextFile } from "./text_file.ts";

/** The versions of one file. */
export type Versions = [before: TextFile | undefined, after: TextFile | undefined];

/** Returns the same files, with those copies hidden. */
export function* withCopiesHidden(files: Versions[]): Steps<Versions[]> {
  const salt = "";
  const hidden: Piece[][][] = [[], []];
  for (const versions of files) {
    for (const [side, file] of versions.entries()) {
      if (!file?.redactor) continue;
      const kept = new Set(versions[1 - side]?.comparableLines());
      const changed = file.comparableLines().map((line) => kept.has(line) ? "" : line).join("\n");
      // Only a distinct piece may stand between any edges. A short one, such as `true`, is everywhere.
      const pieces = yield* piecesOf(changed, file.redactor.hidden.ranges, salt);
      hidden[side].push(pieces.filter(([, edges]) => edges === "any"));
    }
  }
  const pieces = hidden.map((each) => each.flat());
  const all: Versions[] = [];
  for (const versions of files) {
    const masked: Versions = [...versions];
    for (const [side, file] of versions.entries()) {
      if (!file || pieces[1 - side].length === 0) continue;
      const text = file.comparableLines().join("\n");
      const ranges = rangesOfSpans(text, yield* findPieces(text, pieces[1 - side], salt));
      if (ranges.length > 0) masked[side] = file.hiding(new Redactor({ ranges, isLocked: false }));
    }
    all.push(masked);
  }
  return all;
}
