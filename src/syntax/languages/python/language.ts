import type { Span } from "../../facts.ts";
import type { GrammarLanguage } from "../../language.ts";
import { rewriting } from "../../tree/masks.ts";
import { NO_NODE, type SyntaxTree } from "../../tree/syntax_tree.ts";
import { RELATIONS } from "./relations.ts";

const DEFINITIONS = `
(decorated_definition
  (decorator) @_decorator
  definition: (function_definition name: (_) @name) @definition.function
  (#match? @_decorator "^@([A-Za-z_]+[.])?overload") (#set! declaration))
((function_definition name: (_) @name body: (block . (expression_statement (ellipsis)) .)) @definition.function
  (#set! declaration))
((function_definition
  name: (_) @name
  body: (block . (expression_statement (string)) . (expression_statement (ellipsis)) .)) @definition.function
  (#set! declaration))
(function_definition name: (_) @name) @definition.function
(class_definition name: (_) @name) @definition.class
(type_alias_statement left: (_) @name) @definition.type
((assignment left: (identifier) @name) @definition.variable (#set! outer))
((assignment left: [(pattern_list (identifier) @name) (tuple_pattern (identifier) @name)]) @definition.variable
  (#set! outer))

([(type . (_) @inner) (generic_type . (_) @inner)])
(decorated_definition) @wrapper
`;

const REGIONS = `
; An f-string is never a docstring: its fields are evaluated.
((expression_statement . (string . (string_start) @_quote) @comment .) (#not-match? @_quote "[fFtT]"))
(string) @string
(interpolation) @interpolation

(call function: (_) @call)
(decorator . (_) @call)
([(attribute attribute: (_) @inner) (list_splat . (_) @inner)])
`;

/** The grammar has no defaults of type parameters, as in `class A[T = int]`. */
const TYPE_DEFAULT = /=(?<=\b(?:def|class|type) \w{1,80}\[(?:[^[\]]|\[[^[\]]{0,80}\]){1,200}=)/g;

export const PYTHON: GrammarLanguage = {
  grammar: "python",
  queries: { definitions: DEFINITIONS, regions: REGIONS, relations: RELATIONS },
  repair: rewriting([[TYPE_DEFAULT, "|"]]),
  firstHiddenError: misindented,
};

/** The grammar lets an empty block pass, and a statement that is out of line with its block. */
function misindented(tree: SyntaxTree): Span | undefined {
  const { text, froms, tos, parents, previousSiblings } = tree;
  const columnOf = (node: number): number => froms[node] - text.lastIndexOf("\n", froms[node] - 1) - 1;
  for (let node = 1; node < tree.size; node++) {
    if (tree.typeOf(node) === "block" && tree.isLeaf(node)) return tree.spanOf(node);
    const [block, previous] = [parents[node], previousSiblings[node]];
    if (!tree.isNamed(node) || (block > 0 && (previous === NO_NODE || tree.typeOf(block) !== "block"))) continue;
    const sharesLine = previous !== NO_NODE && !text.slice(tos[previous], froms[node]).includes("\n");
    if (sharesLine || tree.typeOf(node) === "line_continuation") continue;
    if (columnOf(node) !== (block === 0 ? 0 : columnOf(block + 1))) return tree.spanOf(node);
  }
  return undefined;
}
