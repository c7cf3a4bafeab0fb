// From places among UTF-8 bytes to places in the text that they spell.
import { decodeUtf8 } from "../util/bytes.ts";

/** The start of the character that holds the byte at `at`. A pattern of bytes can match from the middle of one. */
export function charStart(bytes: Uint8Array, floor: number, at: number): number {
  let lead = at;
  while (lead > floor && lead > at - 3 && (bytes[lead] & 0xc0) === 0x80) lead--;
  return lead + widthOf(bytes[lead]) > at ? lead : at;
}

function widthOf(lead: number): number {
  if (lead >= 0xf0) return 4;
  if (lead >= 0xe0) return 3;
  return lead >= 0xc2 ? 2 : 1;
}

/** Counts from `start`, and must be asked in order: it decodes piece by piece, so that many matches cost no square. */
export function placesFrom(bytes: Uint8Array, start: number): (at: number) => number {
  let done = start;
  let place = 0;
  return (at) => {
    const next = charStart(bytes, done, at);
    place += decodeUtf8(bytes, done, next).length;
    done = next;
    return place;
  };
}
