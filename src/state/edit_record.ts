// One edit as it is stored: its version, a line of JSON, and then what its files held, one after another.
import * as v from "valibot";
import { digestOf } from "../platform/hash.ts";
import { concatBytes, decodeUtf8, encodeUtf8 } from "../util/bytes.ts";

const FORMAT_VERSION = 1;
/** The NUL makes it binary, so that grep and replace pass over it where the state folder lies in the root. */
const OPENING = `{"version":${FORMAT_VERSION}}\0`;
const LF = 0x0a;

export interface EditedFile {
  /** Its real path. */
  path: string;
  /** Absent where the edit creates it. */
  before?: { bytes: Uint8Array; mode: number };
  /** The digest of what the edit writes. Absent where it deletes the file. */
  after?: string;
}

export interface EditRecord {
  /** Until the edit is planned, these have only their paths, and nothing has changed. */
  isPlanned: boolean;
  files: EditedFile[];
  /** Those that it creates, outermost first. */
  folders: string[];
}

const COUNT = v.pipe(v.number(), v.integer(), v.minValue(0));
const HEAD = v.object({
  isPlanned: v.boolean(),
  folders: v.array(v.string()),
  files: v.array(v.object({
    path: v.string(),
    before: v.optional(v.object({ size: COUNT, digest: v.string(), mode: COUNT })),
    after: v.optional(v.string()),
  })),
});

export function encodeRecord(record: EditRecord): Uint8Array {
  const files = record.files.map(({ before, ...file }) => (
    { ...file, before: before && { size: before.bytes.length, digest: digestOf(before.bytes), mode: before.mode } }
  ));
  const head = encodeUtf8(`${OPENING}${JSON.stringify({ ...record, files })}\n`);
  return concatBytes([head, ...record.files.flatMap(({ before }) => before ? [before.bytes] : [])]);
}

/** Nothing if any of it is damaged. */
export function decodeRecord(stored: Uint8Array): EditRecord | undefined {
  let at = stored.indexOf(LF) + 1;
  const line = decodeUtf8(stored, 0, at);
  const { success, output: head } = v.safeParse(HEAD, jsonIn(line.slice(OPENING.length)));
  if (!success || !line.startsWith(OPENING)) return undefined;
  const files: EditedFile[] = [];
  for (const { before, ...file } of head.files) {
    const bytes = stored.subarray(at, at += before?.size ?? 0);
    if (before && digestOf(bytes) !== before.digest) return undefined;
    files.push({ ...file, before: before && { bytes, mode: before.mode } });
  }
  return { isPlanned: head.isPlanned, folders: head.folders, files };
}

/** Every format starts alike. Nothing unless this one is later than ours. */
export function laterVersionOf(stored: Uint8Array): number | undefined {
  const version = Number(/^\{"version":(\d+)/.exec(decodeUtf8(stored.subarray(0, 32)))?.[1]);
  return version > FORMAT_VERSION ? version : undefined;
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
