// Splits standard input into requests. A request is one line, or is pretty-printed with a first line of just `{`.
import { concatBytes, decodeUtf8 } from "../util/bytes.ts";
import { badInput, DowseError, quietly } from "../util/errors.ts";
import { excerpt } from "../util/strings.ts";
import { describeValue, isRecord } from "../util/validate.ts";

export const MAX_REQUEST_BYTES = 16 << 20;
const MAX_NESTING = 250;
/** How much of a request's top level, and of each string there, is kept to recover its id. */
const MAX_KEPT = { bytes: 4096, stringBytes: 256 };

const LF = 0x0a;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN_BRACE = 0x7b;

export type Incoming = Record<string, unknown> | DowseError;

class NotJson extends DowseError {}

/** A request that was refused. It is reported once its last byte has been read. */
export interface Refusal {
  error: DowseError;
  isMalformed: boolean;
  /** The request's short top-level fields, such as its id. Nested objects and arrays are emptied. */
  topLevel: Record<string, unknown>;
}

/** As much of JSON's grammar as it takes to tell where a request ends, even a malformed one. */
class JsonTracker {
  braces = 0;
  brackets = 0;
  deepest = 0;
  /** The first and last characters outside strings that are not white space, and how many there are. */
  first = "";
  last = "";
  charCount = 0;
  isPretty = false;
  #inString = false;
  #escaped = false;
  #stringBytes = 0;
  readonly #topLevel: number[] = [];

  get topLevel(): Record<string, unknown> {
    const value: unknown = quietly(() => JSON.parse(decodeUtf8(Uint8Array.from(this.#topLevel))));
    return isRecord(value) ? value : {};
  }

  /** Whether the input so far is one closed object, so that a client that sends no newline need not wait. */
  get isWhole(): boolean {
    return this.first === "{" && this.last === "}" && this.braces === 0;
  }

  /** Whether a nested object could come next. If not, a `{` at the start of a line begins the next request. */
  get awaitsValue(): boolean {
    return this.last === ":" || this.last === "[" || (this.last === "," && this.brackets > 0);
  }

  /** Returns whether the request ends with this line. A JSON string never spans lines. */
  endLine(): boolean {
    this.#inString = false;
    this.#escaped = false;
    this.isPretty ||= this.charCount === 1 && this.first === "{";
    return !this.isPretty || this.braces <= 0;
  }

  add(byte: number): void {
    const wasAtTop = this.braces + this.brackets <= 1;
    this.#track(byte);
    if (!wasAtTop && this.braces + this.brackets > 1) return;
    this.#stringBytes = this.#inString ? this.#stringBytes + 1 : 0;
    if (this.#stringBytes <= MAX_KEPT.stringBytes && this.#topLevel.length < MAX_KEPT.bytes) this.#topLevel.push(byte);
  }

  #track(byte: number): void {
    if (this.#inString) {
      this.#inString = this.#escaped || byte !== QUOTE;
      this.#escaped = !this.#escaped && byte === BACKSLASH;
    } else if (byte > 0x20 && byte < 0x80) {
      const char = String.fromCharCode(byte);
      if (this.charCount === 0) this.first = char;
      this.last = char;
      this.charCount++;
      if (char === '"') this.#inString = true;
      else if (char === "{") this.braces++;
      else if (char === "}") this.braces--;
      else if (char === "[") this.brackets++;
      else if (char === "]") this.brackets--;
      this.deepest = Math.max(this.deepest, this.braces + this.brackets);
    }
  }
}

export class RequestReader {
  readonly #maxBytes: number;
  readonly #onRefused: ((refusal: Refusal) => void) | undefined;
  #json = new JsonTracker();
  #parts: Uint8Array[] = [];
  /** Past the limit, the request is refused and the rest of it is dropped. */
  #size = 0;
  #atLineStart = true;

  constructor(maxBytes: number = MAX_REQUEST_BYTES, onRefused?: (refusal: Refusal) => void) {
    this.#maxBytes = maxBytes;
    this.#onRefused = onRefused;
  }

  /** Returns the requests that this chunk completes. */
  push(chunk: Uint8Array): Incoming[] {
    const requests: Incoming[] = [];
    for (let at = 0; at < chunk.length;) {
      if (this.#atLineStart && chunk[at] === OPEN_BRACE && !this.#json.awaitsValue) requests.push(...this.end());
      const newline = chunk.indexOf(LF, at);
      const end = newline < 0 ? chunk.length : newline + 1;
      const part = chunk.subarray(at, end);
      at = end;
      for (let each = 0; each < part.length; each++) this.#json.add(part[each]);
      const wasRefused = this.#isRefused;
      this.#size += part.length;
      if (!this.#isRefused) this.#parts.push(part);
      else if (!wasRefused) requests.push(this.#tooLong());
      this.#atLineStart = newline >= 0;
      const hasEnded = this.#atLineStart ? this.#json.endLine() : this.#json.isWhole;
      if (hasEnded) requests.push(...this.end());
    }
    return requests;
  }

  end(): Incoming[] {
    const request = this.#isRefused ? undefined : parseRequest(concatBytes(this.#parts), this.#json);
    const error = this.#isRefused ? this.#tooLong() : request;
    if (error instanceof DowseError) {
      this.#onRefused?.({ error, isMalformed: error instanceof NotJson, topLevel: this.#json.topLevel });
    }
    this.#json = new JsonTracker();
    this.#parts = [];
    this.#size = 0;
    return request ? [request] : [];
  }

  #tooLong(): DowseError {
    return badInput(`the request is over the limit of ${this.#maxBytes >> 20} MiB (${this.#maxBytes} bytes)`);
  }

  /** The line ending does not count toward the limit. */
  get #isRefused(): boolean {
    return this.#size > this.#maxBytes + "\r\n".length;
  }
}

function parseRequest(bytes: Uint8Array, { deepest }: JsonTracker): Incoming | undefined {
  if (deepest > MAX_NESTING) return badInput(`the request is nested over ${MAX_NESTING} deep`);
  let text: string | undefined;
  let value: unknown;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes).trim();
    if (text === "") return undefined;
    value = JSON.parse(text);
  } catch {
    if (text === undefined) return new NotJson("EBADINPUT", "the request is not UTF-8");
    const hasBadEscape = /\\[^"/bfnrtu]/.test(text.replaceAll("\\\\", ""));
    const advice = hasBadEscape ? "write each backslash twice" : "send one JSON object a line";
    return new NotJson("EBADINPUT", `the request is not valid JSON (${advice}): ${excerpt(text, 80)}`);
  }
  return isRecord(value) ? value : badInput(`a request must be a JSON object, but got ${describeValue(value)}`);
}
