// Finds the imports of a Python file that a move affects, and the dotted names that go through them.
import type { Span } from "../../syntax/facts.ts";
import type { Binding } from "../../syntax/relations.ts";
import { groupedBy } from "../../util/groups.ts";
import { baseNameOf } from "../project.ts";
import type { Unit } from "../unit.ts";
import { type Finding, type Importer, isInCode, type TextEdit } from "./finding.ts";
import { childOf, isImportable, type Named, type PythonModules } from "./python_modules.ts";
import { addedAfter, type Item, NAME, type Statement, statementsOf, withoutItems } from "./python_statements.ts";
import { parentOf } from "./relocation.ts";

/** The calls that take a module's dotted name as a string. */
const BY_STRING = new RegExp(
  String.raw`\b(?:patch(?:\.dict|\.multiple)?|import_module|find_spec|importorskip|monkeypatch\.(?:set|del)attr)` +
    String.raw`\(\s{0,200}(?:target=|name=)?(["'])(?<name>\.*${NAME}(?:\.${NAME})*)\1`,
  "dgu",
);
const MEMBER = new RegExp(String.raw`[\s\\]{0,200}\.[\s\\]{0,200}(${NAME})`, "uy");

/** Where an import leads now: a name, or what keeps it from having one. */
type Outcome = { name: string } | Pick<Finding, "kind" | "why">;

/** A name that an import binds to a module, and the places that read it. */
interface Bound {
  statement: Statement;
  item: Item;
  /** What the name means: for `import a.b`, that is `a`. */
  module: Named;
  binding: Binding | undefined;
  uses: ModulePath[];
}

/** The start of a dotted name, as far as it names modules. */
interface ModulePath extends Span {
  module: Named;
}

export class PythonImports {
  readonly #importer: Importer;
  readonly #unit: Unit;
  readonly #modules: PythonModules;
  readonly #findings: Finding[] = [];
  readonly #bound: Bound[] = [];

  constructor(importer: Importer, unit: Unit, modules: PythonModules) {
    this.#importer = importer;
    this.#unit = unit;
    this.#modules = modules;
  }

  async findings(): Promise<Finding[]> {
    const statements = statementsOf(this.#unit);
    for (const statement of statements) {
      if (statement.module) await this.#fromImport(statement, statement.module.name);
      else for (const item of statement.items) await this.#plainImport(statement, item);
    }
    await this.#findUses(statements);
    const isDotted = ({ statement, item }: Bound): boolean => !statement.module && !item.alias;
    const dotted = this.#bound.filter(isDotted);
    const tops = new Set(dotted.map(({ item }) => item.from));
    for (const group of groupedBy(dotted, ({ module, binding }) => `${binding?.scope} ${module.written}`).values()) {
      this.#dottedImports(group, tops);
    }
    for (const bound of this.#bound) if (!isDotted(bound)) this.#usesThroughAlias(bound);
    await this.#namesInStrings();
    return this.#findings;
  }

  #outcomeOf(module: Named, place = this.#modules.placeOf(module.id)): Outcome {
    if (place === undefined) return { kind: "broken" };
    const name = this.#modules.nameOf(place, module, this.#importer);
    if (name !== module.written && this.#modules.keepsImports(module.id)) return { kind: "mention" };
    if (name === undefined) return { kind: "left", why: "the new path is no name that Python can import" };
    if (name !== module.written && !module.isSure) return { kind: "left", why: "it may mean another module" };
    if (this.#modules.losesSightOf(module, this.#importer)) {
      return { kind: "left", why: "the module is no longer in the file's folder" };
    }
    return { name };
  }

  #add(span: Span, { id }: Named, finding: Pick<Finding, "kind" | "why" | "edits">): void {
    this.#findings.push({ ...finding, from: span.from, to: span.to, target: this.#modules.fileOf(id) ?? id });
  }

  #addEdits(span: Span, module: Named, edits: TextEdit[]): void {
    const changes = edits.filter(({ from, to, text }) => this.#importer.text.slice(from, to) !== text);
    this.#add(span, module, changes.length > 0 ? { kind: "rewritten", edits: changes } : { kind: "sound" });
  }

  #bind(statement: Statement, item: Item, module: Named): void {
    const { from, name } = item.alias ?? item.imported;
    const binding = this.#unit.bindingsNamed(name.split(".")[0]).find(({ at }) => at === from);
    this.#bound.push({ statement, item, module, binding, uses: [] });
  }

