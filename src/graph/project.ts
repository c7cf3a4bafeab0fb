// The files of one request as the resolver sees them. Each is read and parsed only when something leads to it.
import { LRUCache } from "lru-cache";
import type { TextFile } from "../redact/text_file.ts";
import { FileSymbols } from "../symbols/file_symbols.ts";
import { languageOf } from "../syntax/languages/registry.ts";
import { groupedBy } from "../util/groups.ts";
import { linesSpelling } from "./spelling.ts";
import { type ParsedPart, Unit } from "./unit.ts";

/** Of source text. The objects of a parsed file take some ten times as much. */
const MAX_UNIT_CHARS = 12 << 20;
const MAX_TEXT_CHARS = 48 << 20;

/** What a tool provides, within its boundary and redaction. Paths are as answers show them. */
export interface SourceFiles {
  /** Every file that a search of the whole workspace would read, hidden ones too. */
  list(): Promise<string[]>;
  /** The files that hold one of the words, in path order. `paths` limits where they are sought. */
  search(words: string[], paths?: string[]): Promise<string[]>;
  /** The files with a line that a regular expression matches. */
  searchPattern(pattern: string): Promise<string[]>;
  /** Returns undefined if the file cannot be read as text, or the request has stopped. */
  read(path: string): Promise<TextFile | undefined>;
  /** Parses on all threads. With `onLines`, only the items on those lines need be parsed. */
  parse(files: { file: TextFile; onLines?: number[] }[]): Promise<(FileSymbols | undefined)[]>;
}

export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
}

export function baseNameOf(path: string): string {
  return path.slice(folderOf(path).length).replace(/\/$/, "");
}

/** A path from a folder, with `.` and `..` resolved. */
export function joined(folder: string, path: string): string {
  const names: string[] = [];
  for (const name of (folder + path).split("/")) {
    if (name === ".." && names.length > 0 && names.at(-1) !== "..") names.pop();
    else if (name !== "." && name !== "") names.push(name);
  }
  return (folder.startsWith("/") ? "/" : "") + names.join("/");
}

/** The folder of a path and those above it, nearest first. The root is `""`. */
export function foldersAbove(path: string): string[] {
  const folders = [folderOf(path)];
  while (folders[folders.length - 1].length > 1) folders.push(folderOf(folders[folders.length - 1]));
  return folders;
}

/** Those of the paths that share the most leading folders with `from`. */
export function nearestTo(from: string, paths: string[]): string[] {
  for (const folder of paths.length > 1 ? foldersAbove(from) : []) {
    const inside = paths.filter((path) => path.startsWith(folder));
    if (inside.length > 0) return inside;
  }
  return paths;
}

export class Paths {
  readonly all: string[];
  #set: Set<string> | undefined;
  #byName: Map<string, string[]> | undefined;
  #byFolder: Map<string, string[]> | undefined;

  constructor(all: string[]) {
    this.all = all;
  }

