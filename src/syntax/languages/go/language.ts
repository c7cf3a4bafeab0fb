import type { GrammarLanguage } from "../../language.ts";
import { RELATIONS } from "./relations.ts";

const DEFINITIONS = `
((function_declaration name: (_) @name) @definition.function (#set! signature))
((method_declaration receiver: (_) @owner name: (_) @name) @definition.method (#set! signature))
((method_elem name: (_) @name) @definition.method (#set! declaration))
(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @definition.struct
(type_spec name: (_) @name type: (interface_type "{" @body)) @definition.interface
([(type_spec name: (_) @name) (type_alias name: (_) @name)]) @definition.type
((const_spec name: (identifier) @name) @definition.constant (#set! outer))
((var_spec name: (identifier) @name) @definition.variable (#set! outer))
(call_expression
  function: (selector_expression operand: (identifier) field: (_) @_method)
  arguments: (argument_list . [(interpreted_string_literal) (raw_string_literal)] @title . (func_literal) @value)
  (#eq? @_method "Run")) @definition.test

(func_literal) @callable
([(parameter_list . (_) @inner) (parameter_declaration type: (_) @inner)])
([(pointer_type . (_) @inner) (generic_type type: (_) @inner)])
[(type_declaration . (_) .) (const_declaration . (_) .) (var_declaration . (_) .)] @wrapper
`;

const REGIONS = `
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @string

; The grammar reads \`f[T](x)\` as a conversion.
([(call_expression function: (_) @call) (composite_literal type: (_) @call)
  (type_conversion_expression type: (_) @call)])
([(selector_expression field: (_) @inner) (qualified_type name: (_) @inner)])
([(generic_type type: (_) @inner) (index_expression operand: (_) @inner)])
`;

export const GO: GrammarLanguage = {
  grammar: "go",
  queries: { definitions: DEFINITIONS, regions: REGIONS, relations: RELATIONS },
  lexicon: { literal: /"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.){1,10}'|`[^`]*`?/y, itemEnds: "})", containers: [] },
};
