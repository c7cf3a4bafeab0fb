// The names of the files that dowse itself may leave in a workspace. No walk lists them.
import { type Entry, entryOf, kindOfEntry, nameOfEntry } from "./file_system.ts";

/** The part of the state folder that holds copies of files. */
export const COPIES_FOLDER = "copies.dowse";
const COPIES_ENTRY = entryOf(COPIES_FOLDER, "folder");

const WORK_FILE = /^\.dowse-[\da-f]{12}-([\da-f]{8}-\d+-[\da-f]{8})(\.new|\.old|\.list)?$/;

/** A lock has no ending. A file's next contents are `.new`, a deleted one is `.old`, and `.list` names folders. */
export type Ending = "" | ".new" | ".old" | ".list";

export function workFileName(writer: string, serial: number, ending: Ending): string {
  return `.dowse-${serial.toString(16).padStart(12, "0")}-${writer}${ending}`;
}

/** Returns undefined unless it is a lock or temporary file of an edit. */
export function workFileOf(entry: Entry): { name: string; writer: string; ending: Ending } | undefined {
  // The temporary file for a symbolic link is a link.
  const name = kindOfEntry(entry) === "link" ? nameOfEntry(entry) : entry;
  const match = name.startsWith(".dowse-") ? WORK_FILE.exec(name) : null;
  return match ? { name, writer: match[1], ending: (match[2] ?? "") as Ending } : undefined;
}

function isOwn(entry: Entry): boolean {
  return entry.charCodeAt(0) === 0x2e
    ? workFileOf(entry) !== undefined
    : entry.length === COPIES_ENTRY.length && entry === COPIES_ENTRY;
}

/** Returns the same array if it has none of them, which is nearly always. */
export function withoutOwnFiles(listing: Entry[]): Entry[] {
  return listing.some(isOwn) ? listing.filter((entry) => !isOwn(entry)) : listing;
}
