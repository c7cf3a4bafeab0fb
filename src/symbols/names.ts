// Reads a name as code spells it, and says how well a definition fits it.

const SEPARATOR = /::|->|[./\\]|(?<=[\w>)])[#:](?=[\w$])/;
const IN_FILE = /^((?:[A-Za-z]:)?[^:\n]*[./][^:\s]+|[A-Z]\w+file):(?!:)(\S.*)$/;
/** These lead a name, or stand in it, without naming anything. */
const FILLER = /^(?:|prototype|self|Self|this|crate|super|cls)$/;
/** A module of one of these names goes by that of its folder. */
const FOLDER_MODULE = /^(?:mod|lib|index|__init__)$/;

export interface NameQuery {
  /** The file that it says the definition is in, or the end of that file's path. */
  file?: string;
  line?: number;
  /** Outermost first. It is empty if there is a `line`. */
  parts: string[];
}

/** A definition, as far as its name goes. */
export interface NamedThing {
  path: string;
  /** Its name path. */
  names: string[];
  receiver?: string[];
}

/** The ways to read a name. `a.b:c` may be `c` in a file, or a method as Lua spells it. */
export function readingsOf(written: string): NameQuery[] {
  const [, file, rest] = IN_FILE.exec(written) ?? [];
  const line = /^(\d+)(?:[-:]\d+)?$/.exec(rest ?? "")?.[1];
  // A name may itself have brackets, as an operator or a test's title does.
  const spellings = (name: string): string[][] => [...new Set([name, withoutSyntax(name)])].map(partsOf);
  const inFile = file === undefined
    ? []
    : line
    ? [{ file, line: Number(line), parts: [] }]
    : spellings(rest).map((parts) => ({ file, parts }));
  return [...inFile, ...spellings(written).map((parts) => ({ parts }))];
}

/** The part of a name that must match exactly. */
export function ownPartOf(name: string): string {
  return partsOf(withoutSyntax(name)).at(-1) ?? name;
}

export function partsOf(name: string): string[] {
  const parts = name.split(SEPARATOR).filter((part) => part !== "");
  return parts.filter((part, at) => at === parts.length - 1 || !FILLER.test(part));
}

/** `(*List[T]).Push()` is `List.Push`, and `<List as Display>::fmt` is `List::fmt`. */
function withoutSyntax(name: string): string {
  return name.trim()
    .replace(/^<(\S+) as \S+>(?=::)/, "$1")
    .replace(/(?<=[\w>\]])(?:!|\([^()]*\))$/, "")
    .replace(/(?:::)?(?<=[\w:])(?:<[^<>]*>|\[[^[\]]*\])(?=$|[.:)#])/g, "")
    .replace(/(?<=^|\.)\(\*?(\w+)\)(?=\.)/, "$1");
}

export function isInFile(path: string, file: string): boolean {
  return `/${path}`.endsWith(`/${file.replaceAll("\\", "/").replace(/^\.?\//, "")}`);
}

/**
 * Returns undefined unless the last part is the definition's own name, and each other part names something around it: a
 * parent, its receiver, its module or a folder. 0 is its whole name path, and each thing that is passed over adds to
 * that.
 */
export function distanceOf({ file, parts }: NameQuery, { path, names, receiver = [] }: NamedThing): number | undefined {
  if (parts.length === 0 || !names.at(-1)?.endsWith(parts[parts.length - 1])) return undefined;
  const own = names.flatMap((name) => name.split(SEPARATOR).filter((part) => part !== ""));
  if (own.pop() !== parts[parts.length - 1] || (file !== undefined && !isInFile(path, file))) return undefined;
  const modules = path.replace(/(?:\.d)?\.\w+$/, "").replaceAll("-", "_").split("/");
  if (FOLDER_MODULE.test(modules[modules.length - 1]) && !parts.includes(modules[modules.length - 1])) modules.pop();
  // The receiver is often only a variable, so nothing is lost by leaving it out.
  const around = [
    ...modules,
    ...own,
    ...parts.at(-2) === receiver.at(-1) ? receiver.filter((name) => parts.includes(name)) : [],
  ];
  let [at, skipped] = [around.length, 0];
  for (const part of parts.slice(0, -1).reverse()) {
    const found = around.slice(0, at).findLastIndex((name, each) =>
      name === (each < modules.length ? part.replaceAll("-", "_") : part)
    );
    if (found < 0) return undefined;
    skipped += around.slice(found + 1, at).filter((name) => name !== "src").length;
    at = found;
  }
  return 2 * skipped + (at > modules.length ? 1 : at < modules.length ? 0.5 : 0);
}
