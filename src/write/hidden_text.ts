// Lets a file with hidden text be edited around that text: refuses what would change or reveal it, and masks the rest.
import type { FileRules } from "../redact/file_rules.ts";
import { REDACTED_MARK, type Redactor } from "../redact/redactor.ts";
import { TextFile } from "../redact/text_file.ts";
import { contentOf } from "../util/encoding.ts";
import { DowseError } from "../util/errors.ts";
import type { Steps } from "../util/steps.ts";
import { excerpt } from "../util/strings.ts";
import type { Place } from "../walk/plan.ts";
import type { Plan } from "./plan.ts";

export type RuledFile = Place & { rules?: FileRules };

/** Returns undefined if these bytes would have no hidden text in this file. */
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

export function touchesHiddenText({ shown }: Place): DowseError {
  const message = `${excerpt(shown, 300)} was not edited: that would change, remove or reveal text that shows as ` +
    `${REDACTED_MARK}. Edit around that text, or ask the user to change it`;
  return new DowseError("EDENIED", message, "path");
}

/** Throws unless all text that was hidden is still there, in order, and still hidden. */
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
