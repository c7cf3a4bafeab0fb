// Which definitions a name in a request means.
import type { Steps } from "../util/steps.ts";
import { nearest } from "../util/strings.ts";
import type { Definition } from "./definition.ts";
import type { FileSymbols } from "./file_symbols.ts";

const MAX_COMPARED_NAMES = 2000;

export interface Named {
  definition: Definition;
  /** Its name path. */
  name: string;
}

/** A name path in one spelling, whichever of `/`, `.` and `::` it was written with. */
export function slashed(name: string): string {
  return `/${name.replace(/::|\./g, "/")}`;
}

/** The definitions whose name path ends in `wanted`. */
export function* definitionsNamed(file: FileSymbols, wanted: string): Steps<Named[]> {
  const ending = slashed(wanted);
  const found: Named[] = [];
  for (const definition of file.definitions) {
    yield;
    const name = file.nameOf(definition);
    if (slashed(name).endsWith(ending)) found.push({ definition, name });
  }
  return found;
}

/** Those whose whole name path is `wanted`, or else all. */
export function closestOf<Each extends Named>(found: Each[], wanted: string): Each[] {
  const exact = found.filter(({ name }) => slashed(name) === slashed(wanted));
  return exact.length > 0 ? exact : found;
}

/** Of those found in one file: the first, with its overloads. Declarations count only where there is nothing else. */
export function chosenOf<Each extends Named>(found: Each[]): Each[] {
  const defined = found.filter(({ definition }) => !definition.isDeclaration);
  const among = defined.length > 0 ? defined : found;
  const isCallable = ({ definition: { kind } }: Named): boolean => kind === "function" || kind === "method";
  const [first] = among;
  return among.filter((each) => each === first || (each.name === first.name && isCallable(each) && isCallable(first)));
}

/** The name path of the outermost definition that `wanted` names in this one, which is either that or a member. */
export function ownerIn(name: string, wanted: string): string | undefined {
  const [path, part] = [`${slashed(name)}/`, `${slashed(wanted)}/`];
  const at = path.indexOf(part);
  return at < 0 ? undefined : path.slice(0, at + part.length - 1);
}

/** A third of its own name may be misspelt. If `wanted` names an owner, so does the answer, which may be another. */
export function nearestName(files: FileSymbols[], wanted: string): string | undefined {
  const names: string[] = [];
  for (const file of files) {
    for (const each of file.definitions.slice(0, MAX_COMPARED_NAMES - names.length)) names.push(file.nameOf(each));
  }
  const own = ownPartOf(wanted);
  const meant = nearest(own, names.map(ownPartOf), Math.max(1, Math.floor(own.length / 3)));
  const alike = names.filter((name) => ownPartOf(name) === meant);
  return own === wanted && alike.some((name) => name.endsWith(`/${meant}`)) ? meant : nearest(wanted, alike);
}

export function ownPartOf(name: string): string {
  return slashed(name).split("/").findLast((part) => part !== "") ?? name;
}

/** Whether it is, or lies in, a test block or a module of tests. */
export function isInTest(definition: Definition): boolean {
  for (let each: Definition | undefined = definition; each; each = each.parent) {
    if (each.kind === "test" || (each.kind === "module" && /^tests?$/.test(each.names[0]))) return true;
  }
  return false;
}

/** Whether a file's definitions are headings or keys, and so no code. */
export function isProsePath(path: string): boolean {
  return /\.(md|mdx|markdown|json[c5]?|ya?ml|toml)$/i.test(path);
}
