// Opens and scans a task's files, and adds each outcome to the task's batch.
import type { Sieve } from "../fs/disk.ts";
import { type FileSystem, openBytes, type OpenFile, readWhole } from "../fs/file_system.ts";
import { TermCounter } from "../rank/term_counter.ts";
import type { FileRules } from "../redact/file_rules.ts";
import { MAX_INSPECTED_BYTES, type Redactor } from "../redact/redactor.ts";
import { isSkippedByName } from "../scan/binary.ts";
import type { LineBuffer } from "../scan/line_buffer.ts";
import type { ScanPlan } from "../scan/plan.ts";
import { FileScan, Scanner, type ScanTarget } from "../scan/scanner.ts";
import { decodingOf } from "../util/encoding.ts";
import { causeOf, codeOf } from "../util/errors.ts";
import { type Awaitable, type Steps, wait } from "../util/steps.ts";
import { causeOfUnreadable, stepsOf, type Visit, type Visitor, type WalkedFile } from "../walk/walker.ts";
import { type BatchBuilder, FileSink } from "./batch_builder.ts";
import { findCodeFor } from "./code_finder.ts";
import { openWithGaps } from "./gaps.ts";
import type { ItemFile } from "./items.ts";
import { type Job, NO_BOUNDS, type Quota } from "./job.ts";

/** Is told of the files that are skipped or unreadable, as it is by the walker. */
type Listener = Pick<Visitor, "omitted" | "unreadable">;

/** An error without a system code is a bug in dowse, and must not be reported as an unreadable file. */
function systemErrorOrThrow(error: unknown): unknown {
  if (codeOf(error) === undefined) throw error;
  return error;
}

export class FileSearcher {
  /** The last file must be streamed by the calling thread: its output is too large, or its redaction needs that. */
  overflows = false;
  readonly #job: Job;
  readonly #plan: ScanPlan;
  readonly #fileSystem: FileSystem;
  readonly #batch: BatchBuilder;
  readonly #listener: Listener;
  readonly #counter: TermCounter | undefined;
  #scanner: Scanner | undefined;
  #quota: Quota = { ...NO_BOUNDS };
  #streams = false;
  #hasRedacted = false;

  constructor(job: Job, plan: ScanPlan, fileSystem: FileSystem, batch: BatchBuilder, listener: Listener) {
    this.#job = job;
    this.#plan = plan;
    this.#fileSystem = fileSystem;
    this.#batch = batch;
    this.#listener = listener;
    this.#counter = job.terms && new TermCounter(job.terms);
  }

  /** Starts a task. Matches are subtracted from `quota` as they are found. */
  begin(quota: Quota, streams: boolean): void {
    this.#quota = quota;
    this.#streams = streams;
    this.overflows = false;
    this.#hasRedacted = false;
  }

