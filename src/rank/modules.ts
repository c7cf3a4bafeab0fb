// Guesses which files an import means, from paths alone. ../graph/ resolves imports exactly, at the cost of parsing.
import { namesOf, splitPath } from "../fs/path.ts";
import { getOrInsert } from "../util/maps.ts";
import { stemOf } from "./file_names.ts";

export interface SourceFile {
  path: string;
  family: string;
}

interface Module {
  file: SourceFile;
  /** The names by which an import reaches it, its own last. */
  names: string[];
}

/** Names that stand for the importer's own project. */
const OWN_ROOTS = /^(crate|super|self|[@~#$]\w{0,3})$/;

/** Whether importing a file's folder imports that file. */
export function isIndexFile(path: string): boolean {
  return /(^|\/)(index\.\w+|mod\.(rs|ts)|lib\.rs|__init__\.pyi?|init\.lua)$/.test(path);
}

/** The names by which an import reaches a file. In Go those are its folder's. */
export function moduleNamesOf({ path, family }: SourceFile): string[] {
  const [folder, name] = splitPath(path);
  return comparable([...folder.split("/"), ...family === "go" || isIndexFile(path) ? [] : [stemOf(name)]]);
}

function comparable(names: string[]): string[] {
  return names.filter((name) => name !== "" && name !== "src").map((name) => name.replaceAll("-", "_"));
}

export function sharedLength(a: ArrayLike<string>, b: ArrayLike<string>): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

export class Modules {
  readonly #byName = new Map<string, Module[]>();
  readonly #pythonPackages = new Set<string>();
  readonly #resolved = new Map<string, SourceFile[]>();

  add(file: SourceFile): void {
    const names = moduleNamesOf(file);
    getOrInsert(this.#byName, `${file.family} ${names.at(-1) ?? ""}`, () => []).push({ file, names });
    if (file.path.endsWith("__init__.py")) this.#pythonPackages.add(splitPath(file.path)[0]);
  }

  resolve(imported: string, { path, family }: SourceFile): SourceFile[] {
    const [folder] = splitPath(path);
    return getOrInsert(this.#resolved, `${family} ${folder} ${imported}`, () => {
      const isRelative = imported.startsWith(".");
      const spelled = namesOf(isRelative ? folder + imported : imported);
      const names = comparable(spelled.filter((name) => !OWN_ROOTS.test(name)));
      if (names.length > 0) names.push(stemOf(names.pop() ?? ""));
      if (names.at(-1) === "index") names.pop();
      const isHeader = family === "c" && !/\.c\w*$/.test(imported);
      // The last names may be those of definitions, as in `use crate::de::Error`.
      const fewest = family === "rust" || family === "java" ? Math.max(1, names.length - 2) : names.length;
      for (let count = names.length; count >= fewest; count--) {
        const found = this.#nearest(names.slice(0, count), { family, folder, isRelative, isHeader });
        if (found.length > 0) return found;
      }
      // A workspace's crate `grep_matcher` is often in the folder `matcher`.
      const crate = family === "rust" ? /_(\w+)$/.exec(names[0] ?? "")?.[1] : undefined;
      const found = crate ? this.#nearest([crate], { family, folder, isRelative, isHeader }) : [];
      return found.filter(({ path }) => path.endsWith("/lib.rs"));
    });
  }

  #nearest(
    wanted: string[],
    { family, folder, isRelative, isHeader }: {
      family: string;
      folder: string;
      isRelative: boolean;
      isHeader: boolean;
    },
  ): SourceFile[] {
    const backwards = wanted.toReversed();
    let best = { fit: 0, files: [] as SourceFile[] };
    for (const { file, names } of this.#byName.get(`${family} ${backwards[0] ?? ""}`) ?? []) {
      const same = sharedLength(backwards, names.toReversed());
      if (isHeader && /\.c\w*$/.test(file.path)) continue;
      if (isRelative && (same < wanted.length || same < names.length)) continue;
      // `std::fmt` is not the project's own `fmt`, but `@scope/core` is its `packages/core`.
      const isPackage = wanted[0]?.startsWith("@") && isIndexFile(file.path);
      if (same < Math.min(2, wanted.length, names.length) && !names.includes(backwards[1]) && !isPackage) continue;
      if (!isRelative && wanted.length === 1 && this.#needsLongerName(file)) continue;
      const fit = 1 + same * 10_000 + sharedLength(folder, file.path) * 10 + 1 / (1 + names.length);
      if (fit > best.fit) best = { fit, files: [file] };
      else if (fit === best.fit || (family === "go" && isBeside(file, best.files[0]))) best.files.push(file);
    }
    return best.files;
  }

  /** Whether an import of its name alone means another module, such as the standard library's. */
  #needsLongerName(file: SourceFile): boolean {
    if (file.family === "go") return true;
    if (file.family === "javascript") return !isIndexFile(file.path);
    return file.family === "python" && this.#pythonPackages.has(splitPath(file.path.replace(/\/__init__.*/, ""))[0]);
  }
}

export function isBeside(a: SourceFile, b: SourceFile): boolean {
  return splitPath(a.path)[0] === splitPath(b.path)[0];
}
