// Node warns of a leak once a signal has eleven listeners, and a workspace's signal has one for each request under way.
// So each signal gets one listener, which calls the others.

interface Relay {
  callbacks: Set<() => void>;
  listener(): void;
}

const relays = new WeakMap<AbortSignal, Relay>();

/** Calls back when the signal fires, or at once if it has. Returns a function that stops listening. */
export function onAbort(signal: AbortSignal, callback: () => void): () => void {
  if (signal.aborted) {
    callback();
    return () => {};
  }
  const { callbacks, listener } = relays.get(signal) ?? newRelay(signal);
  const own = (): void => callback();
  callbacks.add(own);
  return () => {
    if (!callbacks.delete(own) || callbacks.size > 0) return;
    signal.removeEventListener("abort", listener);
    relays.delete(signal);
  };
}

function newRelay(signal: AbortSignal): Relay {
  const callbacks = new Set<() => void>();
  const relay = { callbacks, listener: () => callbacks.forEach((callback) => callback()) };
  signal.addEventListener("abort", relay.listener);
  relays.set(signal, relay);
  return relay;
}
