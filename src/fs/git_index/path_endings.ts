// A filter of how the paths of an index end. Build output seldom ends like a source file, so most of the thousands of
// ignored files in a tree are known to be untracked without a search of the index.

const BITS = 19;
export const ENDINGS_BYTES = 1 << (BITS - 3);

/** A hash of four bytes, which is the same for ASCII letters in either case. */
function bitOf(word: number): number {
  return Math.imul(word | 0x20202020, 0x9e3779b1) >>> (32 - BITS);
}

/** `end` is where the path's NUL is. */
export function addEnding(endings: Uint8Array, paths: Uint8Array, end: number): void {
  const bit = bitOf(paths[end - 4] << 24 | paths[end - 3] << 16 | paths[end - 2] << 8 | paths[end - 1]);
  endings[bit >>> 3] |= 1 << (bit & 7);
}

/** False only if no path ends with this name, in any case or Unicode form. */
export function mayEndPath(endings: Uint8Array, name: string): boolean {
  if (name.length < 4) return true;
  let word = 0;
  for (let at = name.length - 4; at < name.length; at++) {
    const code = name.charCodeAt(at);
    if (code > 0x7f) return true;
    word = word << 8 | code;
  }
  const bit = bitOf(word);
  return (endings[bit >>> 3] & 1 << (bit & 7)) !== 0;
}
