// Definitions that the fields of a node do not tell: wrapped functions, test blocks, and what C declares.
import type { Node } from "web-tree-sitter";
import { definedByMacro } from "./c_macros.ts";
import type { Extent, SymbolKind } from "./definition.ts";
import { type ChildKey, extentOf, innermost } from "./nodes.ts";

/** What is known of a definition. What is left out is found as its rule says. */
export interface Reading {
  kind?: SymbolKind;
  /** The node that has its name, or the names themselves. */
  name?: Node;
  naming?: { names: string[]; nameRanges: Extent[] };
  /** The node that has its body. */
  holder?: Node;
}

/** Gives nothing where the node is no definition. `text` is the file's, with nothing masked. */
export type Reader = (node: Node, text: string) => Reading | undefined;

const MAX_TITLE_CHARS = 200;
const JS_FUNCTIONS = ["arrow_function", "function_expression", "generator_function"];
const JS_STRINGS = ["string", "template_string"];
const JS_TRANSPARENT: Record<string, ChildKey> = {
  parenthesized_expression: 0,
  as_expression: 0,
  satisfies_expression: 0,
};
/** Calls that give a function like the one that they are given. `map` and `useMemo` are given one too, but do not. */
const JS_WRAPPER = new RegExp(
  "^(?:memo|memoize|forwardRef|useCallback|useEvent|useEffectEvent|observer|debounce|throttle|once|cache|curry|" +
    "catchAsync|(?:with|wrap)[A-Z]\\w*|wrap|\\w+(?:Handler|Callback|Middleware))$",
);
const MAX_WRAPPERS = 5;
const JS_TEST = /^(?:Deno\.test|t\.(?:test|step)|[fx]?(?:describe|it|test)|suite|context|specify|bench)(?:\.\w+)*$/;
const RUBY_TITLES = ["string", "constant", "scope_resolution", "simple_symbol"];

function argumentsOf(call: Node): Node[] {
  return call.childForFieldName("arguments")?.namedChildren.filter(({ type }) => type !== "comment") ?? [];
}

function isFunction(node: Node): boolean {
  return JS_FUNCTIONS.includes(node.type);
}

/** The function or class that a value is, or wraps. Any call wraps one that has the name to which it is bound. */
function unwrapped(value: Node | null, boundName: string | undefined): Node | undefined {
  let isKnown = true;
  for (let depth = 0, outer = value; depth <= MAX_WRAPPERS; depth++) {
    const node = innermost(outer, JS_TRANSPARENT);
    if (node && (isFunction(node) || node.type === "class")) {
      return isKnown || boundName && node.childForFieldName("name")?.text === boundName ? node : undefined;
    }
    if (node?.type !== "call_expression") return undefined;
    const callee = innermost(node.childForFieldName("function"), { member_expression: "property" });
    isKnown &&= callee?.type.endsWith("identifier") === true && JS_WRAPPER.test(callee.text);
    outer = node.childForFieldName("arguments")?.firstNamedChild ?? null;
  }
  return undefined;
}

/** For a node that binds the field `value` to the field `target`. What is exported as a whole keeps its own name. */
export function boundFunction(value: string, target?: string): Reader {
  return (node) => {
    const bound = target ? node.childForFieldName(target) : null;
    const holder = unwrapped(node.childForFieldName(value), bound?.type === "identifier" ? bound.text : undefined);
    if (!holder) return undefined;
    const name = !bound || bound.text === "module.exports" ? holder.childForFieldName("name") ?? undefined : undefined;
    return { holder, name, kind: holder.type === "class" ? "class" : undefined };
  };
}

function titleOf(written: string): string {
  return written.slice(0, MAX_TITLE_CHARS).toWellFormed().replace(/\s+/g, " ").trim();
}

function titled(title: Node, holder: Node): Reading | undefined {
  const name = titleOf(/^["'`]/.test(title.text) ? title.text.slice(1, -1) : title.text);
  return name ? { naming: { names: [name], nameRanges: [extentOf(title)] }, holder } : undefined;
}

/** `it("title", f)`, `test.each(rows)("title", f)`, `Deno.test({ name, fn })` and `Deno.test(function title() {})`. */
export const javascriptTest: Reader = (call) => {
  const called = call.childForFieldName("function");
  const callee = called?.type === "call_expression" ? called.childForFieldName("function") : called;
  if (!callee || callee.endIndex - callee.startIndex > 60 || !JS_TEST.test(callee.text)) return undefined;
  const [first, ...rest] = argumentsOf(call);
  if (!first) return undefined;
  const members = first.type === "object" ? first.namedChildren : [];
  const member = (key: string): Node | undefined => {
    const found = members.find((each) =>
      (each.childForFieldName("key") ?? each.childForFieldName("name"))?.text === key
    );
    return found?.childForFieldName("value") ?? found;
  };
  const holder = [first, ...rest].find(isFunction) ?? member("fn");
  const given = member("name") ?? first;
  const title = JS_STRINGS.includes(given.type) ? given : holder === first && first.childForFieldName("name");
  return title && holder ? titled(title, holder) : undefined;
};

export const goSubtest: Reader = (call) => {
  const [title, holder] = argumentsOf(call);
  const isTest = title?.type.endsWith("string_literal") && holder?.type === "func_literal";
  return isTest && call.childForFieldName("function")?.type === "selector_expression"
    ? titled(title, holder)
    : undefined;
};

export const rubyTest: Reader = (call) => {
  const holder = call.childForFieldName("block");
  const [title] = holder ? argumentsOf(call) : [];
  return holder && title && RUBY_TITLES.includes(title.type) ? titled(title, holder) : undefined;
};

/** A function of C, which may be the stand-in for a macro that defines one. */
export const cFunction: Reader = (node, text) => {
  const declarator = node.childForFieldName("declarator");
  const made = declarator?.firstChild?.text === "f" ? definedByMacro(text, declarator.startIndex) : undefined;
  if (!declarator || !made) return {};
  const pointAt = (offset: number) => {
    const { row, column } = declarator.startPosition;
    const passed = text.slice(declarator.startIndex, offset).split("\n");
    return { line: row + passed.length, at: passed[passed.length - 1].length + (passed.length > 1 ? 0 : column) };
  };
  const names = made.names.map(({ from, to }) => titleOf(text.slice(from, to)));
  const nameRanges = made.names.map(({ from, to }) => ({ start: pointAt(from), end: pointAt(to) }));
  return names.includes("") ? undefined : { kind: made.isTest ? "test" : undefined, naming: { names, nameRanges } };
};

/** Not a pointer to a function, and not a macro that declares a variable, as `static DEFINE_MUTEX(lock);` does. */
export const cPrototype: Reader = (node) => {
  const toFunction = { pointer_declarator: "declarator", reference_declarator: 0, attributed_declarator: 0 };
  const declarator = innermost(node.childForFieldName("declarator"), toFunction);
  const name = declarator?.type === "function_declarator" ? declarator.childForFieldName("declarator") : null;
  return name && !name.type.endsWith("_declarator") && !/^[A-Z\d]*_[A-Z\d_]*$/.test(name.text) ? { name } : undefined;
};
