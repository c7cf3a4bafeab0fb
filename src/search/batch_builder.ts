// Collects a task's reports, and the hits of the file being scanned.
import type { TermCounter } from "../rank/term_counter.ts";
import type { HiddenText } from "../redact/redactor.ts";
import type { Unchecked } from "../scan/code_blocks.ts";
import type { ScannedHit } from "../scan/hit.ts";
import type { Sink } from "../scan/scanner.ts";
import type { Content } from "../util/encoding.ts";
import type { OmissionCounts } from "../walk/omission.ts";
import type { Quota } from "./job.ts";
import type { Batch, FileEnd, Indexed, Report, Searched } from "./report.ts";

const ROW_OVERHEAD_BYTES = 64;
const BYTES_PER_SPAN_END = 8;

function bytesOf(hit: ScannedHit): number {
  let bytes = ROW_OVERHEAD_BYTES + hit.text.length;
  if ("spans" in hit) bytes += BYTES_PER_SPAN_END * hit.spans.length;
  for (const { text } of hit.before ?? []) bytes += ROW_OVERHEAD_BYTES + text.length;
  for (const { text } of hit.after ?? []) bytes += ROW_OVERHEAD_BYTES + text.length;
  return bytes;
}

export class BatchBuilder {
  /** How many files were reached since the last `searched` report. */
  reached = 0;
  bytes = 0;
  /** The sink of the file being scanned. */
  sink: FileSink | undefined;
  account: OmissionCounts = {};
  #reports: Report[] = [];
  #indexed: Indexed[] | undefined;

  add(report: Report): void {
    this.bytes += ROW_OVERHEAD_BYTES + report.path.length;
    this.#reports.push(report);
  }

  addIndexed(indexed: Indexed): void {
    for (const { byteLength } of indexed.filters) this.bytes += byteLength;
    (this.#indexed ??= []).push(indexed);
  }

  drain(): Batch {
    this.sink?.reportPart();
    const { reached, account, bytes } = this;
    const batch = { reports: this.#reports, indexed: this.#indexed, reached, account, bytes };
    this.#indexed = undefined;
    this.#reports = [];
    this.reached = 0;
    this.bytes = 0;
    this.account = {};
    return batch;
  }
}

export interface SearchedFile {
  path: string;
  real: string;
  reportsReal: boolean;
  hidden: HiddenText | undefined;
}

export class FileSink implements Sink {
  readonly maxHits: number;
  readonly maxCount: number;
  readonly keepBytes: number;
  readonly lines: TermCounter | undefined;
  /** How many hits are in reports. */
  reportedHits = 0;
  readonly #batch: BatchBuilder;
  readonly #file: SearchedFile;
  #hits: ScannedHit[] = [];
  #content: Content | undefined;
  #head: string | undefined;

  constructor(batch: BatchBuilder, file: SearchedFile, quota: Quota, counter: TermCounter | undefined) {
    // A scan that was left unfinished may have left counts.
    counter?.take();
    this.lines = counter;
    this.#batch = batch;
    this.#file = file;
    this.maxHits = Math.min(quota.hits, quota.hitsPerFile);
    this.maxCount = Math.min(quota.count, quota.countPerFile);
    this.keepBytes = quota.keepBytes;
  }

  onContent(content: Content): void {
    this.#content = content;
  }

  onHead(head: string): void {
    this.#head = head;
  }

  onHit(hit: ScannedHit): void {
    this.#hits.push(hit);
    this.#batch.bytes += bytesOf(hit);
  }

  onUnchecked(unchecked: Unchecked): void {
    this.#batch.add({ kind: "unchecked", path: this.#file.path, ...unchecked });
  }

  reportPart(): void {
    if (this.#hits.length > 0) this.#report(this.#hits.length, undefined);
  }

  /** `count` is the whole file's count of matches. */
  reportEnd(count: number, end: FileEnd): void {
    this.#report(count - this.reportedHits, end);
  }

  #report(count: number, end: FileEnd | undefined): void {
    const batch = this.#batch;
    const { path, real, reportsReal, hidden } = this.#file;
    const content = this.#content;
    const report: Searched = { kind: "searched", path, reached: batch.reached, count, hits: this.#hits, end };
    if (content || reportsReal) report.real = real;
    if (content) Object.assign(report, { content, hidden });
    if (this.#head !== undefined) report.large = { real, shown: path, head: this.#head };
    batch.add(report);
    batch.reached = 0;
    batch.bytes += content?.text.length ?? 0;
    this.reportedHits += this.#hits.length;
    this.#hits = [];
    this.#content = this.#head = undefined;
  }
}
