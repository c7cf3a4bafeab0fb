// How a file's bytes become text: a BOM selects UTF-8 or UTF-16, and any other file is in the encoding that the request
// names, or else taken for UTF-8.
import { decodeExactUtf8, decodeUtf8 } from "./bytes.ts";
import { badInput, quietly } from "./errors.ts";
import { excerpt } from "./strings.ts";

export const LONGEST_BOM = 3;
/** Enough of a file to hold its `#!` line. */
export const HEAD_BYTES = 256;

/** An encoding, by its name in the WHATWG standard, and what chose it. */
export interface Decoding {
  encoding: string;
  by: "bom" | "request" | "default";
  /** Not even a BOM overrules it. */
  keepsBom?: boolean;
}

export const BY_DEFAULT: Decoding = { encoding: "utf-8", by: "default" };

/** For a file whose BOM is to be searched as text. */
export const AS_BYTES: Decoding = { ...BY_DEFAULT, keepsBom: true };

/** How a request's label says to decode the files with no BOM. Throws for a label that cannot be decoded. */
export function decodingOf(label: string | undefined): Decoding {
  if (label === undefined) return BY_DEFAULT;
  try {
    return { encoding: new TextDecoder(label).encoding, by: "request" };
  } catch {
    const fault = `encoding ${excerpt(label)} is not a WHATWG label that this runtime can decode`;
    throw badInput(`${fault}: give one such as latin1, shift_jis, gbk or utf-16le`, "encoding");
  }
}

/** The encoding that a BOM selects, and its length. */
export function bomAt(bytes: Uint8Array, at: number, end: number): Decoding & { length: number } | undefined {
  if (end - at < 2 || bytes[at] < 0xef) return undefined;
  const mark = bytes[at] << 8 | bytes[at + 1];
  if (mark === 0xfffe) return { encoding: "utf-16le", by: "bom", length: 2 };
  if (mark === 0xfeff) return { encoding: "utf-16be", by: "bom", length: 2 };
  const isUtf8 = mark === 0xefbb && end - at > 2 && bytes[at + 2] === 0xbf;
  return isUtf8 ? { encoding: "utf-8", by: "bom", length: 3 } : undefined;
}

/** Whether the file's bytes are searched as they are, with no decoder before the matcher. */
export function isAsIs({ encoding, by }: Decoding): boolean {
  return encoding === "utf-8" && by !== "request";
}

/** Whether each LF byte ends a line, and nothing else does. In ISO-2022-JP, one after half a character is lost. */
export function keepsLines({ encoding }: Decoding): boolean {
  return !encoding.startsWith("utf-16") && encoding !== "iso-2022-jp";
}

/** Decodes what follows a file's BOM, a piece at a time. */
export class PieceDecoder {
  readonly #decoder: TextDecoder;

  /** With `fatal`, bytes that are not of the encoding throw. Without, they become U+FFFD. */
  constructor(encoding: string, { fatal = false }: { fatal?: boolean } = {}) {
    this.#decoder = new TextDecoder(encoding, { ignoreBOM: true, fatal });
  }

  /** It always streams: otherwise some versions of Node take windows-1252 for ISO-8859-1, and lose its quotes. */
  decode(bytes: Uint8Array, isLast: boolean): string {
    const text = this.#decoder.decode(bytes, { stream: true });
    return isLast ? text + this.#decoder.decode() : text;
  }

  /** Returns undefined where `decode` would throw. */
  tryDecode(bytes: Uint8Array, isLast: boolean): string | undefined {
    return quietly(() => this.decode(bytes, isLast));
  }
}

export interface Content {
  /** Without a BOM. */
  text: string;
  /** Only where the file is UTF-8: what comes before the text, which is its BOM or `""`. */
  lead?: string;
  /** The file's size in bytes. */
  size: number;
  decoding: Decoding;
  /** Some U+FFFD is known to stand for bytes that are not of the encoding. */
  isLossy?: boolean;
}

/** `utf8` is what follows the BOM, if any, of a file of `size` bytes, and has been turned into UTF-8. */
export function contentAfterBom(utf8: Uint8Array, decoding: Decoding, size: number): Content {
  const text = decodeExactUtf8(utf8);
  if (text === undefined) return { text: decodeUtf8(utf8), size, decoding, isLossy: true };
  return isAsIs(decoding)
    ? { text, lead: decoding.by === "bom" ? "\uFEFF" : "", size, decoding }
    : { text, size, decoding };
}

export function contentOf(bytes: Uint8Array, withoutBom: Decoding = BY_DEFAULT): Content {
  const size = bytes.length;
  const bom = bomAt(bytes, 0, size);
  const decoding = bom ?? withoutBom;
  const rest = bytes.subarray(bom?.length);
  if (isAsIs(decoding)) return contentAfterBom(rest, decoding, size);
  const exact = new PieceDecoder(decoding.encoding, { fatal: true }).tryDecode(rest, true);
  const text = exact ?? new PieceDecoder(decoding.encoding).decode(rest, true);
  return { text, size, decoding, isLossy: exact === undefined };
}
