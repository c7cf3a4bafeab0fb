// C and C++. A file sees what the headers that it includes declare, and the linker joins what is not `static`.
import { escapeRegex } from "../../pattern/syntax/quote.ts";
import type { ModuleTerm } from "../../syntax/relations.ts";
import { anyOf, byWord, type Dialect, type Library, type Naming, type Yield } from "../dialect.ts";
import { baseNameOf, type Project } from "../project.ts";
import type { Shape, Unit } from "../unit.ts";
import { ANYTHING, type Bound, foreign, type Module, type Value } from "../values.ts";
import { amend } from "./c_amendments.ts";
import { HEADER, Headers } from "./c_headers.ts";
import { namespaceAround, namespaceOf, outwardsFrom } from "./c_scopes.ts";

/** The id of a namespace is `AROUND|WRITTEN`: the namespace in which it is named, and its name there. */
const GLOBAL_NAMESPACE = "|";

const LIBRARY: Library = {
  maps: /map$/i,
  mapItems: "entries",
  wrappers: anyOf("reference_wrapper"),
  // `*` and `->` are read as `await`.
  promises: anyOf("unique_ptr shared_ptr optional"),
  tuples: anyOf("pair tuple"),
  primitives: anyOf("int string string_view label"),
  methods: byWord<Yield>({ value: "at front back top data load get value", items: "begin cbegin rbegin find" }),
  functions: byWord<Yield>({ same: "std.move std.forward", typed: "make_unique make_shared" }),
  pairs: { first: 0, second: 1 },
  // A type that nothing declares may be made by a macro, or be in a header that was not found.
  doubtsUnbound: true,
  trust: () => "none",
};

const NAMING: Naming = {
  reserved: anyOf(`alignas alignof and asm auto bool break case catch char class concept const consteval constexpr
    constinit continue decltype default delete do double else enum explicit export extern false float for friend goto if
    inline int long mutable namespace new noexcept not nullptr operator or private protected public register requires
    restrict return short signed sizeof static static_assert struct switch template this thread_local throw true try
    typedef typeid typename typeof union unsigned using virtual void volatile while xor`),
  hasTextMacros: true,
  // A specialization binds no name, so nothing ties its constructors to the template.
  doubtByConvention: ({ binding }, { unit, name, bindings }) =>
    binding.kind === "type" &&
      bindings.some(({ kind, scope }) =>
        kind === "constructor" &&
        unit.symbols.text.slice(unit.scopes[scope].from, unit.scopes[scope].body).includes(`${name}<`)
      )
      ? "several definitions"
      : undefined,
  isFixed: (name, role) => /^(?:operator\b|~)/.test(name) || (role === "global" && name === "main"),
};

export class C implements Dialect {
  readonly library = LIBRARY;
  readonly naming = NAMING;
  readonly membersInScope = "everywhere";
  readonly isOrdered = true;
  readonly hasOverloads = true;
  readonly convertsArguments = true;
  readonly hidesPointers = true;
  readonly operators = { index: "operator[]", each: "begin", dereference: "operator->" };
  readonly amend = amend;
  readonly #project: Project;
  readonly #headers: Headers;

  constructor(project: Project) {
    this.#project = project;
    this.#headers = new Headers(project);
  }

  /** A header's names come in by `scopesSharing`. */
  async module([, specifier]: ModuleTerm, unit: Unit): Promise<Value[]> {
    if (specifier === "::") return [{ is: "module", id: GLOBAL_NAMESPACE, unit }];
    const ids = (await this.#headers.includedBy(unit.path)).filter((path) =>
      baseNameOf(path) === baseNameOf(specifier)
    );
    return ids.map((id) => ({ is: "module", id, unit }));
  }

  async scopesOf({ id, unit }: Module, name: string): Promise<Shape[]> {
    const [around, written] = id.split("|");
    if (written === undefined) return [];
    const shapes = await this.#scopesBinding(name, unit);
    const inside = firstOf(outwardsFrom(around).map((outer) => outer + written), shapes);
    // A `using` directive may have made the namespace visible.
    return inside.length > 0 ? inside : shapes.filter((each) => written && namespaceOf(each)?.endsWith(`::${written}`));
  }

