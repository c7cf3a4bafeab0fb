// Linux's queue of changes, read directly. The kernel queues an event before the writer's call returns, so once the
// queue is empty, every finished change in a watched folder has been heard of. `fs.watch` makes no such promise.
import { decodeUtf8 } from "../util/bytes.ts";
import { quietly } from "../util/errors.ts";
import { nativeReads } from "./files.ts";
import { AT_FDCWD, cString, isLocal, type Libc, libc, O_CLOEXEC, O_NONBLOCK } from "./libc.ts";

const IN = {
  MODIFY: 0x2,
  ATTRIB: 0x4,
  CLOSE_WRITE: 0x8,
  /** Moved from, moved to, created, deleted. */
  LISTING: 0x40 | 0x80 | 0x100 | 0x200,
  /** The watched folder itself was deleted or moved. */
  SELF: 0x400 | 0x800,
  Q_OVERFLOW: 0x4000,
  ONLYDIR: 0x1000000,
  DONT_FOLLOW: 0x2000000,
  ISDIR: 0x40000000,
};
const WATCHED = IN.MODIFY | IN.ATTRIB | IN.CLOSE_WRITE | IN.LISTING | IN.SELF | IN.ONLYDIR | IN.DONT_FOLLOW;
/** The layout of struct inotify_event. */
const [WATCH_AT, MASK_AT, LENGTH_AT, NAME_AT] = [0, 4, 12, 16];
const POLLPRI = 2;
const DEFAULT_MAX_WATCHES = 8192;

export interface Change {
  watch: number;
  /** Empty where it is the watched folder itself that changed, or that is no longer watched. */
  name: string;
  isFolder: boolean;
  /** The name came or went. */
  altersListing: boolean;
}

/** How many watches all of this user's programs may have. */
export function maxUserWatches(): number {
  const limit = quietly(() => decodeUtf8(nativeReads.readFile("/proc/sys/fs/inotify/max_user_watches")));
  return Number(limit) || DEFAULT_MAX_WATCHES;
}

export class Inotify {
  readonly #calls: Libc;
  readonly #queue: number;
  /** A struct pollfd of the table of mounts, which turns ready when that changes. A new mount sends no event. */
  readonly #mounts: Int32Array;
  readonly #events = new Uint8Array(64 * 1024);

  private constructor(calls: Libc, queue: number, mounts: number) {
    this.#calls = calls;
    this.#queue = queue;
    this.#mounts = Int32Array.of(mounts, POLLPRI);
  }

  /** Returns undefined where libc.ts cannot load the calls, or the user has no queue left. */
  static ifPossible(): Inotify | undefined {
    const calls = libc();
    if (!calls) return undefined;
    const queue = calls.inotifyInit(O_NONBLOCK | O_CLOEXEC);
    const mounts = calls.openat(AT_FDCWD, cString("/proc/self/mounts"), O_CLOEXEC);
    if (queue >= 0 && mounts >= 0) return new Inotify(calls, queue, mounts);
    for (const file of [queue, mounts]) if (file >= 0) calls.close(file);
    return undefined;
  }

  /** Other file systems do not tell of the writes that other machines make. */
  isOnLocalDisk(folder: string): boolean {
    const calls = this.#calls;
    const file = calls.openat(AT_FDCWD, cString(folder), calls.abi.O_DIRECTORY | O_CLOEXEC);
    if (file < 0) return false;
    const answer = isLocal(calls, file);
    calls.close(file);
    return answer;
  }

  /** Returns undefined if it cannot be watched. A folder that has two paths has one watch. */
  watch(folder: string): number | undefined {
    // With its last slash, a link would be followed.
    const watch = this.#calls.inotifyAddWatch(this.#queue, cString(folder.slice(0, -1)), WATCHED);
    return watch < 0 ? undefined : watch;
  }

  unwatch(watch: number): void {
    this.#calls.inotifyRemoveWatch(this.#queue, watch);
  }

  /** Empties the queue. Returns undefined if changes may have gone unheard: it overflowed, or something was mounted. */
  drain(maxChanges: number): Change[] | undefined {
    if (this.#calls.ppoll(new Uint8Array(this.#mounts.buffer), 1, new Uint8Array(16)) !== 0) return undefined;
    const events = this.#events;
    const view = new DataView(events.buffer);
    const changes: Change[] = [];
    for (let length; (length = this.#calls.read(this.#queue, events, events.length)) > 0;) {
      for (let at = 0, end = 0; at < length; at = end) {
        const mask = view.getUint32(at + MASK_AT, true);
        // A writer that never rests must not hold the reader for ever.
        if ((mask & IN.Q_OVERFLOW) !== 0 || changes.length >= maxChanges) return undefined;
        end = at + NAME_AT + view.getUint32(at + LENGTH_AT, true);
        changes.push({
          watch: view.getInt32(at + WATCH_AT, true),
          name: end > at + NAME_AT ? decodeUtf8(events, at + NAME_AT, events.indexOf(0, at + NAME_AT)) : "",
          isFolder: (mask & IN.ISDIR) !== 0,
          altersListing: (mask & IN.LISTING) !== 0,
        });
      }
    }
    return changes;
  }

  close(): void {
    this.#calls.close(this.#queue);
    this.#calls.close(this.#mounts[0]);
  }
}
