// What each conversation has been shown: journal.ndjson in the state folder, one record a line, only ever appended to.
import { Buffer } from "node:buffer";
import { isMissing } from "../errors.ts";
import { nodeFs } from "../runtime/disk_calls.ts";
import type { Depth } from "./file_symbols.ts";

const VERSION = 1;
const RECORD_START = '{"version":';
const DEPTHS: Depth[] = ["overview", "signature", "full"];
const READ_BYTES = 1 << 20;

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
  return DEPTHS.indexOf(depth) > DEPTHS.indexOf(than!);
}

export class Journal {
  readonly conversation: string;
  readonly #folder: string;
  readonly #depths = new Map<string, Depth>();
  #inode = -1;
  #readTo = 0;
  /** What follows the last line end: a record that is being written, or a torn one. */
  #rest: Buffer = Buffer.alloc(0);

  constructor(folder: string, conversation: string) {
    this.#folder = folder;
    this.conversation = conversation;
  }

  get #path(): string {
    return `${this.#folder}/journal.ndjson`;
  }

  /** Reads what any process has appended since the last time. */
  catchUp(): void {
    const fs = nodeFs();
    let descriptor: number;
    try {
      descriptor = fs.openSync(this.#path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    } catch (error) {
      if (isMissing(error)) return this.#forget(-1);
      throw error;
    }
    try {
      const { ino, size } = fs.fstatSync(descriptor);
      if (ino !== this.#inode || size < this.#readTo) this.#forget(ino);
      for (let got = 1; got > 0 && this.#readTo < size; this.#readTo += got) {
        const piece = Buffer.allocUnsafe(Math.min(READ_BYTES, size - this.#readTo));
        got = fs.readSync(descriptor, piece, 0, piece.length, this.#readTo);
        const bytes = Buffer.concat([this.#rest, piece.subarray(0, got)]);
        this.#rest = bytes.subarray(bytes.lastIndexOf("\n") + 1);
        for (const line of bytes.toString().split("\n")) this.#take(line);
      }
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
    this.#depths.clear();
    this.#inode = inode;
    this.#readTo = 0;
    this.#rest = Buffer.alloc(0);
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
    if (isDeeper(record.depth, this.depthOf(record))) this.#depths.set(keyOf(record), record.depth);
  }
}
