// Keeps facts by the content of their file, never by its path or time. Each part is one JSON text, which takes a
// tenth of the memory of its objects and crosses threads and sockets as it is.
import { LRUCache } from "lru-cache";
import type { Extent, Facts, ParseFault, ParseTask } from "./facts.ts";

export const MAX_CACHED_CHARS = 48 << 20;
/** What an entry costs beside its text. */
const ENTRY_CHARS = 160;

/** The JSON of one part of a file's facts, or of a fault that the same text would always meet. */
export type Encoded = string;

type Decoded = (Facts & { only?: Extent }) | ParseFault;

/** What a client asks of a process that keeps facts for others. */
export interface FactExchange {
  get?: string[];
  put?: [string, Encoded][];
}

export interface FactStore {
  /** Gives those that it has. */
  get(keys: string[]): Promise<[string, Encoded][]>;
  put(entries: [string, Encoded][]): Promise<void>;
}

export class FactCache {
  readonly #entries = new LRUCache<string, Encoded>({
    maxSize: MAX_CACHED_CHARS,
    sizeCalculation: (text) => text.length + ENTRY_CHARS,
  });

  static decode(parts: Encoded[]): Facts | ParseFault {
    return joined(parts.map((part) => JSON.parse(part)));
  }

  /** Returns undefined unless each part is known of the whole file, or was found for a task that asked no less. */
  factsFor(keys: string[], task: ParseTask): Facts | ParseFault | undefined {
    const entries = this.get(keys);
    if (entries.length < keys.length) return undefined;
    const parts = entries.map(([, text]): Decoded => JSON.parse(text));
    const covers = (part: Decoded): boolean => {
      if (typeof part === "string" || !part.only) return true;
      const { lines, parts } = part.only;
      const known = new Set(lines);
      return task.parts.every((each) => parts.includes(each)) &&
        (task.lines?.every((line) => known.has(line)) ?? false);
    };
    return parts.every(covers) ? joined(parts) : undefined;
  }

  hasAny(keys: string[]): boolean {
    return this.get(keys).length > 0;
  }

  get(keys: string[]): [string, Encoded][] {
    return keys.flatMap((key): [string, Encoded][] => {
      const text = this.#entries.get(key);
      return text === undefined ? [] : [[key, text]];
    });
  }

  add(entries: [string, Encoded][]): void {
    for (const [key, text] of entries) this.#entries.set(key, text);
  }
}

function joined(parts: Decoded[]): Facts | ParseFault {
  return parts.find((part) => typeof part === "string") ?? Object.assign({}, ...parts, { only: undefined });
}

/** One for each part. */
export function cacheKeysOf(language: string, { text, parts }: ParseTask): string[] {
  const content = `${language} ${text.length} ${hashOf(text)}`;
  return parts.map((part) => `${content} ${part}`);
}

/** 64 bits. The system's hashes would have to be loaded, and the text encoded, which takes longer than this does. */
function hashOf(text: string): string {
  let [low, high] = [0x2545f491, 0x4f6cdd1d];
  for (let at = 0; at < text.length; at += 2) {
    const pair = text.charCodeAt(at) | (at + 1 < text.length ? text.charCodeAt(at + 1) << 16 : 0);
    low = Math.imul(low ^ pair, 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high + low | 0, 0x85ebca77) ^ pair;
    high = high << 13 | high >>> 19;
  }
  return `${(low >>> 0).toString(36)}.${(high >>> 0).toString(36)}`;
}
