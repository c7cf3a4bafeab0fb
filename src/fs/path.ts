// Paths as the core has them: absolute, with `/` on every system. A folder's ends in `/`.

export function asFolder(path: string): string {
  return path.endsWith("/") ? path : `${path}/`;
}

/** A file's folder, and its name. */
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
