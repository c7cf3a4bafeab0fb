// Undoes what .gitattributes may have made `git archive` do to a file. These are guesses, for a hash to confirm.
// Each `undo` function returns undefined if its conversion cannot have produced the bytes.

const CR = 0x0d;
const LF = 0x0a;
const EXPANDED_IDENT = /\$Id: [\da-f]{40,64} \$/g;

/** The bytes themselves, and then each blob that they may have been converted from. */
export function* possibleBlobs(bytes: Uint8Array): Generator<Uint8Array, void> {
  yield bytes;
  const forms = [bytes];
  // git converts in the opposite order.
  for (const undo of [undoUtf16, undoCrlf, undoIdent]) {
    const undone = forms.map(undo).filter((form) => form !== undefined);
    yield* undone;
    forms.push(...undone);
  }
}

/** `working-tree-encoding`. With no byte order mark, the first character is taken to be Latin. */
function undoUtf16(bytes: Uint8Array): Uint8Array | undefined {
  const isLittleEndian = (bytes[0] === 0xff && bytes[1] === 0xfe) || bytes[1] === 0;
  const isBigEndian = (bytes[0] === 0xfe && bytes[1] === 0xff) || bytes[0] === 0;
  if (isLittleEndian === isBigEndian || bytes.length % 2 !== 0) return undefined;
  const littleEndian = isLittleEndian ? bytes : bytes.map((_, at) => bytes[at ^ 1]);
  return new TextEncoder().encode(new TextDecoder("utf-16le").decode(littleEndian));
}

/** `eol=crlf`, which leaves no LF without a CR. */
function undoCrlf(bytes: Uint8Array): Uint8Array | undefined {
  let lines = 0;
  for (let at = bytes.indexOf(LF); at >= 0; at = bytes.indexOf(LF, at + 1)) {
    if (bytes[at - 1] !== CR) return undefined;
    lines++;
  }
  if (lines === 0) return undefined;
  const undone = new Uint8Array(bytes.length - lines);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    if (bytes[at] !== CR || bytes[at + 1] !== LF) undone[length++] = bytes[at];
  }
  return undone;
}

/** `ident`, in a file that is UTF-8. */
function undoIdent(bytes: Uint8Array): Uint8Array | undefined {
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  const undone = text.replace(EXPANDED_IDENT, () => "$Id$");
  return undone.length === text.length ? undefined : new TextEncoder().encode(undone);
}
