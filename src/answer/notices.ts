// The words of the notices about bounds, and how rows and notices become an answer.
import { Buffer } from "node:buffer";
import { asDowseError } from "../util/errors.ts";
import type { Answer, DoneEvent, ErrorAnswer, Notice, NoticeKind } from "./wire.ts";

const MAX_NOTICE_BYTES = 1980;

/** The notices that leave an answer complete. */
const ADVISORY: NoticeKind[] = [
  "hint",
  "past_end",
  "redacted",
  "rules_unreadable",
  "overview",
  "next_page",
  "state_failed",
  "unparsed",
];

export function notice(kind: NoticeKind, words: string): Notice {
  return { kind, message: `[${words}]` };
}

/** A limit, and whether a request could raise it. */
export interface Limit {
  value: number;
  isCeiling: boolean;
}

/** A request's limit under the host's ceiling. In both, 0 means none. */
export function limitOf(asked: number, ceiling: number): Limit {
  const isCeiling = ceiling > 0 && (asked === 0 || asked >= ceiling);
  return { value: isCeiling ? ceiling : asked || Infinity, isCeiling };
}

export function limitReached(lead: string, { isCeiling }: Limit): Notice {
  return notice("limit_reached", `${lead}: narrow the pattern${isCeiling ? "" : " or raise limit"}`);
}

export function bytesReached(lead: string, maxBytes: number): Notice {
  return notice("bytes_reached", `${lead}: the answer was full at ${maxBytes} bytes, narrow the pattern`);
}

/** The way on from a page that `shown` results filled. One that no page can hold is passed over, and that is said. */
export function nextPage(offset: number, shown: number): { next: { offset: number }; notice: Notice } {
  const next = { offset: offset + Math.max(shown, 1) };
  const lead = shown === 0 ? "the next result is too long to show; for those after it" : "for the next page";
  return { next, notice: notice("next_page", `${lead}, send the same request with offset ${next.offset}`) };
}

export interface Content {
  rows: string[];
  notices: Notice[];
  /** Whether anything was found on this page, even if it did not fit. */
  found: boolean;
  /** What to say when it is certain that there is nothing. */
  nothing: string;
  /** Something was left out, whatever the notices are. */
  isPartial?: boolean;
  next?: Answer["next"];
  spill?: string[];
}

export function answerOf({ rows, notices: all, found, nothing, isPartial, next, spill }: Content): Answer {
  const notices = withinBudget(all);
  const complete = !isPartial && notices.every(({ kind }) => ADVISORY.includes(kind));
  const status = found ? "ok" : complete ? "no_match" : "incomplete";
  const isPastEnd = notices.some(({ kind }) => kind === "past_end");
  const lines = (status === "no_match" && !isPastEnd ? [nothing] : rows).concat(notices.map(({ message }) => message));
  return {
    status,
    complete,
    text: lines.join("\n").toWellFormed(),
    notices,
    ...next && { next },
    ...spill && { spill },
  };
}

export function doneEvent(all: Notice[], found: boolean): DoneEvent {
  const { status, complete, notices } = answerOf({ rows: [], notices: all, found, nothing: "" });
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
  const sizeOf = ({ message }: Notice): number => Buffer.byteLength(message) + 1;
  while (fitted.reduce((sum, each) => sum + sizeOf(each), 0) > MAX_NOTICE_BYTES) {
    const longest = fitted.reduce((a, b) => sizeOf(b) > sizeOf(a) ? b : a);
    const chars = Array.from(longest.message);
    const kept = Math.floor(chars.length * 0.4);
    longest.message = `${chars.slice(0, kept).join("")}…${chars.slice(-kept).join("")}`;
  }
  return fitted;
}
