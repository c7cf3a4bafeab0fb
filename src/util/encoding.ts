// How a file's bytes become text: a BOM selects UTF-8 or UTF-16, and anything else is taken for UTF-8.
import { decodeExactUtf8, decodeUtf8 } from "./bytes.ts";

export const LONGEST_BOM = 3;

/** The encoding that a BOM selects, and its length. */
export function bomAt(bytes: Uint8Array, at: number, end: number): { encoding: string; length: number } | undefined {
  if (end - at < 2 || bytes[at] < 0xef) return undefined;
  const mark = bytes[at] << 8 | bytes[at + 1];
  if (mark === 0xfffe || mark === 0xfeff) return { encoding: mark === 0xfffe ? "utf-16le" : "utf-16be", length: 2 };
  return mark === 0xefbb && end - at > 2 && bytes[at + 2] === 0xbf ? { encoding: "utf-8", length: 3 } : undefined;
}

/** A whole file's text. */
export interface Content {
  /** Without a BOM. */
  text: string;
  /** Only where the file is UTF-8: what comes before the text, which is its BOM or `""`. */
  lead?: string;
  /** That of the file, in bytes. */
  size: number;
}

/** `utf8` is what follows the BOM, if any, of a file of `size` bytes, and has been turned into UTF-8. */
export function contentAfterBom(utf8: Uint8Array, encoding: string | undefined, size: number): Content {
  const text = (encoding ?? "utf-8") === "utf-8" ? decodeExactUtf8(utf8) : undefined;
  if (text === undefined) return { text: decodeUtf8(utf8), size };
  return { text, lead: encoding ? "\uFEFF" : "", size };
}

export function contentOf(bytes: Uint8Array): Content {
  const size = bytes.length;
  const bom = bomAt(bytes, 0, size);
  if (bom && bom.encoding !== "utf-8") return { text: new TextDecoder(bom.encoding).decode(bytes), size };
  return contentAfterBom(bytes.subarray(bom?.length), bom?.encoding, size);
}
