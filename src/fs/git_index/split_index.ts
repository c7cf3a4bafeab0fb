// Joins the two files of a split index: a shared one with most entries, and the changes to it.
import { damaged, type GitIndex, newIndex, sharedBytes, viewOf } from "./file.ts";

/** The name of the shared file that a `link` extension names. Returns undefined if it needs none. */
export function sharedIndexName(link: Uint8Array, hashBytes: number): string | undefined {
  if (link.length < hashBytes) throw damaged();
  const hash = Array.from(link.subarray(0, hashBytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
  return /^0+$/.test(hash) ? undefined : `sharedindex.${hash}`;
}

/** `bitmaps` mark the shared entries that are deleted, then those that the first entries of `changes` replace. */
export function joinSplitIndex(shared: GitIndex, changes: GitIndex, bitmaps: Uint8Array): GitIndex {
  const count = shared.starts.length;
  const deleted = readBitmap(bitmaps, count);
  const replaced = readBitmap(deleted.rest, count);
  const flags = shared.flags.slice();
  let change = 0;
  for (let entry = 0; entry < count; entry++) if (replaced.bits[entry]) flags[entry] = changes.flags[change++];
  if (change > changes.starts.length) throw damaged();

  const paths = sharedBytes(shared.paths.length + changes.paths.length);
  paths.set(shared.paths);
  paths.set(changes.paths, shared.paths.length);
  const joined = newIndex(paths, count + changes.starts.length - change);
  let length = 0;
  for (let entry = 0; entry < count || change < changes.starts.length;) {
    const added = change < changes.starts.length ? shared.paths.length + changes.starts[change] : -1;
    if (deleted.bits[entry]) entry++;
    else if (added >= 0 && (entry === count || comesBefore(paths, added, shared.starts[entry]))) {
      joined.starts[length] = added;
      joined.flags[length++] = changes.flags[change++];
    } else {
      joined.starts[length] = shared.starts[entry];
      joined.flags[length++] = flags[entry++];
    }
  }
  for (let at = 0; at < joined.endings.length; at++) joined.endings[at] = shared.endings[at] | changes.endings[at];
  return { ...joined, starts: joined.starts.subarray(0, length), flags: joined.flags.subarray(0, length) };
}

function comesBefore(paths: Uint8Array, first: number, second: number): boolean {
  let at = 0;
  while (paths[first + at] !== 0 && paths[first + at] === paths[second + at]) at++;
  return paths[first + at] < paths[second + at];
}

/**
 * Expands an EWAH bitmap to a byte for each bit. It is a list of 64-bit words, in which a marker gives a run of equal
 * words, and the number of literal ones that follow it.
 */
function readBitmap(bytes: Uint8Array, length: number): { bits: Uint8Array; rest: Uint8Array } {
  const bits = new Uint8Array(length);
  if (bytes.length === 0) return { bits, rest: bytes };
  const view = viewOf(bytes);
  const end = bytes.length < 8 ? Infinity : 8 + 8 * view.getUint32(4);
  if (end + 4 > bytes.length) throw damaged();
  for (let at = 8, bit = 0, literals = 0; at < end; at += 8) {
    const [high, low] = [view.getUint32(at), view.getUint32(at + 4)];
    if (literals > 0) {
      for (let each = 0; each < 64; each++) bits[bit++] = (each < 32 ? low : high) >>> (each % 32) & 1;
      literals--;
    } else {
      const runBits = 64 * ((high & 1) * 2 ** 31 + (low >>> 1));
      bits.fill(low & 1, bit, bit + runBits);
      bit += runBits;
      literals = high >>> 1;
    }
  }
  return { bits, rest: bytes.subarray(end + 4) };
}
