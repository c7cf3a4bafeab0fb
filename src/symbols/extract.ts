// Picks the definitions out of a syntax tree, as a language's table says.
import type { Node } from "web-tree-sitter";
import type { Steps } from "../util/steps.ts";
import {
  comparePoints,
  type Definition,
  type Extent,
  holdsMethods,
  isConstantName,
  type Point,
  type SymbolKind,
} from "./definition.ts";
import type { DefinitionRule, Language } from "./languages.ts";
import { extentOf, innermost } from "./nodes.ts";
import type { Reading } from "./readers.ts";

const MAX_NAME_CHARS = 500;
const HOLD_LOCALS: SymbolKind[] = ["function", "method", "property", "variable", "constant", "test"];
const TO_LAST_NAME = {
  qualified_identifier: "name",
  template_type: "name",
  template_function: "name",
  template_method: "name",
};

export interface SourceText {
  text: string;
  lines: string[];
}

/** `nodes` have types that the rules name, and are in the order of the text. */
export function* definitionsIn(nodes: Node[], language: Language, { text, lines }: SourceText): Steps<Definition[]> {
  const definitions: Definition[] = [];
  /** The functions that have been taken as the value of a definition. */
  const taken = new Set<number>();
  let parent: Definition | undefined;
  for (const node of nodes) {
    yield;
    // Keywords are nodes too, and `class` is the type of one.
    if (!node.isNamed || taken.has(node.id)) continue;
    const { row, column } = node.startPosition;
    while (parent && comparePoints(parent.end, { line: row + 1, at: column }) <= 0) parent = parent.parent;
    const isLocal = parent !== undefined && HOLD_LOCALS.includes(parent.kind);
    const [rule, reading] = firstFit(node, language.rules[node.type], isLocal, text) ?? [];
    if (!rule || !reading) continue;
    const naming = reading.naming ?? namingOf(node, rule, language, reading.name);
    if (!naming) continue;
    const extent = widened(wholeOf(node, language), lines);
    if (parent && comparePoints(extent.start, parent.start) < 0) extent.start = parent.start;
    const kind = kindOf(reading.kind ?? rule.kind, naming.names, parent);
    const definition: Definition = { kind, ...naming, ...extent, parent };
    // A function that is bound to another name than its own is known by both, one inside the other.
    const ownName = reading.holder?.childForFieldName("name")?.text;
    if (reading.holder && ownName === naming.names.at(-1)) taken.add(reading.holder.id);
    const { body, start } = bodyOf(reading.holder ?? node, rule) ?? {};
    if (start) definition.body = start;
    if (rule.declares?.(node, body)) definition.isDeclaration = true;
    definitions.push(definition);
    parent = definition;
  }
  return definitions;
}

function firstFit(
  node: Node,
  rules: DefinitionRule[],
  isLocal: boolean,
  text: string,
): [DefinitionRule, Reading] | undefined {
  for (const rule of rules) {
    if (rule.opens) rule.opens.lastIndex = node.startIndex;
    if (rule.outerOnly && isLocal || rule.opens?.test(text) === false || !hasNeeded(node, rule)) continue;
    const reading = rule.read ? rule.read(node, text) : {};
    if (reading) return [rule, reading];
  }
  return undefined;
}

function kindOf(kind: SymbolKind, names: string[], parent: Definition | undefined): SymbolKind {
  if (kind === "variable" && isConstantName(names[names.length - 1])) return "constant";
  return kind === "function" && holdsMethods(parent?.kind) ? "method" : kind;
}

/** A name that is bound to a type has the body of that. */
function bodyOf(node: Node, { needs, body: types }: DefinitionRule): { body: Node; start: Point } | undefined {
  const holder = needs?.[1] && node.childForFieldName(needs[0]) || node;
  const body = types ? holder.children.find(({ type }) => types.includes(type)) : holder.childForFieldName("body");
  if (!body) return undefined;
  if (body.startPosition.row === holder.startPosition.row) return { body, start: extentOf(body).start };
  // Where no bracket opens a body, the comments at its top stand before it in the tree.
  const { children } = holder;
  let first = children.findIndex(({ id }) => id === body.id);
  while (children[first - 1]?.type === "comment") first--;
  return { body, start: extentOf(children[first] ?? body).start };
}

