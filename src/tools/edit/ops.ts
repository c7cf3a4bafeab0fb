// Parses the ops of an edit, such as `replace 3..4:`, and applies them to a text.
import { badInput, type DowseError } from "../../util/errors.ts";
import type { Steps } from "../../util/steps.ts";
import { counted, excerpt } from "../../util/strings.ts";
import { checkIsText } from "../../write/plan.ts";

const HEAD = /^(?:(replace|delete) +(\d+)(?: *(?:\.\.|-) *(\d+))?|insert +(?:(before|after) +(\d+)|(head|tail))) *:?$/;
const FORMS = "replace N..M:, replace N:, delete N..M, delete N, insert before N:, insert after N:, insert head: " +
  "or insert tail:, with each new line after a +";
/** The order of ops that start between the same two lines. */
const VERBS = ["head", "after", "before", "tail", "replace", "delete"];
const ROWS_PER_STEP = 1024;

export interface Op {
  spelled: string;
  verb: string;
  /** The lines that it names; 0 for `head` and `tail`. */
  first: number;
  last: number;
  body: string[];
}

function bad(message: string): DowseError {
  return badInput(message, "ops");
}

export function* parseOps(text: string): Steps<Op[]> {
  checkIsText(text, "ops");
  const ops: Op[] = [];
  const rows = text.split(/\r?\n/);
  for (const [at, row] of rows.entries()) {
    if (at % ROWS_PER_STEP === 0) yield;
    const place = `row ${at + 1} of ops`;
    if (row.startsWith("+")) {
      const op = ops.at(-1);
      if (!op || op.verb === "delete") throw bad(`${place} is a new line, but no replace or insert comes before it`);
      if (rows[at - 1].trim() === "") throw bad(`row ${at} of ops is blank: write an empty line as a lone +`);
      op.body.push(row.slice(1));
    } else if (row.trim() !== "") {
      const [spelled, change, from, to, side, line, end] = HEAD.exec(row.trim().slice(0, 100)) ?? [];
      if (!spelled) throw bad(`${place} is not an op: "${excerpt(row, 60)}". Write ${FORMS}`);
      const op = {
        spelled,
        verb: change ?? side ?? end,
        first: Number(from ?? line ?? 0),
        last: Number(to ?? from ?? line ?? 0),
        body: [],
      };
      if (!end && (op.first < 1 || op.last < op.first)) throw bad(`"${spelled}" must count from 1 and upwards`);
      ops.push(op);
    }
  }
  const bare = ops.find(({ verb, body }) => verb !== "delete" && body.length === 0);
  if (bare) throw bad(`"${bare.spelled}" has no new lines: start each with +, or use delete`);
  if (ops.length === 0) throw bad(`ops is empty: write ${FORMS}`);
  return ops;
}

/** Returns the lines that an op removes, counted from 0 and excluding `to`. */
export function rangeOf({ verb, first, last }: Op, lineCount: number): { from: number; to: number } {
  const at = { head: 0, tail: lineCount, before: first - 1, after: first }[verb];
  return at === undefined ? { from: first - 1, to: last } : { from: at, to: at };
}

/** Applies the ops. A kept line keeps its ending, and a new one takes that of the line it replaces or follows. */
export function* applyOps(text: string, ops: Op[]): Steps<string> {
  const lines: string[] = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const endingOf = (line = ""): string | undefined =>
    line.endsWith("\r\n") ? "\r\n" : line.endsWith("\n") ? "\n" : undefined;
  const addedEnding = lines.length > 0 && !endingOf(lines.at(-1)) ? endingOf(lines.at(-2)) ?? "\n" : "";
  const missing = ops.find(({ last }) => last > lines.length);
  if (missing) {
    throw bad(`"${missing.spelled}" names a line that does not exist: the file has ${counted(lines.length, "line")}`);
  }
  const placed: { op: Op; from: number; to: number; rank: number }[] = [];
  for (const op of ops) {
    const { from, to } = rangeOf(op, lines.length);
    placed.push({ op, from, to, rank: VERBS.indexOf(op.verb) });
    if (placed.length % ROWS_PER_STEP === 0) yield;
  }
  placed.sort((a, b) => a.from - b.from || a.rank - b.rank);
  if (addedEnding) lines[lines.length - 1] += addedEnding;
  let edited = "";
  let done = 0;
  let newLines = 0;
  for (const [at, { op: { spelled, body }, from, to }] of placed.entries()) {
    if (at % ROWS_PER_STEP === 0) yield;
    if (from < done) throw bad(`"${placed[at - 1].op.spelled}" and "${spelled}" overlap: make them one op`);
    edited += lines.slice(done, from).join("");
    for (const [row, line] of body.entries()) {
      edited += line + (endingOf(lines[Math.max(0, Math.min(from + row, to - 1))]) ?? "\n");
      if (++newLines % ROWS_PER_STEP === 0) yield;
    }
    done = to;
  }
  if (!addedEnding) return edited + lines.slice(done).join("");
  if (done < lines.length) return edited + lines.slice(done).join("").slice(0, -addedEnding.length);
  // An empty last line is a line only with its ending.
  return /(^|\n)\r?\n$/.test(edited.slice(-3))
    ? edited
    : edited.slice(0, edited.length - (endingOf(edited)?.length ?? 0));
}
