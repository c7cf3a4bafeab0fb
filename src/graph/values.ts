// What a term can stand for. A term has a list of values, one for each way that it may go.
import type { Binding, Call, TermId } from "../syntax/relations.ts";
import { keyOfShape, type Shape, type Unit } from "./unit.ts";

/** More ways than this are as good as none. */
const MAX_VALUES = 24;

/** Type arguments are worked out only if something asks for them. */
export type Lazy = () => Promise<Value[]>;

/** What the type parameters stand for, and `this`. */
export interface Env {
  args?: Map<Binding, Lazy>;
  self?: Value;
  outer?: Env;
}

export interface Unknown {
  is: "unknown";
  /** It comes of an import that was not resolved, or of a parameter with no type, and so may even be a module. */
  mayBeModule?: true;
}

export interface Module {
  is: "module";
  /** The dialect's name for it, such as a path. */
  id: string;
  /** The file that refers to it; or with `scope`, the one that defines it. */
  unit: Unit;
  scope?: number;
}

/** A type of the workspace, a value of one, a function, or another name for a type. */
export interface Own extends Shape {
  is: "type" | "instance" | "function" | "alias";
  env?: Env;
  /** What an alias stands for. */
  target?: TermId;
}

/** It is defined outside the workspace: by the language, its library or a dependency. */
export interface Foreign {
  is: "foreign";
  name: string;
  /** The module that it comes from, or `""`. */
  origin: string;
  args: Lazy[];
  /** It is a value of the type of that name, and not what the name itself means. */
  isInstance?: true;
  /** What it is a member of. */
  of?: Value;
  /** Nothing that the file can see binds its name. */
  isUnbound?: true;
}

export interface Tuple {
  is: "tuple";
  parts: Lazy[];
}

export type Value = Unknown | Module | Own | Foreign | Tuple;

export interface Bound {
  unit: Unit;
  binding: Binding;
  env?: Env;
}

/** The bindings that a name leads to. Several are overloads, or declarations of one thing. */
export interface Found {
  is: "found";
  bounds: Bound[];
  /** For a member: what it was looked up on. */
  receiver?: Value;
}

/** What a reference means. */
export type Meaning = Found | Value;

/** A call, and the file and type arguments in which its terms are read. */
export interface CallSite {
  unit: Unit;
  call: Call;
  env?: Env;
}

/** What is looked for. */
export interface Wanted {
  name: string;
  spaces: number;
  /** Its call, by which an overload is chosen. */
  site?: CallSite;
}

/** The resolver, as its parts call back into it. */
export interface Engine {
  evaluate(unit: Unit, term: TermId, env?: Env): Promise<Value[]>;
  /** The values of a term that is a type. */
  instancesOf(unit: Unit, type: TermId, env?: Env): Promise<Value[]>;
  instantiate(types: Value[]): Promise<Value[]>;
  meaningsOf(unit: Unit, term: TermId, env?: Env): Promise<Meaning[]>;
  valuesOf(meanings: Meaning[]): Promise<Value[]>;
  /** What calling these gives. */
  resultsOf(callees: Meaning[], site: CallSite): Promise<Value[]>;
}

export const UNKNOWN: Unknown = { is: "unknown" };
export const ANYTHING: Unknown = { is: "unknown", mayBeModule: true };

export function isOwn(meaning: Meaning): meaning is Own {
  return meaning.is === "instance" || meaning.is === "type" || meaning.is === "function" || meaning.is === "alias";
}

/** The bindings that some meanings lead to. */
export function boundsAmong(meanings: Meaning[]): Bound[] {
  return meanings.flatMap((each) => each.is === "found" ? each.bounds : []);
}

export function foreign(name: string, origin = ""): Foreign {
  return { is: "foreign", name, origin, args: [] };
}

export function foreignInstance(name: string, args: Lazy[] = [], origin = ""): Foreign {
  return { is: "foreign", name, origin, args, isInstance: true };
}

export function ready(values: Value[]): Lazy {
  return () => Promise.resolve(values);
}

export function keyOfBound({ unit, binding }: Bound): string {
  return `${unit.path}:${binding.at}`;
}

/** Maps one at a time, so that the work is done in the same order on every run. */
export async function flatMapped<In, Out>(items: In[], map: (item: In) => Promise<Out[]> | Out[]): Promise<Out[]> {
  if (items.length === 1) return await map(items[0]);
  const all: Out[] = [];
  for (const item of items) all.push(...await map(item));
  return all;
}

/** One of each. Two of one type lose the type arguments in which they may differ. */
export function distinct(values: Value[]): Value[] {
  if (values.length < 2) return values;
  const byKey = new Map<unknown, Value>();
  for (const value of values) {
    const key = keyOf(value);
    const known = byKey.get(key);
    if (!known) byKey.set(key, value);
    else if (isOwn(known) && isOwn(value) && known.env !== value.env) byKey.set(key, { ...known, env: undefined });
    else if (known.is === "foreign" && value.is === "foreign" && value.args.length > 0) {
      const args = value.args.map((arg, at): Lazy => async () =>
        distinct([...await known.args[at]?.() ?? [], ...await arg()])
      );
      byKey.set(key, { ...known, args });
    }
  }
  return byKey.size > MAX_VALUES ? [UNKNOWN] : [...byKey.values()];
}

function keyOf(value: Value): unknown {
  if (isOwn(value)) return `${value.is} ${keyOfShape(value)}`;
  if (value.is === "foreign") return `${value.isInstance} ${value.origin} ${value.name}`;
  return value.is === "module" ? `module ${value.id} ${value.scope}` : value;
}
