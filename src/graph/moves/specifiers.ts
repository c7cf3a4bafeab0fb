// Spells a specifier of JavaScript anew, in the style that it had, for a file that moves or imports one that does.
import { printable } from "../../util/strings.ts";
import { type InWorkspace, isRelative, NodeModules, starOf } from "../dialects/node_modules.ts";
import { baseNameOf, folderOf, foldersAbove, joined, type Paths } from "../project.ts";
import type { Finding, Importer, Trees } from "./finding.ts";
import { parentOf, relativePath, type Relocation, stemOf } from "./relocation.ts";

/** The extensions that every tool lets a specifier leave out. */
const IMPLIED = /\.[jt]sx?$/;
/** SvelteKit and React Router generate these beside each route, wherever it is. */
const BESIDE_ANY_FILE = /^\.\/[$+]types\b/;

/** `text` is the new specifier of one that is rewritten. */
export type Respelled = Pick<Finding, "kind" | "target" | "why"> & { text?: string };

const JAVASCRIPT = /\.[cm]?jsx?$/;
const SOUND: Respelled = { kind: "sound" };

export class Specifiers {
  readonly before: NodeModules;
  readonly #after: NodeModules;
  readonly #relocation: Relocation;
  readonly #paths: { before: Paths; after: Paths };

  constructor({ before, after, relocation }: Trees, paths: { before: Paths; after: Paths }) {
    this.#paths = paths;
    this.before = new NodeModules(before);
    this.#after = new NodeModules(after);
    this.#relocation = relocation;
  }

  /** Returns undefined if it cannot be told what the specifier means. */
  async ofModule(specifier: string, importer: Importer): Promise<Respelled | undefined> {
    const { path, newPath } = importer;
    const old = await this.before.resolve(specifier, path);
    const now = await this.#pathAfter(specifier, newPath);
    if (old && "origin" in old) return SOUND;
    if (now !== undefined && (!old || importer.isFresh(specifier))) return SOUND;
    if (!old) {
      if (!isRelative(specifier)) return undefined;
      // The target is ignored or not built yet, but the way to it is known.
      return BESIDE_ANY_FILE.test(specifier) ? SOUND : this.ofPath(specifier, importer);
    }
    const target = old.path;
    // JavaScript runs the very file that it names, even if a TypeScript source lies beside that.
    const exact = joined(folderOf(path), specifier);
    if (exact !== target && JAVASCRIPT.test(path) && isRelative(specifier) && this.#paths.before.has(exact)) {
      return this.ofPath(specifier, importer);
    }
    const place = this.#relocation.placeOf(target);
    if (place === undefined) {
      if (now === undefined) return { kind: "broken", target };
      // A file that the request puts in the deleted one's place is meant to be imported.
      return this.#paths.before.has(now) ? { kind: "broken", target, why: `it now means ${printable(now)}` } : SOUND;
    }
    if (now === place && (!omitsExtension(specifier, target) || mayOmitExtension(target, place))) return SOUND;
    if (old.aliasTarget !== undefined && place !== target && this.#leadsToOldPlace(old.aliasTarget)) {
      return { kind: "left", target, why: "its alias is defined by the old path" };
    }
    for (const text of await this.#candidates(specifier, old, place, newPath)) {
      const found = await this.#after.resolve(text, newPath);
      if (found && "path" in found && found.path === place && (!found.isUnexported || old.isUnexported)) {
        return { kind: "rewritten", target, text };
      }
    }
    const why = old.isPackage ? "its package does not export the new path" : "no specifier leads to the new path";
    return { kind: "left", target, why };
  }

  /** For a path that is taken as it is written, from the importer's folder. */
  ofPath(written: string, { path, newPath }: Importer): Respelled {
    const target = joined(folderOf(path), written);
    const place = this.#relocation.placeOf(target);
    if (place === undefined) return { kind: "broken", target };
    if (joined(folderOf(newPath), written) === place) return SOUND;
    const text = relativePath(folderOf(newPath), place) + (written.endsWith("/") ? "/" : "");
    return { kind: "rewritten", target, text: isRelative(written) ? text : text.replace(/^\.\/(?=.)/, "") };
  }

  /** For a specifier of which only the start is known. The folder that it names is followed if it moves whole. */
  ofStart(start: string, importer: Importer): Respelled {
    const folder = start.slice(0, start.lastIndexOf("/") + 1);
    const respelled = this.ofPath(folder, importer);
    const reach = `${joined(folderOf(importer.path), folder)}/${start.slice(folder.length)}`.replace(/^\//, "");
    const inside = this.#relocation.moves.find(({ from, to }) => from.startsWith(reach) && to !== undefined);
    if (inside && respelled.kind !== "broken") {
      return { kind: "left", target: inside.from, why: "it is computed, and may mean a file that moved" };
    }
    return respelled.text === undefined
      ? respelled
      : { ...respelled, text: respelled.text + start.slice(folder.length) };
  }

  async #pathAfter(specifier: string, from: string): Promise<string | undefined> {
    const found = await this.#after.resolve(specifier, from);
    return found && "path" in found ? found.path : undefined;
  }

