// Lets a file with hidden text be edited around that text: refuses what would change or unveil it, and masks the rest.
import type { FileRules } from "../redact/file_rules.ts";
import { REDACTED_MARK, type Redactor } from "../redact/redactor.ts";
import { TextFile } from "../redact/text_file.ts";
import { extentsIn } from "../symbols/roles.ts";
import { decodeUtf8, encodeUtf8 } from "../util/bytes.ts";
import { contentOf } from "../util/encoding.ts";
import { DowseError } from "../util/errors.ts";
import type { Steps } from "../util/steps.ts";
import { excerpt, splitLines } from "../util/strings.ts";
import type { Place } from "../walk/plan.ts";
import { withOldReplaced } from "../tools/edit/old_text.ts";
import type { Plan } from "./plan.ts";
import type { Span } from "../tools/replace/substitution.ts";

type RuledFile = Place & { rules?: FileRules };

/** Returns undefined if nothing would be hidden of the file if it held these bytes. */
export function* redactorOf({ rules }: RuledFile, bytes: Uint8Array | undefined): Steps<Redactor | undefined> {
  return rules && bytes && (yield* rules.redactorOf(bytes));
}

/** The text as an answer may show it. A diff needs its last line end too. */
export function* visibleTextOf(file: RuledFile, bytes: Uint8Array): Steps<string> {
  const content = contentOf(bytes);
  const redactor = yield* redactorOf(file, bytes);
  if (!redactor) return content.text;
  return new TextFile(file, content, redactor).visibleText() + (content.text.endsWith("\n") ? "\n" : "");
}

/** Replaces each old text in turn. An occurrence in hidden text does not make a visible one ambiguous. */
export function* withPairsReplaced(file: RuledFile, text: string, pairs: [string, string][]): Steps<string> {
  const bytes = file.rules && encodeUtf8(text);
  if (!bytes || !(yield* redactorOf(file, bytes))) {
    return pairs.reduce((edited, pair) => withOldReplaced(edited, ...pair), text);
  }
  if (pairs.some(([old]) => old.includes(REDACTED_MARK) && !text.includes(old))) throw touchesHiddenText(file);
  // Errors quote the text as it was, since an earlier pair may have unveiled some.
  const masked = yield* visibleTextOf(file, bytes);
  for (const pair of pairs) {
    const redactor = yield* redactorOf(file, encodeUtf8(text));
    const blanked = text.split(/\r?\n/).map((line, at) => redactor?.blank(at + 1, line) ?? line).join("\n");
    text = withOldReplaced(text, ...pair, { masked, blanked });
  }
  return text;
}

/** As in a search, no match counts on a line where one touches hidden text. */
export function visibleMatches(spans: Span[], text: Uint8Array, redactor: Redactor | undefined): Span[] {
  if (!redactor) return spans;
  const lines = splitLines(decodeUtf8(text));
  const extents = spans.map(extentsIn(text));
  const dropped = new Set<number>();
  for (const { start, end } of extents) {
    for (let line = start.line; line <= end.line; line++) {
      const [from, to] = [line === start.line ? start.at : 0, line === end.line ? end.at : Infinity];
      if (redactor.touches(line, lines[line - 1] ?? "", from, to)) dropped.add(start.line);
    }
  }
  return spans.filter((_, at) => !dropped.has(extents[at].start.line));
}

function touchesHiddenText({ shown }: Place): DowseError {
  const words = `${excerpt(shown, 300)} was not edited: that would change, remove or unveil text that shows as ` +
    `${REDACTED_MARK}. Edit around that text, or ask the user to change it`;
  return new DowseError("EDENIED", words, "path");
}

/** All that is hidden before must be there, in order, and still hidden after. */
export function* checkHiddenTextStays(plans: Plan[]): Steps {
  const movedTo = new Map(plans.flatMap((plan) => plan.movedFrom === undefined ? [] : [[plan.movedFrom, plan]]));
  for (const plan of plans) {
    const hidden = yield* hiddenPartsOf(plan, plan.before);
    if (hidden.length === 0) continue;
    const outcome = movedTo.get(plan.shown) ?? plan;
    let kept = 0;
    for (const part of yield* hiddenPartsOf(outcome, outcome.after)) if (part === hidden[kept]) kept++;
    // A mark that is sent back would be written in place of the text that it stands for.
    if (kept < hidden.length || countMarks(outcome.after) > countMarks(plan.before)) throw touchesHiddenText(plan);
  }
}

function* hiddenPartsOf(file: RuledFile, bytes: Uint8Array | undefined): Steps<string[]> {
  const redactor = yield* redactorOf(file, bytes);
  if (!redactor || !bytes) return [];
  return Array.from(redactor.partsIn(contentOf(bytes).text), ({ line, from, to }) => line.slice(from, to));
}

function countMarks(bytes: Uint8Array | undefined): number {
  return bytes ? contentOf(bytes).text.split(REDACTED_MARK).length - 1 : 0;
}
