// What each conversation has been shown: journal.ndjson in the state folder, one record a line, only ever appended to.
import { LRUCache } from "lru-cache";
import { disk } from "../fs/disk.ts";
import { splitPath } from "../fs/path.ts";
import { concatBytes, decodeUtf8 } from "../util/bytes.ts";
import { isMissing } from "../util/errors.ts";
import { type LineRange, spelledRanges, united } from "../util/ranges.ts";
import type { Steps } from "../util/steps.ts";
import { jsonIn } from "./stored.ts";

/** How much of a symbol a conversation has seen: all its lines, its first line by `read`, or a match in it. */
export type Depth = "full" | "signature" | "overview";

const [LF, CLOSING_BRACE] = [0x0a, 0x7d];
const VERSION = 1;
const RECORD_START = '{"version":';
const DEPTHS: Depth[] = ["overview", "signature", "full"];
const READ_BYTES = 128 * 1024;
/** No record is this long, so a longer line is damaged. */
const MAX_LINE_BYTES = 4 << 20;
/** Holds about 100,000 symbols. A forgotten one counts as unread, which only costs a second reading. */
const REMEMBERED_BYTES = 32 << 20;
const ENTRY_OVERHEAD_BYTES = 200;
const PART_BYTES = 40;

export interface Subject {
  path: string;
  symbol: string;
  hash: string;
}

export interface Showing extends Subject {
  /** Undefined if the lines shown did not include the symbol's first. */
  depth?: Depth;
  /** Unless `depth` is `full`: the lines that `read` has shown, relative to the symbol's first line. */
  parts?: LineRange[];
}

type Seen = Omit<Showing, keyof Subject>;

function keyOf({ path, symbol, hash }: Subject): string {
  return `${path}\0${symbol}\0${hash}`;
}

export function isDeeper(depth: Depth | undefined, than: Depth | undefined): boolean {
  return depth !== undefined && DEPTHS.indexOf(depth) > (than ? DEPTHS.indexOf(than) : -1);
}

function nothingSeen(): LRUCache<string, Seen> {
  return new LRUCache({
    maxSize: REMEMBERED_BYTES,
    sizeCalculation: ({ parts = [] }, key) => key.length + parts.length * PART_BYTES + ENTRY_OVERHEAD_BYTES,
  });
}

/** Merges a showing into what is known. Returns undefined if it adds nothing. */
function afterShowing(known: Seen = {}, showing: Seen): Seen | undefined {
  const depth = isDeeper(showing.depth, known.depth) ? showing.depth : known.depth;
  if (depth === "full") return known.depth === "full" ? undefined : { depth };
  const added = Array.isArray(showing.parts) ? showing.parts.filter(isRange) : [];
  const parts = united([...known.parts ?? [], ...added]);
  const isMore = depth !== known.depth || spelledRanges(parts) !== spelledRanges(known.parts ?? []);
  return isMore ? { depth, parts } : undefined;
}

/** Guards against damaged records. */
function isRange(range: LineRange | null): boolean {
  return Number.isInteger(range?.first) && Number.isInteger(range?.last);
}

export class Journal {
  readonly conversation: string;
  readonly #path: string;
  /** The conversation as its records spell it, so that other conversations' records need not be parsed. */
  readonly #conversationJson: string;
  #seen = nothingSeen();
  #inode = -1;
  #readTo = 0;
  /** What follows the last line end: a record that is being written, or a torn one. */
  #rest: Uint8Array = new Uint8Array();

  constructor(folder: string, conversation: string) {
    this.#path = `${folder}/journal.ndjson`;
    this.conversation = conversation;
    this.#conversationJson = JSON.stringify(conversation);
  }

  /** Reads what any process has appended since the last time. If it is stopped, the next call goes on from there. */
  *catchUp(): Steps<true> {
    let file: ReturnType<typeof disk.open>;
    try {
      file = disk.open(...splitPath(disk.realPath(this.#path)));
    } catch (error) {
      if (!isMissing(error)) throw error;
      this.#forget(-1);
      return true;
    }
    try {
      const inode = file.inode();
      const size = file.size();
      if (inode !== this.#inode || size < this.#readTo) this.#forget(inode);
      // During a pause another request may read on, or find the file replaced.
      while (this.#inode === inode && this.#readTo < size) {
        const piece = new Uint8Array(Math.min(READ_BYTES, size - this.#readTo));
        const got = file.read(piece, 0, piece.length, this.#readTo);
        if (got === 0) break;
        this.#readTo += got;
        this.#takePiece(piece.subarray(0, got));
        if (this.#readTo < size) yield;
      }
      return true;
    } finally {
      file.close();
    }
  }

  depthOf(subject: Subject): Depth | undefined {
    return this.#seen.get(keyOf(subject))?.depth;
  }

  partsOf(subject: Subject): LineRange[] | undefined {
    return this.#seen.get(keyOf(subject))?.parts;
  }

  /** Appends the showings that add something to the journal. */
  record(showings: Showing[]): void {
    const added = showings.filter((showing) => afterShowing(this.#seen.get(keyOf(showing)), showing));
    if (added.length === 0) return;
    const { conversation } = this;
    const lines = added.map((showing) => `${JSON.stringify({ version: VERSION, conversation, ...showing })}\n`);
    disk.makeFolder(splitPath(this.#path)[0]);
    disk.append(this.#path, (this.#rest.length > 0 ? "\n" : "") + lines.join(""));
  }

  #forget(inode: number): void {
    this.#seen = nothingSeen();
    this.#inode = inode;
    this.#readTo = 0;
    this.#rest = new Uint8Array();
  }

  #takePiece(piece: Uint8Array): void {
    const bytes = this.#rest.length > MAX_LINE_BYTES ? piece : concatBytes([this.#rest, piece]);
    const linesEnd = bytes.lastIndexOf(LF) + 1;
    this.#rest = bytes.subarray(linesEnd);
    // A last record counts even if its line end was lost.
    const end = bytes.at(-1) === CLOSING_BRACE ? bytes.length : linesEnd;
    for (const line of decodeUtf8(bytes, 0, end).split("\n")) {
      if (line.includes(this.#conversationJson)) this.#take(line);
    }
  }

  #take(line: string): void {
    // A record may follow a torn one on the same line.
    const json = line.slice(Math.max(0, line.lastIndexOf(RECORD_START)));
    const record = jsonIn(json) as Showing & { version: number; conversation: string } | undefined;
    if (record?.version !== VERSION || record.conversation !== this.conversation) return;
    const key = keyOf(record);
    const seen = afterShowing(this.#seen.get(key), record);
    if (seen) this.#seen.set(key, seen);
  }
}
