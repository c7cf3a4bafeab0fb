// The edits that can be undone whole, each with all that its files held. An edit is recorded before it changes
// anything, so that one that was killed can be undone too.
import { disk, entriesOf, removeQuietly, statOf } from "../fs/disk.ts";
import { nameOfEntry } from "../fs/file_system.ts";
import { digestOf } from "../platform/hash.ts";
import { cannotWrite, causeOf, DowseError, isMissing } from "../util/errors.ts";
import { decodeRecord, type EditedFile, type EditRecord, encodeRecord, laterVersionOf } from "./edit_record.ts";

/** Besides the last edit, which is always kept. */
const EARLIER = { edits: 100, bytes: 128 << 20 };
const RECORD_NAME = /^(\d{12})-([\da-f]{24})-[\da-f]{8}\.edit$/;
/** A temporary file this old was left by a process that was killed. */
const LEFTOVER_AFTER_MS = 600_000;

export interface EditLog {
  /** That of an edit that is later than all there are. */
  newId(): string;
  /** Those of its own edits, oldest first. */
  ids(): string[];
  get(id: string): EditRecord | undefined;
  /** What the latest of its own edits that changed a file did to it. Damaged records are passed over. */
  lastChangeOf(path: string): EditedFile | undefined;
  set(id: string, record: EditRecord): void;
  remove(id: string): void;
  /** Makes room, after an edit has succeeded. */
  trim(): void;
}

/** Of some records, oldest first: those that there is no room for. */
function surplus<Id>(ids: Id[], sizeOf: (id: Id) => number): Id[] {
  let bytes = 0;
  const cut = ids.slice(0, -1).findLastIndex((id, at) =>
    (bytes += sizeOf(id)) > EARLIER.bytes || ids.length - 1 - at > EARLIER.edits
  );
  return ids.slice(0, cut + 1);
}

function changeIn(record: EditRecord | undefined, path: string): EditedFile | undefined {
  return record?.isPlanned ? record.files.find((file) => file.path === path) : undefined;
}

export class MemoryEditLog implements EditLog {
  readonly #records = new Map<string, EditRecord>();
  #edits = 0;

  newId(): string {
    return String(this.#edits++);
  }

  ids(): string[] {
    return [...this.#records.keys()];
  }

  get(id: string): EditRecord | undefined {
    return this.#records.get(id);
  }

  lastChangeOf(path: string): EditedFile | undefined {
    return [...this.#records.values()].flatMap((record) => changeIn(record, path) ?? []).at(-1);
  }

  set(id: string, record: EditRecord): void {
    this.#records.set(id, record);
  }

  remove(id: string): void {
    this.#records.delete(id);
  }

  trim(): void {
    const sizeOf = ([, { files }]: [string, EditRecord]): number =>
      files.reduce((sum, { before }) => sum + (before?.bytes.length ?? 0), 0);
    for (const [id] of surplus([...this.#records], sizeOf)) this.remove(id);
  }
}

/** A record is a file, named for its place in order and for whose edit it is. */
export class FolderEditLog implements EditLog {
  readonly #folder: string;
  readonly #owner: string;

  /** Each `owner` has a last edit of its own. */
  constructor(folder: string, owner: string) {
    this.#folder = folder;
    this.#owner = owner;
  }

  newId(): string {
    const place = String(Number(this.#allIds().at(-1)?.slice(0, 12) ?? 0) + 1).padStart(12, "0");
    return `${place}-${digestOf(this.#owner)}-${crypto.randomUUID().slice(0, 8)}.edit`;
  }

  ids(): string[] {
    const owner = digestOf(this.#owner);
    return this.#allIds().filter((id) => RECORD_NAME.exec(id)?.[2] === owner);
  }

  /** One that is damaged is dropped with an error, since passing over it would undo another edit than was meant. */
  get(id: string): EditRecord | undefined {
    const bytes = this.#read(id);
    if (!bytes) return undefined;
    const later = laterVersionOf(bytes);
    if (later) throw new DowseError("ESOURCE", `${this.#pathOf(id)} is in format ${later}, which needs a later dowse`);
    const record = decodeRecord(bytes);
    if (record) return record;
    this.remove(id);
    throw new DowseError("ESOURCE", "the record of the last edit is damaged, so nothing was written; give a path");
  }

  lastChangeOf(path: string): EditedFile | undefined {
    for (const id of this.ids().toReversed()) {
      const change = changeIn(decodeRecord(this.#read(id) ?? new Uint8Array()), path);
      if (change) return change;
    }
    return undefined;
  }

  set(id: string, record: EditRecord): void {
    const temporary = `${this.#pathOf(id)}.new`;
    try {
      disk.makeFolder(this.#folder);
      disk.create(temporary, encodeRecord(record));
      disk.rename(temporary, this.#pathOf(id));
    } catch (error) {
      removeQuietly(temporary);
      throw cannotWrite("the state folder", error);
    }
  }

  remove(id: string): void {
    for (const ending of ["", ".new"]) removeQuietly(this.#pathOf(id) + ending);
  }

  trim(): void {
    for (const name of this.#names().filter((name) => name.endsWith(".new"))) {
      const path = this.#pathOf(name);
      if (Date.now() - (statOf(path)?.modifiedMs ?? Infinity) > LEFTOVER_AFTER_MS) removeQuietly(path);
    }
    for (const id of surplus(this.#allIds(), (id) => statOf(this.#pathOf(id))?.size ?? 0)) {
      try {
        if (!laterVersionOf(this.#read(id) ?? new Uint8Array())) this.remove(id);
      } catch {
        // What cannot be read waits for the next time.
      }
    }
  }

  #read(id: string): Uint8Array | undefined {
    const path = this.#pathOf(id);
    try {
      // Opening a pipe would wait for ever.
      const kind = disk.stat(path)?.kind;
      return kind && (kind === "file" ? disk.readFile(path) : new Uint8Array());
    } catch (error) {
      if (isMissing(error)) return undefined;
      throw new DowseError("ESOURCE", `${path} cannot be read: ${causeOf(error)}`);
    }
  }

  #names(): string[] {
    return entriesOf(`${this.#folder}/`).map(nameOfEntry);
  }

  #allIds(): string[] {
    return this.#names().filter((name) => RECORD_NAME.test(name)).sort();
  }

  #pathOf(name: string): string {
    return `${this.#folder}/${name}`;
  }
}
