import { Arena, TEXT_START } from "../pattern/arena.ts";
import { openBytes, splitPath } from "../fs/file_system.ts";
import { LineBuffer } from "./line_buffer.ts";

export const SNIFFED_BYTES = 8 * 1024;
const DOT = 0x2e;

const NEVER_TEXT = new Set(
  "png jpg jpeg gif webp ico pdf zip jar gz bz2 xz zst 7z exe dll dylib pyc rlib wasm woff woff2 ttf mp3 mp4".split(
    " ",
  ),
);

export function hasBinaryName(name: string): boolean {
  let dot = name.length - 1;
  while (dot > 0 && name.charCodeAt(dot) !== DOT) dot--;
  return dot > 0 && name.length - dot > 2 && NEVER_TEXT.has(name.slice(dot + 1).toLowerCase());
}

/** Whether the start of the text holds a NUL, or over a quarter of control bytes. */
export function looksBinary({ kernels }: Arena, start: number, end: number): boolean {
  const to = Math.min(end, start + SNIFFED_BYTES);
  return kernels.findByte(start, to, 0) < to || kernels.countControls(start, to) * 4 > to - start;
}

/** Whether a search would take this file for binary. */
export function isBinary(path: string, bytes: Uint8Array): boolean {
  const arena = Arena.take();
  const buffer = new LineBuffer(openBytes(bytes), arena, 2 * SNIFFED_BYTES);
  const binary = hasBinaryName(splitPath(path)[1]) || looksBinary(arena, TEXT_START, buffer.filled);
  arena.release();
  return binary;
}
