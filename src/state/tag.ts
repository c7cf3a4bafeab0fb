import { xxHash32 } from "js-xxhash";
import { toBase64 } from "../util/bytes.ts";
import { contentOf } from "../util/encoding.ts";
import type { Snapshot } from "./snapshot.ts";

function trimmed(line: string): string {
  let end = line.length;
  while (line[end - 1] === " " || line[end - 1] === "\t") end--;
  return line.slice(0, end);
}

/** Four hex digits of a text without its BOM, whatever its line ends and trailing blanks. */
export function tagOf(text: string): string {
  const plain = new TextEncoder().encode(text.split(/\r?\n/).map(trimmed).join("\n"));
  return (xxHash32(plain, 0) & 0xffff).toString(16).toUpperCase().padStart(4, "0");
}

/** As a request may spell it. */
export function tagIn(spelled: string): string {
  return spelled.slice(-4).toUpperCase();
}

/** Most are never asked for again, so its tag and its base64 are made only when they are. */
export function snapshotOf(bytes: Uint8Array, isUndo?: boolean): Snapshot {
  const snapshot = {
    get tag(): string | undefined {
      const { text, lead } = contentOf(bytes);
      return lead === undefined ? undefined : tagOf(text);
    },
    get base64(): string {
      return toBase64(bytes);
    },
    isUndo,
  };
  return Object.defineProperty(snapshot, "size", { value: 4 * Math.ceil(bytes.length / 3) });
}
