// Which module a name of Python means before a move, and what it is called afterwards. A module's id is its path
// without `.py` or `/__init__.py`.
import { anyOf } from "../dialect.ts";
import { MODULE_FILES, Python } from "../dialects/python.ts";
import { folderOf, foldersAbove, joined, type Paths } from "../project.ts";
import type { Importer, Trees } from "./finding.ts";
import { statementsOf } from "./python_statements.ts";

const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg"];
const IDENTIFIER = /^[\p{L}_][\p{L}\p{N}\p{M}_]*$/u;
const KEYWORDS = anyOf(`False None True and as assert async await break class continue def del elif else except finally
  for from global if import in is lambda nonlocal not or pass raise return try while with yield`);

/** A module as an import names it. */
export interface Named {
  id: string;
  written: string;
  /** The folder from which an absolute name counts. Undefined for a relative one. */
  root: string | undefined;
  /** False if the name may as well mean an installed package. */
  isSure: boolean;
}

export function idOfFile(path: string): string | undefined {
  return /\.pyi?$/.test(path) ? path.replace(/(?:(?:^|\/)__init__)?\.pyi?$/, "") : undefined;
}

export function childOf(id: string, name: string): string {
  return joined("", `${id}/${name.replaceAll(".", "/")}`);
}

export class PythonModules {
  readonly #trees: Trees;
  readonly #dialect: Python;
  readonly #before: Paths;
  readonly #after: Paths;
  readonly #folders: Set<string>;
  /** The name of the package that the workspace's own folder is, if it is one. */
  readonly #ownPackage: string | undefined;
  readonly #submodules = new Map<string, boolean>();

  constructor(trees: Trees, { before, after, rootName }: { before: Paths; after: Paths; rootName: string }) {
    this.#trees = trees;
    this.#dialect = new Python(trees.before);
    this.#before = before;
    this.#after = after;
    this.#folders = new Set(before.all.filter((path) => /\.pyi?$/.test(path)).flatMap(foldersAbove));
    this.#ownPackage = before.has("__init__.py") ? rootName : undefined;
  }

