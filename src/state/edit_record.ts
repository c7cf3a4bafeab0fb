// The stored form of one edit or rollback: the header, a line of JSON, and then its files' old contents in order.
import * as v from "valibot";
import type { Access } from "../fs/disk.ts";
import { digestOf } from "../platform/hash.ts";
import { decodeUtf8, encodeUtf8 } from "../util/bytes.ts";
import { checkFormat, HEADER, jsonIn, type ReadPart } from "./stored.ts";

const LF = 0x0a;
const FIRST_READ_BYTES = 4096;

export interface Version extends Partial<Access> {
  size: number;
  digest: string;
  /** Returns undefined if the stored bytes are damaged or gone. */
  read(): Uint8Array | undefined;
}

export interface EditedFile {
  path: string;
  /** Absent where the edit creates the file. */
  before?: Version;
  /** The digest of what the edit writes. Absent where it deletes the file. */
  after?: string;
  /** A symbolic link, whose contents are its text. */
  isLink?: boolean;
  /** Shared by the names of one file: hard links, and both ends of a move. */
  inode?: string;
  /** The ids of the edits whose change to this file it undoes. */
  undoes?: string[];
}

export interface EditRecord {
  /** Until the edit is planned, `files` have only their paths, and nothing has changed. */
  isPlanned: boolean;
  /** A rollback is recorded for what it replaced and undid, but cannot itself be undone. */
  isRollback?: boolean;
  /** The id of the edit that it undoes whole. */
  undoes?: string;
  files: EditedFile[];
  /** The folders that it creates, outermost first. */
  folders: string[];
  /** The folders that it moves or deletes, with the access that they had. */
  removedFolders?: (Partial<Access> & { path: string })[];
}

const COUNT = v.pipe(v.number(), v.integer(), v.minValue(0));
const ACCESS = {
  mode: v.optional(COUNT),
  uid: v.optional(COUNT),
  gid: v.optional(COUNT),
  attributes: v.optional(v.record(v.string(), v.string())),
};
/** Format 1 has a subset of these fields. */
const HEAD = v.object({
  isPlanned: v.boolean(),
  isRollback: v.optional(v.boolean()),
  undoes: v.optional(v.string()),
  folders: v.array(v.string()),
  removedFolders: v.optional(v.array(v.object({ path: v.string(), ...ACCESS }))),
  files: v.array(v.object({
    path: v.string(),
    before: v.optional(v.object({ size: COUNT, digest: v.string(), ...ACCESS })),
    after: v.optional(v.string()),
    isLink: v.optional(v.boolean()),
    inode: v.optional(v.string()),
    undoes: v.optional(v.array(v.string())),
  })),
});

export function versionOf(bytes: Uint8Array, access?: Partial<Access>): Version {
  return { ...access, size: bytes.length, digest: digestOf(bytes), read: () => bytes };
}

export function encodeRecord(record: EditRecord): Uint8Array[] {
  const contents = record.files.flatMap(({ before }) => before?.read() ?? []);
  return [encodeUtf8(`${HEADER}${JSON.stringify(record)}\n`), ...contents];
}

/** Reads only the head: each version's bytes are read when they are asked for. Returns undefined if it is damaged. */
export function decodeRecord(read: ReadPart, path: string): EditRecord | undefined {
  checkFormat(read, path);
  let start = read(0, FIRST_READ_BYTES);
  for (let wanted = FIRST_READ_BYTES; start.length === wanted && !start.includes(LF);) start = read(0, wanted *= 8);
  let end = start.indexOf(LF) + 1;
  const { success, output: head } = v.safeParse(HEAD, jsonIn(decodeUtf8(start, start.indexOf(0) + 1, end)));
  if (!success) return undefined;
  const files = head.files.map(({ before, ...file }): EditedFile => {
    if (!before) return file;
    const from = end;
    end += before.size;
    const readChecked = (): Uint8Array | undefined => {
      const bytes = read(from, before.size);
      return digestOf(bytes) === before.digest ? bytes : undefined;
    };
    return { ...file, before: { ...before, read: readChecked } };
  });
  return { ...head, files };
}
