// Runs a call where there may be several roots. Each is a workspace of its own, with its own boundary, rules and undo.
import { toolNamed } from "../../api/offer.ts";
import type { Answer, ErrorAnswer, Session } from "../../api/session.ts";

export interface Root {
  folder: string;
  session: Session;
}

export interface ToolCall {
  name: string;
  input: Record<string, unknown>;
  signal: AbortSignal;
}

export interface Reply {
  text: string;
  isError: boolean;
}

interface Outcome {
  root: Root;
  answer: Answer | ErrorAnswer;
}

export class Router {
  /** The root of each write that has not been undone, oldest first. */
  readonly #written: string[] = [];

  async call(roots: Root[], call: ToolCall): Promise<Reply> {
    const { writes } = toolNamed(call.name);
    if (roots.length > 1 && writes) {
      return call.name === "rollback" ? await this.#rollBack(roots, call) : await this.#write(roots, call);
    }
    const outcomes = await inEach(roots, call);
    if (roots.length > 1) return replyOf(outcomes);
    const [{ answer }] = outcomes;
    return { text: answer.text, isError: answer.status === "error" };
  }

  /** A relative path may fit several roots, so dry runs find out whether only one can be meant. */
  async #write(roots: Root[], call: ToolCall): Promise<Reply> {
    const trials = await inEach(roots, { ...call, input: { ...call.input, dry_run: true } });
    const fitting = trials.filter(({ answer }) => answer.status === "ok").map(({ root }) => root);
    if (fitting.length === 0) return replyOf(trials);
    if (fitting.length > 1) return ambiguous(fitting);
    const [outcome] = await inEach(fitting, call);
    const { root, answer } = outcome;
    if (answer.status === "ok" && root.session.readValue(call.input.dry_run) !== true) this.#written.push(root.folder);
    return replyOf([outcome, ...trials.filter((trial) => trial.answer.status === "incomplete")]);
  }

  /** A rollback has no dry run. It goes to the root that holds its absolute path, or else to that of the last write. */
  async #rollBack(roots: Root[], call: ToolCall): Promise<Reply> {
    const { path } = call.input;
    const isAbsolute = typeof path === "string" && /^([a-z]:)?[\\/]/i.test(path);
    const chosen = isAbsolute ? roots : roots.filter(({ folder }) => folder === this.#written.at(-1));
    if (chosen.length === 0) return ambiguous(roots);
    const outcomes = await inEach(chosen, call);
    const undone = outcomes.find(({ answer }) => answer.status === "ok")?.root.folder;
    const at = undone === undefined ? -1 : this.#written.lastIndexOf(undone);
    if (at >= 0) this.#written.splice(at, 1);
    return replyOf(outcomes);
  }
}

function inEach(roots: Root[], { name, input, signal }: ToolCall): Promise<Outcome[]> {
  return Promise.all(roots.map(async (root) => ({ root, answer: await root.session.call(name, input, { signal }) })));
}

function ambiguous(roots: Root[]): Reply {
  const folders = roots.map(({ folder }) => folder).join(", ");
  return { text: `nothing was written: this fits several roots (${folders}); give an absolute path`, isError: true };
}

/** Puts each root's answer under its name. A root that lacks the request's path is left out if another has it. */
function replyOf(outcomes: Outcome[]): Reply {
  const without = (...codes: string[]): Outcome[] =>
    outcomes.filter(({ answer }) => !("error" in answer && codes.includes(answer.error.code)));
  const shown = [without("EOUTSIDE", "ENOENT"), without("EOUTSIDE")].find(({ length }) => length > 0) ?? outcomes;
  const isError = shown.every(({ answer }) => answer.status === "error");
  const parts = shown.map(({ root, answer }) => `[in ${root.folder}]\n${answer.text}`);
  if (shown.length > 1 && shown.some(({ answer }) => "next" in answer)) {
    parts.push("[an offset counts in one root: give that root as path too]");
  }
  return { text: parts.join("\n"), isError };
}
