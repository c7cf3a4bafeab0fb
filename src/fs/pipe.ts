// Standard input and named pipes, which are searched as their lines come.
import { openPipe } from "../platform/stdio.ts";
import { disk } from "./disk.ts";
import type { FileSystem } from "./file_system.ts";

/** Whatever is opened in it is the pipe at `path`. `-` is standard input. */
export function pipeFileSystem(path: string): FileSystem {
  return { ...disk, open: () => ({ ...openPipe(path), isLive: true, size: () => 0 }) };
}
