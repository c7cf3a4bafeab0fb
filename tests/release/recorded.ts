// Holds a build to what dowse 0.1.0 (commit 11dacf1) answered.
//
// The fixtures in fixtures/release were recorded once, by running that release's executable over the files of
// tree.json and writing `$TOP` for the folder above the root. NEVER record them again from a later build: they would
// then hold it only to itself. A later release gets fixtures of its own. Where a recorded answer proves to be wrong,
// delete its line, and say why in the commit. Where CHANGELOG.md gives an upgrade step, apply that to the request, and
// keep the answer.
//
// This suite reaches dowse only through mod.ts and the executable, so that it outlives any change in src.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { has } from "../support/needs.ts";
import { PROJECT } from "../support/project.ts";
import { plantableHere, withTree } from "../support/trees.ts";

// `engine` must not depend on whether rg is installed.
process.env.DOWSE_RG_DISABLE = "1";

export const FIXTURES = `${PROJECT}fixtures/release/`;

/** The notices whose words are promised. */
const QUOTED = [
  /^\[(showing first \d+ (matches|files)|\d+ more): narrow the pattern or raise limit\]$/,
  /^\[(stopped at \d+ matches|\d+ more): the answer was full at \d+ bytes, narrow the pattern\]$/,
  /^\[stopped (partway through|before the walk finished:) .*\]$/,
];

/** Released kinds that tell of a loss, and so may not turn up where they did not. Other kinds may. */
const LOSSES = `limit_reached bytes_reached partial_file cancelled timed_out file_limit_reached per_file_limit_reached
  past_end skipped spilled spill_failed redacted state_failed`.split(/\s+/);

const isQuoted = (message: string): boolean => QUOTED.some((form) => form.test(message));

export function parseLines(text: string) {
  return text.split("\n").filter((line) => line !== "").map((line) => JSON.parse(line));
}

export function recorded(name: string) {
  return parseLines(fs.readFileSync(FIXTURES + name, "utf8"));
}

/** Whether this machine can replay a request or a command line. Some name the links of the recorded tree. */
export function isReplayable(sent: unknown): boolean {
  return has("links") || !/"links["/]/.test(JSON.stringify(sent));
}

/** Plants the recorded tree. `placed` puts its real place into a recorded value. */
export function inReleaseTree(use) {
  const files = JSON.parse(
    fs.readFileSync(`${FIXTURES}tree.json`, "utf8"),
    (_, value) => value.base64 ? Buffer.from(value.base64, "base64") : value,
  );
  return withTree({ "links/": "", ...plantableHere(files) }, (root) => {
    const placed = (value) => JSON.parse(JSON.stringify(value).replaceAll("$TOP", path.dirname(root)));
    return use(root, placed);
  });
}

/** `now`, less the fields that `then` lacks, at any depth. */
function lessAdditions(now, then) {
  if (Array.isArray(now) && Array.isArray(then)) return now.map((item, at) => lessAdditions(item, then[at]));
  if ([now, then].some((value) => value?.constructor !== Object)) return now;
  return Object.fromEntries(Object.keys(then).map((key) => [key, lessAdditions(now[key], then[key])]));
}

/** Fields may have been added, but none changed or lost. */
export function assertKeeps(now, then, about = "the value"): void {
  const kept = lessAdditions(now, then);
  assert.deepEqual(kept, then, `${about}\nreleased: ${JSON.stringify(then)}\n     now: ${JSON.stringify(kept)}`);
}

/** A tool's text where its notices are not listed apart, less those whose words are free. */
export function heldText(text: string): string[] {
  return text.split("\n").filter((row) => !/^\[.*\]$/.test(row) || isQuoted(row));
}

/** An answer's text less its notices, to which a later release may add. */
export function rowsOf({ text, notices }): string {
  return text.split("\n").slice(0, -notices.length || undefined).join("\n");
}

function heldOf(answer, then, varies: string[]) {
  const held = { ...answer };
  // Left out of most answers, and not an addition where it turns up.
  for (const field of ["next", "error", "spill"]) held[field] ??= null;
  if (answer.notices) {
    const thenHas = (kind) => then.notices.some((notice) => notice.kind === kind);
    const kinds = answer.notices.map(({ kind }) => kind).filter((kind) => thenHas(kind) || LOSSES.includes(kind));
    const messages = answer.notices.map(({ message }) => message);
    held.notices = { kinds: [...new Set(kinds)].sort(), quoted: messages.filter(isQuoted) };
    if (answer.text) {
      const rows = answer.text.split("\n");
      const tail = rows.splice(rows.length - messages.length);
      held.text = { rows, endsInNotices: tail.join("\n") === messages.join("\n") };
    }
  }
  if (answer.error) {
    held.error = { ...answer.error, message: typeof answer.error.message };
    held.text = typeof answer.text;
  }
  for (const field of varies) held[field] = typeof answer[field];
  return held;
}

/**
 * As `assertKeeps`, for an answer or an event. Advice may have been added, and errors and most notices reworded. Of
 * the fields in `varies`, only the type is held.
 */
export function assertSameAnswer(now, then, { about = "the answer", varies = [] as string[] } = {}): void {
  assertKeeps(heldOf(now ?? {}, then, varies), heldOf(then, then, varies), about);
}
