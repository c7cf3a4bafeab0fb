// `dowse rg` and `dowse grep`: parse, search, print.
import { hintsFor, type Wording } from "../../search/hints.ts";
import { badInput, DowseError } from "../../util/errors.ts";
import { Session } from "../../api/session.ts";
import { setUp } from "../../api/options.ts";
import type { Job } from "../../search/job.ts";
import { runListed } from "../../search/listed.ts";
import { type Batches, runJob } from "../../search/parallel/run.ts";
import type { Context } from "../../request/context.ts";
import { Annotator } from "../../answer/annotator.ts";
import { readRedaction } from "../../redact/redaction.ts";
import { VERSION } from "../../util/version.ts";
import { isFolder, type Start } from "../../walk/plan.ts";
import { TYPE_LIST } from "../../walk/types.generated.ts";
import { type Flag, helpOf, parseFlags } from "../flags.ts";
import { HOST_FLAGS, type HostArgs, optionsOf } from "../host_flags.ts";
import { print, warn } from "../output.ts";
import { type Command, commandOf } from "./command.ts";
import { Entries } from "./entries.ts";
import { GREP_FLAGS, withContextFlags } from "./grep_flags.ts";
import { ColorWriter } from "./color_writer.ts";
import { JsonPrinter } from "./json_printer.ts";
import { readPatterns } from "../../api/lines/patterns.ts";
import { hasPipedInput, isPipe, searchPipe } from "../../api/lines/inputs.ts";
import { jobOf, scanOf, showsLines, startAt } from "../../api/lines/plan.ts";
import { Report } from "./report.ts";
import { RG_FLAGS } from "./rg_flags.ts";
import { TextPrinter } from "./text_printer.ts";

const READER_LEAVES_MS = 10;

const FLAGS: Wording = {
  regex: "without -F",
  fixed: "with -F",
  ignoreCase: "with -i",
  partOfWord: "without -w",
  multiline: "with dowse rg -U",
  hidden: "--hidden",
  ignored: "--no-ignore",
  named: "name one",
};

export async function runFrontEnd(dialect: Command["dialect"], args: string[], hostArgs: HostArgs): Promise<number> {
  const own = dialect === "rg" ? RG_FLAGS : GREP_FLAGS;
  // The host's long flags may also come after the subcommand. Where a name is in both tables, the later one counts.
  const hosts = HOST_FLAGS.map((flag): Flag<Command> => (
    { ...flag, names: flag.names.replace(/^-\w /, ""), set: (_, value, name) => flag.set(hostArgs, value, name) }
  ));
  const command = commandOf(dialect);
  const words = parseFlags(dialect === "grep" ? withContextFlags(args) : args, {
    table: [...hosts, ...own],
    state: command,
  });
  const usage = `dowse ${dialect} [FLAGS] PATTERN [PATH…]`;
  const { mode, patterns } = command;
  if (mode === "help" || mode === "version" || mode === "types") {
    await print({ help: `${usage}\n\n${helpOf(own)}`, version: `dowse ${VERSION}`, types: TYPE_LIST }[mode]);
    return 0;
  }
  if (mode !== "files" && patterns.length === 0) {
    if (words.length === 0) throw badInput(`a pattern is needed: ${usage}`);
    patterns.push(words.shift()!);
  }
  if (dialect === "rg" && mode === (command.invert ? "countMatches" : command.onlyMatching && "count")) {
    command.mode = command.invert ? "count" : "countMatches";
  }
  const options = await optionsOf(hostArgs);
  const host = new Session(setUp(options.root === undefined ? { ...options, approve: () => true } : options));
  return host.use((context) => search(command, words, context));
}

/** In the order given: runs of files and folders, and the paths of pipes. */
async function inputsOf(paths: string[], context: Context, errors: string[]): Promise<(Start[] | string)[]> {
  const { approve, onDisk } = context.boundary.policy;
  const inputs: (Start[] | string)[] = [];
  for (const path of paths) {
    try {
      const input = path === "-" || (approve && onDisk && isPipe(path)) ? path : await startAt(path, context);
      const last = inputs.at(-1);
      if (typeof input === "string") inputs.push(input);
      else if (Array.isArray(last)) last.push(input);
      else inputs.push([input]);
    } catch (error) {
      if (!(error instanceof DowseError)) throw error;
      errors.push(error.message);
    }
  }
  return inputs;
}

