// Work is written once, as a generator. On the disk it runs synchronously, which is several times cheaper than
// promises; on a remote source it yields what it waits for.

/** Yields a promise to be handed its value, or nothing to offer a pause. */
export type Steps<Result = void> = Generator<Promise<unknown> | undefined, Result, unknown>;

export type Awaitable<Value> = Value | Promise<Value>;

export function* wait<Value>(value: Awaitable<Value>): Steps<Value> {
  return value instanceof Promise ? (yield value) as Value : value;
}
