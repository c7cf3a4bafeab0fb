import { xxHash32 } from "js-xxhash";
import { contentOf } from "../util/encoding.ts";

function trimmed(line: string): string {
  let end = line.length;
  while (line[end - 1] === " " || line[end - 1] === "\t") end--;
  return line.slice(0, end);
}

/** Hashes a text without its BOM to four hex digits, ignoring line ends and trailing blanks. */
export function tagOf(text: string): string {
  const plain = new TextEncoder().encode(text.split(/\r?\n/).map(trimmed).join("\n"));
  return (xxHash32(plain, 0) & 0xffff).toString(16).toUpperCase().padStart(4, "0");
}

/** Normalizes a request's tag, which may have a `#` or be in lower case. */
export function tagIn(spelled: string): string {
  return spelled.slice(-4).toUpperCase();
}

/** Returns undefined for bytes that are not UTF-8. */
export function tagOfBytes(bytes: Uint8Array): string | undefined {
  const { text, lead } = contentOf(bytes);
  return lead === undefined ? undefined : tagOf(text);
}
