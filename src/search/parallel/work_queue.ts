// A job's work in path order: what waits, what some thread has taken, and what is done but not yet first.
import { kindOfEntry } from "../../fs/file_system.ts";
import type { WalkRange } from "../../walk/walker.ts";
import type { Batch, Outcome } from "../job.ts";

/** What a folder is guessed to weigh before it is listed. */
const FOLDER_WEIGHT = 16;
const PIECES_PER_TASK = 8;

interface Piece {
  stretch: WalkRange;
  weight: number;
}

export interface Segment {
  pieces: Piece[];
  taken: boolean;
  /** Only the calling thread may do it, once it is first. */
  reserved: boolean;
  batch?: Batch;
}

export class OrderedWorkQueue {
  /** The work that nobody has taken. */
  waitingWeight = 0;
  /** The memory that finished segments hold while they wait for their turn. */
  backlogBytes = 0;
  readonly #segments: Segment[];
  readonly #taskWeight: number;

  constructor(ranges: WalkRange[], taskWeight: number) {
    this.#taskWeight = taskWeight;
    this.#segments = this.#segmentsOf(ranges);
  }

  get first(): Segment | undefined {
    return this.#segments[0];
  }

  /** Takes the first segment's batch, if it is done. */
  shift(): Batch | undefined {
    const batch = this.first?.batch;
    if (!batch) return undefined;
    this.#segments.shift();
    this.backlogBytes -= batch.bytes;
    return batch;
  }

  /** Takes a task's worth of the earliest waiting work, or less when little is left for `sharers` threads. */
  take({ sharers, isCaller }: { sharers: number; isCaller: boolean }): Segment | undefined {
    const at = this.#segments.findIndex(({ taken, reserved }, at) => !taken && (!reserved || (isCaller && at === 0)));
    if (at < 0) return undefined;
    const { pieces, reserved } = this.#segments[at];
    const wanted = Math.min(this.#taskWeight, this.waitingWeight / sharers);
    let count = 0;
    let weight = 0;
    do weight += pieces[count++].weight; while (count < pieces.length && weight < wanted);
    const segment = { pieces: pieces.splice(0, count), taken: true, reserved };
    this.#segments.splice(at, pieces.length === 0 ? 1 : 0, segment);
    this.waitingWeight -= weight;
    return segment;
  }

  giveBack(segment: Segment, { reserved }: { reserved: boolean }): void {
    segment.taken = false;
    segment.reserved = reserved;
    for (const { weight } of segment.pieces) this.waitingWeight += weight;
  }

  finish(segment: Segment, { batch, left, heavy }: Outcome): void {
    segment.batch = batch;
    this.backlogBytes += batch.bytes;
    const following = this.#segmentsOf(left);
    if (heavy) {
      const [rest] = following;
      following.unshift({ pieces: rest.pieces.splice(0, 1), taken: false, reserved: true });
      if (rest.pieces.length === 0) following.pop();
    }
    this.#segments.splice(this.#segments.indexOf(segment) + 1, 0, ...following);
  }

  #segmentsOf(ranges: WalkRange[]): Segment[] {
    const pieces = ranges.flatMap((stretch) => this.#piecesOf(stretch));
    for (const { weight } of pieces) this.waitingWeight += weight;
    return pieces.length === 0 ? [] : [{ pieces, taken: false, reserved: false }];
  }

  #piecesOf({ start, part }: WalkRange): Piece[] {
    if (!part) return [{ stretch: { start }, weight: 1 }];
    const { entries } = part;
    const pieces: Piece[] = [];
    for (let from = 0, to = 0; from < entries.length; from = to) {
      let weight = 0;
      do weight += kindOfEntry(entries[to++]) === "file" ? 1 : FOLDER_WEIGHT; while (
        to < entries.length && weight < this.#taskWeight / PIECES_PER_TASK
      );
      pieces.push({ stretch: { start, part: { ...part, entries: entries.slice(from, to) } }, weight });
    }
    return pieces;
  }
}

export function stretchesOf(segment: Segment): WalkRange[] {
  return segment.pieces.map(({ stretch }) => stretch);
}
