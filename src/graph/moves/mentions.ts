// Finds text that names a path, or a module of Python, that a move or deletion outdates.
import { escapeRegex } from "../../pattern/syntax/quote.ts";
import type { Span } from "../../syntax/facts.ts";
import { isRelative } from "../dialects/node_modules.ts";
import { baseNameOf, folderOf, foldersAbove, joined, type Paths } from "../project.ts";
import type { Importer } from "./finding.ts";
import { type Relocation, stemOf } from "./relocation.ts";

const NOT_IN_PATH = String.raw`\s"'\x60<>(){}[\],;:=|*!?#&\\`;
const BUILT = /\.(?:[cm]?js|jsx|d\.[cm]?ts)$/;
const MANIFEST = /(?:^|\/)(?:package|jsr|deno)\.jsonc?$/;
const LISTS_PACKAGES = /(?:^|\/)(?:(?:package|deno|lerna)\.jsonc?|pnpm-workspace\.yaml)$/;
const FROM_IMPORT = /\bfrom ([\w.]+) import \(?([\w, ]+)/g;

export interface MentionSettings {
  relocation: Relocation;
  before: Paths;
  /** The dotted names of Python's modules that no longer hold. */
  modules: Set<string>;
}

export class Mentions {
  readonly #relocation: Relocation;
  readonly #paths: Paths;
  readonly #folders: Set<string>;
  readonly #modules: Set<string>;
  /** The last name of each old path, with and without its extension. */
  readonly #names = new Set<string>();
  /** The moved files, by their path without its extension. */
  readonly #byStem = new Map<string, string>();
  /** The ends of old paths that are no ends of the new ones, nor of any file that stays. */
  readonly #endings = new Set<string>();
  /** The folders that a package leaves, so that `packages/*` in a list of workspaces no longer covers it. */
  readonly #leftByPackage = new Set<string>();
  readonly #token: RegExp;

  constructor({ relocation, before, modules }: MentionSettings) {
    this.#relocation = relocation;
    this.#paths = before;
    this.#folders = new Set(before.folders().flatMap((folder) => foldersAbove(`${folder}_`)));
    this.#modules = modules;
    const odd = new Set<string>();
    for (const { from, to, isFolder } of relocation.moves) {
      const names = from.split("/");
      this.#names.add(baseNameOf(from));
      if (to && folderOf(to) !== folderOf(from) && before.has(`${from}/package.json`)) {
        this.#leftByPackage.add(folderOf(from));
      }
      if (!isFolder) {
        this.#names.add(stemOf(baseNameOf(from)));
        this.#byStem.set(stemOf(from), from);
      }
      for (const [at, name] of names.entries()) {
        if (new RegExp(`[${NOT_IN_PATH}]`).test(name)) odd.add(escapeRegex(name));
        const ending = names.slice(at).join("/");
        const isLast = at === names.length - 1;
        if (`/${to}`.endsWith(`/${ending}`) || (isLast && (isFolder || stemOf(name) === name))) continue;
        if (!isFolder && before.endingIn(ending).some((other) => !relocation.moveOf(other))) continue;
        this.#endings.add(ending);
        if (!isFolder && !isLast) this.#endings.add(stemOf(ending));
      }
    }
    this.#token = new RegExp(`(?:${[...odd, `[^${NOT_IN_PATH}]`].join("|")}){1,500}`, "g");
  }

  /** What a mention may spell in place of an old name: a glob that covered it, or its form in a URL. */
  get words(): string[] {
    const encoded = [...this.#names].map(encodeURI).filter((name) => !this.#names.has(name));
    return [
      ...encoded,
      ...[...this.#leftByPackage].flatMap((folder) => folder ? `${baseNameOf(folder.slice(0, -1))}/*` : []),
    ];
  }

  /** `isProse` says where a dotted name is text, and not code whose imports were followed. */
  *in(importer: Importer, isProse: (at: number) => boolean): Generator<Span, void> {
    const { path, newPath, text } = importer;
    for (const { 0: match, index: from } of text.matchAll(this.#token)) {
      const written = match === ".." ? match : match.replace(/(?<![./])\.+$/, "");
      const to = from + written.length;
      const token = this.#decoded(written);
      if (
        text[to] === "*" && LISTS_PACKAGES.test(path) && this.#leftByPackage.has(`${joined(folderOf(path), token)}/`)
      ) {
        yield { from, to };
        continue;
      }
      const mayMatch = path !== newPath || token.split("/").some((name) => this.#isName(name));
      const isPath = /\/|.\.\w+$/.test(token) ||
        ((this.#names.has(token) || token === "..") && standsAlone(text, from, to));
      if (mayMatch && isPath && !/^\.?\/*$/.test(token) && this.namesOldPath(token, importer)) yield { from, to };
      else if (this.#modules.size > 0 && this.#namesOldModule(token, text, from) && isProse(from)) yield { from, to };
    }
    for (const { 0: whole, 1: parent, 2: names, index } of this.#modules.size > 0 ? text.matchAll(FROM_IMPORT) : []) {
      const isOld = names.split(/[ ,]+/).some((name) => this.#modules.has(`${parent}.${name}`));
      if (isOld && isProse(index)) yield { from: index, to: index + whole.length };
    }
  }

  /** A path may count from the file's folder or from any above it, and may start with a variable or a URL. */
  namesOldPath(token: string, { path, newPath }: Importer): boolean {
    const relocation = this.#relocation;
    // A package's `__all__` lists its modules by their bare names.
    const mayBeStem = token.includes("/") || baseNameOf(path) === "__init__.py";
    const own = token[0] === "/" ? undefined : this.#meaningOf(folderOf(path), token, mayBeStem);
    if (own !== undefined) {
      const place = relocation.placeOf(own);
      const now = joined(folderOf(newPath), token);
      const isWhole = own === joined(folderOf(path), token);
      if (place !== undefined && (isWhole ? now === place : now.replace(BUILT, "") === stemOf(place))) return false;
      return place !== own || isRelative(token) || this.#paths.has(own);
    }
    const names = token.split("/").filter((name) => !/^\.{0,2}$/.test(name));
    const bases = [...foldersAbove(path), ...MANIFEST.test(path) ? [`${folderOf(path)}src/`] : []];
    for (let at = 0; at < names.length; at++) {
      const rest = names.slice(at).join("/");
      // In `other/lib`, the last name alone proves nothing.
      if (at > 0 && at === names.length - 1 && stemOf(rest) === rest && !/[$@~]/.test(names[at - 1])) break;
      // A route such as `/users` is a path only from the root, or in an ignore file.
      const isRoute = token[0] === "/" && names.length === 1;
      for (const base of isRoute ? [/ignore$/.test(path) ? folderOf(path) : ""] : bases) {
        const meant = this.#meaningOf(base, rest, token.includes("/"));
        if (meant !== undefined && relocation.moveOf(meant)) return !this.#holdsAfter(meant, base + rest, rest);
        if (meant !== undefined && at === 0) return false;
      }
      if (isRelative(token) || (at > 0 && at === names.length - 1)) continue;
      const starts = names.slice(at).map((_, end) => names.slice(at, at + end + 1).join("/"));
      if (starts.some((start) => this.#endings.has(start) || this.#endings.has(start.replace(BUILT, "")))) return true;
    }
    return false;
  }

  /** A link writes `my file` as `my%20file`, unless the `%` is part of the name. */
  #decoded(token: string): string {
    if (!token.includes("%") || token.split("/").some((name) => name.includes("%") && this.#isName(name))) return token;
    try {
      return decodeURI(token);
    } catch {
      return token;
    }
  }

  #isName(name: string): boolean {
    return this.#names.has(name) || this.#names.has(name.replace(BUILT, ""));
  }

  /** The file or folder at a path, which may lack its extension or have that of the built file. */
  #meaningOf(base: string, written: string, mayBeStem: boolean): string | undefined {
    const path = joined(base, written);
    if (this.#paths.has(path) || this.#folders.has(path && `${path}/`)) return path;
    // What does not exist counts only if the text itself spells the folder that moves.
    const move = this.#relocation.moveOf(path);
    if (move && !base.startsWith(`${move.from}/`)) return path;
    return mayBeStem ? this.#byStem.get(path.replace(BUILT, "")) : undefined;
  }

  /** A path without its extension still holds if only the extension changes. */
  #holdsAfter(meant: string, spelled: string, rest: string): boolean {
    const place = this.#relocation.placeOf(meant);
    return place !== undefined && meant !== spelled && stemOf(rest) === rest && stemOf(place) === spelled;
  }

  #namesOldModule(token: string, text: string, at: number): boolean {
    const name = token.replace(/^~/, "");
    for (let end = name.length; end > 0; end = name.lastIndexOf(".", end - 1)) {
      const start = name.slice(0, end);
      if (!this.#modules.has(start)) continue;
      // A single word is a module's name only where the text around it says so.
      const [before, after] = [
        text.slice(Math.max(0, at - 12), at),
        text.slice(at + token.length, at + token.length + 2),
      ];
      return start.includes(".") || /(?:\bimport|-m|module::) $/.test(before) ||
        (/\bfrom $/.test(before) && (after === " i" || end < name.length)) ||
        (/["'`~]$/.test(before) && (end < name.length || /^:\w/.test(after)));
    }
    return false;
  }
}

/** Whether a word is all of a string, a list's item or a setting's value, and so may be a path. */
function standsAlone(text: string, from: number, to: number): boolean {
  const [before, after] = [text.slice(Math.max(0, from - 40), from), text.slice(to, to + 2)];
  if (/["'`]$/.test(before)) return after[0] === before.at(-1);
  return (from === 0 || /(?:\n[ \t]*(?:- )?|[:=] ?|\bcd )$/.test(before)) && /^(?:\r?\n|$)/.test(after);
}