  async implicitMember({ id, unit }: Module, name: string): Promise<Value[]> {
    if (id === GLOBAL_NAMESPACE && name === "std") return [foreign(name, name)];
    if (await this.#headers.haveNamespace(name, unit.path)) return [{ is: "module", id: `${id}${name}::`, unit }];
    return id === GLOBAL_NAMESPACE ? [{ ...foreign(name), isUnbound: true }] : [];
  }

  async scopesSharing({ unit, scope }: Shape, name: string): Promise<Shape[]> {
    const namespaces = outwardsFrom(namespaceAround({ unit, scope }));
    // `namespace a::b {` opens two at once.
    const opened = namespaces.slice(0, unit.scopes[scope].name?.split("::").length ?? 1);
    const shapes = await this.#scopesBinding(name, unit);
    return firstOf(opened, shapes.filter((each) => each.unit !== unit || each.scope !== scope));
  }

  /** A namespace that no header declares may be in one that was not found. */
  async global(name: string, unit: Unit, scope: number): Promise<Value[]> {
    if (name === "std") return [foreign(name, name)];
    const isQualifier = unit.symbols.text.includes(`${name}::`);
    const mayBeNamespace = isQualifier ||
      (unit.language === "cpp" && new RegExp(`\\bnamespace [\\w: =]*\\b${escapeRegex(name)};`).test(unit.symbols.text));
    if (mayBeNamespace && await this.#headers.haveNamespace(name, unit.path)) {
      return [{ is: "module", id: `${namespaceAround({ unit, scope })}|${name}::`, unit }];
    }
    return isQualifier ? [ANYTHING] : [];
  }

  /** A nested class may have its body outside, as `struct Table::Rep {` has. */
  async unitsExtending(own: Unit, name: string): Promise<Unit[]> {
    if (own.language !== "cpp" || !isNamedAsTag(name, own)) return [];
    return (await this.#project.units(await this.#headers.definingType(name))).filter((unit) => unit !== undefined);
  }

  /** Even what is `static` can be named by a file that its own file includes. */
  globalReach({ unit, binding }: Bound): "maybe" | "linked" | undefined {
    if (namespaceOf({ unit, scope: binding.scope }) === undefined) return undefined;
    return HEADER.test(unit.path) || isExternal({ unit, binding }) ? "linked" : "maybe";
  }

  links(found: Bound, definition: Bound): "maybe" | "linked" | undefined {
    const [first, second] = [found, definition].map(({ unit, binding: { scope, declaration } }) =>
      // A prototype or an `extern` may stand in a function.
      declaration && unit.scopes[scope].kind === "block"
        ? namespaceAround({ unit, scope })
        : namespaceOf({ unit, scope })
    );
    if (first === undefined || first !== second || found.binding.name !== definition.binding.name) return undefined;
    const isSameFile = found.unit.path === definition.unit.path;
    const isOneKind = found.binding.kind === definition.binding.kind;
    const isShared = (isSameFile && isOneKind) || (isExternal(found) && isExternal(definition));
    if (found.binding.declaration && isShared) return "linked";
    // In C++, a struct and the `typedef` of its name are one type.
    if ([found.binding.kind, definition.binding.kind].sort().join() === "alias,type") return "maybe";
    // Which of two headers a file really includes depends on how it is built.
    const isRival = this.globalReach(definition) === "linked" || (found.binding.declaration && found.binding.private);
    return HEADER.test(found.unit.path) && !isSameFile && isRival ? "maybe" : undefined;
  }

  isUniqueName({ unit }: Bound): boolean {
    return unit.language === "c";
  }

  definitionPattern(names: string[]): string {
    return `^(?:[A-Za-z_][^;=(]*\\W)?(?:${names.join("|")})\\s*\\([^;]*$`;
  }

  wordsOfModule({ path }: Unit): Promise<string[]> {
    return Promise.resolve([baseNameOf(path)]);
  }

  /** In a file and its headers. A type that the file only declares is looked for in the whole workspace. */
  async #scopesBinding(name: string, own: Unit): Promise<Shape[]> {
    const units = [own, ...await this.#project.units(await this.#headers.declaring(name, own.path))];
    const hasBody = units.some((unit) => unit?.bindingsNamed(name).some(({ kind }) => kind === "type"));
    const bodies = !hasBody && isNamedAsTag(name, own) ? await this.#headers.definingType(name) : [];
    if (bodies.length === 1) units.push(await this.#project.unit(bodies[0]));
    return [...new Set(units)].filter((unit) => unit !== undefined).flatMap((unit) =>
      [...new Set(unit.bindingsNamed(name).map(({ scope }) => scope))].map((scope) => ({ unit, scope }))
    );
  }
}

/** The scopes of the first of the namespaces that has any. */
function firstOf(namespaces: string[], shapes: Shape[]): Shape[] {
  return namespaces.map((namespace) => shapes.filter((each) => namespaceOf(each) === namespace))
    .find(({ length }) => length > 0) ?? [];
}

function isNamedAsTag(name: string, { symbols: { text } }: Unit): boolean {
  return new RegExp(`\\b(?:struct|union|class)\\s+${escapeRegex(name)}\\b`).test(text);
}

function isExternal({ binding }: Bound): boolean {
  return !binding.private && (binding.kind === "function" || binding.kind === "variable");
}
