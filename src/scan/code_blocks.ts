// Makes blocks of the matches of syntax patterns. The parser lies in a higher layer, which hands a scanner its finder.
import { TEXT_START } from "../pattern/arena.ts";
import type { Redactor } from "../redact/redactor.ts";
import { decodeUtf8 } from "../util/bytes.ts";
import { partitionPoint } from "../util/sorted.ts";
import type { Steps } from "../util/steps.ts";
import type { Block } from "./blocks.ts";
import type { LineBuffer } from "./line_buffer.ts";

/** Offsets are those of the decoded text. */
export interface FoundCode {
  /** By their starts. They may be nested. */
  matches: { from: number; to: number }[];
  /** Why a match may be missing: at one place or, without `at`, anywhere in the file. */
  unchecked: { cause: string; at?: number }[];
  wasParsed?: boolean;
}

/** `visible` is the text with a NUL for each redacted unit. */
export type FindCode = (path: string, text: string, visible: string) => Steps<FoundCode>;

export interface Unchecked {
  cause: string;
  line?: number;
}

/**
 * Searches a buffer that holds a whole file. Each line on which a match starts begins a block, which runs to the end
 * of the match or to the next block. So a nested match is counted, and no line is shown twice.
 */
export function* codeBlocksIn(
  buffer: LineBuffer,
  { name, redactor }: { name: string; redactor: Redactor | undefined },
  find: FindCode,
): Steps<{ blocks: Block[]; unchecked: Unchecked[] }> {
  const { arena } = buffer;
  const text = decodeUtf8(arena.bytes, TEXT_START, buffer.end);
  const { matches, unchecked } = yield* find(name, text, redactor?.blankAll(text) ?? text);
  if (matches.length + unchecked.length === 0) return { blocks: [], unchecked: [] };
  const lines = [{ at: 0, byte: TEXT_START }];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) {
    lines.push({ at: at + 1, byte: arena.lineEnd(lines[lines.length - 1].byte, buffer.end) + 1 });
  }
  const lineOf = (offset: number): number => partitionPoint(lines.length, (line) => lines[line].at > offset) - 1;
  const endOf = (line: number): number => (lines[line + 1]?.byte ?? buffer.end + 1) - 1;
  // Bytes that are not UTF-8 do not survive decoding, so an offset is found by decoding and not by encoding.
  const byteOf = (offset: number, line: number): number => {
    const { at, byte } = lines[line];
    const isPast = (length: number): boolean => decodeUtf8(arena.bytes, byte, byte + length + 1).length > offset - at;
    return byte + partitionPoint(endOf(line) - byte, isPast);
  };
  const blocks: Block[] = [];
  let [first, last] = [-1, -1];
  for (const [index, { from, to }] of matches.entries()) {
    const line = lineOf(from);
    if (line > first) {
      if (last >= line) blocks[blocks.length - 1].end = endOf(line - 1);
      blocks.push({ start: lines[line].byte, end: 0, spans: [byteOf(from, line), byteOf(to, line)] });
      first = line;
    }
    last = Math.max(last, lineOf(to - 1));
    blocks[blocks.length - 1].end = endOf(last);
    if (index % 256 === 255) yield;
  }
  return {
    blocks,
    unchecked: unchecked.map(({ cause, at }) => ({ cause, line: at === undefined ? at : lineOf(at) + 1 })),
  };
}
