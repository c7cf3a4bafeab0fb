interface Entry<Key, Value> {
  key: Key;
  value: Value;
  weight: number;
  older?: Entry<Key, Value>;
  newer?: Entry<Key, Value>;
}

/** A map that forgets its least recently used entries once their weights pass `capacity`. */
export class Lru<Key, Value> {
  // A Map's own order would do, but finding its first entry takes longer the more have been deleted.
  readonly #entries = new Map<Key, Entry<Key, Value>>();
  readonly #capacity: number;
  readonly #weigh: (value: Value, key: Key) => number;
  #oldest: Entry<Key, Value> | undefined;
  #newest: Entry<Key, Value> | undefined;
  #weight = 0;

  constructor(capacity: number, weigh: (value: Value, key: Key) => number = () => 1) {
    this.#capacity = capacity;
    this.#weigh = weigh;
  }

  get(key: Key): Value | undefined {
    const entry = this.#entries.get(key);
    if (!entry) return undefined;
    this.#unlink(entry);
    this.#append(entry);
    return entry.value;
  }

  /** A value that alone is over the capacity is not kept. */
  set(key: Key, value: Value): Value {
    this.delete(key);
    const entry = { key, value, weight: this.#weigh(value, key) };
    if (entry.weight > this.#capacity) return value;
    this.#entries.set(key, entry);
    this.#append(entry);
    while (this.#oldest && this.#weight > this.#capacity) this.delete(this.#oldest.key);
    return value;
  }

  delete(key: Key): void {
    const entry = this.#entries.get(key);
    if (!entry) return;
    this.#entries.delete(key);
    this.#unlink(entry);
  }

  #append(entry: Entry<Key, Value>): void {
    entry.older = this.#newest;
    entry.newer = undefined;
    if (this.#newest) this.#newest.newer = entry;
    this.#oldest ??= entry;
    this.#newest = entry;
    this.#weight += entry.weight;
  }

  #unlink({ older, newer, weight }: Entry<Key, Value>): void {
    if (older) older.newer = newer;
    else this.#oldest = newer;
    if (newer) newer.older = older;
    else this.#newest = older;
    this.#weight -= weight;
  }
}
