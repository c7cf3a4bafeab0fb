// Reads objects through one `git cat-file --batch`. Names go to its input, where none can pass for an option.
import { Buffer } from "node:buffer";
import { DowseError } from "../../util/errors.ts";
import { type Running, startGit } from "./process.ts";

const LF = 0x0a;

export interface GitObject {
  id: string;
  bytes: Uint8Array;
}

/** git died at an earlier object, so this one is worth asking for again. */
export class Interrupted extends DowseError {}

interface Wanted {
  resolve(object: GitObject | undefined): void;
  reject(error: Error): void;
}

/** Starts git when it is needed, and again if it has ended. */
export class CatFile {
  readonly #folder: string;
  #batch: Batch | undefined;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Nothing if git says that the repository has no such object. */
  read(name: string): Promise<GitObject | undefined> {
    if (!this.#batch || this.#batch.hasEnded) this.#batch = new Batch(this.#folder);
    return this.#batch.read(name);
  }

  /** The reads under way are still answered. */
  close(): void {
    this.#batch?.close();
    this.#batch = undefined;
  }
}

/** One process, which answers in the order that it is asked. */
class Batch {
  hasEnded = false;
  readonly #child: Running["child"];
  /** By their place in that order. */
  readonly #wanted = new Map<number, Wanted>();
  #asked = 0;
  #answered = 0;
  #unsent = "";

  constructor(folder: string) {
    const { child, failure } = startGit(folder, ["cat-file", "--batch"]);
    this.#child = child;
    child.stdout?.on("data", objectReader((object) => this.#answer(object)));
    failure.then((error) => this.#fail(error ?? new DowseError("ESOURCE", "git ended early")));
    // Any git that works answers the empty name, which tells a broken repository from a broken first object.
    this.read("").catch(() => {});
  }

  read(name: string): Promise<GitObject | undefined> {
    if (this.#wanted.size === 0 && this.#child.pid) hold(this.#child, true);
    if (this.#unsent === "") queueMicrotask(() => this.#send());
    this.#unsent += `${name}\n`;
    return new Promise((resolve, reject) => this.#wanted.set(this.#asked++, { resolve, reject }));
  }

  close(): void {
    this.#send();
    this.#child.stdin?.end();
  }

  #send(): void {
    if (this.#unsent !== "") this.#child.stdin?.write(this.#unsent);
    this.#unsent = "";
  }

  #answer(object: GitObject | undefined): void {
    this.#wanted.get(this.#answered)?.resolve(object);
    this.#wanted.delete(this.#answered++);
    if (this.#wanted.size === 0) hold(this.#child, false);
  }

  #fail(error: DowseError): void {
    this.hasEnded = true;
    const later = this.#answered > 0 ? new Interrupted(error.code, "git ended early") : error;
    for (const [place, { reject }] of this.#wanted) reject(place === this.#answered ? error : later);
    this.#wanted.clear();
  }
}

/** Cuts the output into objects: each is a header line, that many bytes, and an LF. */
function objectReader(onObject: (object: GitObject | undefined) => void): (chunk: Buffer) => void {
  let header = "";
  let body: { id: string; bytes: Buffer; filled: number } | undefined;
  return (chunk) => {
    for (let at = 0; at < chunk.length;) {
      if (body) {
        const copied = chunk.copy(body.bytes, body.filled, at);
        at += copied;
        body.filled += copied;
        if (body.filled < body.bytes.length) return;
        onObject({ id: body.id, bytes: body.bytes.subarray(0, -1) });
        body = undefined;
        continue;
      }
      const end = chunk.indexOf(LF, at);
      header += chunk.toString("latin1", at, end < 0 ? chunk.length : end);
      if (end < 0) return;
      const [, id, size] = /^([\da-f]+) \w+ (\d+)$/.exec(header) ?? [];
      // Not from the shared pool, all of which a cached blob would keep alive.
      if (id) body = { id, bytes: Buffer.allocUnsafeSlow(Number(size) + 1), filled: 0 };
      else onObject(undefined);
      header = "";
      at = end + 1;
    }
  };
}

/** An idle git does not keep the process alive. */
function hold(child: Running["child"], held: boolean): void {
  const handles = [child, child.stdin, child.stdout, child.stderr] as Partial<Pick<typeof child, "ref" | "unref">>[];
  for (const handle of handles) {
    if (held) handle?.ref?.();
    else handle?.unref?.();
  }
}
