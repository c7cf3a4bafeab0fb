// Converts offsets in UTF-8 bytes to offsets in the decoded string.
import { widthByLead } from "../pattern/text.ts";
import { decodeUtf8 } from "../util/bytes.ts";

/** The start of the character that holds the byte at `at`. A pattern of bytes can match from the middle of one. */
export function charStart(bytes: Uint8Array, floor: number, at: number): number {
  let lead = at;
  while (lead > floor && lead > at - 3 && (bytes[lead] & 0xc0) === 0x80) lead--;
  return lead + widthByLead(bytes[lead]) > at ? lead : at;
}

/** Returns a converter that must be called in ascending order. It decodes incrementally, to stay linear. */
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