async function search(command: Command, given: string[], context: Context): Promise<number> {
  const { dialect, mode, quiet = false, silent } = command;
  const ink = new ColorWriter(command);
  const scan = mode === "files"
    ? undefined
    : scanOf(command, await readPatterns(command, context), { colors: ink.hasColors });
  if (command.maxCount === 0 && (dialect === "rg" || mode !== "notMatching")) return 1;
  const { redaction, notices } = await readRedaction(context.settings.redaction, context.deadline);
  const errors: string[] = [];
  const takesPatterns = command.patterns.some((given) => typeof given !== "string" && given.file === "-");
  const readsStdin = scan && given.length === 0 && !takesPatterns && hasPipedInput();
  const inputs = await inputsOf(given.length > 0 ? given : [readsStdin ? "-" : ""], context, errors);
  const starts = inputs.filter((input) => typeof input !== "string").flat();
  const { before, after, context: around } = command;
  const printer = mode === "json" ? new JsonPrinter(command, ink) : new TextPrinter(command, ink, {
    fileNames: command.fileNames ?? (given.length > 1 || starts.some(isFolder) || !!command.vimgrep),
    hasGroups: dialect === "grep" ? (before ?? after ?? around) !== undefined : !!(scan?.before || scan?.after),
    multiline: scan?.pattern.multiline ?? false,
  });
  const annotator = new Annotator(
    { symbols: command.symbols && showsLines(command) && !quiet, anchors: false, redaction },
    context,
  );
  const report = new Report(command, {
    printer,
    flush: () => ink.flush({ holdsEnd: true }),
    entries: scan && new Entries(command, scan),
    annotator,
  });
  const job = jobOf(command, context, { scan, redaction });
  const tell = async (lines: string[]): Promise<void> => {
    for (const line of lines) await warn(`dowse ${dialect}: ${line}`);
  };

  for await (const batch of batchesOf(job, inputs, { command, report, context })) {
    if (batch === "stopped") {
      errors.push("stopped before the walk finished: a match in a file it did not reach is not here");
    } else for (const finding of batch.findings) if (!report.isDone) await report.take(finding);
    if (batch !== "stopped") report.filesSearched += batch.reached;
    await ink.flush({ holdsEnd: report.isAtLimit });
    if (report.isDone) break;
  }
  // Only a write shows that a reader such as `head` has gone, and with it the need to say what was withheld.
  if (report.isAtLimit) await new Promise((resolve) => setTimeout(resolve, READER_LEAVES_MS));
  report.finish(printer instanceof TextPrinter ? printer.clipped : 0);
  if (printer instanceof JsonPrinter) printer.summarize(annotator.labeller.conversation);
  await ink.flush();

  errors.push(...report.errors);
  const asides = [...notices, ...annotator.finish()];
  const isIdle = report.filesSearched === 0 && scan !== undefined &&
    (command.globs.length > 0 || command.types.length > 0);
  if (!report.found && !quiet && !silent && !command.invert && mode !== "notMatching") {
    if (report.holdsVeiled) report.notes.push("some text in scope is redacted: a match in it is not here");
    // What was passed over may be a link that leads outside the root.
    const omissions = job.walk.follows?.within ? [] : report.coverage.omissions;
    const miss = { job: { ...job, walk: { ...job.walk, starts } }, fileSystem: context.fileSystem, omissions };
    asides.push(
      ...await context.deadline.run(
        hintsFor({ ...miss, idleFilters: isIdle ? "the globs or types" : undefined, wording: FLAGS }),
      ) ?? [],
    );
  }
  await tell([
    ...silent ? [] : errors,
    ...quiet ? [] : report.notes,
    ...asides.map(({ message }) => message.slice(1, -1)),
  ]);
  const succeeded = mode === "notMatching" && dialect === "rg" ? report.listed > 0 : report.found;
  // ripgrep takes it for an error that filters left nothing of the working directory.
  const failed = errors.length > 0 || (dialect === "rg" && scan && given.length === 0 && report.filesSearched === 0);
  return succeeded && (quiet || !failed) ? 0 : failed ? 2 : 1;
}

async function* batchesOf(
  job: Job,
  inputs: (Start[] | string)[],
  { command, report, context }: { command: Command; report: Report; context: Context },
): Batches {
  const run = { ...context, quota: () => report.quota() };
  for (const input of inputs) {
    if (typeof input === "string") {
      const shown = input !== "-" ? input : command.dialect === "rg" ? "<stdin>" : "(standard input)";
      yield* searchPipe(job, { path: input, shown, quota: report.quota() });
    } else {yield* (job.walk.onDisk || !job.scan ? runJob : runListed)(
        { ...job, walk: { ...job.walk, starts: input } },
        run,
      );}
  }
}
