// Runs git so that it reads objects and does nothing else, whatever the repository's settings say.
import { Buffer } from "node:buffer";
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import process from "node:process";
import { codeOf, DowseError, messageOf } from "../errors.ts";
import { excerpt } from "../strings.ts";

const LF = 0x0a;

/** Inside a git hook, these would name another repository than the one asked for. */
const PLACE_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/;

interface Running {
  child: ChildProcessWithoutNullStreams;
  /** Settles once all its output has been heard: with why it failed, if it did. */
  failure: Promise<DowseError | undefined>;
}

function startGit(folder: string, args: string[]): Running {
  const inherited = Object.entries(process.env).filter(([name]) => !PLACE_VARIABLES.test(name));
  // A partial clone would fetch what it lacks, through commands that its settings name.
  const env = { ...Object.fromEntries(inherited), GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "", LC_ALL: "C" };
  const flags = ["-C", folder, "--no-pager", "-c", "core.fsmonitor=false"];
  const child = process.getBuiltinModule("node:child_process").spawn("git", [...flags, ...args], { cwd: "/", env });
  let complaint = "";
  child.stderr?.on("data", (chunk) => complaint = (complaint + chunk).slice(-2000));
  child.stdin?.on("error", () => {});
  const failure = new Promise<DowseError | undefined>((resolve) => {
    const fail = (words: string): void => resolve(new DowseError("ESOURCE", words));
    child.on("error", (error) => {
      fail(
        `git cannot be run: ${codeOf(error) === "ENOENT" ? "it is not installed, or not on PATH" : messageOf(error)}`,
      );
    });
    child.on("close", (code, signal) => {
      const reason = /^fatal: (.*)/m.exec(complaint)?.[1] ?? `it ended with ${signal ?? code}`;
      if (code === 0) resolve(undefined);
      else fail(`git failed: ${excerpt(reason, 300)}`);
    });
  });
  return { child, failure };
}

export async function gitOutput(folder: string, args: string[]): Promise<string> {
  const { child, failure } = startGit(folder, args);
  const chunks: Buffer[] = [];
  child.stdin?.end();
  child.stdout?.on("data", (chunk) => chunks.push(chunk));
  const error = await failure;
  if (error) throw error;
  return Buffer.concat(chunks).toString();
}

export interface GitObject {
  id: string;
  bytes: Uint8Array;
}

interface Wanted {
  name: string;
  resolve(object: GitObject | undefined): void;
  reject(error: Error): void;
}

/** Cuts the output of `cat-file --batch` into objects: each is a header line, that many bytes, and an LF. */
function objectReader(onObject: (object: GitObject | undefined) => void): (chunk: Buffer) => void {
  let header = "";
  let body: { id: string; bytes: Buffer; filled: number } | undefined;
  return (chunk) => {
    for (let at = 0; at < chunk.length;) {
      if (body) {
        const copied = chunk.copy(body.bytes, body.filled, at);
        at += copied;
        body.filled += copied;
        if (body.filled < body.bytes.length) return;
        onObject({ id: body.id, bytes: body.bytes.subarray(0, -1) });
        body = undefined;
        continue;
      }
      const end = chunk.indexOf(LF, at);
      header += chunk.toString("latin1", at, end < 0 ? chunk.length : end);
      if (end < 0) return;
      const [, id, size] = /^([\da-f]+) \w+ (\d+)$/.exec(header) ?? [];
      if (id) body = { id, bytes: Buffer.allocUnsafe(Number(size) + 1), filled: 0 };
      else onObject(undefined);
      header = "";
      at = end + 1;
    }
  };
}

/** One `git cat-file --batch`, started when it is needed. Names go to its input, where none can pass for an option. */
export class CatFile {
  readonly #folder: string;
  #session: { child: Running["child"]; wanted: Wanted[]; unsent: string } | undefined;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Nothing if the repository has no such object. */
  read(name: string): Promise<GitObject | undefined> {
    return new Promise((resolve, reject) => this.#ask({ name, resolve, reject }));
  }

  /** The reads under way are still answered. */
  close(): void {
    this.#session?.child.stdin?.end(this.#session.unsent);
    this.#session = undefined;
  }

  #ask(object: Wanted): void {
    const session = this.#session ??= this.#start();
    if (session.wanted.push(object) === 1 && session.child.pid) hold(session.child, true);
    if (session.unsent === "") {
      queueMicrotask(() => {
        if (session === this.#session) session.child.stdin?.write(session.unsent);
        session.unsent = "";
      });
    }
    session.unsent += `${object.name}\n`;
  }

  #start(): { child: Running["child"]; wanted: Wanted[]; unsent: string } {
    const { child, failure } = startGit(this.#folder, ["cat-file", "--batch"]);
    const wanted: Wanted[] = [];
    child.stdout?.on(
      "data",
      objectReader((object) => {
        wanted.shift()?.resolve(object);
        if (wanted.length === 0) hold(child, false);
      }),
    );
    failure.then((error) => {
      if (this.#session?.child === child) this.#session = undefined;
      // git dies at a corrupt object, which is no reason to lose those that come after it.
      wanted.shift()?.reject(error ?? new DowseError("ESOURCE", "git ended early"));
      for (const object of wanted) this.#ask(object);
    });
    return { child, wanted, unsent: "" };
  }
}

/** An idle git does not keep the process alive. */
function hold(child: Running["child"], held: boolean): void {
  for (
    const handle of [child, child.stdin, child.stdout, child.stderr] as Partial<Pick<typeof child, "ref" | "unref">>[]
  ) {
    if (held) handle?.ref?.();
    else handle?.unref?.();
  }
}
