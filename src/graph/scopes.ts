// Looks a plain name up in the scopes around it, from the innermost out.
import type { Binding, Scope } from "../syntax/relations.ts";
import type { Dialect } from "./dialect.ts";
import type { Members } from "./members.ts";
import type { Project } from "./project.ts";
import type { Shape } from "./unit.ts";
import { type Bound, type Engine, foreign, type Meaning, type Value, type Wanted } from "./values.ts";

export class Scopes {
  readonly #engine: Engine;
  readonly #dialect: Dialect;
  readonly #members: Members;
  readonly #project: Project;

  constructor(engine: Engine, dialect: Dialect, members: Members, project: Project) {
    this.#engine = engine;
    this.#dialect = dialect;
    this.#members = members;
    this.#project = project;
  }

  /** `at` is the offset of the name. */
  async lookUp(start: Shape, wanted: Wanted, at: number): Promise<Meaning[]> {
    const { unit } = start;
    let open: Meaning[] = [];
    for (let scope = start.scope; scope >= 0; scope = unit.scopes[scope].parent) {
      const { kind, imports } = unit.scopes[scope];
      const shape = { unit, scope };
      const own = this.#visibleIn(shape, wanted, at, scope === start.scope);
      if (own.length > 0) return this.#members.through(await this.#withOverloads(shape, own, wanted), wanted);
      const members = await this.#members.of(await this.#implicitReceivers(shape, at), wanted);
      if (members.some(({ is }) => is === "found")) return members;
      if (members.some(({ is }) => is === "unknown")) open = members;
      const shared = kind === "file" || kind === "module" ? await this.#sharedWith(shape, wanted) : [];
      if (shared.length > 0) return this.#members.through(shared, wanted);
      const imported = imports ? await this.#members.inWildcards(unit, imports, wanted) : [];
      if (imported.some(({ is }) => is !== "unknown")) return imported;
      if (imported.length > 0) open = imported;
      if (kind === "module" && this.#dialect.isolatesModules) break;
    }
    const global = await this.#dialect.global?.(wanted.name, unit, start.scope) ?? [];
    return global.length > 0 ? global : [...open, { ...foreign(wanted.name), isUnbound: true }];
  }

  #visibleIn(shape: Shape, wanted: Wanted, at: number, isInnermost: boolean): Bound[] {
    const { isOrdered, membersInScope } = this.#dialect;
    const { kind } = shape.unit.scopes[shape.scope];
    const isVisible = (binding: Binding): boolean => {
      if (binding.exportOnly) return false;
      if (binding.kind === "typeParameter") return true;
      const isDeclared = (binding.from ?? binding.at) <= at;
      if (holdsMembers(kind)) return membersInScope === "in its body" && isInnermost && isDeclared && !binding.assigned;
      return !isOrdered || kind === "file" || kind === "module" || binding.kind !== "variable" || isDeclared;
    };
    const bounds = this.#members.boundsIn(shape, wanted, isVisible);
    if (bounds.some(({ binding }) => binding.kind === "outer")) return [];
    const latest = bounds.findLastIndex(({ binding }) => binding.shadows);
    return latest < 0 ? bounds : [bounds[latest]];
  }

  async #implicitReceivers({ unit, scope }: Shape, at: number): Promise<Value[]> {
    const { kind, body = 0, owner, hasBareMembers } = unit.scopes[scope];
    if (this.#dialect.membersInScope !== "everywhere" && !hasBareMembers) return [];
    if (kind === "class") return at >= body ? [{ is: "instance", unit, scope }] : [];
    const term = unit.terms[owner ?? 0];
    const spelled = term[0] === "index" ? unit.terms[term[1]] : term;
    const followsOwner = (spelled[0] === "name" || spelled[0] === "member") && at > spelled[2];
    return followsOwner ? await this.#engine.instancesOf(unit, owner ?? 0) : [];
  }

  /** Other files may add to a namespace's functions of one name. */
  async #withOverloads(shape: Shape, own: Bound[], wanted: Wanted): Promise<Bound[]> {
    const mayHaveMore = this.#dialect.hasOverloads && shape.unit.scopes[shape.scope].kind !== "block" &&
      own.every(({ binding }) => binding.kind === "function" && !binding.private);
    return mayHaveMore ? [...own, ...await this.#sharedWith(shape, wanted)] : own;
  }

  async #sharedWith(shape: Shape, wanted: Wanted): Promise<Bound[]> {
    const { part, path, symbols } = shape.unit;
    const isElsewhere = shape.scope === 0 && part && !part.hasHeads && !part.names.includes(wanted.name) &&
      symbols.text.includes(wanted.name);
    const whole = isElsewhere ? await this.#project.unit(path) : undefined;
    const own = whole ? this.#members.boundsIn({ unit: whole, scope: 0 }, wanted) : [];
    if (own.length > 0) return own;
    const shapes = await this.#dialect.scopesSharing?.(shape, wanted.name) ?? [];
    return shapes.flatMap((each) => this.#members.boundsIn(each, wanted, ({ kind }) => kind !== "import"));
  }
}

function holdsMembers(kind: Scope["kind"]): boolean {
  return kind === "class" || kind === "object" || kind === "impl";
}
