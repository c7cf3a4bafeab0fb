// How the names of a file connect, as far as the file alone shows: its scopes, what each binds, and its expressions
// and types as terms. Nothing here is resolved; src/graph/ does that.

/** The kinds of name that a language keeps apart. A binding lies in some, and a reference looks in some. */
export const SPACES = { value: 1, type: 2, method: 4, field: 8, macro: 16, tag: 32 } as const;
export const ANY_SPACE = 63;

/** An index in `terms`. */
export type TermId = number;
/** The first term of every file: an expression or type of which nothing is known. */
export const NO_TERM: TermId = 0;
/** The offset of a name that is implied, and written nowhere. */
export const UNWRITTEN = -1;

export type Usage = "call" | "import" | "subtype" | "other";

/**
 * A place that spells a name. The base of a `name` is its scope; that of a `member` is the term before the dot. A `key`
 * labels a part of a literal or call, whose type or callee is its base.
 */
export type Reference = [
  op: "name" | "member" | "key",
  name: string,
  at: number,
  base: number,
  spaces: number,
  usage: Usage,
  /** The call of which it is the callee. */
  call: TermId,
  /** The field that it is stored in, as `flush` in `.flush = disk_flush`. */
  storedIn?: string,
];

export type Call = [op: "call" | "new", callee: TermId, args: TermId[], isSpread: 0 | 1];
export type ModuleTerm = [op: "module", specifier: string, from: number, to: number, scope: number];

export type Term =
  | Reference
  | Call
  | ModuleTerm
  /** `any` is declared to be anything. */
  | [op: "unknown" | "any" | "null"]
  /** A type of the language itself. */
  | [op: "builtin", name: string]
  /** `a[i]`, and `List<T>`. */
  | [op: "index", object: TermId, items: TermId[]]
  /** A value of a type; the type of a value; a loop's item; its key; what a promise or an option holds. */
  | [op: "instance" | "typeof" | "each" | "keys" | "await", of: TermId]
  /** What a JSX component takes its attributes as. */
  | [op: "props", of: TermId]
  | [op: "either" | "tuple" | "list", items: TermId[]]
  /** An item of a tuple, and what a call expects as one of its arguments. */
  | [op: "part" | "argument", of: TermId, position: number]
  /** `scope` is the function, class or literal itself. `expected` is what its place wants it to be. */
  | [op: "scope" | "self" | "super" | "expected" | "result", scope: number]
  /** A value after a test of its type, which it has surely or perhaps passed. `as` is a value of that type. */
  | [op: "narrowed", of: TermId, as: TermId, isSure: 0 | 1]
  /** A parameter with no declared type. */
  | [op: "parameter", scope: number, position: number];

export interface Parameter {
  type: TermId;
  isOptional?: 1;
  isRest?: 1;
}

export interface Scope {
  /** An `impl` adds members to its owner. An `object` is a literal. */
  kind: "file" | "block" | "function" | "class" | "object" | "module" | "impl";
  from: number;
  to: number;
  /** -1 for the file, which is scope 0. */
  parent: number;
  /** Where its body starts, if that is known. */
  body?: number;
  /** Of a module. The file's is its package. */
  name?: string;
  /** The type that a function or an `impl` belongs to, though it stands outside it. */
  owner?: TermId;
  supertypes?: TermId[];
  /** Types whose members it has without being one of them: Go's embedded fields. */
  embedded?: TermId[];
  /** The type that it is a new name for, and whose items it has. */
  underlying?: TermId;
  /** Modules all of whose names it imports, and those that it exports. */
  imports?: TermId[];
  exports?: TermId[];
  parameters?: Parameter[];
  /** A function's declared result, and what it returns. */
  result?: TermId;
  returns?: TermId[];
  /** What the place of a literal or a lambda wants it to be. */
  expected?: TermId;
  /** The scope of the members that are assigned to a function. */
  members?: number;
  /** An interface or a trait. */
  isAbstract?: 1;
  /** Its body names its members with no receiver, in a language where classes do not: a TypeScript enum. */
  hasBareMembers?: 1;
  /** `this` in it is not that of the scope around it. */
  hasOwnThis?: 1;
  /** A method that takes its receiver as a first parameter, which is not among `parameters`. */
  takesSelf?: 1;
}

export type BindingKind =
  | "variable"
  | "parameter"
  | "function"
  | "constructor"
  | "type"
  | "alias"
  | "typeParameter"
  | "module"
  | "macro"
  /** Another name for its value: an import, or an export of what is defined elsewhere. */
  | "import"
  /** Says that the name is that of a scope further out, as Python's `global` does. */
  | "outer";

export interface BindingFlags {
  exported?: 1;
  /** Only importers see it. */
  exportOnly?: 1;
  /** Only its own file sees it. */
  private?: 1;
  static?: 1;
  /** It has no body here. */
  declaration?: 1;
  /** A function that is read as a field. */
  getter?: 1;
  setter?: 1;
  optional?: 1;
  /** A decorator may have changed what it takes. */
  decorated?: 1;
  /** It comes of an assignment to a member, which a supertype may have declared. */
  assigned?: 1;
  /** It is another variable than an earlier one of its name in its scope. */
  shadows?: 1;
}

export interface Binding extends BindingFlags {
  name: string;
  at: number;
  scope: number;
  kind: BindingKind;
  /** By default, all. */
  spaces?: number;
  /** Its declared type, or a type parameter's bound. */
  type?: TermId;
  value?: TermId;
  /** The type that it is a member of, though it stands outside it. */
  owner?: TermId;
  /** The offset from which it can be seen, in a language whose declarations run in order. */
  from?: number;
}

export interface Relations {
  scopes: Scope[];
  bindings: Binding[];
  terms: Term[];
  /** Assignments to a plain name that bind nothing. */
  assignments: [name: TermId, value: TermId][];
  /** The offsets of the names that are a key and a value at once, as in `{ a }`. */
  shorthands: number[];
}

export function isReference(term: Term): term is Reference {
  return term[0] === "name" || term[0] === "member" || term[0] === "key";
}
