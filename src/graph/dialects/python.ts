// Python.
import type { ModuleTerm } from "../../syntax/relations.ts";
import { anyOf, byWord, type Dialect, type Library, type Yield } from "../dialect.ts";
import { baseNameOf, folderOf, foldersAbove, joined, nearestTo, type Project } from "../project.ts";
import type { Shape, Unit } from "../unit.ts";
import { ANYTHING, type Bound, foreign, type Module, type Value } from "../values.ts";
import { isFixtureParameter, NAMING } from "./python_naming.ts";

const STANDARD = anyOf(`__future__ abc argparse array ast asyncio atexit base64 binascii bisect builtins calendar codecs
  collections concurrent configparser contextlib contextvars copy csv ctypes dataclasses datetime
  decimal difflib email enum errno fnmatch fractions functools gc getpass gettext glob gzip hashlib
  heapq hmac html http importlib inspect io ipaddress itertools json keyword locale logging math
  mimetypes multiprocessing numbers operator os pathlib pickle pkgutil platform posixpath pprint
  queue random re secrets select shlex shutil signal socket sqlite3 ssl stat statistics string
  struct subprocess sys sysconfig tarfile tempfile textwrap threading time token tokenize tomllib
  traceback types typing typing_extensions unicodedata unittest urllib uuid warnings weakref xml
  zipfile zlib zoneinfo`);
/** What these give is whatever was stored or loaded. */
const LOADERS = anyOf(
  `importlib pickle unittest inspect types sys contextvars threading argparse functools weakref gc`,
);
export const MODULE_FILES: string[] = [".py", "/__init__.py", ".pyi", "/__init__.pyi"];

const LIBRARY: Library = {
  maps: anyOf(`dict Dict Mapping MutableMapping [dD]efault[dD]ict OrderedDict ChainMap Weak\\w+Dictionary
  MappingProxyType`),
  mapItems: "keys",
  wrappers: anyOf("Optional Final ClassVar Annotated Required NotRequired ReadOnly InitVar"),
  unions: anyOf("Union"),
  tuples: anyOf("tuple Tuple"),
  classes: anyOf("type Type"),
  selfTypes: anyOf("Self"),
  promises: anyOf("Awaitable Future Task"),
  primitives: anyOf("str bytes int float bool label"),
  dynamic: anyOf(`Any object ModuleType TypeVar Mock MagicMock getattr eval globals vars type __import__
  import_module modules Coroutine (?:Local|Object)Proxy (?:Simple)?LazyObject ForeignKey OneToOneField`),
  markers: anyOf("object ABC Generic Protocol"),
  universal: anyOf("__\\w+__"),
  methods: byWord<Yield>({
    value: "get pop popleft setdefault __next__",
    same: "copy union difference intersection",
    held: "__enter__ __aenter__",
    values: "values",
    keys: "keys",
    entries: "items",
  }),
  functions: byWord<Yield>({
    same: "copy deepcopy replace closing",
    items: "list set frozenset tuple sorted reversed iter deque",
    value: "next min max",
    numbered: "enumerate",
    zipped: "zip",
  }),
  trust(origin) {
    const [top] = origin.split(".");
    return origin === "" || (STANDARD.test(top) && !LOADERS.test(top)) ? "closed" : "none";
  },
};

export class Python implements Dialect {
  readonly library = LIBRARY;
  readonly naming = NAMING;
  readonly membersInScope = "in its body";
  readonly checksArity = true;
  readonly isStructural = true;
  readonly linearizesBases = true;
  readonly keywords = anyOf("match case type print exec");
  readonly passesModules = true;
  readonly operators = { call: "__call__", index: "__getitem__", each: "__iter__", construct: "__init__" };
  readonly #project: Project;
  readonly #tops = new Map<string, string[]>();

  constructor(project: Project) {
    this.#project = project;
  }

