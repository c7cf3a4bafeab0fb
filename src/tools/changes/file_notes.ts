import { type ChangedFile, hasNewMode, type Side } from "./files.ts";

/** What is to be said of a file besides its lines. */
export function notesOf({ before, after, hasConflict, conversion }: ChangedFile): string[] {
  const side = after ?? before;
  const notes = hasConflict ? ["unmerged"] : [];
  const short = (each: Side | undefined): string[] => each?.id ? [each.id.slice(0, 7)] : [];
  if (side?.kind === "submodule") notes.push(`submodule ${[...short(before), ...short(after)].join(" to ")}`.trim());
  else if (before && after && before.kind !== after.kind) notes.push(`was a ${before.kind}, now a ${after.kind}`);
  else if (side?.kind === "link") notes.push("link");
  else if (before && after && hasNewMode(before, after)) {
    notes.push(after.isExecutable ? "now executable" : "no longer executable");
  }
  if (before?.isBinary || after?.isBinary) notes.push("binary");
  if (before?.text && after?.text && before.kind === after.kind) {
    const [old, now] = [before.text.form, after.text.form];
    const isConverted = conversion?.lineEnds && old.lineEnds !== "CRLF";
    if (old.lineEnds && now.lineEnds && old.lineEnds !== now.lineEnds && !isConverted) {
      notes.push(`line ends now ${now.lineEnds}`);
    }
    if (old.encoding !== now.encoding && !conversion?.other) notes.push(`now ${now.encoding}`);
    if (old.isOpenEnded !== now.isOpenEnded) notes.push(`last newline ${now.isOpenEnded ? "removed" : "added"}`);
  }
  return notes;
}
