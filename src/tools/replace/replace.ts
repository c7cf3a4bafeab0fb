// `replace`: a search names the files, and their matches are found again and replaced once the files are locked.
//
// match_selector.ts applies `only` and `tests`, and left_matches.ts reports what they leave. substitution.ts makes the
// new text, by regex_substitution.ts or code_substitution.ts, and json_guard.ts may refuse it. text.ts and
// changed_lines.ts make the rows of the answer.
import { isJsonFile } from "../../symbols/json_syntax.ts";
import type { Context } from "../../toolkit/context.ts";
import { type FileResult, MatchCollector } from "../../toolkit/matches/collector.ts";
import { planSearch } from "../../toolkit/matches/request.ts";
import { MatchSearch } from "../../toolkit/matches/search.ts";
import { answerOf, notice, stoppedAnswer } from "../../toolkit/notices.ts";
import { MAX_READ_BYTES } from "../../toolkit/spill.ts";
import type { Notice } from "../../toolkit/types.ts";
import { concatBytes, decodeExactUtf8, decodeUtf8, encodeUtf8, utf8Length } from "../../util/bytes.ts";
import { badInput } from "../../util/errors.ts";
import { type Steps, wait } from "../../util/steps.ts";
import { excerpt } from "../../util/strings.ts";
import { Editing, MAX_TARGETS, type Planned, textFileOf, tooLarge } from "../../write/editing.ts";
import { redactorOf } from "../../write/hidden_text.ts";
import { checkIsText, planOf, textOf } from "../../write/plan.ts";
import { syntaxNotices } from "../../write/syntax_check.ts";
import { changedLinesOf } from "./changed_lines.ts";
import { checkStaysJson } from "./json_guard.ts";
import { MatchSelector } from "./match_selector.ts";
import { RegexSubstitution } from "./regex_substitution.ts";
import { substitute, type Substitution } from "./substitution.ts";
import { MAX_SHOWN_LINES, type Replaced, replacementReport } from "./text.ts";
import type { ReplaceAnswer, ReplaceRequest } from "./types.ts";

const NAME = /^[\p{L}_][\p{L}\p{N}_]*$/u;
/** Keywords look like names, but hardly any has a capital, a digit or a `_` inside. */
const SURELY_NO_KEYWORD = /.[\p{Lu}\p{N}_]/u;

interface Job {
  request: ReplaceRequest;
  substitution: Substitution;
  editing: Editing;
  selector: MatchSelector;
}

export async function replace(request: ReplaceRequest, context: Context): Promise<ReplaceAnswer> {
  const { replacement, dry_run: dryRun, only, tests = true, ...query } = request;
  const { settings, deadline } = context;
  const editing = new Editing("edit", context, { dryRun });
  // The selector applies `only` and `tests`. A syntax pattern has no use for `only`, and its plan checks that.
  const asked = { ...query, only: query.syntax ? only : undefined };
  const { plan, bounds } = await planSearch({ ...asked, mode: "files", anchors: false }, context, 0);
  const { pattern, syntax } = plan.scan;
  const template = checkIsText(replacement, "replacement");
  const substitution = syntax
    ? new (await import("./code_substitution.ts")).CodeSubstitution(syntax, template)
    : new RegexSubstitution(pattern, template, settings.tuning);
  const selector = new MatchSelector({ ...request, only: syntax ? undefined : only }, deadline);
  const job = { request, substitution, editing, selector };
  const keeps = only || !tests ? { files: Infinity, bytes: MAX_READ_BYTES } : undefined;
  const collector = new MatchCollector({ ...bounds, limit: { ...bounds.limit, value: Infinity }, keeps });
  const search = new MatchSearch(plan, collector, context);
  const none = { files: [], diff: "", total_matches: 0, files_with_matches: 0 };
  const paths = new Set<string>();
  for await (const results of search.results()) {
    for (const picked of results) {
      const isTarget = !selector.appliesTo(picked.path) || await deadline.run(hasMatchToReplace(picked, job));
      if (deadline.reason) {
        return { ...stoppedAnswer(deadline.reason, "stopped before anything was written"), ...none };
      }
      if (isTarget) paths.add(picked.path);
    }
    if (paths.size > MAX_TARGETS) throw tooLarge(`${MAX_TARGETS} files`);
  }
  const { notices, noMatchText } = await search.summary(query);
  // What a syntax pattern cannot be compared with, such as a README, is named but does not stop the rest.
  if (!search.coverage.isWhole) {
    const refusal = notice(
      "skipped",
      "nothing was written, since the search was incomplete: narrow it by path or exclude",
    );
    return { ...answerOf({ notices: [...notices, refusal], found: false }), ...none };
  }
  const { left } = selector;
  if (search.coverage.checkout.absent.count > 0) {
    const remedy = "run `git sparse-checkout disable` and replace again, or narrow it by path or exclude";
    notices.push(notice("skipped", `what is not checked out was not changed: ${remedy}`));
  }
  if (paths.size === 0 && left.isEmpty) return { ...answerOf({ notices, noMatchText, found: false }), ...none };
  if (search.coverage.hasRedactedFiles && !syntax) {
    notices.push(notice("redacted", "some text in scope is redacted, and was left as it is"));
  }

  const replaced: Replaced[] = [];
  if (paths.size > 0) {
    const answer = await editing.run(planReplace([...paths], job, replaced, notices));
    if (answer.status !== "ok") return { ...answer, ...none };
    const total_matches = replaced.reduce((sum, { count }) => sum + count, 0);
    const complete = answer.complete && !left.hasUnclassified;
    if (total_matches > 0) return { ...answer, complete, total_matches, files_with_matches: replaced.length };
  }
  const message = `nothing was replaced${only ? `: no match is known to be in ${only}` : ""}`;
  const parts = { rows: [message], noMatchText: message, notices: [...left.notices(), ...notices] };
  return { ...answerOf({ ...parts, found: false, isPartial: left.hasUnclassified }), ...none };
}