  async #fromImport(statement: Statement, written: string): Promise<void> {
    const [modules, { path, text }] = [this.#modules, this.#importer];
    const parent = await modules.resolve(written, path);
    if (!parent) return;
    const isForNewPlace = parent.root === undefined && modules.existsAfter(written, this.#importer) &&
      (!modules.exists(parent.id) || (written !== "." && this.#importer.isFresh(`from ${written} `)));
    if (isForNewPlace) return this.#add(statement, parent, { kind: "sound" });
    const placed: { item: Item; from: string; spelled: string }[] = [];
    let target = parent;
    for (const item of statement.items) {
      const old = item.imported.name;
      const isModule = old !== "*" && await modules.isSubmodule(parent.id, old);
      const module = isModule ? submoduleOf(parent, old) : parent;
      const place = modules.placeOf(module.id);
      let outcome = this.#outcomeOf(module, place);
      let name = old;
      if (isModule && place !== undefined && "name" in outcome) {
        this.#bind(statement, item, module);
        // A relative name is spelled from the package, which may be the importer's own.
        const whole = outcome.name;
        name = place === module.id ? old : baseNameOf(place);
        outcome = parent.root === undefined
          ? this.#outcomeOf(parent, parentOf(place))
          : { name: whole.slice(0, Math.max(0, whole.lastIndexOf("."))) };
      }
      if (!("name" in outcome)) {
        // The item stays as it is, and the others are still rewritten.
        this.#add(isModule ? item : statement, module, outcome);
        placed.push({ item, from: written, spelled: text.slice(item.from, item.to) });
        continue;
      }
      if (place !== module.id) target = module;
      const alias = item.alias?.name ?? old;
      const spelled = name === old ? text.slice(item.from, item.to) : name === alias ? name : `${name} as ${alias}`;
      placed.push({ item, from: outcome.name, spelled });
    }
    const groups = groupedBy(placed, ({ from }) => from);
    const kept = groups.has(written) ? written : [...groups.keys()].find(Boolean);
    const others = [...groups].filter(([from]) => from !== kept).map(([from, group]) =>
      `${from && `from ${from} `}import ${group.map(({ spelled }) => spelled).join(", ")}`
    );
    const { from, to } = statement;
    if (kept === undefined || !statement.module) {
      return this.#addEdits(statement, target, [{ from, to, text: others[0] }]);
    }
    const gone = new Set(placed.flatMap(({ item, from }) => from === kept ? [] : item));
    this.#addEdits(statement, target, [
      ...kept === written ? [] : [{ ...statement.module, text: kept }],
      ...placed.flatMap(({ item, spelled }) => gone.has(item) ? [] : { from: item.from, to: item.to, text: spelled }),
      ...withoutItems(text, statement, gone),
      ...addedAfter(text, statement, others),
    ]);
  }

  async #plainImport(statement: Statement, item: Item): Promise<void> {
    const { name } = item.imported;
    const module = await this.#modules.resolve(name, this.#importer.path);
    if (!module) return;
    if (!item.alias) {
      const [top, ...below] = name.split(".");
      return this.#bind(statement, item, { ...module, id: below.reduce(parentOf, module.id), written: top });
    }
    this.#bind(statement, item, module);
    const outcome = this.#outcomeOf(module);
    if ("name" in outcome) this.#addEdits(item, module, [{ ...item.imported, text: outcome.name }]);
    else this.#add(item, module, outcome);
  }