  async module([, specifier]: ModuleTerm, unit: Unit): Promise<Value[]> {
    const ids = await this.resolve(specifier, unit.path);
    if (ids.length > 0) return ids.map((id) => ({ is: "module", id, unit }));
    const isOurs = specifier[0] === "." || (await this.resolve(specifier.split(".")[0], unit.path)).length > 0;
    return [isOurs ? ANYTHING : foreign(specifier.slice(specifier.lastIndexOf(".") + 1), specifier)];
  }

  /** A module's id is its path, without `.py` or `/__init__.py`. */
  async resolve(written: string, from: string): Promise<string[]> {
    const specifier = written.replace(/\s+/g, "");
    const dots = specifier.search(/[^.]|$/);
    const path = specifier.slice(dots).replaceAll(".", "/");
    const roots = dots > 0 ? [folderOf(from) + "../".repeat(dots - 1)] : await this.#rootsOf(path.split("/")[0], from);
    const ids: string[] = [];
    for (const root of roots) if (await this.#exists(joined(root, path))) ids.push(joined(root, path));
    // The workspace may be a package's own folder.
    const inside = path.split("/").slice(1).join("/");
    const isInside = ids.length === 0 && dots === 0 && inside !== "" && !STANDARD.test(path.split("/")[0]) &&
      (await this.#project.paths()).has("__init__.py") && await this.#exists(inside);
    return isInside ? [inside] : ids;
  }

  async scopesOf({ id }: Module): Promise<Shape[]> {
    const paths = await this.#project.paths();
    const path = MODULE_FILES.map((end) => joined("", id + end)).find((each) => paths.has(each));
    const unit = path === undefined ? undefined : await this.#project.unit(path);
    return unit ? [{ unit, scope: 0 }] : [];
  }

  async implicitMember(module: Module, name: string): Promise<Value[]> {
    const id = joined("", `${module.id}/${name}`);
    return await this.#exists(id) ? [{ ...module, id }] : [];
  }

  links(found: Bound, definition: Bound): "maybe" | undefined {
    return isFixtureParameter(found, definition) ? "maybe" : undefined;
  }

  holds({ id }: Module, path: string): boolean {
    return MODULE_FILES.some((end) => joined("", id + end) === path);
  }

  wordsOfModule({ path }: Pick<Unit, "path">): Promise<string[]> {
    const name = baseNameOf(path).replace(/\.\w+$/, "");
    return Promise.resolve(name === "__init__" ? [baseNameOf(folderOf(path)), "from ."].filter(Boolean) : [name]);
  }

  /** The folders from which a top-level module is imported: one around the file, or else one that is no package. */
  async #rootsOf(top: string, from: string): Promise<string[]> {
    const paths = await this.#project.paths();
    const isRoot = (folder: string): boolean => !paths.has(`${folder}__init__.py`);
    const roots = this.#tops.get(top) ?? [
      ...new Set([
        ...MODULE_FILES.flatMap((end) => paths.endingIn(top + end).map((path) => path.slice(0, -(top + end).length))),
        ...paths.folders().flatMap((folder) => {
          const at = `/${folder}`.indexOf(`/${top}/`);
          return at >= 0 && /^(?:src\/)?$/.test(folder.slice(0, at)) &&
              paths.in(folder).some((path) => path.endsWith(".py"))
            ? folder.slice(0, at)
            : [];
        }),
      ]),
    ].filter(isRoot);
    this.#tops.set(top, roots);
    const around = foldersAbove(from).flatMap((folder) => [folder, `${folder}src/`, `${folder}lib/`]).find((each) =>
      roots.includes(each)
    );
    if (STANDARD.test(top)) return around === folderOf(from) ? [around] : [];
    return around === undefined ? nearestTo(from, roots) : [around];
  }

  async #exists(id: string): Promise<boolean> {
    const paths = await this.#project.paths();
    if (MODULE_FILES.some((end) => paths.has(joined("", id + end)))) return true;
    // A package needs no `__init__.py`.
    return id === "" || paths.in(`${id}/`).length > 0 || paths.folders().some((folder) => folder.startsWith(`${id}/`));
  }
}
