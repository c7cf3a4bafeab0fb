// Writes to standard output and error directly. Node's streams cost milliseconds to set up, and may still hold data
// when the process ends.
import { type OutputStream, writeSome, writeSomeAsync } from "../platform/stdio.ts";
import { encodeUtf8 } from "../util/bytes.ts";
import { codeOf } from "../util/errors.ts";

const FLUSH_AT_CHARS = 64 * 1024;
const ROWS_PER_PIECE = 512;

/** Thrown when the process that reads our output has closed the pipe. */
export class BrokenPipe extends Error {}

/** A pipe always buffers this much, so shorter output is written synchronously, without starting a thread. */
const UNREAD_BYTES = 4096;

let written = 0;
let isInterruptible = false;
let waitingSince: number | undefined;

/** Makes large writes asynchronous, so that a blocked pipe cannot keep a signal handler from running. */
export function keepOutputInterruptible(): void {
  isInterruptible = true;
}

/** How long the current write has been blocked. */
export function stalledMs(): number {
  return waitingSince === undefined ? 0 : performance.now() - waitingSince;
}

export async function writeBytes(bytes: Uint8Array, stream: OutputStream = "stdout"): Promise<void> {
  written += bytes.length;
  const mayWait = isInterruptible && written > UNREAD_BYTES;
  for (let at = 0; at < bytes.length;) {
    waitingSince ??= performance.now();
    try {
      const rest = bytes.subarray(at);
      at += mayWait ? await writeSomeAsync(stream, rest) : writeSome(stream, rest);
      waitingSince = undefined;
    } catch (error) {
      const code = codeOf(error);
      if (code !== "EAGAIN") throw code === "EPIPE" || code === "ECONNRESET" ? new BrokenPipe() : error;
      await new Promise((resolve) => setTimeout(resolve, 1));
    }
  }
}

export function print(text: string): Promise<void> {
  return writeBytes(encodeUtf8(`${text}\n`));
}

export function warn(text: string): Promise<void> {
  return writeBytes(encodeUtf8(`${text}\n`), "stderr");
}

/** Writes an object as one line of JSON, a piece at a time, so that a large answer is never in memory twice. */
export async function printJson(object: object): Promise<void> {
  let pending = "";
  // The next piece is made while the last is being written.
  let writing: Promise<void> | undefined;
  for (const piece of jsonPieces(object)) {
    pending += piece;
    if (pending.length < FLUSH_AT_CHARS) continue;
    const bytes = encodeUtf8(pending);
    pending = "";
    await writing;
    writing = writeBytes(bytes);
  }
  await writing;
  await print(pending);
}

function* jsonPieces(object: object): Generator<string, void> {
  let separator = "{";
  for (const [key, value] of Object.entries(object)) {
    if (value === undefined) continue;
    yield `${separator}${JSON.stringify(key)}:`;
    separator = ",";
    const step = typeof value === "string" ? FLUSH_AT_CHARS : ROWS_PER_PIECE;
    if (!(typeof value === "string" || Array.isArray(value)) || value.length <= step) {
      yield JSON.stringify(value);
      continue;
    }
    const isText = typeof value === "string";
    yield isText ? '"' : "[";
    for (let from = 0, to = 0; from < value.length; from = to) {
      to = from + step;
      // A surrogate pair stays in one piece.
      if (isText && value.charCodeAt(to) >> 10 === 0x37) to++;
      yield (from > 0 && !isText ? "," : "") + JSON.stringify(value.slice(from, to)).slice(1, -1);
    }
    yield isText ? '"' : "]";
  }
  yield "}";
}
