// Starts other programs. They run in `/`, so that nothing in the working directory can be taken for one of their files.
import { builtin } from "./runtime.ts";

/** A program's reason for failing comes last. */
const MAX_ERROR_CHARS = 2000;
/** Under a host with no console, Windows would open one for each program. */
const APART = { cwd: "/", windowsHide: true };

export type Exit =
  | { started: false; error: unknown }
  | { started: true; code: number | null; signal: string | null; errorOutput: string };

export interface RunningProgram {
  /** Settles once all its output has been delivered. It never rejects. */
  exit: Promise<Exit>;
  /** What is written after it has ended is dropped. */
  write(text: string): void;
  endInput(): void;
  /** Whether this process waits for the program before it ends, as it does at first. */
  setKeepsAlive(keepsAlive: boolean): void;
}

export interface ProgramOptions {
  /** Its whole environment. */
  variables: Record<string, string | undefined>;
  onOutput(chunk: Uint8Array): void;
}

/** Starts a program to talk to through its standard input and output. */
export function startProgram(program: string, args: string[], { variables, onOutput }: ProgramOptions): RunningProgram {
  const child = builtin("node:child_process").spawn(program, args, { ...APART, env: variables });
  let errorOutput = "";
  // A program that could not start may have no streams.
  child.stdout?.on("data", onOutput);
  child.stderr?.on("data", (chunk) => errorOutput = (errorOutput + chunk).slice(-MAX_ERROR_CHARS));
  child.stdin?.on("error", () => {});
  const handles = [child, child.stdin, child.stdout, child.stderr] as Partial<Pick<typeof child, "ref" | "unref">>[];
  return {
    exit: new Promise((resolve) => {
      child.on("error", (error) => resolve({ started: false, error }));
      child.on("close", (code, signal) => resolve({ started: true, code, signal, errorOutput }));
    }),
    write: (text) => void child.stdin?.write(text),
    endInput: () => void child.stdin?.end(),
    setKeepsAlive(keepsAlive) {
      if (keepsAlive && !child.pid) return;
      for (const handle of handles) {
        if (keepsAlive) handle?.ref?.();
        else handle?.unref?.();
      }
    },
  };
}

/** Runs a program to its end, with no input. Undefined if it cannot start, or if the signal fires, which kills it. */
export function runProgram(
  program: string,
  args: string[],
  signal: AbortSignal,
): Promise<{ code: number | null; output: string } | undefined> {
  if (signal.aborted) return Promise.resolve(undefined);
  return new Promise((resolve) => {
    try {
      const { spawn } = builtin("node:child_process");
      const child = spawn(program, args, {
        ...APART,
        stdio: ["ignore", "pipe", "ignore"],
        signal,
        killSignal: "SIGKILL",
      });
      let output = "";
      child.on("error", () => resolve(undefined));
      child.on("close", (code) => resolve({ code, output }));
      child.stdout.setEncoding("utf8").on("data", (text) => output += text);
    } catch {
      // Some failures to start are thrown, such as a missing permission or too long a command.
      resolve(undefined);
    }
  });
}