function hasNeeded(node: Node, { needs }: DefinitionRule): boolean {
  if (!needs) return true;
  const [field, types] = needs;
  const child = node.childForFieldName(field);
  if (!child) return false;
  return !types || types.includes(child.type);
}

function namingOf(
  node: Node,
  rule: DefinitionRule,
  { toName = {} }: Language,
  known: Node | undefined,
): Pick<Definition, "names" | "nameRanges"> | undefined {
  const nameIn = (field: string | undefined): Node[] => {
    const name = innermost(field ? node.childForFieldName(field) : null, toName);
    return name && !name.type.endsWith("_pattern") ? [name] : [];
  };
  const [own] = known ? [known] : (rule.name ?? ["name"]).flatMap(nameIn);
  if (!own) return rule.unnamed ? { names: [rule.unnamed], nameRanges: [] } : undefined;
  const nodes = [...nameIn(rule.owner), own];
  const names = nodes.flatMap(({ type, text }) => type === "string_fragment" ? quotedName(text) : namesIn(text));
  return names.length > 0 ? { names, nameRanges: nodes.map(spellingOf) } : undefined;
}

/** Without the arguments of a template, or the parameters that the name of a conversion comes with. */
function spellingOf(name: Node): Extent {
  const last = innermost(name, TO_LAST_NAME) ?? name;
  const [parameters] = last.type === "operator_cast" ? last.descendantsOfType("parameter_list") : [];
  return { start: extentOf(name).start, end: parameters ? extentOf(parameters).start : extentOf(last).end };
}

/** A name in quotes is one name, whatever it holds. */
function quotedName(written: string): string[] {
  const name = written.slice(0, MAX_NAME_CHARS).replace(/\s+/g, " ").trim();
  return name === "" ? [] : [name];
}

/** `List<T>::push` gives `List` and `push`. Of words side by side, as after a macro, the last is the name. */
function namesIn(written: string): string[] {
  const text = written.slice(0, MAX_NAME_CHARS);
  const operatorAt = text.search(/\boperator\b/);
  // The name of a conversion comes with its parameters.
  const operator = operatorAt < 0 ? "" : text.slice(operatorAt).replace(/(?<=\w\s+\w[^(]*?)\s*\([^]*/, "");
  const bare = withoutTypeArguments(operatorAt < 0 ? text : text.slice(0, operatorAt));
  const names = bare.split("::").map((name) => name.trim().replace(/^[\w\s*]+[\s*](?=\w+$)/, ""));
  return [...names, operator].map((name) => name.replace(/\s+/g, " ")).filter((name) => name !== "");
}

/** Each round takes off the innermost ones. */
function withoutTypeArguments(path: string): string {
  const bare = path.replace(/(?<!^)<[^<>]*>(?=\s*(?:::|>|,|$))/g, "");
  return bare === path ? path : withoutTypeArguments(bare);
}

/** With its `export`, its decorators and the like. */
function wholeOf(node: Node, { wrappers = [], leadingSiblings = [] }: Language): Extent {
  let whole = node;
  for (let outer = whole.parent; outer && wrappers.includes(outer.type); outer = outer.parent) {
    const hasTwin = [whole.previousNamedSibling, whole.nextNamedSibling].some((other) => other?.type === whole.type);
    if (hasTwin) break;
    whole = outer;
  }
  let first = whole;
  // Asking for a sibling is a call into the parser, which most languages are spared.
  while (leadingSiblings.length > 0) {
    const previous = first.previousNamedSibling;
    if (!previous || !leadingSiblings.includes(previous.type)) break;
    first = previous;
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
