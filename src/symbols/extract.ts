// Picks the definitions out of a syntax tree, as a language's table says.
import type { Node } from "web-tree-sitter";
import type { Steps } from "../util/steps.ts";
import { comparePoints, type Definition, type Extent, type SymbolKind } from "./definition.ts";
import type { Form, Language } from "./languages.ts";

const HOLD_METHODS: SymbolKind[] = ["class", "interface", "struct", "enum", "trait", "impl"];
const HOLD_LOCALS: SymbolKind[] = ["function", "method", "property", "variable", "constant"];

export function* definitionsIn(root: Node, language: Language, lines: string[]): Steps<Definition[]> {
  const definitions: Definition[] = [];
  let parent: Definition | undefined;
  for (const node of root.descendantsOfType(Object.keys(language.forms))) {
    yield;
    // Keywords are nodes too, and `class` is the type of one.
    if (!node.isNamed) continue;
    const own = extentOf(node);
    while (parent && comparePoints(parent.end, own.start) <= 0) parent = parent.parent;
    const isLocal = parent !== undefined && HOLD_LOCALS.includes(parent.kind);
    const form = language.forms[node.type].find((form) => !(form.outerOnly && isLocal) && fits(node, form));
    const naming = form && namingOf(node, form, language);
    if (!naming) continue;
    const extent = widened(wholeOf(node, language), lines);
    if (parent && comparePoints(extent.start, parent.start) < 0) extent.start = parent.start;
    definitions.push(parent = { kind: kindOf(form.kind, naming.names, parent), ...naming, ...extent, parent });
  }
  return definitions;
}

function kindOf(kind: SymbolKind, names: string[], parent: Definition | undefined): SymbolKind {
  if (kind === "variable" && /^[A-Z][A-Z\d_]+$/.test(names.at(-1)!)) return "constant";
  return kind === "function" && parent && HOLD_METHODS.includes(parent.kind) ? "method" : kind;
}

function extentOf({ startPosition: start, endPosition: end }: Node): Extent {
  return { start: { line: start.row + 1, at: start.column }, end: { line: end.row + 1, at: end.column } };
}

function fits(node: Node, { needs }: Form): boolean {
  const child = needs && node.childForFieldName(needs[0]);
  return !needs || (!!child && (needs[1]?.includes(child.type) ?? true));
}

function namingOf(
  node: Node,
  form: Form,
  { toName = {} }: Language,
): Pick<Definition, "names" | "spelled"> | undefined {
  const nameIn = (field: string | undefined): Node[] => {
    let name = field ? node.childForFieldName(field) : null;
    while (name && Object.hasOwn(toName, name.type)) {
      const way = toName[name.type];
      name = typeof way === "string" ? name.childForFieldName(way) : name.namedChildren.at(way) ?? null;
    }
    return name && !name.type.endsWith("_pattern") ? [name] : [];
  };
  const [own] = (form.name ?? ["name"]).flatMap(nameIn);
  if (!own) return form.unnamed ? { names: [form.unnamed], spelled: [] } : undefined;
  const nodes = [...nameIn(form.owner), own];
  const names = nodes.flatMap(({ text }) => namesIn(text));
  return names.length > 0 ? { names, spelled: nodes.map(extentOf) } : undefined;
}

/** `List<T>::push` gives `List` and `push`. Of words side by side, as after a macro, the last is the name. */
function namesIn(spelled: string): string[] {
  const [, path, operator] = /^(.*?)(\boperator\b.*)?$/s.exec(spelled.slice(0, 500))!;
  let bare = path;
  for (let before = ""; before !== bare;) bare = (before = bare).replace(/<[^<>]*>(?=\s*(?:::|>|,|$))/g, "");
  const names = bare.split("::").map((name) => name.trim().replace(/^[\w\s*]+[\s*](?=\w+$)/, ""));
  return [...names, operator ?? ""].map((name) => name.replace(/\s+/g, " ")).filter((name) => name !== "");
}

/** With its `export`, its decorators and the like. */
function wholeOf(node: Node, { wrappers = [], leaders = [] }: Language): Extent {
  let whole = node;
  for (let outer = whole.parent; outer && wrappers.includes(outer.type); outer = outer.parent) {
    const hasTwin = [whole.previousNamedSibling, whole.nextNamedSibling].some((other) => other?.type === whole.type);
    if (hasTwin) break;
    whole = outer;
  }
  let first = whole;
  while (leaders.length > 0 && leaders.includes(first.previousNamedSibling?.type ?? "")) {
    first = first.previousNamedSibling!;
  }
  return { start: extentOf(first).start, end: extentOf(whole).end };
}

/** Takes in the indentation before it, and the punctuation or comment after it. A final line end is not a line. */
function widened({ start, end }: Extent, lines: string[]): Extent {
  const lastLine = Math.min(lines.length, end.at === 0 && end.line > start.line ? end.line - 1 : end.line);
  const last = lines[lastLine - 1];
  const endsLine = lastLine < end.line || /^[\s;,]*($|\/\/|\/\*|#)/.test(last.slice(end.at, end.at + 200));
  const startsLine = lines[start.line - 1].search(/\S/) >= start.at;
  return {
    start: { line: start.line, at: startsLine ? 0 : start.at },
    end: { line: lastLine, at: endsLine ? last.length : end.at },
  };
}
