// The process's arguments, streams, signals and exit.
import type { BigIntStats } from "node:fs";
import { decodeExactUtf8 } from "../util/bytes.ts";
import { codeOf, quietly } from "../util/errors.ts";
import { block } from "./event_loop.ts";
import { nodeFs } from "./files.ts";
import { builtin, isSystem, nodeProcess } from "./runtime.ts";
import { IS_WINDOWS } from "./windows.ts";

export type OutputStream = "stdout" | "stderr";
export type StopSignal = "SIGINT" | "SIGTERM";

const DESCRIPTORS = { stdin: 0, stdout: 1, stderr: 2 };
const [KIND_BITS, FIFO] = [0o170000, 0o010000];

interface DenoWriter {
  write(bytes: Uint8Array): Promise<number>;
  writeSync(bytes: Uint8Array): number;
  isTerminal(): boolean;
}

interface Globals {
  Bun?: { stdin: { stream(): AsyncIterable<Uint8Array> } };
  Deno?: Record<OutputStream, DenoWriter> & { stdin: { readable: AsyncIterable<Uint8Array>; isTerminal(): boolean } };
}

const { Bun, Deno } = globalThis as Globals;

export function commandArguments(): string[] {
  return nodeProcess().argv.slice(2);
}

/** A runtime gives U+FFFD for bytes of an argument that are not UTF-8. Only Linux can tell that from a real one. */
export function hasBrokenArgument(): boolean {
  if (!isSystem("linux") || !commandArguments().some((word) => word.includes("\uFFFD"))) return false;
  return decodeExactUtf8(nodeFs().readFileSync("/proc/self/cmdline")) === undefined;
}

export function exit(code: number): never {
  return nodeProcess().exit(code);
}

/** Hears the signal once. After that it has its usual effect. */
export function onSignal(name: StopSignal, listener: () => void): void {
  nodeProcess().once(name, listener);
}

export function raise(name: StopSignal): void {
  nodeProcess().kill(nodeProcess().pid, name);
}

/** Standard input as it comes. On Bun and Deno, setting up `process.stdin` takes longer than a small search. */
export function standardInput(): AsyncIterable<Uint8Array> {
  return Bun?.stdin.stream() ?? Deno?.stdin.readable ?? nodeProcess().stdin;
}

/** Deno takes 25 ms to load `node:tty`. */
export function isTerminal(stream: "stdin" | "stdout"): boolean {
  return Deno ? Deno[stream].isTerminal() : builtin("node:tty").isatty(DESCRIPTORS[stream]);
}

/** Writes some of the bytes, and says how many. */
export function writeSome(stream: OutputStream, bytes: Uint8Array): number {
  return Deno ? Deno[stream].writeSync(bytes) : nodeFs().writeSync(DESCRIPTORS[stream], bytes);
}

/** The same from another thread, so that this one goes on while a reader keeps it waiting. */
export function writeSomeAsync(stream: OutputStream, bytes: Uint8Array): Promise<number> {
  if (Deno) return Deno[stream].write(bytes);
  return new Promise((resolve, reject) =>
    nodeFs().write(DESCRIPTORS[stream], bytes, (error, count) => error ? reject(error) : resolve(count))
  );
}

/** Returns undefined if it is closed, or on Windows, where Deno cannot tell of a pipe or a device. */
function statOfStream(stream: "stdin" | "stdout"): BigIntStats | undefined {
  return quietly(() => nodeFs().fstatSync(DESCRIPTORS[stream], { bigint: true }));
}

export function hasPipedInput(): boolean {
  const stats = statOfStream("stdin");
  // Deno still gives a pipe a stream of its own kind, which can also be written.
  if (!stats) return IS_WINDOWS && !isTerminal("stdin") && "write" in nodeProcess().stdin;
  // On Windows, Node's `isFIFO` is always false.
  return stats.isFile() || (Number(stats.mode) & KIND_BITS) === FIFO || stats.isSocket();
}

/** Where standard output goes to a regular file: whether a path is that file. */
export function outputFileTest(): ((path: string) => boolean) | undefined {
  const output = statOfStream("stdout");
  if (!output?.isFile()) return undefined;
  return (path) => {
    const file = nodeFs().statSync(path, { bigint: true, throwIfNoEntry: false });
    return file?.ino === output.ino && file.dev === output.dev;
  };
}

/** Such as the path that a shell makes of `<(command)`. */
export function isPipe(path: string): boolean {
  const stats = quietly(() => nodeFs().statSync(path));
  return stats !== undefined && (stats.isFIFO() || path === "/dev/null" || path === "/dev/stdin");
}

/** All that it holds. `-` is standard input. */
export function readPipe(path: string): Uint8Array {
  return nodeFs().readFileSync(path === "-" ? DESCRIPTORS.stdin : path);
}

export interface Pipe {
  /** Waits for some bytes; 0 means the end. */
  read(bytes: Uint8Array, at: number, length: number): number;
  close(): void;
}

const PIPE_POLL_MS = 5;

/** `-` is standard input. */
export function openPipe(path: string): Pipe {
  const descriptor = path === "-" ? DESCRIPTORS.stdin : nodeFs().openSync(path, "r");
  return {
    read(bytes, at, length) {
      while (true) {
        try {
          return nodeFs().readSync(descriptor, bytes, at, length, null);
        } catch (error) {
          if (codeOf(error) === "EOF") return 0;
          if (codeOf(error) !== "EAGAIN") throw error;
          block(PIPE_POLL_MS);
        }
      }
    },
    close() {
      if (descriptor !== DESCRIPTORS.stdin) nodeFs().closeSync(descriptor);
    },
  };
}
