// Calls that a grammar leaves as bare names.
import type { Node } from "web-tree-sitter";

/** By node type, what gives the names called in such a node. Nodes come to it in the order of the text. */
export type CallFinders = Record<string, (node: Node) => Node[]>;

const RUST_ARGUMENTS = /\(|!\s?[([{]|::<[^()]{1,200}>\(/y;
const RUST_FIELDS = / ?\{\s{0,80}(?:\w{1,80}\s?(?::(?!:)|[,}])|\.\.)/y;
const RUST_DEFINING = /(?:\b(?:fn|struct|enum|union|impl|for|trait) |-> |\$)$/;

/** The arguments of a macro are only tokens, so a call there is told by what stands around its name. */
export function rustMacroCalls(text: string): CallFinders {
  let attributeEnd = 0;
  let treeEnd = 0;
  const follows = (pattern: RegExp, at: number): boolean => {
    pattern.lastIndex = at;
    return pattern.test(text);
  };
  return {
    attribute(node) {
      attributeEnd = node.endIndex;
      return [];
    },
    token_tree(node) {
      treeEnd = Math.max(treeEnd, node.endIndex);
      return [];
    },
    identifier(node) {
      const start = node.startIndex;
      if (start >= treeEnd || start < attributeEnd) return [];
      const isCalled = follows(RUST_ARGUMENTS, node.endIndex) ||
        /[A-Z]/.test(text[start]) && follows(RUST_FIELDS, node.endIndex);
      return isCalled && !RUST_DEFINING.test(text.slice(Math.max(0, start - 8), start)) ? [node] : [];
    },
  };
}

const RUBY_SCOPES = "method singleton_method class module";
const RUBY_BINDING_LISTS = "method_parameters block_parameters lambda_parameters destructured_parameter " +
  "left_assignment_list destructured_left_assignment rest_assignment exception_variable array_pattern find_pattern";
const RUBY_BINDING_FIRST = "assignment operator_assignment for in_clause optional_parameter keyword_parameter " +
  "splat_parameter hash_splat_parameter block_parameter";

/** As Ruby itself has it, a bare name is a call unless it has been bound in its scope. `A.new` constructs `A`. */
export function rubyBareCalls(): CallFinders {
  const scopes = [{ end: Infinity, locals: new Set<string>() }];
  /** The starts of names that are being defined. */
  const defined = new Set<number>();
  const localsAt = ({ startIndex }: Node): Set<string> => {
    while (scopes[scopes.length - 1].end <= startIndex) scopes.pop();
    return scopes[scopes.length - 1].locals;
  };
  const bind = (names: (Node | null)[]): Node[] => {
    for (const name of names) if (name?.type === "identifier") localsAt(name).add(name.text);
    return [];
  };
  const open = (node: Node): Node[] => {
    localsAt(node);
    scopes.push({ end: node.endIndex, locals: new Set() });
    defined.add(node.childForFieldName("name")?.startIndex ?? -1);
    return [];
  };
  const each = (types: string, finder: CallFinders[string]) => types.split(" ").map((type) => [type, finder]);
  return {
    ...Object.fromEntries([
      ...each(RUBY_SCOPES, open),
      ...each(RUBY_BINDING_LISTS, (node) => bind(node.namedChildren)),
      ...each(RUBY_BINDING_FIRST, (node) => bind([node.firstNamedChild])),
    ]),
    identifier: (node) => defined.has(node.startIndex) || localsAt(node).has(node.text) ? [] : [node],
    call(node) {
      const receiver = node.childForFieldName("method")?.text === "new" ? node.childForFieldName("receiver") : null;
      const name = receiver?.type === "scope_resolution" ? receiver.childForFieldName("name") : receiver;
      return name?.type === "constant" ? [name] : [];
    },
  };
}
