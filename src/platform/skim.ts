// Skimming reads files by their raw descriptors and passes over those that cannot match, with no allocation per file.
//
// It needs a local file system of Linux, on which a short read is known to be the last. linux_folder.ts makes the calls
// for Bun and Deno, and local_files.ts for Node.

/** A disk error also cuts a read short, but only at the end of a sector. */
const SECTOR_BYTES = 512;

/** Some files of a folder, from `next` to before `end`. */
export interface FileRun {
  readonly entries: string[];
  next: number;
  end: number;
}

/** Tells from a file's bytes, which are read into `window` chunk by chunk, that it needs no search. */
export interface Sieve {
  readonly window: Uint8Array;
  /** A larger file is never ruled out. */
  readonly maxBytes: number;
  /** Tests a file's first chunk. If that fills the window, each later chunk must pass `rulesOutNext` too. */
  rulesOut(length: number): boolean;
  rulesOutNext(length: number): boolean;
}

/** The calls on the files of one folder. Each gives a negative number if it fails. */
export interface RawFiles {
  openRaw(name: string): number;
  readRaw(file: number, window: Uint8Array): number;
  /** Returns the size of the file, which must be the one opened last. */
  sizeRaw(file: number): number;
  closeRaw(file: number): void;
}

/** An open file whose first read has been made. */
export interface Begun {
  file: number;
  got: number;
}

export function isLastRead(got: number, length: number): boolean {
  return got < length && got % SECTOR_BYTES !== 0;
}

/**
 * Moves `run.next` past the files that the sieve rules out. Returns the one at which it stops, with its first bytes in
 * the sieve's window; or undefined if that must be opened the ordinary way, which can also say why that fails.
 */
export function skim(files: RawFiles, run: FileRun, sieve: Sieve): Begun | undefined {
  const { entries } = run;
  const { window } = sieve;
  const { length } = window;
  for (; run.next < run.end; run.next++) {
    const file = files.openRaw(entries[run.next]);
    if (file < 0) return undefined;
    const got = files.readRaw(file, window);
    const isLarge = got === length && isWithin(files.sizeRaw(file), sieve.maxBytes);
    if (got >= 0 && !((isLarge || isLastRead(got, length)) && sieve.rulesOut(got))) return { file, got };
    const isRuledOut = got >= 0 && (!isLarge || rulesOutRest(files, file, sieve));
    files.closeRaw(file);
    if (!isRuledOut) return undefined;
    // A large file ends the run, so that the caller can check its deadline.
    if (isLarge) run.end = run.next + 1;
  }
  return undefined;
}

function isWithin(size: number, maxBytes: number): boolean {
  return size >= 0 && size <= maxBytes;
}

function rulesOutRest(files: RawFiles, file: number, sieve: Sieve): boolean {
  const { window } = sieve;
  for (let total = window.length;;) {
    const got = files.readRaw(file, window);
    if (got <= 0) return got === 0;
    if ((total += got) > sieve.maxBytes || !sieve.rulesOutNext(got)) return false;
    if (isLastRead(got, window.length)) return true;
  }
}
