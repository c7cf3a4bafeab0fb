import { utf8Length } from "../util/bytes.ts";
import type { Notice } from "./types.ts";

/** Rows within a number of UTF-8 bytes. */
export class Page {
  readonly rows: string[] = [];
  readonly maxBytes: number;
  /** How many results the rows show. */
  shown = 0;
  /** Set once a result did not fit. Nothing is added after that. */
  isFull = false;
  readonly notices: Notice[] = [];
  /** Starts at -1, since the last row has no line end. */
  #bytes = -1;

  constructor(maxBytes: number) {
    this.maxBytes = maxBytes;
  }

  /** The size of the added rows. It is counted only if `maxBytes` is finite. */
  get bytes(): number {
    return Math.max(0, this.#bytes);
  }

  fits(rows: string[]): boolean {
    return this.maxBytes === Infinity || this.#bytes + bytesOf(rows) <= this.maxBytes;
  }

  /** Adds all of the rows of one result, or none. */
  add(rows: string[]): boolean {
    this.isFull ||= !this.fits(rows);
    if (this.isFull) return false;
    if (this.maxBytes < Infinity) this.#bytes += bytesOf(rows);
    this.put(rows, 1);
    return true;
  }

  /** Adds rows whether or not they fit, without counting their bytes. */
  put(rows: string[], results = 0): void {
    for (const row of rows) this.rows.push(row);
    this.shown += results;
  }
}

/** Returns the size of some rows, counting a line end each. */
export function bytesOf(rows: string[]): number {
  return rows.reduce((sum, row) => sum + utf8Length(row) + 1, 0);
}

/**
 * Shares bytes among claims: the small ones are met whole, and the others get equal parts of what that leaves.
 * `take` is offered some bytes in all, perhaps twice, and says how many of them it uses. Returns what is left.
 */
export function shareBytes<Claim>(
  claims: Claim[],
  freeBytes: number,
  { need, take }: { need(claim: Claim): number; take(claim: Claim, bytes: number): number },
): number {
  const shares = claims.map((claim) => ({ claim, need: need(claim), used: 0 }));
  let left = freeBytes;
  for (const [at, share] of shares.toSorted((a, b) => a.need - b.need).entries()) {
    share.used = take(share.claim, left / (shares.length - at));
    left -= share.used;
  }
  // Rows do not fill a share exactly, and one may be longer than a share.
  for (const { claim, need, used } of shares) if (used < need) left -= take(claim, used + left) - used;
  return left;
}
