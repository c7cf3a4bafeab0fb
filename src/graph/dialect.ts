// What the resolver must be told of a family of languages. Each file of dialects/ has one.
import type { ModuleTerm, Reference } from "../syntax/relations.ts";
import type { Doubt, Verdict } from "./doubt.ts";
import type { Place } from "./spelling.ts";
import type { Shape, Unit } from "./unit.ts";
import type { Bound, Meaning, Module, Value } from "./values.ts";

/**
 * What a function of the library gives of a container: one of its values or keys; a container of its values, keys,
 * entries, items or numbered items; the same again; or a container of what its callback returns. `wrapped` is a
 * container of the thing itself, `zipped` one of tuples, and `typed` a value of the function's first type argument.
 * `held` is a value of a generic container, and any other thing itself.
 */
export type Yield =
  | "value"
  | "key"
  | "values"
  | "keys"
  | "entries"
  | "items"
  | "numbered"
  | "same"
  | "mapped"
  | "wrapped"
  | "zipped"
  | "held"
  | "typed";

/** What is known of the types that the workspace does not define. */
export interface Library {
  /** Their first type argument is the key, and their second the value. */
  maps?: RegExp;
  /** What a loop over a map gives. */
  mapItems?: "keys" | "values" | "entries";
  /** A value of one of these is a value of its first type argument. */
  wrappers?: RegExp;
  /** A value of one of these is a value of any type argument; of `tuples`, a tuple of them; of `classes`, the type. */
  unions?: RegExp;
  tuples?: RegExp;
  classes?: RegExp;
  /** They stand for the receiver's type. */
  selfTypes?: RegExp;
  /** `await` gives their value. */
  promises?: RegExp;
  /** Their type arguments are the parameters of a lambda. */
  callables?: RegExp;
  /** They hold nothing of the workspace. */
  primitives: RegExp;
  /** A type that is made from one of these gets no member from it. */
  methodless?: RegExp;
  /** Types and functions that may be, or give, anything. */
  dynamic?: RegExp;
  /** So may a type that nothing binds. */
  doubtsUnbound?: true;
  /** Supertypes that bring no members. */
  markers?: RegExp;
  /** Members that every value has. */
  universal?: RegExp;
  /** Types, as `origin.name`, that a type of the workspace may be one of without saying so. */
  interfaces?: RegExp;
  /** By a method's name: what it gives of its receiver. */
  methods?: Record<string, Yield>;
  /** By `name` or `Owner.name`: what a function gives of its first argument. */
  functions?: Record<string, Yield>;
  /** Methods whose callback is given an item. */
  visitors?: RegExp;
  /** The names of a pair's parts. */
  pairs?: Record<string, number>;
  /** Whether what this module gives is foreign too, unless something of the workspace went in; or is so always. */
  trust(origin: string): "none" | "closed" | "always";
}

/** A place that spells a definition's name, and what the resolver made of it. */
export interface Resolution {
  definition: Bound;
  unit: Unit;
  reference: Reference;
  meanings: Meaning[];
  /** It is empty unless the reference is a member. */
  receivers: Value[];
}

/** What a rename must know of a language's names. */
export interface Naming {
  /** By default letters, digits and `_`. */
  form?: RegExp;
  reserved: RegExp;
  membersMayBeReserved?: true;
  /** A call may name its arguments after the parameters. */
  namesArguments?: true;
  /** Members that the standard library calls on the types that are handed to it. */
  calledOutside?: RegExp;
  /** Foreign types whose subclasses name their members as they please. */
  inertBases?: RegExp;
  /** The text around a string that is taken for a name, with a NUL in the name's place. */
  reflects?: RegExp;
  /** Whether the language itself looks for a definition of that name. */
  isFixed?(name: string, role: "member" | "global" | "local"): boolean;
  /** Whether a place could still refer to the definition, were it called so. */
  canName?(name: string, definition: Bound, place: Place): boolean;
  /** A macro replaces its name in every scope, and nothing shadows it. */
  hasTextMacros?: true;
  /** A definition may be a fallback for an import of its name, which then needs the new name as an alias. */
  rebindsImports?: true;
  /** Why a place that does not resolve to the definition may stand for it all the same, by a convention. */
  doubtByConvention?(definition: Bound, place: Place): Doubt | undefined;
  /** How code can use the definition with no name that could be replaced. */
  impliedUse?(definition: Bound): ImpliedUse | undefined;
  /** The other definitions that the language requires to have the same name. */
  namedAlike?(definition: Bound): Bound[];
}

export interface ImpliedUse {
  /** Every file that has such a use spells one of these. */
  words: string[];
  files: RegExp;
  /** It is global. */
  pattern: RegExp;
}

