// One pack and its index of version 2, as gitformat-pack(5) lays them out. Only a blob that is stored whole is read.
import { disk, type NativeFile } from "../../fs/disk.ts";
import { splitPath } from "../../fs/path.ts";
import { inflate, inflateAsync } from "../../platform/zlib.ts";
import { partitionPoint } from "../../util/sorted.ts";

const [INDEX_SIGNATURE, INDEX_VERSION] = [0xff744f63, 2];
const [FAN_OUT_AT, IDS_AT] = [8, 8 + 256 * 4];
const IS_WIDE_OFFSET = 2 ** 31;
const BLOB = 3;
const MAX_HEADER_BYTES = 10;
/** An index may be far too large to read whole. This many of its ids are read at once. */
const IDS_PER_READ = 64;

/** A larger blob is worth handing to another thread. */
const SMALL_BLOB_BYTES = 24 * 1024;
const MAX_BLOB_BYTES = 4 << 20;

/** An upper bound on the packed size of bytes that do not compress. */
const packedBound = (size: number): number => size + (size >> 8) + 64;

let scratch: Uint8Array | undefined;

/** The view is good until the next call. It is short at the end of the file. */
function bytesAt(file: NativeFile, position: number, length: number): Uint8Array {
  scratch ??= new Uint8Array(packedBound(SMALL_BLOB_BYTES));
  return scratch.subarray(0, file.read(scratch, 0, length, position));
}

function wordsAt(file: NativeFile, position: number, count: number): number[] {
  const { buffer, length } = bytesAt(file, position, count * 4);
  const view = new DataView(buffer, 0, length);
  return Array.from({ length: count }, (_, at) => view.getUint32(at * 4));
}

function unpack(file: NativeFile, position: number, size: number): Uint8Array | Promise<Uint8Array> {
  if (size <= SMALL_BLOB_BYTES) return inflate(bytesAt(file, position, packedBound(size)), size);
  // A pack does not say where an object ends. Text takes well under half of its size, and anything else fails here.
  const packed = new Uint8Array(size >> 1);
  return inflateAsync(packed.subarray(0, file.read(packed, 0, packed.length, position)), size);
}

function compareAt(ids: Uint8Array, from: number, id: Uint8Array): number {
  for (let at = 0; at < id.length; at++) if (ids[from + at] !== id[at]) return ids[from + at] - id[at];
  return 0;
}

/** Any method throws if a file cannot be read or is damaged. */
export class Pack {
  readonly #stem: string;
  readonly #index: NativeFile;
  /** For each first byte, how many ids start with it or a lower one. */
  readonly #fanOut: number[];
  #objects: NativeFile | undefined;

  /** `stem` is the path of both files, without the extension. */
  constructor(stem: string) {
    this.#stem = stem;
    this.#index = disk.open(...splitPath(`${stem}.idx`));
    try {
      const [signature, version] = wordsAt(this.#index, 0, 2);
      if (signature !== INDEX_SIGNATURE || version !== INDEX_VERSION) throw new Error("an unknown kind of index");
      this.#fanOut = wordsAt(this.#index, FAN_OUT_AT, 256);
    } catch (error) {
      this.#index.close();
      throw error;
    }
  }

  offsetOf(id: Uint8Array): number | undefined {
    const place = this.#placeOf(id);
    if (place === undefined) return undefined;
    const count = this.#fanOut[255];
    const offsetsAt = IDS_AT + count * (id.length + 4);
    const [offset] = wordsAt(this.#index, offsetsAt + place * 4, 1);
    if (offset < IS_WIDE_OFFSET) return offset;
    const [high, low] = wordsAt(this.#index, offsetsAt + count * 4 + (offset - IS_WIDE_OFFSET) * 8, 2);
    return high * 2 ** 32 + low;
  }

  /** Returns undefined for a delta or a very large blob. */
  async blobAt(offset: number): Promise<Uint8Array | undefined> {
    this.#objects ??= disk.open(...splitPath(`${this.#stem}.pack`));
    const header = bytesAt(this.#objects, offset, MAX_HEADER_BYTES);
    let size = header[0] & 0x0f;
    let length = 1;
    for (; header[length - 1] & 0x80; length++) size += (header[length] & 0x7f) * 2 ** (7 * length - 3);
    if ((header[0] >> 4 & 7) !== BLOB || size > MAX_BLOB_BYTES) return undefined;
    const bytes = await unpack(this.#objects, offset + length, size);
    if (bytes.length !== size) throw new Error("a blob's size differs from its header");
    return bytes;
  }

  close(): void {
    this.#index.close();
    this.#objects?.close();
  }

  #placeOf(id: Uint8Array): number | undefined {
    const idsFrom = (place: number, count: number): Uint8Array =>
      bytesAt(this.#index, IDS_AT + place * id.length, count * id.length);
    let from = this.#fanOut[id[0] - 1] ?? 0;
    let to = this.#fanOut[id[0]];
    while (to - from > IDS_PER_READ) {
      const middle = Math.floor((from + to) / 2);
      if (compareAt(idsFrom(middle, 1), 0, id) > 0) to = middle;
      else from = middle;
    }
    if (from >= to) return undefined;
    const ids = idsFrom(from, to - from);
    const at = partitionPoint(to - from, (at) => compareAt(ids, at * id.length, id) >= 0);
    return compareAt(ids, at * id.length, id) === 0 ? from + at : undefined;
  }
}
