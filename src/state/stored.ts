// Reads, writes and evicts the files in the state folder, and checks their format version.
import { disk, entriesOf, removeQuietly, statOf, unlinkQuietly } from "../fs/disk.ts";
import { nameOfEntry } from "../fs/file_system.ts";
import { splitPath } from "../fs/path.ts";
import { decodeUtf8 } from "../util/bytes.ts";
import { causeOf, DowseError, isMissing, quietly } from "../util/errors.ts";

const FORMAT_VERSION = 2;
/** The NUL makes the file binary, so that search tools pass over it. */
export const HEADER = `{"version":${FORMAT_VERSION}}\0`;
export const MAX_AGE_MS = 7 * 24 * 3600_000;

/** Reads part of a stored file. Returns fewer bytes at its end, and none if it is missing. */
export type ReadPart = (from: number, length: number) => Uint8Array;

export function partsOf(path: string): ReadPart {
  return (from, length) => {
    try {
      const stat = disk.stat(path);
      if (stat?.kind !== "file") return new Uint8Array();
      const bytes = new Uint8Array(Math.max(0, Math.min(length, stat.size - from)));
      const file = disk.open(...splitPath(path));
      try {
        let at = 0;
        for (let got = 1; got > 0 && at < bytes.length; at += got) {
          got = file.read(bytes, at, bytes.length - at, from + at);
        }
        return bytes.subarray(0, at);
      } finally {
        file.close();
      }
    } catch (error) {
      if (isMissing(error)) return new Uint8Array();
      throw new DowseError("ESOURCE", `${path} cannot be read: ${causeOf(error)}`);
    }
  };
}

/** Throws if the file was written by a later dowse, so that no caller misreads, overwrites or removes it. */
export function checkFormat(read: ReadPart, path: string): void {
  const version = Number(/^\{"version":(\d+)/.exec(decodeUtf8(read(0, 32)))?.[1]);
  if (version > FORMAT_VERSION) {
    throw new DowseError("ESOURCE", `${path} is in format ${version}, which needs a later dowse`);
  }
}

/** Writes atomically: other processes see the old file or all of the new one. */
export function store(path: string, parts: Uint8Array[], options?: { flush: boolean }): void {
  const temporary = `${path}.${crypto.randomUUID().slice(0, 8)}.new`;
  disk.makeFolder(splitPath(path)[0]);
  disk.create(temporary, parts, options);
  try {
    disk.rename(temporary, path);
  } catch (error) {
    unlinkQuietly(temporary);
    throw error;
  }
}

export function namesIn(folder: string): string[] {
  return entriesOf(folder).map(nameOfEntry);
}

export function ageOf(path: string): number {
  return Date.now() - (statOf(path)?.modifiedMs ?? Date.now());
}

/** Removes a stored file, unless it is in a later format or cannot be read. */
export function evict(path: string): void {
  quietly(() => {
    checkFormat(partsOf(path), path);
    removeQuietly(path);
  });
}

export function jsonIn(text: string): unknown {
  return quietly(() => JSON.parse(text));
}
