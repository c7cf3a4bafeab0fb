// The part of linux_folder.ts that Node can have: on a local file system a short read is known to be the last.
import { quietly } from "../util/errors.ts";
import { NativeFile, nodeFs } from "./files.ts";
import { LOCAL_FILE_SYSTEMS } from "./libc.ts";
import { SECTOR_BYTES } from "./linux_folder.ts";
import { isSystem, RUNTIME } from "./runtime.ts";

class LocalFile extends NativeFile {
  #ended = false;

  override read(bytes: Uint8Array, at: number, length: number): number {
    if (this.#ended) return 0;
    const got = super.read(bytes, at, length);
    this.#ended = got < length && got % SECTOR_BYTES !== 0;
    return got;
  }
}

function isLocal(folder: string): boolean {
  return quietly(() => LOCAL_FILE_SYSTEMS.has(nodeFs().statfsSync(folder).type)) ?? false;
}

/** Returns undefined except on Node under Linux. */
export function localOpener(): ((folder: string, name: string) => NativeFile) | undefined {
  if (RUNTIME !== "node" || !isSystem("linux")) return undefined;
  let last = { folder: "", isLocal: false };
  return (folder, name) => {
    if (folder !== last.folder) last = { folder, isLocal: isLocal(folder) };
    return last.isLocal ? new LocalFile(folder + name) : new NativeFile(folder + name);
  };
}
