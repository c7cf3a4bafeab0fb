// Decides which files are binary, and how a scan treats them.
import { openBytes } from "../fs/file_system.ts";
import { splitPath } from "../fs/path.ts";
import { Arena, TEXT_START } from "../pattern/arena.ts";
import { LF } from "../pattern/syntax/char_set.ts";
import { type Decoding, PieceDecoder } from "../util/encoding.ts";
import { LineBuffer } from "./line_buffer.ts";

export const SNIFFED_BYTES = 8 * 1024;
/** As much as ripgrep reads at a time. */
const NUL_BLOCK_BYTES = 64 * 1024;
const DOT = 0x2e;

const NEVER_TEXT = new Set([
  ..."png jpg jpeg gif webp ico pdf woff woff2 ttf mp3 mp4".split(" "),
  ..."zip jar gz bz2 xz zst 7z exe dll dylib pyc rlib wasm".split(" "),
]);

export interface BinaryPolicy {
  /** `content` goes by a file's name and first bytes. `nul` looks for a NUL anywhere, `first block` only there. */
  detect: "content" | "nul" | "first block" | "never";
  /** Once a file is found binary: stop searching it, only count its matches, or show them all the same. */
  then: "quit" | "count" | "show";
  /** A file with a binary name is not opened, as with `quit`. */
  trustsNames?: boolean;
  /** From there on, each NUL ends a line. */
  splits?: boolean;
  /** A file turns binary at the start of the block that holds its first NUL. */
  blockBytes?: number;
}

export function hasBinaryName(name: string): boolean {
  let dot = name.length - 1;
  while (dot > 0 && name.charCodeAt(dot) !== DOT) dot--;
  return dot > 0 && name.length - dot > 2 && NEVER_TEXT.has(name.slice(dot + 1).toLowerCase());
}

/** Whether the file need not even be opened. */
export function isSkippedByName({ detect, then, trustsNames }: BinaryPolicy, name: string): boolean {
  return detect === "content" && (trustsNames ?? then === "quit") && hasBinaryName(name);
}

/** Whether the start of a file, which must not have been dropped, holds a NUL or over a quarter of control bytes. */
export function startsBinary(buffer: LineBuffer): boolean {
  buffer.readAtLeast(SNIFFED_BYTES);
  const { kernels } = buffer.arena;
  const to = Math.min(buffer.filled, TEXT_START + SNIFFED_BYTES);
  const controls = kernels.countControls(TEXT_START, to);
  return controls * 4 > to - TEXT_START || (controls > 0 && kernels.findByte(TEXT_START, to, 0) < to);
}

export interface BinaryFile {
  /** The label of the byte order in which it may be UTF-16 with no BOM. It only ever serves as advice. */
  maybeEncoding: string | undefined;
}

/** Describes a binary file. The buffer must still hold the start of the file. */
function binaryFileIn(buffer: LineBuffer, name: string): BinaryFile {
  if (hasBinaryName(name) || buffer.decoding.by !== "default") return { maybeEncoding: undefined };
  const start = buffer.arena.bytes.subarray(TEXT_START, Math.min(buffer.filled, TEXT_START + SNIFFED_BYTES));
  // The high byte of most characters is small.
  const small = [0, 0];
  for (let at = 0; at < start.length; at++) if (start[at] < 0x20) small[at % 2]++;
  const encoding = small[0] > small[1] ? "utf-16be" : "utf-16le";
  const text = new PieceDecoder(encoding, { fatal: true }).tryDecode(start, start.length < SNIFFED_BYTES);
  // Other text with a stray NUL decodes too, but loses its lines.
  const isText = text !== undefined && !text.includes("\0") && text.includes("\n") === start.includes(LF);
  return { maybeEncoding: isText ? encoding : undefined };
}

/** Returns undefined unless the tools treat this file as binary. */
export function asBinary(path: string, bytes: Uint8Array, withoutBom?: Decoding): BinaryFile | undefined {
  const arena = Arena.take();
  const [, name] = splitPath(path);
  const buffer = new LineBuffer(openBytes(bytes), arena, SNIFFED_BYTES, withoutBom);
  const binary = hasBinaryName(name) || startsBinary(buffer) ? binaryFileIn(buffer, name) : undefined;
  arena.release();
  return binary;
}

export function isBinary(path: string, bytes: Uint8Array): boolean {
  return asBinary(path, bytes) !== undefined;
}

/** Applies a policy to one file. */
export class BinaryDetector {
  isBinary = false;
  /** Only for a file that is binary from its start, and is searched all the same. */
  searchedFile: BinaryFile | undefined;
  /** Where in the file a NUL was met, if it is looked for. */
  nulAt: number | undefined;
  /** Buffered lines from this offset on produce no rows. */
  rowsEnd = Infinity;
  readonly #policy: BinaryPolicy;
  readonly #buffer: LineBuffer;

  constructor(policy: BinaryPolicy, buffer: LineBuffer) {
    this.#policy = policy;
    this.#buffer = buffer;
  }

  begin(name: string): void {
    this.isBinary = this.#policy.detect === "content" && (startsBinary(this.#buffer) || hasBinaryName(name));
    if (this.isBinary && !this.quits) this.searchedFile = binaryFileIn(this.#buffer, name);
  }

  /** Whether the search ends after the buffered lines. */
  get quits(): boolean {
    return this.isBinary && this.#policy.then === "quit";
  }

  /** Looks at the buffered lines, which it may cut short or split. */
  inspect(): void {
    if (this.isBinary) this.rowsEnd = TEXT_START;
    else if (this.nulAt === undefined) this.#findNul();
    const buffer = this.#buffer;
    if (this.quits) buffer.end = this.rowsEnd;
    if (this.nulAt === undefined || !this.#policy.splits) return;
    const { bytes } = buffer.arena;
    for (let at = TEXT_START; at < buffer.filled; at++) if (bytes[at] === 0) bytes[at] = LF;
  }

  #findNul(): void {
    const { arena: { kernels }, filled, offset } = this.#buffer;
    const { detect, then, blockBytes = NUL_BLOCK_BYTES } = this.#policy;
    const reach = detect === "nul" ? Infinity : detect === "first block" ? blockBytes : 0;
    const to = Math.min(filled, TEXT_START + reach - offset);
    const nul = to > TEXT_START ? kernels.findByte(TEXT_START, to, 0) : to;
    if (nul >= to) return;
    this.nulAt = offset + nul - TEXT_START;
    if (then === "show") return;
    this.isBinary = true;
    this.rowsEnd = kernels.lineStart(TEXT_START, Math.max(TEXT_START, nul - this.nulAt % blockBytes));
  }
}