  /** Returns undefined for a module outside the workspace. The end of the name may be one that has no source. */
  async resolve(written: string, from: string): Promise<Named | undefined> {
    if (written[0] === ".") return { id: relativeId(written, from), written, root: undefined, isSure: true };
    const names = written.split(".");
    for (let count = names.length; count > 0; count--) {
      const path = names.slice(0, count).join("/");
      const ids = (await this.#dialect.resolve(path.replaceAll("/", "."), from)).filter((id) =>
        `/${id}`.endsWith(`/${path}`)
      );
      const id = ids.find((each) => this.placeOf(each) !== each) ?? ids[0];
      if (id === undefined) continue;
      const root = id.slice(0, -path.length);
      const isNear = from.startsWith(root.replace(/(?<![^/])(?:src|lib)\/$/, ""));
      const isPackage = count === names.length && this.#before.has(`${root}${names[0]}/__init__.py`);
      // A folder with no `__init__.py` loses to an installed package of its name, which may have the rest.
      if (count < names.length && !this.fileOf(id) && !this.#trees.relocation.moveOf(id)) return undefined;
      const isSure = ids.length === 1 && (isNear || isPackage || this.#isProjectRoot(root, this.#before));
      return { id: root + names.join("/"), written, root, isSure };
    }
    return names[0] === this.#ownPackage
      ? { id: names.slice(1).join("/"), written, root: "", isSure: true }
      : undefined;
  }

  fileOf(id: string, paths: Paths = this.#before): string | undefined {
    return MODULE_FILES.map((end) => joined("", id + end)).find((path) => paths.has(path));
  }

  exists(id: string): boolean {
    return this.fileOf(id) !== undefined || this.#folders.has(id && `${id}/`);
  }

  /** Whether a relative name leads to a module from the importer's new place. */
  existsAfter(written: string, { newPath }: Importer): boolean {
    return this.fileOf(relativeId(written, newPath), this.#after) !== undefined;
  }

  /** The module's new id. Returns undefined if it is no module any more. */
  placeOf(id: string): string | undefined {
    const file = this.fileOf(id);
    const place = this.#trees.relocation.placeOf(file ?? id);
    const moved = place === undefined || file === undefined ? place : idOfFile(place);
    // Another file may take a deleted one's place, but a stub cannot be run.
    return moved ?? (this.fileOf(id, this.#after)?.endsWith(".py") ? id : undefined);
  }

  /** Whether the module moves with `imports: false`. */
  keepsImports(id: string): boolean {
    return this.#trees.relocation.moveOf(this.fileOf(id) ?? id)?.rewrites === false;
  }

  /** Whether a package's member is its submodule, and not something of that name that `__init__.py` defines. */
  async isSubmodule(parent: string, name: string): Promise<boolean> {
    const id = childOf(parent, name);
    if (!this.exists(id)) return false;
    if (!this.#submodules.has(id)) this.#submodules.set(id, !await this.#defines(parent, name));
    return this.#submodules.get(id) === true;
  }

  /**
   * The name of the module at `place`, relative if `old` was and still can be. It is empty for the folder from which
   * names count, and undefined if the path has a name that Python cannot import.
   */
  nameOf(place: string, old: Named, importer: Importer): string | undefined {
    const name = (old.root === undefined ? this.#relativeName(place, old, importer) : undefined) ??
      this.#absoluteName(place, old, importer);
    // A dot in a file's name would be read as a package.
    const hasDot = /\.[^/]*$/.test(place);
    return name === old.written || (isImportable(name) && !hasDot) ? name : undefined;
  }

  /** Whether the importer found the module only because both lay in one folder, as scripts do, and now has left it. */
  losesSightOf({ id, root }: Named, { path, newPath }: Importer): boolean {
    return root === folderOf(path) && !this.#isProjectRoot(root, this.#before) &&
      !/(?:^|\/)(?:src|lib)\/$/.test(root) &&
      folderOf(newPath) !== root && this.placeOf(id) === id;
  }

  /** The dotted name by which text elsewhere would mention a module. */
  usualNameOf(id: string, state: "before" | "after"): string {
    return this.#dotted(id, this.#usualRootOf(id, state === "before" ? this.#before : this.#after));
  }

  async #defines(parent: string, name: string): Promise<boolean> {
    const path = this.fileOf(parent);
    const unit = path === undefined ? undefined : await this.#trees.edited.unit(path);
    if (!unit) return false;
    const ownImports = new Set<number>();
    for (const { module, items } of statementsOf(unit)) {
      if (!module || (await this.resolve(module.name, unit.path))?.id !== parent) continue;
      for (const { imported, alias } of items) if (imported.name === name) ownImports.add((alias ?? imported).from);
    }
    return unit.bindingsNamed(name).some(({ scope, at }) => scope === 0 && !ownImports.has(at));
  }

  #relativeName(place: string, { id, written }: Named, { path, newPath }: Importer): string | undefined {
    const isPackage = (folder: string, paths: Paths): boolean =>
      foldersAbove(`${folder}_`).some((each) => paths.has(`${each}__init__.py`));
    const mayBePackage = (folder: string): boolean =>
      !this.#isProjectRoot(folder, this.#after) && !/(?:^|\/)src\/$/.test(folder);
    const start = relativeId(written.replace(/[^.].*/, ""), newPath);
    const staysInPackage = isPackage(start && `${start}/`, this.#after) || mayBePackage(start && `${start}/`);
    if (relativeId(written, newPath) === place && (staysInPackage || (path === newPath && id === place))) {
      return written;
    }
    const folders = foldersAbove(newPath);
    const level = folders.findIndex((folder) => `${place}/`.startsWith(folder));
    const shared = folders[level];
    const isInPackage = isPackage(shared, this.#before) || isPackage(shared, this.#after);
    if (!isInPackage && (isPackage(folderOf(path), this.#before) || !mayBePackage(shared))) {
      return undefined;
    }
    return ".".repeat(level + 1) + place.slice(shared.length).replaceAll("/", ".");
  }

  #absoluteName(place: string, { id, root, written }: Named, { path, newPath }: Importer): string {
    if (root === undefined) return this.usualNameOf(place, "after");
    if (place === id) return written;
    const holds = (folder: string, module: string): boolean => `${module}/`.startsWith(folder);
    const movedRoot = root && `${this.#trees.relocation.placeOf(root.slice(0, -1))}/`;
    if (movedRoot !== root && holds(movedRoot, place)) return this.#dotted(place, movedRoot);
    // Scripts that move together still find each other in their own folder.
    const beside = folderOf(newPath);
    const staysBeside = root === folderOf(path) && beside !== root && place === childOf(beside, written);
    if (staysBeside && !this.#after.has(`${beside}__init__.py`)) return written;
    const entered = foldersAbove(place).find((each) => !holds(each, id) && this.#isProjectRoot(each, this.#after));
    return this.#dotted(place, entered ?? (holds(root, place) ? root : this.#usualRootOf(place, this.#after)));
  }

  #dotted(id: string, root: string): string {
    const names = id.slice(root.length).split("/");
    return [...root === "" && this.#ownPackage ? [this.#ownPackage] : [], ...names].filter(Boolean).join(".");
  }

  #usualRootOf(id: string, paths: Paths): string {
    const isSource = (folder: string): boolean => /(?:^|\/)src\/$/.test(folder) && !paths.has(`${folder}__init__.py`);
    return foldersAbove(`${id}/_`).find((each) => this.#isProjectRoot(each, paths) || isSource(each)) ?? "";
  }

  /** The workspace, a folder with a manifest, or the `src` beside a manifest. */
  #isProjectRoot(folder: string, paths: Paths): boolean {
    const hasManifest = (each: string): boolean => MANIFESTS.some((name) => paths.has(each + name));
    if (folder === "") return true;
    if (paths.has(`${folder}__init__.py`)) return false;
    return hasManifest(folder) || (/(?:^|\/)src\/$/.test(folder) && hasManifest(folderOf(folder)));
  }
}

export function isImportable(name: string): boolean {
  const rest = name.replace(/^\.+/, "");
  return rest === "" || rest.split(".").every((each) => IDENTIFIER.test(each) && !KEYWORDS.test(each));
}

function relativeId(written: string, from: string): string {
  const dots = written.search(/[^.]|$/);
  return childOf(joined(folderOf(from), "../".repeat(dots - 1)), written.slice(dots));
}
