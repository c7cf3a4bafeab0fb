// Reads objects through `git cat-file --batch`. Names go to its input, where none can pass for an option.
import { coreCount } from "../../platform/environment.ts";
import type { RunningProgram } from "../../platform/programs.ts";
import { toByteString } from "../../util/bytes.ts";
import { DowseError } from "../../util/errors.ts";
import { failureOf, startGit } from "./process.ts";

const LF = 0x0a;

/** One git unpacks on one core. With more than this many, the thread that searches cannot keep up. */
const MAX_PROCESSES = 4;
/** Another git is worth starting once this much has been read, and each has this many reads waiting. */
const SHARES_AFTER_BYTES = 1 << 20;
const BUSY_READS = 16;

export interface GitObject {
  id: string;
  bytes: Uint8Array;
}

/** git died at an earlier object, so this one is worth asking for again. */
export class Interrupted extends DowseError {}

interface PendingRead {
  resolve(object: GitObject | undefined): void;
  reject(error: Error): void;
}

/** Starts git when it is needed, again if it has ended, and several times over for many reads. */
export class CatFile {
  readonly #folder: string;
  #batches: BatchProcess[] = [];

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Returns undefined if git says that the repository has no such object. */
  read(name: string): Promise<GitObject | undefined> {
    this.#batches = this.#batches.filter(({ hasEnded }) => !hasEnded);
    if (this.#needsAnother) this.#batches.push(new BatchProcess(this.#folder));
    return this.#batches.reduce((least, each) => each.waiting < least.waiting ? each : least).read(name);
  }

  /** The reads under way are still answered. */
  close(): void {
    for (const batch of this.#batches.splice(0)) batch.close();
  }

  get #needsAnother(): boolean {
    const batches = this.#batches;
    if (batches.length === 0) return true;
    return batches[0].bytesRead >= SHARES_AFTER_BYTES && batches.every(({ waiting }) => waiting >= BUSY_READS) &&
      batches.length < Math.min(coreCount(), MAX_PROCESSES);
  }
}

/** One process, which answers in the order that it is asked. */
class BatchProcess {
  hasEnded = false;
  bytesRead = 0;
  readonly #git: RunningProgram;
  /** By their place in that order. */
  readonly #pending = new Map<number, PendingRead>();
  #asked = 0;
  #answered = 0;
  #unsent = "";

  constructor(folder: string) {
    this.#git = startGit(folder, ["cat-file", "--batch"], objectReader((object) => this.#answer(object)));
    this.#git.exit.then((exit) => this.#fail(failureOf(exit) ?? new DowseError("ESOURCE", "git ended early")));
    // Any git that works answers the empty name, which tells a broken repository from a broken first object.
    this.read("").catch(() => {});
  }

  get waiting(): number {
    return this.#pending.size;
  }

  read(name: string): Promise<GitObject | undefined> {
    if (this.#pending.size === 0) this.#git.setKeepsAlive(true);
    if (this.#unsent === "") queueMicrotask(() => this.#send());
    this.#unsent += `${name}\n`;
    return new Promise((resolve, reject) => this.#pending.set(this.#asked++, { resolve, reject }));
  }

  close(): void {
    this.#send();
    this.#git.endInput();
  }

  #send(): void {
    if (this.#unsent !== "") this.#git.write(this.#unsent);
    this.#unsent = "";
  }

  #answer(object: GitObject | undefined): void {
    this.#pending.get(this.#answered)?.resolve(object);
    this.#pending.delete(this.#answered);
    this.#answered++;
    this.bytesRead += object?.bytes.length ?? 0;
    // An idle git does not keep the process alive.
    if (this.#pending.size === 0) this.#git.setKeepsAlive(false);
  }

  #fail(error: DowseError): void {
    this.hasEnded = true;
    const later = this.#answered > 0 ? new Interrupted(error.code, "git ended early") : error;
    for (const [place, { reject }] of this.#pending) reject(place === this.#answered ? error : later);
    this.#pending.clear();
  }
}

/** Cuts the output into objects: each is a header line, that many bytes, and an LF. */
function objectReader(onObject: (object: GitObject | undefined) => void): (chunk: Uint8Array) => void {
  let header = "";
  let body: { id: string; bytes: Uint8Array; filled: number } | undefined;
  return (chunk) => {
    for (let at = 0; at < chunk.length;) {
      if (body) {
        const copied = Math.min(chunk.length - at, body.bytes.length - body.filled);
        body.bytes.set(chunk.subarray(at, at + copied), body.filled);
        at += copied;
        body.filled += copied;
        if (body.filled < body.bytes.length) return;
        onObject({ id: body.id, bytes: body.bytes.subarray(0, -1) });
        body = undefined;
        continue;
      }
      const end = chunk.indexOf(LF, at);
      header += toByteString(chunk, at, end < 0 ? chunk.length : end);
      if (end < 0) return;
      const [, id, size] = /^([\da-f]+) \w+ (\d+)$/.exec(header) ?? [];
      // A copy, since a cached view of the chunk would keep all of it alive.
      if (id) body = { id, bytes: new Uint8Array(Number(size) + 1), filled: 0 };
      else onObject(undefined);
      header = "";
      at = end + 1;
    }
  };
}
