// Snapshots in a folder that other processes share: one record for each file.
import { Buffer } from "node:buffer";
import { digestOf } from "../platform/hash.ts";
import { causeOf, codeOf, DowseError, isMissing } from "../util/errors.ts";
import { nodeFs } from "../platform/files.ts";
import { statOf } from "../fs/disk.ts";
import { removeQuietly } from "../edit/files.ts";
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
      nodeFs().renameSync(temporary, this.#pathOf(key));
    } finally {
      removeQuietly(temporary);
    }
  }

  stage(key: string, snapshots: Snapshot[]): StagedRecord {
    const fs = nodeFs();
    const path = this.#pathOf(key);
    const temporary = this.#writeTemporary(key, snapshots);
    const backup = `${temporary}.old`;
    const isNew = statOf(path)?.kind !== "file";
    return {
      commit(): void {
        if (!isNew) duplicate(path, backup);
        fs.renameSync(temporary, path);
      },
      revert(): void {
        if (statOf(backup)) fs.renameSync(backup, path);
        else fs.unlinkSync(path);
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
    try {
      return nodeFs().readdirSync(this.#folder).map((name) => `${this.#folder}/${name}`);
    } catch {
      return [];
    }
  }

  #writeTemporary(key: string, snapshots: Snapshot[]): string {
    const fs = nodeFs();
    const path = this.#pathOf(key);
    const temporary = `${path}.${crypto.randomUUID()}`;
    const text = JSON.stringify({ version: FORMAT_VERSION, key, snapshots });
    fs.mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    // A rename replaces anything but a folder.
    if (statOf(path)?.kind === "folder") fs.rmSync(path, { recursive: true });
    try {
      fs.writeFileSync(temporary, text, { flag: "wx", mode: 0o600 });
    } catch (error) {
      removeQuietly(temporary);
      throw error;
    }
    return temporary;
  }
}

/** Empty unless it is a regular file that may be read. Opening a pipe would wait for ever. */
function textOf(path: string): string {
  try {
    return nodeFs().statSync(path, { throwIfNoEntry: false })?.isFile() ? nodeFs().readFileSync(path, "utf8") : "";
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
  // Decoding passes over what is not base64, and would restore the rest.
  return typeof base64 === "string" && Buffer.from(base64, "base64").toString("base64") === base64;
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

/** By a hard link where the file system has them, which takes no room. */
function duplicate(path: string, copy: string): void {
  try {
    nodeFs().linkSync(path, copy);
  } catch {
    if (statOf(path)) nodeFs().copyFileSync(path, copy);
  }
}
