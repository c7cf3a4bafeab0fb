// Which files of C and C++ a file can see, found from their text without parsing them.
import { escapeRegex } from "../../pattern/syntax/quote.ts";
import { folderOf, joined, nearestTo, type Project } from "../project.ts";

export const HEADER = /\.(?:h|hh|hpp|hxx|h\+\+|inl|ipp|cuh)$/i;
const SOURCE = /\.(?:c|cc|cpp|cxx|c\+\+)$/i;
const INCLUDE = /^[ \t]*#[ \t]*include[ \t]*[<"]([^>"\n]+)/gm;
const TYPE_WITH_BODY = /\b(?:struct|union|class)\s+(?:[A-Z_]+\s+)?(?:\w+::)*(\w+)\s*(?:final\s*)?(?:\{|:(?!:))/g;
const NAMESPACE = /\bnamespace\s+([\w:]+)\s*\{/g;
/** In a larger workspace, a type that is only declared stays unknown: finding its body means reading every file. */
const MAX_FILES_SCANNED = 3000;

export class Headers {
  readonly #project: Project;
  readonly #includes = new Map<string, string[]>();
  /** By a name and then a header: whether its text looks as if it declared that. */
  readonly #declares = new Map<string, { pattern: RegExp; byHeader: Map<string, boolean> }>();
  readonly #namespaces = new Map<string, string[]>();
  #closure: { path: string; headers: string[] } | undefined;
  #bodies: Map<string, Set<string>> | undefined;

  constructor(project: Project) {
    this.#project = project;
  }

  /** The headers that a file includes directly. With no include path to go by, the nearest of that name is taken. */
  async includedBy(path: string): Promise<string[]> {
    const known = this.#includes.get(path);
    if (known) return known;
    const paths = await this.#project.paths();
    const includes = Array.from((await this.#project.text(path)).matchAll(INCLUDE), ([, name]) => {
      const beside = joined(folderOf(path), name);
      if (paths.has(beside) && beside !== path) return beside;
      const candidates = nearestTo(
        path,
        paths.endingIn(joined("", name).replace(/^(?:\.\.\/)+/, "")).filter((each) => each !== path),
      );
      const rankOf = (each: string): number => each.split("/").length - (each.includes("include/") ? 1.5 : 0);
      return candidates.reduce<string | undefined>(
        (best, each) => best === undefined || rankOf(each) < rankOf(best) ? each : best,
        undefined,
      );
    }).filter((each) => each !== undefined);
    this.#includes.set(path, includes);
    return includes;
  }

  /** The headers that a file includes, however indirectly, and that seem to declare the name. */
  async declaring(name: string, path: string): Promise<string[]> {
    const known = this.#declares.get(name) ?? { pattern: declarationOf(name), byHeader: new Map<string, boolean>() };
    this.#declares.set(name, known);
    const headers: string[] = [];
    for (const header of await this.#closureOf(path)) {
      if (!known.byHeader.has(header)) {
        const text = await this.#project.text(header);
        known.byHeader.set(header, text.includes(name) && known.pattern.test(text));
      }
      if (known.byHeader.get(header)) headers.push(header);
    }
    return headers;
  }

  /** Whether a file, or a header that it includes, opens a namespace of that name. */
  async haveNamespace(name: string, path: string): Promise<boolean> {
    for (const each of [path, ...await this.#closureOf(path)]) {
      const names = this.#namespaces.get(each) ??
        [...(await this.#project.text(each)).matchAll(NAMESPACE)].flatMap(([, names]) => names.split("::"));
      this.#namespaces.set(each, names);
      if (names.includes(name)) return true;
    }
    return false;
  }

  /** The files of the whole workspace that give a body to a struct, union or class of that name. */
  async definingType(name: string): Promise<string[]> {
    if (!this.#bodies) {
      const bodies = new Map<string, Set<string>>();
      const files = (await this.#project.paths()).all.filter((path) => HEADER.test(path) || SOURCE.test(path));
      for (const path of files.length > MAX_FILES_SCANNED ? [] : files) {
        for (const [, type] of (await this.#project.text(path)).matchAll(TYPE_WITH_BODY)) {
          bodies.set(type, (bodies.get(type) ?? new Set<string>()).add(path));
        }
      }
      this.#bodies = bodies;
    }
    return [...this.#bodies.get(name) ?? []];
  }

  async #closureOf(path: string): Promise<string[]> {
    if (this.#closure?.path === path) return this.#closure.headers;
    const seen = new Set([path]);
    for (const each of seen) {
      for (const header of this.#includes.get(each) ?? await this.includedBy(each)) seen.add(header);
    }
    return (this.#closure = { path, headers: [...seen].slice(1) }).headers;
  }
}

/** The name is not indented, or follows a word or a mark that declares, or stands alone in a list. */
function declarationOf(name: string): RegExp {
  const word = `${escapeRegex(name)}\\b`;
  return new RegExp(
    `\\b(?:struct|union|enum|class|namespace)\\s+(?:\\w+\\s+)?${word}\\s*(?:[{:=]|final)|#\\s*define\\s+${word}|` +
      `^(?![\\s#/*]).*(?<!struct |union |enum )\\b${word}\\s*[(;=[,)]|` +
      `^\\s+(?:using |typedef .*|\\w.*[ *&](?=${word}\\())${word}|^\\s*${word}\\s*(?:[=,]|$)`,
    "m",
  );
}
