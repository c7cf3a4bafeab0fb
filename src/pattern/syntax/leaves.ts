// The nodes that match one character, which every syntax shares.
import type { Node } from "./ast.ts";
import { type CharSet, LF, PAIRED_CR } from "./char_set.ts";
import { setOfChar } from "./classes.ts";
import { applyCase } from "./escapes.ts";
import type { Flags, Reader } from "./reader.ts";

/** By character and flags. A long pattern is mostly these, and a node for each would take a hundred times its size. */
const asciiNodes: Node[] = [];

/** With Unicode off, a set that reaches beyond ASCII is one of bytes. */
export function setNode(set: CharSet, flags: Flags): Node {
  const bytes = !flags.unicode && set.some((bound) => bound > 0x7f && bound !== PAIRED_CR);
  return { kind: "set", set, bytes };
}

export function charNode(reader: Reader, char: number): Node {
  reader.noteLiteral(char);
  reader.traits.spellsNewline ||= char === LF;
  if (char < 0x20) reader.traits.controls.add(char);
  const { ignoreCase, unicode } = reader.flags;
  const make = (): Node => ({ kind: "set", set: applyCase(setOfChar(char), reader.flags) });
  if (char >= 0x80) return make();
  const key = char * 4 + (ignoreCase ? 2 : 0) + (unicode ? 1 : 0);
  asciiNodes[key] ??= make();
  return asciiNodes[key];
}
