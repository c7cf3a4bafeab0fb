// Lua's definitions. The tables that a function is put in are its owners.
import type { Steps } from "../../../util/steps.ts";
import type { GrammarLanguage } from "../../language.ts";
import type { Mask } from "../../tree/masks.ts";

/** It is optional since that of `f().a` has no name. */
const OWNER = "table: [(identifier) (dot_index_expression) (bracket_index_expression)]? @owner";
const TARGET = `[(identifier) @name (dot_index_expression ${OWNER} field: (_) @name)
  (bracket_index_expression ${OWNER} field: (string) @name)
  (bracket_index_expression field: (_) @_key (#not-match? @_key "^[\\"'[]")) @title]`;
/** An import defines nothing, and a file has dozens. */
const VARIABLE =
  `(assignment_statement (variable_list ${TARGET}) (expression_list . (table_constructor)? @body) @_values
  (#not-match? @_values "^(require|function)([^A-Za-z0-9_]|$)")) @definition.variable`;

const DEFINITIONS = `
(function_declaration name: (method_index_expression ${OWNER} method: (_) @name)) @definition.method
(function_declaration name: ${TARGET}) @definition.function
(assignment_statement (variable_list . ${TARGET}) (expression_list . (function_definition) @value)) @definition.function
(field . name: (_) @name value: (function_definition) @value) @definition.function
(chunk [${VARIABLE} (variable_declaration ${VARIABLE})])
(function_call name: (identifier) @_tester arguments: (arguments . (string) @title . (_) @body)
  (#any-of? @_tester "describe" "context" "it" "test")) @definition.test

(dot_index_expression [(identifier) (dot_index_expression) (bracket_index_expression)] @inner)
((bracket_index_expression (_) @inner) @_whole (#match? @_whole "[\\"'].$"))
(function_definition) @callable
(variable_declaration) @wrapper
`;

const REGIONS = `
(string) @string
(function_call name: (_) @call)
[(dot_index_expression field: (_) @inner) (method_index_expression method: (_) @inner)]
`;

/** Each long bracket, comment and string in quotes, whether or not it is closed. */
const TEXT =
  /(?:--)?\[(=*)\[[^]*?(?:\]\1\]|$)|--.*|"(?:[^"\\\n]+|\\z\s*|\\\r?[^])*"?|'(?:[^'\\\n]+|\\z\s*|\\\r?[^])*'?/g;

/** The grammar may take `--` in a string for a comment, which then swallows the code after it. */
function* maskPiece(text: string): Steps<Mask[]> {
  const masks: Mask[] = [];
  let count = 0;
  for (const { 0: token, index } of text.matchAll(TEXT)) {
    if (++count % 1024 === 0) yield;
    if (!/^["']/.test(token) || !token.includes("--")) continue;
    masks.push({ from: index, to: index + token.length, text: token.replaceAll("-", "_") });
  }
  return masks;
}

export const LUA: GrammarLanguage = {
  grammar: "lua",
  queries: { definitions: DEFINITIONS, regions: REGIONS },
  maskPiece,
};
