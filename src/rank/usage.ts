// Estimates how many files use a definition or a file, from what mentions.ts reads and modules.ts resolves.
//
// A mention counts as far as it is likely to mean that definition: fully if the file imports the definition's own, and
// hardly or not at all if it only spells the same word. So `get` or `Error` does not win by being common.
import { splitPath } from "../fs/path.ts";
import { getOrInsert } from "../util/maps.ts";
import { isCompound, type Mentions } from "./mentions.ts";
import { isIndexFile, moduleNamesOf, Modules, type SourceFile } from "./modules.ts";

/**
 * How likely a rare word is to mean a definition whose file is not seen to be imported. Java and Go always import it,
 * JavaScript and Python may through a file that passes it on, and the other languages need no import.
 */
const IF_NOT_IMPORTED: Record<string, number> = { java: 0.02, go: 0.02, javascript: 0.3, python: 0.3, other: 0.6 };
/** Here the files of a folder see each other's definitions with no import. */
const SHARES_FOLDER = ["java", "go", "csharp", "swift", "php"];

interface User {
  file: SourceFile;
  folder: string;
  weight: number;
  imports: Set<SourceFile>;
  /** The folders whose index file it imports. Those pass on what the files below them define. */
  packages: string[];
  definitions: Set<string>;
}

export class Usage {
  readonly #modules = new Modules();
  /** By family, then by name. */
  readonly #users = new Map<string, Map<string, User[]>>();
  readonly #definerCounts = new Map<string, number>();
  readonly #importerCounts = new Map<SourceFile, number>();
  readonly #guessed = new Map<SourceFile, Set<string>>();

  /** Add every file that may be imported before the first user. */
  addFile(file: SourceFile): void {
    this.#modules.add(file);
  }

  addUser(file: SourceFile, { names, imports, definitions }: Mentions, weight: number): void {
    const imported = new Set(imports.flatMap((each) => this.#modules.resolve(each, file)));
    const packages = [...imported].flatMap(({ path }) => isIndexFile(path) ? splitPath(path)[0] : []);
    const user = { file, folder: splitPath(file.path)[0], weight, imports: imported, packages, definitions };
    const byName = getOrInsert(this.#users, file.family, () => new Map<string, User[]>());
    for (const name of names) {
      const users = byName.get(name);
      if (users) users.push(user);
      else byName.set(name, [user]);
    }
    for (const each of imported) this.#importerCounts.set(each, (this.#importerCounts.get(each) ?? 0) + weight);
    for (const name of weight >= 1 ? definitions : []) {
      const key = `${file.family} ${name}`;
      this.#definerCounts.set(key, (this.#definerCounts.get(key) ?? 0) + 1);
    }
    this.#guessed.set(file, definitions);
  }

  /** How many other files use the top-level definition `name` of a file. */
  ofName(file: SourceFile, name: string): number {
    const byName = this.#users.get(file.family);
    if (!byName) return 0;
    const [folder] = splitPath(file.path);
    const definers = this.#definerCounts.get(`${file.family} ${name}`) ?? 1;
    // How likely the word is to mean a definition at all, and not a local variable or a keyword.
    const rarity = isCompound(name) ? 1 : /^[A-Z]./.test(name) ? 0.7 : name.length < 3 ? 0.1 : 0.3;
    const ifUnrelated = rarity < 0.7
      ? 0
      : rarity ** 4 * (IF_NOT_IMPORTED[file.family] ?? IF_NOT_IMPORTED.other) / definers;
    const qualified = new Set(moduleNamesOf(file).slice(-2).flatMap((owner) => byName.get(`${owner}.${name}`) ?? []));
    let uses = 0;
    for (const user of new Set([...byName.get(name) ?? [], ...qualified])) {
      if (user.file === file || (user.definitions.has(name) && !qualified.has(user))) continue;
      const imports = user.imports.has(file);
      let share = ifUnrelated;
      if (qualified.has(user)) share = imports ? 1 : 1 / definers;
      else if (imports && file.family !== "go") share = Math.sqrt(rarity);
      else if (user.folder === folder && SHARES_FOLDER.includes(file.family)) share = rarity ** 2;
      else if (user.packages.some((each) => folder.startsWith(each))) share = rarity / definers;
      uses += share * user.weight;
    }
    return uses;
  }

  /** How much a file is used, given the uses of each of its definitions. By default those are guessed. */
  ofFile(file: SourceFile, uses = [...this.#guessed.get(file) ?? []].map((name) => this.ofName(file, name))): number {
    // An import in Go is of a whole folder, and says little of each file.
    const importers = (this.#importerCounts.get(file) ?? 0) * (file.family === "go" ? 0.05 : 1);
    return uses.toSorted((a, b) => b - a).slice(0, 4).reduce((sum, each, at) => sum + each / (1 + at), importers);
  }
}
