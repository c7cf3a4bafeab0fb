// A parsed file, with its relations indexed for lookups.
import type { Definition } from "../symbols/definition.ts";
import type { FileSymbols } from "../symbols/file_symbols.ts";
import {
  type Binding,
  isReference,
  type Reference,
  type Relations,
  type Scope,
  type Term,
  type TermId,
} from "../syntax/relations.ts";
import { groupedBy } from "../util/groups.ts";

const NO_RELATIONS: Relations = {
  scopes: [{ kind: "file", from: 0, to: Infinity, parent: -1 }],
  bindings: [],
  terms: [["unknown"]],
  assignments: [],
  shorthands: [],
};

/** A scope of a file: a class, a function, a module. */
export interface Shape {
  unit: Unit;
  scope: number;
}

/** The items that spell some names, and perhaps the heads of the others. */
export interface ParsedPart {
  names: string[];
  hasHeads: boolean;
}

export class Unit {
  /** As answers show it. */
  readonly path: string;
  readonly language: string;
  readonly symbols: FileSymbols;
  readonly relations: Relations;
  readonly scopes: Scope[];
  readonly terms: Term[];
  /** Undefined if the whole file was parsed. */
  readonly part: ParsedPart | undefined;
  #byName: Map<string, Binding[]> | undefined;
  #byScope: Map<number, Binding[]> | undefined;
  #shorthands: Set<number> | undefined;

  constructor(path: string, language: string, symbols: FileSymbols, part?: ParsedPart) {
    this.path = path;
    this.language = language;
    this.symbols = symbols;
    this.relations = symbols.facts.relations ?? NO_RELATIONS;
    this.scopes = this.relations.scopes;
    this.terms = this.relations.terms;
    this.part = part;
  }

  get hasRelations(): boolean {
    return this.relations !== NO_RELATIONS;
  }

  bindingsNamed(name: string): Binding[] {
    return (this.#byName ??= groupedBy(this.relations.bindings, ({ name }) => name)).get(name) ?? [];
  }

  bindingsOf(scope: number): Binding[] {
    return (this.#byScope ??= groupedBy(this.relations.bindings, ({ scope }) => scope)).get(scope) ?? [];
  }

  /** The references that pass, with their ids, in the order of the text. */
  references(passes: (reference: Reference) => boolean): [TermId, Reference][] {
    const found: [TermId, Reference][] = [];
    for (let id = 0; id < this.terms.length; id++) {
      const term = this.terms[id];
      if (isReference(term) && term[2] >= 0 && passes(term)) found.push([id, term]);
    }
    return found.sort((a, b) => a[1][2] - b[1][2]);
  }

  /** The scope that is a binding's value, if it is a function, a class or a literal. */
  scopeOf({ value = 0 }: Binding): Scope | undefined {
    const term = this.terms[value];
    return term[0] === "scope" ? this.scopes[term[1]] : undefined;
  }

  /** The binding that names a function, a class or a literal. */
  bindingOfScope(scope: number): Binding | undefined {
    return this.relations.bindings.find((each) => each.at >= 0 && this.scopeOf(each) === this.scopes[scope]);
  }

  isShorthand(at: number): boolean {
    return (this.#shorthands ??= new Set(this.relations.shorthands)).has(at);
  }

  /** The innermost scope around an offset. */
  scopeAt(offset: number): number {
    return Math.max(0, this.scopes.findLastIndex(({ from, to }) => from <= offset && offset < to));
  }

  /** Whether redaction hides any of the text there. */
  isHidden(at: number, length: number): boolean {
    const { index } = this.symbols;
    return at >= 0 && this.symbols.isRedacted({ start: index.pointAt(at), end: index.pointAt(at + length) });
  }

  /** The innermost definition around an offset. */
  definitionAt(offset: number): Definition | undefined {
    return this.symbols.holdingPoint(this.symbols.index.pointAt(offset));
  }
}

/** The same for a scope however often, and however much of, its file is parsed. */
export function keyOfShape({ unit, scope }: Shape): string {
  const { from, to } = unit.scopes[scope];
  return `${unit.path}:${to > 0 ? `${from}-${to}` : scope}`;
}
