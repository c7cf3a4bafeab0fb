// Bytes and text, by web standards alone.
import { isAscii } from "./strings.ts";

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const strictDecoder = new TextDecoder("utf-8", { ignoreBOM: true, fatal: true });

/** The most arguments that a call may safely have. */
const CODES_PER_CALL = 8192;

export function encodeUtf8(text: string): Uint8Array {
  return encoder.encode(text);
}

/** What is not UTF-8 becomes U+FFFD. A BOM stays. */
export function decodeUtf8(bytes: Uint8Array, from = 0, to: number = bytes.length): string {
  return decoder.decode(bytes.subarray(from, to));
}

/** Returns undefined unless all of it is UTF-8. */
export function decodeExactUtf8(bytes: Uint8Array): string | undefined {
  try {
    return strictDecoder.decode(bytes);
  } catch {
    return undefined;
  }
}

export function utf8Length(text: string): number {
  return isAscii(text) ? text.length : encoder.encode(text).length;
}

/** A byte string has one character for each byte, so that any bytes can be sliced and joined as text. */
export function toByteString(bytes: Uint8Array, from = 0, to: number = bytes.length): string {
  const decoded = decodeUtf8(bytes, from, to);
  if (isAscii(decoded)) return decoded;
  let text = "";
  for (let at = from; at < to; at += CODES_PER_CALL) {
    text += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, Math.min(to, at + CODES_PER_CALL)));
  }
  return text;
}

export function fromByteString(text: string): Uint8Array {
  if (isAscii(text)) return encoder.encode(text);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** The byte string of a text's UTF-8. */
export function asByteString(text: string): string {
  return isAscii(text) ? text : toByteString(encoder.encode(text));
}

export function toBase64(bytes: Uint8Array): string {
  return btoa(toByteString(bytes));
}

export function fromBase64(text: string): Uint8Array {
  return fromByteString(atob(text));
}

export function concatBytes(parts: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export function equalBytes(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

async function pipedThrough(bytes: Uint8Array, codec: CompressionStream | DecompressionStream): Promise<Uint8Array> {
  const stream = new Blob([bytes as BlobPart]).stream().pipeThrough(codec);
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export function gzip(bytes: Uint8Array): Promise<Uint8Array> {
  return pipedThrough(bytes, new CompressionStream("gzip"));
}

export function gunzip(bytes: Uint8Array): Promise<Uint8Array> {
  return pipedThrough(bytes, new DecompressionStream("gzip"));
}
