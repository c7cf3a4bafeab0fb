// Paths as the core has them: absolute, with `/` on every system. A folder's ends in `/`.
// On Windows one starts with a drive in capitals, `C:/`, or with a share, `//server/share/`.
import { driveOf } from "../platform/windows.ts";
import { isAscii } from "../util/strings.ts";

export function isAbsolute(path: string): boolean {
  return path.startsWith("/") || driveOf(path) !== "";
}

/** With composed accents. */
export function composed(path: string): string {
  return isAscii(path) ? path : path.normalize();
}

/** The same for any two spellings that a disk which ignores case may take for one. */
export function caseless(path: string): string {
  if (isAscii(path)) return path.toUpperCase();
  // HFS+ and ext4 also skip characters that have no shape.
  return path.replace(/\p{Default_Ignorable_Code_Point}/gu, "").normalize("NFD").toLowerCase().toUpperCase()
    .normalize();
}

export function asFolder(path: string): string {
  return path.endsWith("/") ? path : `${path}/`;
}

export function splitPath(path: string): [folder: string, name: string] {
  const cut = path.lastIndexOf("/") + 1;
  return [path.slice(0, cut), path.slice(cut)];
}

/** The names of a path with `.` and `..` worked out. A leading `..` stays, unless the path is absolute. */
export function namesOf(path: string): string[] {
  const names: string[] = [];
  for (const name of path.split("/")) {
    if (name === "" || name === ".") continue;
    if (name !== "..") names.push(name);
    else if (names.length > 0 && names.at(-1) !== "..") names.pop();
    else if (!path.startsWith("/")) names.push(name);
  }
  return names;
}

/** The folders on the way to a path, from the top down. A folder's own path is among them. */
export function foldersOf(path: string): string[] {
  const folders: string[] = [];
  for (let slash = path.indexOf("/"); slash >= 0; slash = path.indexOf("/", slash + 1)) {
    folders.push(path.slice(0, slash + 1));
  }
  return folders;
}
