// Identifies a build of dowse, since two builds may have the same version.
import { entriesOf, statOf } from "../fs/disk.ts";
import { type FileStat, kindOfEntry, nameOfEntry } from "../fs/file_system.ts";
import { placeOfCode } from "../platform/own_program.ts";
import { RUNTIME } from "../platform/runtime.ts";
import { VERSION } from "../util/version.ts";

/** The version of the messages in protocol.ts. */
const PROTOCOL = 1;

export interface Build {
  id: string;
  /** When the build's files were last modified. */
  madeMs: number;
}

function statsUnder(path: string): FileStat[] {
  if (!path.endsWith("/")) return [statOf(path) ?? []].flat();
  return entriesOf(path).flatMap((entry) =>
    statsUnder(path + nameOfEntry(entry) + (kindOfEntry(entry) === "folder" ? "/" : ""))
  );
}

/** The build that is on disk now. A hard or symbolic link to a program counts as the same build. */
export function currentBuild(): Build {
  const place = placeOfCode();
  const stats = place.startsWith("/") ? statsUnder(place) : [];
  const sumOf = (field: "inode" | "size" | "modifiedMs"): number =>
    stats.reduce((sum, stat) => (sum + stat[field]) % 2 ** 48, 0);
  const code = stats.length > 0 ? [sumOf("inode"), sumOf("size"), sumOf("modifiedMs")] : [place];
  return {
    id: [PROTOCOL, VERSION, RUNTIME, ...code].join(" "),
    madeMs: Math.max(0, ...stats.map(({ modifiedMs }) => modifiedMs)),
  };
}