  /** Such an alias is one line to mend, and its users then keep their style. */
  #leadsToOldPlace(aliasTarget: string): boolean {
    return !aliasTarget.includes("*") || this.#relocation.moveOf(joined("", aliasTarget.split("*")[0])) !== undefined;
  }

  /** The specifiers that may lead to `place`, those most like the old one first. */
  async #candidates(specifier: string, old: InWorkspace, place: string, from: string): Promise<string[]> {
    const spellings = spellingsOf(specifier, old.path, place);
    const folderPlace = this.#relocation.placeOf(parentOf(old.path));
    // A folder may be imported by the `main` of its package.json.
    if (namesFolder(specifier, old.path) && folderPlace !== undefined) spellings.unshift(folderPlace);
    const relative = spellings.map((path) => {
      const text = relativePath(folderOf(from), path);
      return specifier.endsWith("/") && path === parentOf(place) ? `${text}/` : text;
    });
    if (isRelative(specifier)) return relative;
    const sameStart = startsOf(specifier, old.path).flatMap(([start, folder]) =>
      spellings.flatMap((path) => `${path}/`.startsWith(folder) ? `${start}${path.slice(folder.length)}` : [])
    ).map((text) => text.replace(/\/$/, "")).filter((text) => !/^[@~#]?$/.test(text));
    if (old.isPackage) {
      const own = this.#packageOf(from);
      const entersOwn = own === this.#packageOf(place) && own !== this.#packageOf(old.path);
      return entersOwn ? relative : sameStart;
    }
    // Node follows a `#` import when it runs, which it does not do for an alias of the compiler.
    const aliases = (await this.#after.aliasesOf(from)).filter(({ pattern }) =>
      pattern !== "*" && (specifier[0] !== "#" || pattern[0] === "#")
    );
    const otherAliases = spellings.flatMap((path) =>
      aliases.flatMap(({ pattern, targets }) =>
        targets.flatMap((target) => starOf(target, path) ?? []).map((star) => pattern.replace("*", () => star))
      )
    );
    return [...sameStart, ...otherAliases, ...relative];
  }

  /** The folder of the nearest package.json after the move. */
  #packageOf(path: string): string | undefined {
    return foldersAbove(path).find((folder) => this.#paths.after.has(`${folder}package.json`));
  }
}

function lastNameOf(specifier: string): string {
  return specifier.slice(specifier.lastIndexOf("/") + 1);
}

function hasBuiltExtension(specifier: string, target: string): boolean {
  return /\.[cm]?jsx?$/.test(specifier) && stemOf(lastNameOf(specifier)) === stemOf(baseNameOf(target));
}

function omitsExtension(specifier: string, target: string): boolean {
  return lastNameOf(specifier) !== baseNameOf(target) && !hasBuiltExtension(specifier, target);
}

function mayOmitExtension(target: string, place: string): boolean {
  return IMPLIED.test(place) || place.slice(stemOf(place).length) === target.slice(stemOf(target).length);
}

function namesFolder(specifier: string, target: string): boolean {
  return omitsExtension(specifier, target) && lastNameOf(specifier) !== stemOf(baseNameOf(target));
}

/** The name of the file that TypeScript builds. Whether JSX is kept shows only in the old specifier. */
function builtNameOf(path: string, specifier: string): string {
  if (path.endsWith(".tsx") && specifier.endsWith(".jsx")) return `${stemOf(path)}.jsx`;
  return path.replace(/(?:\.d)?\.([cm]?)tsx?$/, ".$1js");
}

/** The new path, with its extension and `index` written as the specifier wrote those of the old one. */
function spellingsOf(specifier: string, target: string, place: string): string[] {
  if (lastNameOf(specifier) === baseNameOf(target)) return [place];
  const built = builtNameOf(place, specifier);
  if (hasBuiltExtension(specifier, target) || !mayOmitExtension(target, place)) return [built];
  const asFolder = stemOf(baseNameOf(place)) === "index" && lastNameOf(specifier) !== "index";
  return [...asFolder ? [parentOf(place)] : [], stemOf(place), built];
}

/** Each start of an aliased specifier with the folder that it stands for, the longest first. */
function startsOf(specifier: string, target: string): [start: string, folder: string][] {
  const isFolder = namesFolder(specifier, target);
  const names = specifier.replace(/\/$/, "").split("/");
  const folders = (isFolder ? parentOf(target) : target).split("/");
  const starts: [string, string][] = [];
  const asStart = (parts: string[]): string => parts.map((name) => `${name}/`).join("");
  for (let isLast = true; names.length > 0; isLast = false) {
    if (names.pop() !== folders.pop() && (isFolder || !isLast)) break;
    starts.push([asStart(names), asStart(folders)]);
  }
  return starts;
}
