import process from "node:process";

interface Streams {
  Bun?: { stdin: { stream(): AsyncIterable<Uint8Array> } };
  Deno?: { stdin: { readable: AsyncIterable<Uint8Array> } };
}

/** Standard input as it comes. On Bun and Deno, setting up `process.stdin` takes longer than a small search. */
export function standardInput(): AsyncIterable<Uint8Array> {
  const { Bun, Deno } = globalThis as Streams;
  return Bun?.stdin.stream() ?? Deno?.stdin.readable ?? process.stdin;
}
