// What each `lines` or `spans` rule has hidden so far: `hidden/<rules file>/<rule>.ndjson` in the state folder, both
// named by digests, or `<rule>.<file>.ndjson` for each file of a glob. A record is only ever appended to, so that
// processes can share it with no lock. Where it cannot be written, this process still remembers.
import { disk, entriesOf, removeQuietly, statOf } from "../fs/disk.ts";
import { splitPath } from "../fs/path.ts";
import { digestOf } from "../platform/hash.ts";
import { decodeUtf8 } from "../util/bytes.ts";
import { contentOf } from "../util/encoding.ts";
import type { Steps } from "../util/steps.ts";
import { findPieces, type Piece, piecesOf } from "./moved_text.ts";
import type { RedactedRange, Span } from "./redactor.ts";

const VERSION = 1;

/** Names a rule's record. */
export interface RecordKey {
  stateFolder: string | undefined;
  /** From the state folder, without the extension. */
  path: string;
}

/** By state folder and path. Only the calling thread has any: workers leave such files to it. */
const records = new Map<string, RuleRecord>();

/** `holder` tells one list of rules from all others, and `rule` one rule of it from the rest. */
export function recordKeyOf(stateFolder: string | undefined, holder: string, rule: unknown): RecordKey {
  return { stateFolder, path: `${folderOf(holder)}${digestOf(JSON.stringify(rule))}` };
}

/** Each file of a glob has its own record, since what was hidden in one says nothing of another. */
export function recordKeyFor(file: string, { stateFolder, path }: RecordKey): RecordKey {
  return { stateFolder, path: `${path}.${digestOf(file)}` };
}

export function recordOf(key: RecordKey): RuleRecord {
  const id = `${key.stateFolder}/${key.path}.ndjson`;
  const record = records.get(id) ?? new RuleRecord(key.stateFolder && id);
  records.set(id, record);
  return record;
}

/** Drops the records of the rules that a rules file no longer has. */
export function keepOnly(stateFolder: string | undefined, holder: string, kept: RecordKey[]): void {
  if (records.size === 0 && !(stateFolder && statOf(`${stateFolder}/hidden`))) return;
  const folder = `${stateFolder}/${folderOf(holder)}`;
  const current = new Set(kept.map(({ path }) => splitPath(path)[1]));
  const isDropped = (name: string): boolean => !current.has(name.split(".")[0]);
  for (const id of records.keys()) if (id.startsWith(folder) && isDropped(id.slice(folder.length))) records.delete(id);
  for (const name of stateFolder ? entriesOf(folder) : []) if (isDropped(name)) removeQuietly(folder + name);
}

function folderOf(holder: string): string {
  return `hidden/${digestOf(holder)}/`;
}

export class RuleRecord {
  /** A later version of dowse has written to it, so not all that was hidden is known. */
  isUnreadable = false;
  readonly #file: string | undefined;
  /** By salt, and then by digest and edges. Two processes that start a record at once each choose a salt. */
  readonly #pieces = new Map<string, Map<string, Piece>>();
  /** By real path: the size and times that a file had when it was last learnt. */
  readonly #stamps = new Map<string, string>();
  #loadedBytes = 0;

  constructor(file: string | undefined) {
    this.#file = file;
  }

  /** Learns a file that no request has asked for, since its lines may move before one does. */
  *learnFile(real: string, ranges: RedactedRange[], maxBytes: number): Steps {
    const stat = statOf(real);
    const stamp = JSON.stringify(stat);
    if (stat?.kind !== "file" || stat.size > maxBytes || this.#stamps.get(real) === stamp) return;
    let bytes: Uint8Array;
    try {
      bytes = disk.readFile(real);
    } catch {
      // What cannot be read cannot be shown either.
      return;
    }
    yield* this.learn(contentOf(bytes).text, ranges);
    this.#stamps.set(real, stamp);
  }

  *learn(text: string, ranges: RedactedRange[]): Steps {
    this.#load();
    const [salt = crypto.randomUUID()] = this.#pieces.keys();
    const pieces = this.#add(salt, yield* piecesOf(text, ranges, salt));
    if (pieces.length === 0 || !this.#file) return;
    try {
      disk.makeFolder(splitPath(this.#file)[0]);
      // The first line end closes what a killed process left half written.
      disk.append(this.#file, `\n${JSON.stringify({ version: VERSION, salt, pieces })}\n`);
    } catch {
      // It is in memory.
    }
  }

  *find(text: string): Steps<Span[]> {
    let spans: Span[] = [];
    for (const [salt, pieces] of this.#pieces) {
      spans = spans.concat(yield* findPieces(text, [...pieces.values()], salt));
    }
    return spans;
  }

  /** Returns the pieces that were new. */
  #add(salt: string, pieces: Piece[]): Piece[] {
    const known = this.#pieces.get(salt) ?? new Map<string, Piece>();
    const fresh = pieces.filter((piece) => !known.has(String(piece)) && known.set(String(piece), piece));
    if (known.size > 0) this.#pieces.set(salt, known);
    return fresh;
  }

  #load(): void {
    const size = this.#file ? statOf(this.#file)?.size ?? 0 : 0;
    if (!this.#file || size === 0 || size === this.#loadedBytes) return;
    let lines: string[];
    try {
      lines = decodeUtf8(disk.readFile(this.#file)).split("\n");
    } catch {
      this.isUnreadable = true;
      return;
    }
    this.#loadedBytes = size;
    for (const line of lines.filter((line) => line.endsWith("}"))) {
      try {
        const { version, salt, pieces } = JSON.parse(line);
        if (version === VERSION) this.#add(salt, pieces);
        else this.isUnreadable = true;
      } catch {
        this.isUnreadable = true;
      }
    }
  }
}
