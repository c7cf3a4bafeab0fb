// What each conversation has been shown: journal.ndjson in the state folder, one record a line, only ever appended to.
import { Buffer } from "node:buffer";
import { isMissing } from "../util/errors.ts";
import { Lru } from "../util/lru.ts";
import { nodeFs } from "../platform/files.ts";
import type { Steps } from "../util/steps.ts";
import type { Depth } from "../symbols/file_symbols.ts";

const VERSION = 1;
const RECORD_START = '{"version":';
const DEPTHS: Depth[] = ["overview", "signature", "full"];
const READ_BYTES = 128 * 1024;
/** No record is as long, so a longer line is damage. */
const MAX_LINE_BYTES = 4 << 20;
/** About 100,000 symbols. One that is forgotten counts as unread, which only costs a second reading. */
const REMEMBERED_BYTES = 32 << 20;
const ENTRY_OVERHEAD_BYTES = 200;

/** A symbol as it was at some time. */
export interface Subject {
  path: string;
  symbol: string;
  hash: string;
}

export interface Showing extends Subject {
  depth: Depth;
}

function keyOf({ path, symbol, hash }: Subject): string {
  return `${path}\0${symbol}\0${hash}`;
}

export function isDeeper(depth: Depth, than: Depth | undefined): boolean {
  return DEPTHS.indexOf(depth) > (than ? DEPTHS.indexOf(than) : -1);
}

function noDepths(): Lru<string, Depth> {
  return new Lru(REMEMBERED_BYTES, (_, key) => key.length + ENTRY_OVERHEAD_BYTES);
}

export class Journal {
  readonly conversation: string;
  readonly #folder: string;
  /** As it stands in each of its records, so that those of others need not be parsed. */
  readonly #spelledConversation: string;
  #depths = noDepths();
  #inode = -1;
  #readTo = 0;
  /** What follows the last line end: a record that is being written, or a torn one. */
  #rest: Buffer = Buffer.alloc(0);

  constructor(folder: string, conversation: string) {
    this.#folder = folder;
    this.conversation = conversation;
    this.#spelledConversation = JSON.stringify(conversation);
  }

  get #path(): string {
    return `${this.#folder}/journal.ndjson`;
  }

  /** Reads what any process has appended since the last time. If it is stopped, the next call goes on from there. */
  *catchUp(): Steps<true> {
    const fs = nodeFs();
    let descriptor: number;
    try {
      descriptor = fs.openSync(this.#path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    } catch (error) {
      if (!isMissing(error)) throw error;
      this.#forget(-1);
      return true;
    }
    try {
      const { ino, size } = fs.fstatSync(descriptor);
      if (ino !== this.#inode || size < this.#readTo) this.#forget(ino);
      // During a pause another request may read on, or find the file replaced.
      while (this.#inode === ino && this.#readTo < size) {
        const piece = Buffer.allocUnsafe(Math.min(READ_BYTES, size - this.#readTo));
        const got = fs.readSync(descriptor, piece, 0, piece.length, this.#readTo);
        if (got === 0) break;
        this.#readTo += got;
        this.#takePiece(piece.subarray(0, got));
        if (this.#readTo < size) yield;
      }
      return true;
    } finally {
      fs.closeSync(descriptor);
    }
  }

  depthOf(subject: Subject): Depth | undefined {
    return this.#depths.get(keyOf(subject));
  }

  /** Appends those that are news, in one write, which the system does not interleave with another's. */
  record(showings: Showing[]): void {
    const news = showings.filter((showing) => isDeeper(showing.depth, this.depthOf(showing)));
    if (news.length === 0) return;
    const { conversation } = this;
    const lines = news.map((showing) => `${JSON.stringify({ version: VERSION, conversation, ...showing })}\n`);
    nodeFs().mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    nodeFs().appendFileSync(this.#path, (this.#rest.length > 0 ? "\n" : "") + lines.join(""), { mode: 0o600 });
  }

  #forget(inode: number): void {
    this.#depths = noDepths();
    this.#inode = inode;
    this.#readTo = 0;
    this.#rest = Buffer.alloc(0);
  }

  #takePiece(piece: Buffer): void {
    const bytes = Buffer.concat([this.#rest.length > MAX_LINE_BYTES ? Buffer.alloc(0) : this.#rest, piece]);
    const linesEnd = bytes.lastIndexOf("\n") + 1;
    this.#rest = bytes.subarray(linesEnd);
    // A last record counts even if its line end was lost.
    const end = bytes.at(-1) === "}".charCodeAt(0) ? bytes.length : linesEnd;
    for (const line of bytes.toString("utf8", 0, end).split("\n")) {
      if (line.includes(this.#spelledConversation)) this.#take(line);
    }
  }

  #take(line: string): void {
    let record: Showing & { version: number; conversation: string };
    try {
      // A record may follow a torn one on the same line.
      record = JSON.parse(line.slice(Math.max(0, line.lastIndexOf(RECORD_START))));
    } catch {
      return;
    }
    if (record?.version !== VERSION || record.conversation !== this.conversation) return;
    const key = keyOf(record);
    if (isDeeper(record.depth, this.#depths.get(key))) this.#depths.set(key, record.depth);
  }
}
