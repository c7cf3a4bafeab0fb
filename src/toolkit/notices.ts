// Notices, and how rows and notices become an answer.
import type { BinaryFile } from "../scan/binary.ts";
import type { Coverage } from "../search/coverage.ts";
import { checkoutHints } from "../search/hints/checkout.ts";
import { utf8Length } from "../util/bytes.ts";
import type { StopReason } from "../util/deadline.ts";
import { asDowseError } from "../util/errors.ts";
import { counted, excerpt } from "../util/strings.ts";
import type { Answer, DoneEvent, ErrorAnswer, Notice, NoticeKind } from "./types.ts";

const MAX_NOTICE_BYTES = 1980;
const MIN_KEPT_CHARS = 4;

/** The notices that leave an answer complete. */
const ADVISORY: NoticeKind[] = [
  "hint",
  "past_end",
  "redacted",
  "overview",
  "next_page",
  "state_failed",
  "interrupted",
  "hard_link",
  "unparsed",
  "left_unchanged",
  "syntax",
];

export function notice(kind: NoticeKind, words: string): Notice {
  return { kind, message: `[${words}]` };
}

export function hintNotice(hint: string): Notice {
  return notice("hint", `hint: ${hint}`);
}

export function pastEndNotice(start: string, total: string): Notice {
  return notice("past_end", `${start} is past the end: ${total} in all`);
}

/** Returns advice to append to a message that a file is binary. */
export function utf16Advice({ maybeEncoding }: BinaryFile): string {
  return maybeEncoding ? `, or UTF-16 with no BOM: set encoding "${maybeEncoding}"` : "";
}

/** What a search could not reach or read. `ifStopped` says what an unfinished walk means for the tool's rows. */
export function coverageNotices(coverage: Coverage, ifStopped: string, found: boolean = coverage.hasResults): Notice[] {
  const { partial, morePartial, skipped, stopped, hasRedactedFiles } = coverage;
  const notices: Notice[] = [];
  const cutShort = partial.map((path) => excerpt(path, 300));
  if (morePartial.count > 0) cutShort.push(String(morePartial));
  for (const files of cutShort) {
    notices.push(notice("partial_file", `stopped partway through ${files}: a match below that point is not here`));
  }
  for (const [cause, paths] of skipped) {
    notices.push(notice("skipped", `skipped ${counted(paths.count, "path")}, ${excerpt(cause, 200)}: ${paths}`));
  }
  if (stopped) notices.push(notice(stopped, `stopped before the walk finished: ${ifStopped}`));
  if (hasRedactedFiles && !found) {
    notices.push(notice("redacted", "some text in scope is redacted: a match in it is not here"));
  }
  return [...notices, ...checkoutHints(coverage).map(hintNotice)];
}

export interface AnswerParts {
  rows?: string[];
  notices?: Notice[];
  /** Whether anything was found on this page, even if it did not fit. */
  found: boolean;
  /** The text of the answer if it is certain that nothing matched. */
  noMatchText?: string;
  /** Something was left out, whatever the notices are. */
  isPartial?: boolean;
  next?: Answer["next"];
  spill?: string[];
}

export function answerOf(
  { rows = [], found, noMatchText = "", isPartial, next, spill, ...parts }: AnswerParts,
): Answer {
  const notices = withinBudget(parts.notices ?? []);
  const complete = !isPartial && notices.every(({ kind }) => ADVISORY.includes(kind));
  const statusIfNone = complete ? "no_match" : "incomplete";
  const status = found ? "ok" : statusIfNone;
  const isPastEnd = notices.some(({ kind }) => kind === "past_end");
  const lines = (status === "no_match" && !isPastEnd ? [noMatchText] : rows).concat(
    notices.map(({ message }) => message),
  );
  return {
    status,
    complete,
    text: lines.join("\n").toWellFormed(),
    notices,
    ...next && { next },
    ...spill && { spill },
  };
}

/** The answer of a request that was stopped before it had anything. */
export function stoppedAnswer(reason: StopReason | undefined, words: string): Answer {
  return answerOf({ notices: [notice(reason ?? "cancelled", words)], found: false });
}

export function doneEvent(all: Notice[], found: boolean): DoneEvent {
  const { status, complete, notices } = answerOf({ notices: all, found });
  return { event: "done", status, complete, notices };
}

export function errorAnswer(thrown: unknown): ErrorAnswer {
  const { code, message: words, field } = asDowseError(thrown);
  const message = words.toWellFormed();
  const error = { code, message, ...field !== undefined && { field } };
  return { status: "error", complete: false, text: message, notices: [], error };
}

/** Shortens the longest messages until all fit. Only very long names make that necessary. */
function withinBudget(notices: Notice[]): Notice[] {
  const fitted = notices.map(({ kind, message }) => ({ kind, message: message.toWellFormed() }));
  const sizeOf = ({ message }: Notice): number => utf8Length(message) + 1;
  while (fitted.reduce((sum, each) => sum + sizeOf(each), 0) > MAX_NOTICE_BYTES) {
    const longest = fitted.reduce((a, b) => sizeOf(b) > sizeOf(a) ? b : a);
    const chars = Array.from(longest.message);
    const kept = Math.floor(chars.length * 0.4);
    if (kept < MIN_KEPT_CHARS) break;
    longest.message = `${chars.slice(0, kept).join("")}…${chars.slice(-kept).join("")}`;
  }
  return fitted;
}
