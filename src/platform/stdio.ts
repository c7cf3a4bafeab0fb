import process from "node:process";

interface Streams {
  Bun?: { stdin: { stream(): AsyncIterable<Uint8Array> } };
  Deno?: { stdin: { readable: AsyncIterable<Uint8Array>; isTerminal(): boolean }; stdout: { isTerminal(): boolean } };
}

/** Standard input as it comes. On Bun and Deno, setting up `process.stdin` takes longer than a small search. */
export function standardInput(): AsyncIterable<Uint8Array> {
  const { Bun, Deno } = globalThis as Streams;
  return Bun?.stdin.stream() ?? Deno?.stdin.readable ?? process.stdin;
}

/** Deno takes 25 ms to load `node:tty`. */
export function isTerminal(stream: "stdin" | "stdout"): boolean {
  const { Deno } = globalThis as Streams;
  return Deno ? Deno[stream].isTerminal() : process.getBuiltinModule("node:tty").isatty(stream === "stdin" ? 0 : 1);
}