  has(path: string): boolean {
    return (this.#set ??= new Set(this.all)).has(path);
  }

  /** The paths whose last names are these. */
  endingIn(names: string): string[] {
    this.#byName ??= groupedBy(this.all, (path) => path.slice(path.lastIndexOf("/") + 1));
    return this.#byName.get(baseNameOf(names))?.filter((path) => `/${path}`.endsWith(`/${names}`)) ?? [];
  }

  /** The files right in a folder. */
  in(folder: string): string[] {
    return this.#folders().get(folder) ?? [];
  }

  /** Those that hold a file. */
  folders(): string[] {
    return [...this.#folders().keys()];
  }

  #folders(): Map<string, string[]> {
    return this.#byFolder ??= groupedBy(this.all, folderOf);
  }
}

export class Project {
  readonly sources: SourceFiles;
  #paths: Paths | undefined;
  readonly #files = new LRUCache<string, { file?: TextFile }>({
    maxSize: MAX_TEXT_CHARS,
    sizeCalculation: ({ file }) => 100 + (file?.unredacted.text.length ?? 0),
  });
  readonly #units = new LRUCache<string, { unit?: Unit }>({
    maxSize: MAX_UNIT_CHARS,
    sizeCalculation: ({ unit }) => 100 + (unit?.symbols.text.length ?? 0),
  });

  constructor(sources: SourceFiles) {
    this.sources = sources;
  }

  async paths(): Promise<Paths> {
    return this.#paths ??= new Paths(await this.sources.list());
  }

  async file(path: string): Promise<TextFile | undefined> {
    const known = this.#files.get(path) ?? { file: await this.sources.read(path) };
    this.#files.set(path, known);
    return known.file;
  }

  /** With its hidden parts, so it is only for parsing. It is empty if the file cannot be read. */
  async text(path: string): Promise<string> {
    return (await this.file(path))?.unredacted.text ?? "";
  }

  /** Only a file with no extension is read for this. */
  async languageOf(path: string): Promise<string | undefined> {
    return (languageOf(path, "") ?? (/\.\w+$/.test(path) ? undefined : languageOf(path, await this.text(path))))?.name;
  }

  /** Enough of a file to resolve what it declares. Returns undefined if it cannot be parsed. */
  async unit(path: string): Promise<Unit | undefined> {
    return (this.#units.get(path) ?? { unit: (await this.units([path]))[0] }).unit;
  }

  /** With `names`, enough of each file to resolve the places that spell them. With `"whole"`, all of it. */
  async units(paths: string[], names?: string[] | "whole"): Promise<(Unit | undefined)[]> {
    const units: (Unit | undefined)[] = [];
    const wanted: { at: number; file: TextFile; language: string; part?: ParsedPart; onLines?: number[] }[] = [];
    for (const [at, path] of paths.entries()) {
      const known = this.#units.get(path);
      const isEnough = known && (!known.unit || hasEnough(known.unit, names));
      units.push(isEnough ? known.unit : undefined);
      const file = isEnough ? undefined : await this.file(path);
      if (!file) continue;
      const { text } = file.unredacted;
      const language = languageOf(file.real, text)?.name ?? "";
      const part = names === "whole" ? undefined : partOf(language, names);
      wanted.push({ at, file, language, part, onLines: part && linesSpelling(part.names, text, language) });
    }
    for (const [each, symbols] of (await this.sources.parse(wanted)).entries()) {
      const { at, language, part } = wanted[each];
      units[at] = symbols && new Unit(paths[at], language, symbols, part);
      if (!part || part.hasHeads) this.#units.set(paths[at], { unit: units[at] });
    }
    return units;
  }

  /** For a file that is too large to parse, or that the parser failed on. */
  async unparsedUnit(path: string): Promise<Unit | undefined> {
    const [file, text] = [await this.file(path), await this.text(path)];
    const symbols = file && new FileSymbols(file.real, text, { unparsed: [0, text.length] }, file.redactor);
    return symbols && new Unit(path, languageOf(symbols.path, text)?.name ?? "", symbols);
  }

  /** Those of the files that spell the name, in a text that the pattern matches. */
  async unitsDeclaring(paths: Iterable<string>, name: string, declares: RegExp): Promise<Unit[]> {
    const likely: string[] = [];
    for (const path of paths) {
      const text = await this.text(path);
      if (text.includes(name) && declares.test(text)) likely.push(path);
    }
    return (await this.units(likely)).filter((unit) => unit !== undefined);
  }
}

/** An item of C can be resolved without the others of its file, and one of Java without their bodies. */
function partOf(language: string, names: string[] | undefined): ParsedPart | undefined {
  if (language === "java") return { names: names ?? [], hasHeads: true };
  return language === "c" && names ? { names, hasHeads: false } : undefined;
}

function hasEnough({ part }: Unit, names: string[] | "whole" = []): boolean {
  return !part || (names !== "whole" && names.every((name) => part.names.includes(name)));
}
