// Snapshots in a folder that other processes share: one record for each file.
import { disk, entriesOf, removeQuietly, statOf } from "../fs/disk.ts";
import { nameOfEntry } from "../fs/file_system.ts";
import { digestOf } from "../platform/hash.ts";
import { decodeUtf8 } from "../util/bytes.ts";
import { causeOf, codeOf, DowseError, isMissing } from "../util/errors.ts";
import { type Snapshot, withoutDamaged } from "./snapshot.ts";

const FORMAT_VERSION = 1;
const CURRENT_START = `{"version":${FORMAT_VERSION},`;

/** A temporary file this old was left by a process that was killed. */
const LEFTOVER_AFTER_MS = 600_000;

interface StoredRecord {
  version?: unknown;
  snapshots?: unknown;
}

/** A record that is written, but not yet in its place. Call `discard` last, whatever happens. */
export interface StagedRecord {
  commit(): void;
  /** Puts back what `commit` replaced, with no need of room on the disk. */
  revert(): void;
  discard(): void;
}

export class SnapshotFolder {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** What is damaged is left out. A later format is an error, so that no caller goes on to overwrite it. */
  get(key: string): Snapshot[] {
    const path = this.#pathOf(key);
    const { version, snapshots } = parse(textOf(path));
    if (isLater(version)) throw new DowseError("ESOURCE", `${path} is in format ${version}, which needs a later dowse`);
    return version === FORMAT_VERSION && Array.isArray(snapshots) ? withoutDamaged(snapshots, isSnapshot) : [];
  }

  set(key: string, snapshots: Snapshot[]): void {
    const temporary = this.#writeTemporary(key, snapshots);
    try {
      disk.rename(temporary, this.#pathOf(key));
    } finally {
      removeQuietly(temporary);
    }
  }

  stage(key: string, snapshots: Snapshot[]): StagedRecord {
    const path = this.#pathOf(key);
    const temporary = this.#writeTemporary(key, snapshots);
    const backup = `${temporary}.old`;
    const isNew = statOf(path)?.kind !== "file";
    return {
      commit(): void {
        if (!isNew) disk.duplicate(path, backup);
        disk.rename(temporary, path);
      },
      revert(): void {
        if (statOf(backup)) disk.rename(backup, path);
        else disk.remove(path);
      },
      discard(): void {
        removeQuietly(temporary);
        removeQuietly(backup);
      },
    };
  }

  /** Keeps the records of `spared` and the newest `others` besides. What cannot be removed waits for the next time. */
  evict(others: number, spared: string[] = []): void {
    const own = new Set(spared.map((key) => this.#pathOf(key)));
    const paths = this.#list().filter((path) => !own.has(path));
    for (const path of paths.filter(isLeftover)) removeQuietly(path);
    const records = paths.filter(isRecordPath);
    if (records.length <= others) return;
    // Another process may have begun a later edit since, and that one must stay whole.
    const start = [...own].reduce((earliest, path) => Math.min(earliest, modifiedMsOf(path)), Infinity);
    const newestFirst = records
      .map((path) => ({ path, modifiedMs: modifiedMsOf(path) }))
      .sort((a, b) => b.modifiedMs - a.modifiedMs);
    for (const { path, modifiedMs } of newestFirst.slice(others)) {
      if (modifiedMs < start && isEvictable(path)) removeQuietly(path);
    }
  }

  #pathOf(key: string): string {
    return `${this.#folder}/${digestOf(key)}.json`;
  }

  #list(): string[] {
    return entriesOf(this.#folder).map((entry) => `${this.#folder}/${nameOfEntry(entry)}`);
  }

  #writeTemporary(key: string, snapshots: Snapshot[]): string {
    const path = this.#pathOf(key);
    const temporary = `${path}.${crypto.randomUUID()}`;
    const text = JSON.stringify({ version: FORMAT_VERSION, key, snapshots });
    disk.makeFolder(this.#folder);
    // A rename replaces anything but a folder.
    if (disk.kindOf(path) === "folder") disk.remove(path);
    disk.create(temporary, text);
    return temporary;
  }
}

/** Empty unless it is a regular file that may be read. Opening a pipe would wait for ever. */
function textOf(path: string): string {
  try {
    const isFile = disk.stat(path) && disk.stat(disk.realPath(path))?.kind === "file";
    return isFile ? decodeUtf8(disk.readFile(path)) : "";
  } catch (error) {
    if (isMissing(error) || codeOf(error) === "EACCES" || codeOf(error) === "ELOOP") return "";
    throw new DowseError("ESOURCE", `${path} cannot be read: ${causeOf(error)}`);
  }
}

function parse(text: string): StoredRecord {
  try {
    return JSON.parse(text || "{}") ?? {};
  } catch {
    return {};
  }
}

function isLater(version: unknown): boolean {
  return Number.isInteger(version) && Number(version) > FORMAT_VERSION;
}

function isSnapshot(entry: unknown): entry is Snapshot {
  const { tag, base64, isUndo } = (entry ?? {}) as Record<keyof Snapshot, unknown>;
  if (tag !== undefined && (typeof tag !== "string" || !/^[0-9A-F]{4}$/.test(tag))) return false;
  if (isUndo !== undefined && typeof isUndo !== "boolean") return false;
  return typeof base64 === "string" && isBase64(base64);
}

/** Decoding alone would pass over white space, and take a text that was cut short. */
function isBase64(text: string): boolean {
  try {
    return btoa(atob(text)) === text;
  } catch {
    return false;
  }
}

function isRecordPath(path: string): boolean {
  return path.endsWith(".json");
}

function isLeftover(path: string): boolean {
  const isTemporary = /\.json\.[\da-f-]{36}(\.old)?$/.test(path);
  return isTemporary && Date.now() - (statOf(path)?.changedMs ?? Infinity) > LEFTOVER_AFTER_MS;
}

function isEvictable(path: string): boolean {
  try {
    const text = textOf(path);
    return text.startsWith(CURRENT_START) || !isLater(parse(text).version);
  } catch {
    return false;
  }
}

function modifiedMsOf(path: string): number {
  return statOf(path)?.modifiedMs ?? Infinity;
}
