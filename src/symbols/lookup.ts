// Which definitions a name in a request means.
import type { Steps } from "../util/steps.ts";
import { nearest } from "../util/strings.ts";
import type { Definition } from "./definition.ts";
import type { FileSymbols } from "./file_symbols.ts";
import { distanceOf, isInFile, ownPartOf, readingsOf } from "./names.ts";

const MAX_COMPARED_NAMES = 2000;

export interface Named {
  definition: Definition;
  /** Its name path. */
  name: string;
  /** How much of what is around it the name leaves out. */
  distance: number;
}

/** The definitions that a name may mean, in any spelling that names.ts reads. */
export function* definitionsNamed(file: FileSymbols, wanted: string): Steps<Named[]> {
  for (const query of readingsOf(withoutOwnNamespace(wanted, file))) {
    const found: Named[] = [];
    const atLine = query.line !== undefined && isInFile(file.path, query.file ?? "") &&
      definitionOnLine(file, query.line);
    if (atLine) return [{ definition: atLine, name: file.nameOf(atLine), distance: 0 }];
    for (const [at, definition] of file.definitions.entries()) {
      if (at % 256 === 0) yield;
      if (!definition.names[definition.names.length - 1].endsWith(query.parts.at(-1) ?? "")) continue;
      const distance = distanceOf(query, {
        path: file.path,
        names: file.namesOf(definition),
        receiver: definition.receiver,
      });
      if (distance !== undefined) found.push({ definition, name: file.nameOf(definition), distance });
    }
    if (found.length > 0) return withParameters(found, wanted, file);
  }
  return [];
}

/** Of several overloads, `parse(String, int)` means those whose parameters have these words. Else it means all. */
function withParameters(found: Named[], wanted: string, file: FileSymbols): Named[] {
  const written = found.length > 1 && /\w\(([^()]*\w[^()]*)\)$/.exec(wanted.trim())?.[1];
  if (!written) return found;
  const wordsOf = (list: string): string[][] =>
    list.replace(/<[^()]*?>+/g, "").split(",").map((parameter) => parameter.match(/\w+/g) ?? []);
  const asked = wordsOf(written);
  const fitting = found.filter(({ definition }) => {
    const own = wordsOf(/\(([^()]*)\)/.exec(file.signatureOf(definition))?.[1] ?? "");
    return own.length === asked.length && asked.every((words, at) => words.every((word) => own[at].includes(word)));
  });
  return fitting.some(({ definition }) => !definition.isDeclaration) ? fitting : found;
}

/** PHP's `namespace A\B;` is no definition, and its folders need not spell it. */
function withoutOwnNamespace(name: string, file: FileSymbols): string {
  const cut = name.lastIndexOf("\\");
  if (cut < 0) return name;
  const declaration = `namespace ${name.slice(0, cut).replace(/^\\/, "")};`;
  return file.lines.some((line) => line.includes(declaration)) ? name.slice(cut + 1) : name;
}

/** The definition whose name is on a line, or else the innermost around it. */
export function definitionOnLine({ definitions }: FileSymbols, line: number): Definition | undefined {
  const around = definitions.filter(({ start, end }) => start.line <= line && line <= end.line);
  return around.find(({ nameRanges }) => nameRanges.at(-1)?.start.line === line) ?? around.at(-1);
}

/** Those that the name fits best. */
export function closestOf<Each extends Pick<Named, "distance">>(found: Each[]): Each[] {
  const least = found.reduce((least, { distance }) => Math.min(least, distance), Infinity);
  return found.filter(({ distance }) => distance === least);
}

/** Of those found in one file: the first, with its overloads. Declarations count only where there is nothing else. */
export function chosenOf<Each extends Named>(found: Each[]): Each[] {
  const defined = found.filter(({ definition }) => !definition.isDeclaration);
  const among = defined.length > 0 ? defined : found;
  const isCallable = ({ definition: { kind } }: Named): boolean => kind === "function" || kind === "method";
  const [first] = among;
  return among.filter((each) => each === first || (each.name === first.name && isCallable(each) && isCallable(first)));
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