  /** Returns whether the file's name marks it as binary, and if so reports it as omitted. */
  omitsByName(found: WalkedFile): boolean {
    if (found.named || !isSkippedByName(this.#plan.binary.walked, found.name)) return false;
    this.#omitBinary(found);
    return true;
  }

  /** Searches a redacted file. The rules are applied to the same bytes that are scanned, as the file may change. */
  *searchUnder(rules: FileRules, found: WalkedFile): Steps<boolean> {
    if (rules.isRecorded && !this.#streams) return this.#leaveForStream();
    let bytes: Uint8Array | undefined;
    try {
      if (rules.needsContents) {
        bytes = yield* readWhole(this.#fileSystem, found.folder + found.name, MAX_INSPECTED_BYTES);
      }
    } catch (error) {
      return this.#skip(found, error);
    }
    const redactor = yield* rules.redactorOf(bytes, decodingOf(this.#plan.encoding));
    if (redactor && rules.needsContents && !bytes) {
      this.#listener.unreadable(found.shown, "over 64 MiB, too large to hide only in part");
      return true;
    }
    const visit = bytes ? this.searchOpen(found, openBytes(bytes), redactor) : this.search(found, redactor);
    const isDone = yield* stepsOf(visit);
    if (isDone && (redactor || rules.isRuled)) this.noteRedacted(found);
    return isDone;
  }

  /** One report of redaction for each task is enough, even if a rule covers every file. */
  noteRedacted({ shown }: WalkedFile): void {
    if (!this.#hasRedacted) this.#batch.add({ kind: "redacted", path: shown });
    this.#hasRedacted = true;
  }

  search(found: ItemFile, redactor?: Redactor): Visit {
    const plan = this.#plan;
    let opening: Awaitable<OpenFile>;
    try {
      const { folder, name, gaps } = found;
      // Gaps cannot be skipped if context lines, the kept content or code to parse might fall in one.
      const skipsGaps = gaps && !redactor && !plan.syntax && plan.before + plan.after === 0 &&
        (gaps.blocks.at(-1)?.end ?? 0) > this.#quota.keepBytes;
      opening = skipsGaps ? openWithGaps(folder, name, gaps) : this.#fileSystem.open(folder, name);
    } catch (error) {
      return this.#skip(found, error);
    }
    if (opening instanceof Promise) return this.#whenOpen(found, opening, redactor);
    return this.searchOpen(found, opening, redactor);
  }

  get sieve(): Sieve | undefined {
    return this.#startedScanner().sieve;
  }

  #startedScanner(): Scanner {
    return this.#scanner ??= new Scanner(this.#plan, this.#job.tuning, findCodeFor(this.#plan));
  }

  release(): void {
    this.#scanner?.release();
    this.#scanner = undefined;
  }

  #omitBinary({ folder, name, shown }: WalkedFile): void {
    this.#listener.omitted({ real: folder + name, shown }, { cause: "binary" }, name);
  }

  *#whenOpen(found: WalkedFile, opening: Promise<OpenFile>, redactor?: Redactor): Steps<boolean> {
    let file: OpenFile;
    try {
      file = yield* wait(opening);
    } catch (error) {
      return this.#skip(found, error);
    }
    return yield* stepsOf(this.searchOpen(found, file, redactor));
  }

  #skip({ shown }: WalkedFile, error: unknown): true {
    this.#listener.unreadable(shown, causeOfUnreadable(shown, error));
    return true;
  }

  /** Searches a file that is open, and closes it. */
  searchOpen(found: WalkedFile, file: OpenFile, redactor?: Redactor): Visit {
    const scanner = this.#startedScanner();
    try {
      const buffer = scanner.begin(file, found.named, redactor !== undefined);
      if (buffer) return this.#scan(found, scanner, buffer, { file, name: found.name, named: found.named, redactor });
    } catch (error) {
      file.close();
      return this.#skip(found, systemErrorOrThrow(error));
    }
    file.close();
    return true;
  }

  *#scan(found: WalkedFile, scanner: Scanner, buffer: LineBuffer, target: ScanTarget): Steps<boolean> {
    const batch = this.#batch;
    const reportsReal = !!this.#job.details?.realPaths;
    const file = { path: found.shown, real: found.folder + found.name, reportsReal, hidden: target.redactor?.hidden };
    const sink = new FileSink(batch, file, this.#quota, this.#counter);
    const scan = new FileScan(scanner, buffer, target, sink);
    let fault: string | undefined;
    // The sink stays on the batch if the scan is cancelled, so that its hits can still be drained.
    batch.sink = sink;
    try {
      for (const pause of scan.run()) {
        if (this.#isOverflowing) break;
        yield pause;
      }
    } catch (error) {
      fault = causeOf(systemErrorOrThrow(error));
    } finally {
      target.file.close();
    }
    batch.sink = undefined;
    if (this.#isOverflowing) return this.#leaveForStream();
    this.#reportScan(found, scan, sink, fault ?? scan.skipped);
    return true;
  }

  #leaveForStream(): false {
    this.#batch.reached--;
    this.overflows = true;
    return false;
  }

  get #isOverflowing(): boolean {
    return !this.#streams && this.#batch.bytes > 2 * this.#job.tuning.taskOutputBytes;
  }

  #reportScan(found: WalkedFile, scan: FileScan, sink: FileSink, fault: string | undefined): void {
    const { count, occurrences, bytes } = scan.totals;
    const { isBinary, nulAt, searchedFile } = scan.binary;
    if (isBinary && !found.named && count === 0) this.#omitBinary(found);
    if (searchedFile) this.#batch.add({ kind: "binary", path: found.shown, matches: count > 0, ...searchedFile });
    if (count > 0 || (this.#plan.reports && !scan.skipped)) {
      const termCounts = this.#counter?.take();
      sink.reportEnd(count, { isBinary, named: found.named, nulAt, occurrences, bytes, termCounts });
    }
    if (fault !== undefined) this.#listener.unreadable(found.shown, fault);
    if (scan.isPartial) this.#batch.add({ kind: "partial", path: found.shown });
    this.#quota.hits -= sink.reportedHits;
    // A binary file is one result however often it matches.
    this.#quota.count -= isBinary ? Math.min(count, 1) : count;
  }
}
