import { fromBase64 } from "../util/bytes.ts";
import { PADDING_BYTES, PAGE_BYTES, WORD_TABLES_AT } from "./kernel_layout.ts";
import { KERNELS, RELAXED_KERNELS } from "./kernels.generated.ts";
import type { Prefilter } from "./prefilter.ts";
import { LF } from "./syntax/char_set.ts";

export { TEXT_START } from "./kernel_layout.ts";

const MAX_IDLE_BYTES = 2 << 20;
const MAX_IDLE_ARENAS = 4;
const FIRST_STEP_BYTES = 256;

/** A prefilter's search: a place in the first literal, or `to`. */
export type FindLiteral = (from: number, to: number) => number;

interface Kernels {
  memory: WebAssembly.Memory;
  findPair(from: number, to: number): number;
  findNibbles(from: number, to: number): number;
  findLowNibbles(from: number, to: number): number;
  findRun(from: number, to: number): number;
  findWords(from: number, to: number): number;
  markParts(from: number, to: number): number;
  runLanes(a: number, b: number, c: number, d: number, length: number): number;
  markGrams(from: number, to: number, mask: number): void;
  packGrams(length: number): number;
  findByte(from: number, to: number, byte: number): number;
  lineStart(floor: number, at: number): number;
  countLines(from: number, to: number): number;
  countControls(from: number, to: number): number;
}

let compiled: WebAssembly.Module | undefined;
let relaxed: WebAssembly.Module | undefined;
const idle: Arena[] = [];

/** For a runtime that compiles WebAssembly only when it is imported. scripts/rollup.config.js writes the call. */
export function useCompiledKernels(kernels: WebAssembly.Module): void {
  compiled = kernels;
}

/** With relaxed SIMD, which Node 20 lacks, a search for several literals takes about half the time. */
function compileKernels(): WebAssembly.Module {
  try {
    return relaxed = new WebAssembly.Module(fromBase64(RELAXED_KERNELS) as BufferSource);
  } catch {
    return new WebAssembly.Module(fromBase64(KERNELS) as BufferSource);
  }
}

/** WebAssembly memory that files are read straight into, with the SIMD kernels that search it. */
export class Arena {
  /** All of the memory, in two views that are replaced when it grows. */
  bytes: Uint8Array;
  words: Int32Array;
  readonly kernels: Kernels;

  private constructor() {
    compiled ??= compileKernels();
    this.kernels = new WebAssembly.Instance(compiled).exports as unknown as Kernels;
    this.bytes = new Uint8Array(this.kernels.memory.buffer);
    this.words = new Int32Array(this.kernels.memory.buffer);
  }

  get isRelaxed(): boolean {
    return compiled === relaxed;
  }

  static take(): Arena {
    return idle.pop() ?? new Arena();
  }

  /** Memory cannot shrink, so an arena that a long line has grown is left to the collector. */
  release(): void {
    if (this.bytes.length <= MAX_IDLE_BYTES && idle.length < MAX_IDLE_ARENAS) idle.push(this);
  }

  /** Makes room for text up to `end`, keeping what is there. */
  reserve(end: number): void {
    const missing = end + PADDING_BYTES - this.bytes.length;
    if (missing <= 0) return;
    this.kernels.memory.grow(Math.ceil(missing / PAGE_BYTES));
    this.bytes = new Uint8Array(this.kernels.memory.buffer);
    this.words = new Int32Array(this.kernels.memory.buffer);
  }

  /** Loads the prefilter's tables and gives its search. */
  load({ kernel, tables, rest }: Prefilter): FindLiteral {
    this.bytes.set(tables, kernel === "findWords" ? WORD_TABLES_AT : 0);
    return rest ? firstOfBoth(this.load(rest), this.kernels[kernel]) : this.kernels[kernel];
  }

  /** The first LF from `at` on, or `to`. */
  lineEnd(at: number, to: number): number {
    return this.kernels.findByte(at, to, LF);
  }
}

/** It goes by steps that double, so that neither search reads far past what the other finds. */
function firstOfBoth(one: FindLiteral, other: FindLiteral): FindLiteral {
  return (from, to) => {
    for (let at = from, length = FIRST_STEP_BYTES; at < to; length *= 2) {
      const stop = Math.min(at + length, to);
      at = other(at, one(at, stop));
      if (at < stop) return at;
    }
    return to;
  };
}
