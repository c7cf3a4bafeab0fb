// The one undo store: a record of each edit and rollback, in order, with all that its files held. A record is written
// before its edit changes anything, so that an edit that was killed can be undone too.
import { disk, statOf, unlinkQuietly } from "../fs/disk.ts";
import { digestOf } from "../platform/hash.ts";
import { concatBytes } from "../util/bytes.ts";
import { cannotWrite, causeOf } from "../util/errors.ts";
import { decodeRecord, type EditRecord, encodeRecord } from "./edit_record.ts";
import { ageOf, evict, MAX_AGE_MS, namesIn, partsOf, store } from "./stored.ts";
import { isAlive } from "./writer.ts";

/** These limits spare the last edit. On disk they apply to all roots and conversations together. */
const MAX_RECORDS = 2000;
const MAX_BYTES = { inMemory: 128 << 20, onDisk: 512 << 20 };
/** `sequence-owner-writer-size.ending`, so that a listing is enough for ordering and trimming. */
const NAME = /^(\d{12})-[\da-f]{24}-([\da-f]{8}-\d+-[\da-f]{8})-(\d+)\.(open|done)(\..*\.new)?$/;

export interface LogEntry {
  id: string;
  /** Whether its request is `running` in a live process, was `killed`, or is `done`. */
  state(): "running" | "killed" | "done";
  /** Returns undefined if the record is damaged. */
  read(): EditRecord | undefined;
}

export interface LogSettings {
  /** Ends in `/`. Without it, the records are kept in memory. */
  folder: string | undefined;
  owner: string;
  /** Whether a record that cannot be written to the folder is kept in memory, rather than refused. */
  fallsBack: boolean;
}

export class EditLog {
  readonly #settings: LogSettings;
  readonly #inMemory = new Map<string, Uint8Array>();

  constructor(settings: LogSettings) {
    this.#settings = settings;
  }

  /** The owner's records, oldest first. */
  entries(): LogEntry[] {
    const names = this.#names();
    const owner = names.length > 0 ? `-${digestOf(this.#settings.owner)}-` : "";
    return names.filter((name) => name.includes(owner) && !name.endsWith(".new")).map((name) => this.#entryOf(name));
  }

  /** Starts the record of one request. Nothing is stored until its first `write`. */
  open(writer: string): OpenRecord {
    const { folder, owner, fallsBack } = this.#settings;
    let name: string | undefined;
    let failure: string | undefined;
    const rename = (from: string, to: string): void => {
      const bytes = this.#inMemory.get(from);
      if (!bytes) disk.rename(folder + from, folder + to);
      else this.#inMemory.set(to, bytes).delete(from);
      name = to;
    };
    const discard = (): void => {
      if (name && !this.#inMemory.delete(name)) unlinkQuietly(folder + name);
      name = undefined;
    };
    return {
      write: (record) => {
        const parts = encodeRecord(record);
        // The sequence number is renewed, since another process may have edited while this one waited for its locks.
        const place = String(Number(this.#names().at(-1)?.slice(0, 12) ?? 0) + 1).padStart(12, "0");
        const next = `${place}-${digestOf(owner)}-${writer}-${parts.reduce((sum, { length }) => sum + length, 0)}.open`;
        if (folder && failure === undefined) {
          try {
            // The edited files are flushed, so a power cut must not lose their undo.
            store(folder + (name ??= next), parts, { flush: record.isPlanned });
            return name === next ? undefined : rename(name, next);
          } catch (error) {
            if (!fallsBack) throw cannotWrite("the state folder", error);
            failure = causeOf(error);
          }
        }
        discard();
        this.#inMemory.set(name = next, concatBytes(parts));
      },
      renew: () => name && !this.#inMemory.has(name) ? disk.touch(folder + name) : undefined,
      finish: () => name === undefined ? undefined : rename(name, name.replace(/open$/, "done")),
      discard,
      failure: () => failure,
    };
  }

  /** Drops the oldest records. Call it after the edit of `writer` has succeeded. */
  trim(writer: string): void {
    const { folder } = this.#settings;
    const others = this.#names().filter((name) => !name.includes(writer));
    const inMemory = others.filter((name) => this.#inMemory.has(name));
    const onDisk = others.filter((name) => !this.#inMemory.has(name));
    for (const name of inMemory.slice(0, surplus(inMemory, MAX_BYTES.inMemory))) this.#inMemory.delete(name);
    const over = surplus(onDisk, MAX_BYTES.onDisk);
    for (const [at, name] of onDisk.entries()) {
      if (at >= over && ageOf(folder + name) <= MAX_AGE_MS) break;
      evict(folder + name);
    }
    for (const name of onDisk.filter((name) => name.endsWith(".new"))) {
      if (this.#entryOf(name).state() === "killed") unlinkQuietly(folder + name);
    }
  }

  #entryOf(name: string): LogEntry {
    const [, , id, , ending] = NAME.exec(name) ?? [];
    const path = this.#settings.folder + name;
    const bytes = this.#inMemory.get(name);
    const read = bytes ? (from: number, length: number) => bytes.subarray(from, from + length) : partsOf(path);
    return {
      id,
      // A record that is gone was renamed since it was listed, by a writer that may have ended too.
      state: () => ending === "done" ? "done" : bytes || isAlive(id, [path]) || !statOf(path) ? "running" : "killed",
      read: () => decodeRecord(read, path),
    };
  }

  #names(): string[] {
    const { folder } = this.#settings;
    return [...folder ? namesIn(folder) : [], ...this.#inMemory.keys()].filter((name) => NAME.test(name)).sort();
  }
}

/** The record of a request that is under way. End it with `finish` or `discard`. */
export interface OpenRecord {
  write(record: EditRecord): void;
  renew(): void;
  finish(): void;
  discard(): void;
  /** Returns why the folder could not be written, if the record is only in memory. */
  failure(): string | undefined;
}

function surplus(names: string[], maxBytes: number): number {
  let bytes = 0;
  const isOver = (name: string, at: number): boolean =>
    (bytes += Number(NAME.exec(name)?.[3])) > maxBytes || names.length - at > MAX_RECORDS;
  return names.findLastIndex(isOver) + 1;
}
