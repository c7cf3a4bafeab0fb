// One way to start a thread and talk to it, over web workers and `node:worker_threads`.
import { messageOf } from "../util/errors.ts";
import { builtin, nodeProcess, RUNTIME } from "./runtime.ts";

export interface Thread {
  post(message: unknown): void;
  /** Whether the thread keeps the process alive. Missing where it always does. */
  hold?(held: boolean): void;
  end(): Promise<unknown>;
}

export interface ThreadEvents {
  onMessage(message: unknown): void;
  /** It could not start, or it died. */
  onLost(cause: string): void;
}

interface Port {
  postMessage(message: unknown): void;
  onmessage: ((event: { data: unknown }) => void) | null;
}

interface WebWorker extends Port {
  onerror: ((event: ErrorEvent) => void) | null;
  addEventListener(type: "close", listener: () => void): void;
  terminate(): void;
  ref?(): void;
  unref?(): void;
}

/** Bun's web workers start sooner than its Node ones, and only Deno's web workers load from an https address. */
function usesWebWorkers(): boolean {
  return RUNTIME === "bun" || (RUNTIME === "deno" && import.meta.url?.startsWith("http"));
}

export function startThread(url: URL, { onMessage, onLost }: ThreadEvents): Thread {
  if (usesWebWorkers()) {
    const worker = new Worker(url.href, { type: "module" }) as unknown as WebWorker;
    worker.onmessage = (event) => onMessage(event.data);
    worker.onerror = (event) => {
      event.preventDefault();
      onLost(event.message);
    };
    worker.addEventListener("close", () => onLost("it ended"));
    return {
      post: (message) => worker.postMessage(message),
      hold: worker.ref && ((held) => held ? worker.ref?.() : worker.unref?.()),
      end: () => Promise.resolve(worker.terminate()),
    };
  }
  // A thread inherits Node's flags, and would refuse to load a file under this one.
  const hasInputType = nodeProcess().execArgv.some((flag) => flag.startsWith("--input-type"));
  const worker = new (builtin("node:worker_threads").Worker)(url, hasInputType ? { execArgv: [] } : {});
  worker.on("message", onMessage).on("error", (error) => onLost(messageOf(error))).on("exit", () => onLost("it ended"));
  const loaded = new Promise((resolve) => worker.once("message", resolve).once("exit", resolve));
  return {
    post: (message) => worker.postMessage(message),
    hold: (held) => held ? worker.ref() : worker.unref(),
    async end() {
      worker.ref();
      // Node leaves open for good the files of the modules that a thread was loading when it was ended.
      if (RUNTIME === "node") await loaded;
      await worker.terminate();
    },
  };
}

/** Inside a thread: listens to the one that started it, and gives the way to answer. */
export function joinParent(onMessage: (message: unknown) => void): (message: unknown) => void {
  const port = usesWebWorkers() ? globalThis as unknown as Port : undefined;
  if (port) {
    port.onmessage = (event) => onMessage(event.data);
    return (message) => port.postMessage(message);
  }
  const parent = builtin("node:worker_threads").parentPort;
  if (!parent) throw new Error("this file is the entry point of a thread, and cannot be run by itself");
  parent.on("message", onMessage);
  return (message) => parent.postMessage(message);
}