export interface Dialect {
  library: Library;
  naming: Naming;
  /** Where a class's members can be named with no receiver. By default, nowhere. */
  membersInScope?: "everywhere" | "in its body";
  /** A local can be seen only after its declaration. */
  isOrdered?: true;
  /** A module does not see the names of the one around it. */
  isolatesModules?: true;
  /** Importers see only what is marked as exported. */
  marksExports?: true;
  /** The name of the export that stands for the whole module. */
  wholeExport?: string;
  /** Functions of one name in one scope are different functions. */
  hasOverloads?: true;
  /** The types of a call's arguments do not show which overload it is of, since they may be converted. */
  convertsArguments?: true;
  /** A class has the overloads of its bases beside its own. */
  inheritsOverloads?: true;
  /** A call with the wrong number of arguments cannot be of that function. */
  checksArity?: true;
  /** A type is one of every interface whose members it has. */
  isStructural?: true;
  /** Of a member that several bases lead to, an override wins, whichever base comes first. */
  linearizesBases?: true;
  /** A type and a value of one name in one scope are one definition. */
  mergesDeclarations?: true;
  /** Words of the syntax that may be names too. */
  keywords?: RegExp;
  /** Methods may be added to types of other packages. */
  extendsForeignTypes?: true;
  /** A variable with no declared type may be given a value of another type later. */
  isDynamic?: true;
  /** A module is a value that can be passed around. */
  passesModules?: true;
  /** Indexing a value gives another of its type, since a pointer and an array count as what they hold. */
  hidesPointers?: true;
  /** Of a value that is no tuple, the first part is the value itself, as in `value, ok := m[key]`. */
  hasCommaOk?: true;
  /** The members that serve for these operations. */
  operators?: Partial<Record<"call" | "index" | "each" | "construct" | "dereference", string>>;

  /** What a specifier means. */
  module(term: ModuleTerm, from: Unit): Promise<Value[]>;
  /** The top scopes of a module that has no `scope`, as far as they may declare the name. */
  scopesOf?(module: Module, name: string): Promise<Shape[]>;
  /** What a module has that none of its files declares, such as a submodule. */
  implicitMember?(module: Module, name: string): Promise<Value[]>;
  /** The scopes of other files that are one namespace with this one, as far as they may declare the name. */
  scopesSharing?(shape: Shape, name: string): Promise<Shape[]>;
  /** What a name means that nothing binds. By default it is foreign. */
  global?(name: string, from: Unit, scope: number): Promise<Value[]>;
  /** The files that may add a member of that name to a type of this one. */
  unitsExtending?(unit: Unit, name: string): Promise<Unit[]>;
  /** The files that may embed a type in another, which then fits interfaces with its methods and its own. */
  unitsEmbedding?(type: Bound): Promise<Unit[]>;
  /** Whether the member can be named in that file at all. */
  canSee?(member: Bound, from: Unit): boolean;
  /**
   * Whether what seems foreign may be this member: one of a type by that name, or with none, a name that is unbound.
   */
  reachesOutside?(member: Bound, from: Unit, type?: string): boolean;
  /** Whether a name that its file does not bind may be this, and whether it then must be, unless it has a rival. */
  globalReach?(definition: Bound): "maybe" | "linked" | undefined;
  /** Whether two bindings of different files may declare one thing, and whether they then must. */
  links?(found: Bound, definition: Bound): "maybe" | "linked" | undefined;
  /** Corrects a verdict that is not sure, by rules that the resolver does not model, such as those of macros. */
  amend?(verdict: Verdict, resolution: Resolution): Verdict;
  /** Whether a scope knows a function by its name alone, however its parameters are spelled. */
  isUniqueName?(definition: Bound): boolean;
  /** Whether a file is, or is part of, a module. By default its path is the module's id. */
  holds?(module: Module, path: string): boolean;
  /** Where a declaration does not lead to its definition: a pattern for the lines that may define one of the names. */
  definitionPattern?(names: string[]): string;
  /** The files that the language finds by a definition's name, each with the path that another name would need. */
  filesNamedAfter?(definition: Bound, name: string): Promise<[from: string, to: string][]>;
  /** Words of which a file spells one if it imports this one. */
  wordsOfModule(unit: Unit): Promise<string[]>;
}

/** A table in which each of some words has one value. */
export function byWord<Entry extends string>(words: Partial<Record<Entry, string>>): Record<string, Entry> {
  const pairs = Object.entries<string | undefined>(words).flatMap(([entry, list = ""]) =>
    list.trim().split(/\s+/).map((word) => [word, entry])
  );
  return Object.assign(Object.create(null), Object.fromEntries(pairs));
}

/** Matches exactly one of the words, which may be patterns. */
export function anyOf(words: string): RegExp {
  return new RegExp(`^(?:${words.trim().split(/\s+/).join("|")})$`);
}
