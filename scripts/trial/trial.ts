// Lets a model do the tasks of tasks.json with a shell or with dowse, and adds up what it paid.
// docs/performance.md has the method. DOWSE_TRIAL names a folder with a clone of each project in repos/.
//
//   trial.ts brief RUN ID…     prints the prompt for a model. A RUN is shell-NAME or dowse-NAME
//   trial.ts turn RUN ID       runs one turn, read from stdin, and prints what the model gets back
//   trial.ts answer RUN ID     records the model's answer, read from stdin, with the changes that it made
//   trial.ts report SHELL DOWSE    compares two runs on the tasks that both did. It needs gpt-tokenizer, in DOWSE_SDKS
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import process from "node:process";
import { groupedBy } from "../../src/util/groups.ts";
import { table } from "../bench/measure.ts";
import PROJECTS from "./tasks.json" with { type: "json" };

/** Where agents commonly cut a shell's output. */
const MAX_SHELL_CHARS = 30_000;
const HOME = process.env.DOWSE_TRIAL ?? ".";
const DOWSE = [process.env.DOWSE_COMMAND ?? "dowse", "--lean", "--no-state"];
const THRIFT = "Every turn and every token, written or read, is paid for. Use as few as you can, but be right: base " +
  "each answer on what you saw in this checkout, not on memory. Do not build, run tests or verify more than you need " +
  "to be sure.";

interface Task {
  id: string;
  kind: string;
  task: string;
  /** No run sees it before the last. */
  heldOut?: boolean;
  /** The commit whose changes are in the working tree, on top of its parent. */
  uncommitted?: string;
}

interface Entry {
  id: string;
  input?: string;
  output?: string;
  answer?: string;
  diff?: string;
}

const TASKS = PROJECTS.flatMap(({ tasks, ...project }) => (tasks as Task[]).map((task) => ({ ...project, ...task })));

function taskOf(id: string): typeof TASKS[number] {
  const task = TASKS.find((each) => each.id === id);
  if (!task) throw new Error(`there is no task ${id}`);
  return task;
}

function outputOf([program, ...args]: string[], cwd: string, input?: string): string {
  const { stdout, error } = spawnSync(program, args, { cwd, input, encoding: "utf8", maxBuffer: 1 << 28 });
  if (error) throw error;
  return stdout;
}

/** Each task has a checkout of its own, which is made at its first turn. */
function folderOf(run: string, id: string): string {
  const { repository, revision, uncommitted } = taskOf(id);
  const folder = path.resolve(HOME, "work", run, id);
  if (fs.existsSync(folder)) return folder;
  outputOf(["git", "clone", "-qn", "--shared", path.join("repos", path.basename(repository)), folder], HOME);
  outputOf(["git", "checkout", "-q", uncommitted ?? revision], folder);
  if (uncommitted) outputOf(["git", "reset", "-q", "HEAD~1"], folder);
  return folder;
}

/** A host lets a model write only where it is to change something. */
function dowseFor(writes: boolean): string[] {
  return writes ? [...DOWSE, "--write"] : DOWSE;
}

function turn(run: string, id: string, input: string): string {
  const folder = folderOf(run, id);
  if (run.startsWith("dowse")) {
    const lines = outputOf(dowseFor(taskOf(id).kind === "refactoring"), folder, input).trim().split("\n");
    return lines.map((line) => JSON.parse(line).text).join("\n\n");
  }
  const output = outputOf(["bash", "-c", `exec 2>&1 </dev/null\n${input}`], folder);
  return output.length > MAX_SHELL_CHARS ? `${output.slice(0, MAX_SHELL_CHARS)}\n[cut]` : output;
}

function brief(run: string, ids: string[]): string {
  const tools = run.startsWith("dowse")
    ? 'A turn is one or more calls of these tools, each a line of JSON with its name as "tool":\n' +
      JSON.stringify(JSON.parse(outputOf([...dowseFor(true), "schema"], HOME)))
    : "A turn is a bash script, run at the top of the checkout. It has rg, git, sed, awk and the usual tools.";
  const tasks = ids.map(taskOf).map(({ id, repository, task }) => `${id} (${repository}): ${task}`);
  return [THRIFT, tools, ...tasks].join("\n\n");
}

function logOf(run: string): string {
  return path.join(HOME, `${run}.ndjson`);
}

function report(runs: string[]): void {
  const { encode } = createRequire(`${process.env.DOWSE_SDKS}/`)("gpt-tokenizer/encoding/o200k_base");
  const logs = runs.map((run) => {
    const entries: Entry[] = fs.readFileSync(logOf(run), "utf8").trim().split("\n").map((line) => JSON.parse(line));
    return groupedBy(entries.filter(({ input }) => input !== undefined), ({ id }) => id);
  });
  const done = TASKS.filter(({ id }) => logs.every((log) => log.has(id)));
  const row = table("What a model pays", ["Tasks", "Count", "Turns", "Of the shell's", "Tokens", "Of the shell's"]);
  const groups = [
    ...groupedBy(done, ({ kind }) => kind),
    ...groupedBy(done, ({ wellKnown }) => wellKnown ? "in well-known projects" : "in other projects"),
    ["held out", done.filter(({ heldOut }) => heldOut)] as const,
    ["all", done] as const,
  ];
  for (const [name, tasks] of groups.filter(([, { length }]) => length > 0)) {
    const [shell, dowse] = logs.map((log) => {
      const turns = tasks.flatMap(({ id }) => log.get(id) ?? []);
      return [
        turns.length,
        turns.reduce((sum, { input, output }) => sum + encode(input).length + encode(output).length, 0),
      ];
    });
    row(name, tasks.length, ...dowse.flatMap((own, at) => [own, (own / shell[at]).toFixed(2)]));
  }
}

const [command, run, ...rest] = process.argv.slice(2);
const record = (entry: Entry): void => fs.appendFileSync(logOf(run), `${JSON.stringify(entry)}\n`);
if (command === "report") report([run, rest[0]]);
else if (!/^(?:shell|dowse)-\w+$/.test(run ?? "")) throw new Error("give a command and a run, such as dowse-1");
else if (command === "brief") console.log(brief(run, rest));
else if (command === "turn") {
  const input = fs.readFileSync(0, "utf8");
  const output = turn(run, rest[0], input);
  record({ id: rest[0], input, output });
  console.log(output);
} else if (command === "answer") {
  const folder = folderOf(run, rest[0]);
  const writes = taskOf(rest[0]).kind === "refactoring";
  if (writes) outputOf(["git", "add", "-A"], folder);
  const diff = writes ? outputOf(["git", "diff", "--cached", "-M", "-U0"], folder) : undefined;
  record({ id: rest[0], answer: fs.readFileSync(0, "utf8"), diff });
} else throw new Error("the command is brief, turn, answer or report");
