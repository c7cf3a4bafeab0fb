import { fromBase64 } from "../util/bytes.ts";
import { PADDING_BYTES, PAGE_BYTES } from "./kernel_layout.ts";
import { KERNELS } from "./kernels.generated.ts";
import type { Prefilter } from "./prefilter.ts";
import { LF } from "./syntax/char_set.ts";

export { TEXT_START } from "./kernel_layout.ts";

const MAX_IDLE_BYTES = 2 << 20;
const MAX_IDLE_ARENAS = 4;

interface Kernels {
  memory: WebAssembly.Memory;
  findPair(from: number, to: number): number;
  findNibbles(from: number, to: number): number;
  findLowNibbles(from: number, to: number): number;
  runLanes(a: number, b: number, c: number, d: number, length: number): number;
  markGrams(from: number, to: number, mask: number): void;
  packGrams(length: number): number;
  findByte(from: number, to: number, byte: number): number;
  lineStart(floor: number, at: number): number;
  countLines(from: number, to: number): number;
  countControls(from: number, to: number): number;
}

let compiled: WebAssembly.Module | undefined;
const idle: Arena[] = [];

/** WebAssembly memory that files are read straight into, with the SIMD kernels that search it. */
export class Arena {
  /** All of the memory, in two views that are replaced when it grows. */
  bytes: Uint8Array;
  words: Int32Array;
  readonly kernels: Kernels;

  private constructor() {
    compiled ??= new WebAssembly.Module(fromBase64(KERNELS) as BufferSource);
    this.kernels = new WebAssembly.Instance(compiled).exports as unknown as Kernels;
    this.bytes = new Uint8Array(this.kernels.memory.buffer);
    this.words = new Int32Array(this.kernels.memory.buffer);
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

  /** Loads the prefilter's tables and gives its search: a place in the first literal, or `to`. */
  load(prefilter: Prefilter): (from: number, to: number) => number {
    this.bytes.set(prefilter.tables);
    return this.kernels[prefilter.kernel];
  }

  /** The first LF from `at` on, or `to`. */
  lineEnd(at: number, to: number): number {
    return this.kernels.findByte(at, to, LF);
  }
}
