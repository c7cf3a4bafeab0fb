// Both functions unpack the zlib stream that `packed` starts with, and fail if it is damaged or longer than `size`.
import { builtin } from "./runtime.ts";

const MIN_CHUNK_BYTES = 64;

/** With room to spare, the result is made in one piece. */
function optionsFor(size: number): { chunkSize: number; maxOutputLength: number } {
  const room = Math.max(size + 1, MIN_CHUNK_BYTES);
  return { chunkSize: room, maxOutputLength: room };
}

function plain({ buffer, byteOffset, length }: Uint8Array): Uint8Array {
  return new Uint8Array(buffer, byteOffset, length);
}

export function inflate(packed: Uint8Array, size: number): Uint8Array {
  return plain(builtin("node:zlib").inflateSync(packed, optionsFor(size)));
}

/** On one of the runtime's own threads. */
export function inflateAsync(packed: Uint8Array, size: number): Promise<Uint8Array> {
  return new Promise((resolve, reject) =>
    builtin("node:zlib").inflate(
      packed,
      optionsFor(size),
      (error, bytes) => error ? reject(error) : resolve(plain(bytes)),
    )
  );
}