  async #findUses(statements: Statement[]): Promise<void> {
    const byBinding = new Map(this.#bound.map((bound) => [bound.binding, bound]));
    const names = new Set(this.#bound.map(({ binding }) => binding?.name));
    const seen = new Set<number>();
    for (const [, [, name, at, scope]] of this.#unit.references(([op, name]) => op === "name" && names.has(name))) {
      if (seen.has(at) || statements.some(({ from, to }) => from <= at && at < to)) continue;
      seen.add(at);
      const bound = this.#bindingsSeenFrom(scope, name).map((binding) => byBinding.get(binding)).find(Boolean);
      bound?.uses.push(await this.#pathFrom({ from: at, to: at + name.length, module: bound.module }));
    }
  }

  #bindingsSeenFrom(start: number, name: string): Binding[] {
    const { scopes } = this.#unit;
    for (let scope = start; scope >= 0; scope = scopes[scope].parent) {
      if (scope !== start && scopes[scope].kind === "class") continue;
      const bindings = this.#unit.bindingsNamed(name).filter((each) => each.scope === scope);
      if (bindings.length > 0 && !bindings.some(({ kind }) => kind === "outer")) return bindings;
    }
    return [];
  }

  /** Extends a path by the members after it that are submodules. */
  async #pathFrom(start: ModulePath): Promise<ModulePath> {
    MEMBER.lastIndex = start.to;
    const [member, name] = MEMBER.exec(this.#importer.text) ?? [];
    if (!member || !await this.#modules.isSubmodule(start.module.id, name)) return start;
    return this.#pathFrom({ ...start, to: start.to + member.length, module: submoduleOf(start.module, name) });
  }

  /** The `import a.b` statements of a scope that bind one `a`, and all the uses of that `a`, change together. */
  #dottedImports(group: Bound[], tops: Set<number>): void {
    const [first] = group;
    const { path, text } = this.#importer;
    const top = first.module.written;
    const imports = group.map(({ item, module }) => (
      { ...item.imported, module: submoduleOf(module, item.imported.name.slice(top.length + 1)) }
    ));
    const renamed: (ModulePath & { text: string })[] = [];
    const places = [...imports, ...group.flatMap(({ uses }) => uses)];
    const stuck = new Set<string>();
    for (const place of places) {
      const outcome = this.#outcomeOf(place.module);
      renamed.push({ ...place, text: "name" in outcome ? outcome.name : place.module.written });
      if ("name" in outcome) continue;
      // A deleted module is named once, but each use of another has to be changed by hand.
      if (outcome.kind !== "broken" || !stuck.has(place.module.id)) this.#add(place, place.module, outcome);
      stuck.add(place.module.id);
    }
    const changed = renamed.filter(({ module, text }) => text !== module.written);
    if (changed.length === 0) return imports.forEach((each) => this.#add(each, each.module, { kind: "sound" }));

    const topOf = (name: string): string => name.split(".")[0];
    const isTaken = (name: string): boolean => {
      const bindings = this.#unit.bindingsNamed(name);
      const isBuiltIn = bindings.length === 0 &&
        this.#unit.references((each) => each[0] === "name" && each[1] === name).length > 0;
      return isBuiltIn || bindings.some(({ at }) => !tops.has(at));
    };
    // After `except ImportError: a = None`, or in `__all__`, the old name must stay.
    const isNeeded =
      this.#unit.bindingsNamed(top).some(({ at, scope }) => scope === first.binding?.scope && !tops.has(at)) ||
      changed.some(({ from, to }) => !isInCode(this.#unit, from) && /^["']/.test(text[to]));
    const newTops = changed.map(({ text }) => topOf(text)).filter((name) => name !== top);
    const clashes = newTops.some(isTaken) || (newTops.length > 0 && isNeeded);
    const isPlain = imports.every(({ name }) => name === top);
    if (isPlain && renamed[0].text !== top && (clashes || baseNameOf(path) === "__init__.py")) {
      imports.forEach((each) => this.#addEdits(each, each.module, [{ ...each, text: `${renamed[0].text} as ${top}` }]));
      return group.forEach((bound) => this.#usesThroughAlias(bound));
    }
    if (clashes) {
      return changed.forEach((each) =>
        this.#add(each, each.module, { kind: "left", why: "its new name is taken here" })
      );
    }

    const imported = renamed.slice(0, imports.length);
    const isLoaded = ({ module: { written }, text }: (typeof renamed)[number]): boolean =>
      imported.some((each) =>
        `${each.text}.`.startsWith(`${text}.`) || (text === written && topOf(each.text) === top) ||
        (written.startsWith(`${each.module.written}.`) &&
          text === each.text + written.slice(each.module.written.length))
      );
    const unloaded = renamed.filter((each) => !stuck.has(each.module.id) && !isLoaded(each));
    const missing = new Set(unloaded.map(({ text }) => `import ${text}`));
    this.#addEdits(changed[0], changed[0].module, [...changed, ...addedAfter(text, first.statement, [...missing])]);
  }

  /** After `import a as p`, only the part of `p.b.c` after the `p` can change. */
  #usesThroughAlias({ module, uses, binding }: Bound): void {
    const base = this.#modules.placeOf(module.id);
    for (const use of uses.filter((each) => each.module.id !== module.id)) {
      const place = this.#modules.placeOf(use.module.id);
      const rest = place?.startsWith(`${base}/`) && place.slice(base?.length).replaceAll("/", ".");
      if (place === undefined) this.#add(use, use.module, { kind: "broken" });
      else if (!rest || !isImportable(rest)) {
        this.#add(use, use.module, { kind: "left", why: "it has left that package" });
      } else if (rest !== use.module.written.slice(module.written.length)) {
        this.#addEdits(use, use.module, [{ ...use, text: `${binding?.name}${rest}` }]);
      }
    }
  }

  async #namesInStrings(): Promise<void> {
    for (const match of this.#importer.text.matchAll(BY_STRING)) {
      const [from] = match.indices?.groups?.name ?? [0];
      const [top] = /^\.*[^.]+/.exec(match.groups?.name ?? "") ?? [""];
      const module = isInCode(this.#unit, match.index) && await this.#modules.resolve(top, this.#importer.path);
      if (!module) continue;
      const named = await this.#pathFrom({ from, to: from + top.length, module });
      const outcome = this.#outcomeOf(named.module);
      if (!("name" in outcome)) this.#add(named, named.module, outcome);
      else if (top[0] !== ".") this.#addEdits(named, named.module, [{ ...named, text: outcome.name }]);
      else if (outcome.name !== named.module.written && this.#modules.exists(module.id)) {
        this.#add(named, named.module, { kind: "left", why: "its package is given at run time" });
      }
    }
  }
}

function submoduleOf(parent: Named, name: string): Named {
  const written = name === "" || parent.written.endsWith(".") ? parent.written + name : `${parent.written}.${name}`;
  return { ...parent, id: childOf(parent.id, name), written };
}