/** Checks a file as the search read it, so that one which stays unchanged is not locked and need not be writable. */
function* hasMatchToReplace({ path, file, large }: FileResult, { selector, substitution }: Job): Steps<boolean> {
  if (large) selector.leaveWhole(path);
  if (!file) return !large;
  // What is said about the matches must not depend on hidden text.
  const bytes = encodeUtf8(file.visibleText());
  const visible = file.redactor ? textFileOf(file, bytes) : file;
  const { spans } = yield* substitution.findIn({ path, content: bytes, bytes }, undefined);
  // The text was decoded, so a pattern of bytes that are not UTF-8 no longer finds its matches.
  return spans.length === 0 || (yield* selector.select(visible, bytes, spans)).length > 0;
}

function* planReplace(paths: string[], job: Job, replaced: Replaced[], notices: Notice[]): Steps<Planned> {
  const { editing, substitution, selector, request } = job;
  const unsure: Replaced[] = [];
  for (const file of yield* editing.open(paths.map((path) => ({ path })))) {
    const { before = new Uint8Array(), shown } = file;
    const start = utf8Length(textOf(file).lead);
    const bytes = before.subarray(start);
    const redactor = yield* redactorOf(file, before);
    const found = yield* substitution.findIn({ path: shown, content: before, bytes }, redactor);
    const { spans: matches, left = [] } = found;
    const spans = selector.mayLeave(file) ? yield* selector.select(textFileOf(file, before), bytes, matches) : matches;
    for (const { line, reason } of left) selector.left.add(shown, line, reason);
    if (spans.length === 0) continue;
    const result = substitute(bytes, { ...found, spans }, MAX_READ_BYTES);
    if (!result) throw badInput(`${excerpt(shown, 300)} would be over 10 MiB`, "replacement");
    if (substitution.matchesBytes && decodeExactUtf8(result.after) === undefined) {
      throw badInput(`${excerpt(shown, 300)} would not be UTF-8`, "pattern");
    }
    const rewrite = { before: bytes, spans, ...result };
    if (isJsonFile(file.real)) yield* wait(checkStaysJson(file, rewrite));
    const after = start > 0 ? concatBytes([before.subarray(0, start), result.after]) : result.after;
    const changedLines = changedLinesOf(rewrite, MAX_SHOWN_LINES);
    const redactorAfter = yield* redactorOf(file, after);
    for (const line of changedLines.first) line.redactor = line.isRemoved ? redactor : redactorAfter;
    const plan = { ...planOf(file, after), count: spans.length, changedLines };
    replaced.push(plan);
    // One name in place of another breaks no syntax, so a rename is spared the parsing.
    const isRename = isName(request.replacement) && spans.every(([from, to]) => isName(decodeUtf8(bytes, from, to)));
    if (!isRename) unsure.push(plan);
    yield;
  }
  const report = yield* replacementReport(replaced, editing);
  const broken = unsure.length > 0 ? yield* wait(syntaxNotices(unsure, editing.context.deadline)) : [];
  report.notices.push(...broken, ...selector.left.notices(), ...notices);
  return { plans: replaced, report };
}

function isName(text: string): boolean {
  return NAME.test(text) && SURELY_NO_KEYWORD.test(text);
}
