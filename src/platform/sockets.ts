// Unix domain sockets, for one request and its reply on each connection.
import type { Socket } from "node:net";
import { builtin } from "./runtime.ts";

/** That of macOS and the BSDs; Linux allows 107. Some runtimes cut a longer path short without a word. */
export const MAX_SOCKET_PATH_BYTES = 103;

export interface Listener {
  onData(chunk: Uint8Array): void;
  /** It could not connect, or the other side has gone. This may be called twice. */
  onEnd(): void;
}

interface BunSocket {
  write(bytes: Uint8Array): number;
  terminate(): void;
}

const { Bun } = globalThis as { Bun?: { connect(options: object): Promise<BunSocket> } };

/** Connects and sends the bytes. Returns a function that closes the connection. */
export function send(path: string, bytes: Uint8Array, { onData, onEnd }: Listener): () => void {
  if (!Bun) {
    const socket = builtin("node:net").connect(path).on("data", onData).on("error", onEnd).on("close", onEnd);
    socket.write(bytes);
    return () => void socket.destroy();
  }
  // Loading `node:net` would take the executable 4 ms more.
  const write = (socket: BunSocket): void => {
    if (bytes.length > 0) bytes = bytes.subarray(Math.max(0, socket.write(bytes)));
  };
  const data = (_: BunSocket, chunk: Uint8Array): void => onData(chunk);
  const socket = Bun.connect({ unix: path, socket: { open: write, drain: write, data, close: onEnd, error: onEnd } });
  socket.catch(onEnd);
  return () => void socket.then((open) => open.terminate(), () => {});
}

export interface Connection {
  readonly isOpen: boolean;
  write(text: string): void;
  /** Settles once the text has been handed over, or cannot be. */
  end(text: string): Promise<void>;
}

export interface ServerLimits {
  maxConnections: number;
  /** A connection is cut once it has sent more than this, or has lasted this long. */
  maxBytes: number;
  maxMs: number;
}

/** Calls `onLine` with each connection's first line. Returns a function that closes them all and stops. */
export async function listen(
  path: string,
  limits: ServerLimits,
  onLine: (line: string, connection: Connection) => void,
): Promise<() => void> {
  const sockets = new Set<Socket>();
  const server = builtin("node:net").createServer((socket) => {
    socket.on("error", () => socket.destroy());
    if (sockets.size >= limits.maxConnections) return void socket.destroy();
    sockets.add(socket);
    const timer = setTimeout(() => socket.destroy(), limits.maxMs);
    socket.on("close", () => {
      clearTimeout(timer);
      sockets.delete(socket);
    });
    readLine(socket, limits.maxBytes, (line) => onLine(line, connectionOf(socket)));
  });
  await new Promise<void>((resolve, reject) => server.on("error", reject).listen(path, resolve));
  return () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
}

function readLine(socket: Socket, maxBytes: number, onLine: (line: string) => void): void {
  const decoder = new TextDecoder();
  let line: string | undefined = "";
  let bytes = 0;
  socket.on("data", (chunk: Uint8Array) => {
    bytes += chunk.length;
    if (bytes > maxBytes) return void socket.destroy();
    if (line === undefined) return;
    const end = chunk.indexOf(0x0a);
    line += decoder.decode(end < 0 ? chunk : chunk.subarray(0, end), { stream: true });
    if (end < 0) return;
    onLine(line);
    line = undefined;
  });
}

function connectionOf(socket: Socket): Connection {
  return {
    get isOpen(): boolean {
      return socket.writable;
    },
    write(text) {
      if (socket.writable) socket.write(text);
    },
    end: (text) =>
      new Promise((resolve) => {
        if (socket.writable) socket.once("close", () => resolve()).end(text, resolve);
        else resolve();
      }),
  };
}
