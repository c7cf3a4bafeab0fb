// replace: a search names the files, and their matches are found again, and replaced, once they are locked.
import { PARSE_FAULTS } from "../answer/annotator.ts";
import { MatchCollector } from "../answer/match_collector.ts";
import { answerOf, notice } from "../answer/notices.ts";
import { MAX_READ_BYTES } from "../answer/spill.ts";
import type { Notice } from "../answer/wire.ts";
import type { Context } from "../request/context.ts";
import { MatchSearch } from "../request/match_search.ts";
import { planSearch } from "../request/search_request.ts";
import { Labeller, MAX_PARSED_BYTES } from "../symbols/labeller.ts";
import { canTell, extentsIn, hasRole } from "../symbols/roles.ts";
import { isTestCode, mayHoldTests } from "../symbols/test_files.ts";
import { concatBytes, decodeExactUtf8, decodeUtf8, utf8Length } from "../util/bytes.ts";
import { badInput, DowseError } from "../util/errors.ts";
import { type Steps, wait } from "../util/steps.ts";
import { excerpt } from "../util/strings.ts";
import { Editing, MAX_TARGETS, type Planned, type Target, textFileOf, tooLarge } from "./editing.ts";
import { checkIsText } from "./ops.ts";
import { type Replaced, replacementReport } from "./replace_report.ts";
import { type Span, Substitution } from "./substitution.ts";
import { syntaxNotices } from "./syntax_check.ts";
import { planOf, textOf } from "./targets.ts";
import type { ReplaceAnswer, ReplaceRequest } from "./wire.ts";

const NAME = /^[\p{L}_][\p{L}\p{N}_]*$/u;
/** A keyword is spelt as a name is, but hardly any has a capital, a digit or a `_` inside. */
const SURELY_NO_KEYWORD = /.[\p{Lu}\p{N}_]/u;

interface Job {
  request: ReplaceRequest;
  substitution: Substitution;
  editing: Editing;
  labeller: Labeller;
}

export async function replace(request: ReplaceRequest, context: Context): Promise<ReplaceAnswer> {
  const { replacement, dry_run: dryRun, ...query } = request;
  const editing = new Editing("edit", context, { dryRun });
  const { plan, bounds } = await planSearch({ ...query, mode: "files", anchors: false }, context, 0);
  const substitution = new Substitution(
    plan.scan.pattern,
    checkIsText(replacement, "replacement"),
    context.settings.tuning,
  );
  const collector = new MatchCollector({ ...bounds, limit: { ...bounds.limit, value: Infinity } });
  const search = new MatchSearch(plan, collector, context);
  const paths = new Set<string>();
  for await (const picked of search.results()) {
    for (const { path } of picked) paths.add(path);
    if (paths.size > MAX_TARGETS) throw tooLarge(`${MAX_TARGETS} files`);
  }
  const { notices, nothing } = await search.summary(query, "replaced");
  const none = { files: [], diff: "", total_matches: 0, files_with_matches: 0 };
  const searched = answerOf({ notices, nothing, found: false });
  if (!searched.complete) {
    const refusal = notice("skipped", "nothing was written, since not all was searched: narrow it by path or exclude");
    return { ...answerOf({ notices: [...notices, refusal], found: false }), ...none };
  }
  if (paths.size === 0) return { ...searched, ...none };
  if (search.hasRedactedFiles) {
    notices.push(notice("redacted", "some text in scope is redacted, and was left as it is"));
  }

  const replaced: Replaced[] = [];
  const job = { request, substitution, editing, labeller: new Labeller(undefined, context.deadline) };
  const answer = await editing.run(planReplace([...paths], { job, replaced, notices }, context));
  if (answer.status !== "ok") return { ...answer, ...none };
  const total = replaced.reduce((sum, { count }) => sum + count, 0);
  return { ...answer, total_matches: total, files_with_matches: replaced.length };
}

function* planReplace(
  paths: string[],
  { job, replaced, notices }: { job: Job; replaced: Replaced[]; notices: Notice[] },
  { settings, deadline }: Context,
): Steps<Planned> {
  const { editing, substitution, request } = job;
  const unsure: Replaced[] = [];
  for (const file of yield* editing.open(paths.map((path) => ({ path })))) {
    const { before = new Uint8Array(), shown } = file;
    const start = utf8Length(textOf(file).lead);
    const bytes = before.subarray(start);
    const spans = yield* wanted(yield* substitution.spansIn(before, bytes), { file, bytes }, job);
    if (spans.length === 0) continue;
    const body = substitution.apply(bytes, spans, MAX_READ_BYTES);
    if (!body) throw badInput(`${excerpt(shown, 300)} would be over 10 MiB`, "replacement");
    if (substitution.matchesBytes && decodeExactUtf8(body) === undefined) {
      throw badInput(`${excerpt(shown, 300)} would not be UTF-8`, "pattern");
    }
    const after = start > 0 ? concatBytes([before.subarray(0, start), body]) : body;
    const plan = { ...planOf(file, after, editing), count: spans.length, firstAt: start + spans[0][0] };
    replaced.push(plan);
    // One name in place of another breaks no syntax, so a rename is spared the parsing.
    if (!isName(request.replacement) || !spans.every(([from, to]) => isName(decodeUtf8(bytes, from, to)))) {
      unsure.push(plan);
    }
    yield;
  }
  const report = yield* replacementReport(replaced, editing, settings);
  report.notices.push(...unsure.length > 0 ? yield* wait(syntaxNotices(unsure, deadline)) : [], ...notices);
  return { plans: replaced, report };
}

function isName(text: string): boolean {
  return NAME.test(text) && SURELY_NO_KEYWORD.test(text);
}

/** Those that `only` and `tests` keep. As in grep, all are kept in a file that cannot be told. */
function* wanted(spans: Span[], { file, bytes }: { file: Target; bytes: Uint8Array }, job: Job): Steps<Span[]> {
  const { only, tests = true } = job.request;
  const dropsTests = !tests && mayHoldTests(file.shown);
  if ((!only && !dropsTests) || !file.before || file.before.length > MAX_PARSED_BYTES) return spans;
  const regions = only !== undefined && only !== "definitions";
  const symbols = yield* wait(job.labeller.open(textFileOf(file, file.before), { regions }));
  const fault = job.labeller.unparsed.get(file.shown);
  if (fault) {
    throw new DowseError("ESOURCE", `${excerpt(file.shown, 300)} is ${PARSE_FAULTS[fault]}, so nothing was written`);
  }
  if (!symbols || (only && !canTell(symbols, only))) return spans;
  const extentOf = extentsIn(bytes);
  return spans.filter((span) => {
    const match = extentOf(span);
    if (dropsTests && isTestCode(symbols, symbols.holding(match.start.line, match.start.at + 1))) return false;
    return !only || hasRole(symbols, match, only);
  });
}
