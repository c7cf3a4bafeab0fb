import type { Steps } from "../../../util/steps.ts";
import type { GrammarLanguage } from "../../language.ts";
import { type Mask, masksOf } from "../../tree/masks.ts";
import { maskConditionals } from "../c/conditionals.ts";
import { REGION_TOKENS } from "../c/tokens.ts";

const ACCESSORS = "[(accessor_list) (arrow_expression_clause)]? @body";

const DEFINITIONS = `
(namespace_declaration name: (_) @name) @definition.module
((file_scoped_namespace_declaration name: (_) @name) @definition.module (#set! reaches_end))
([(class_declaration name: (_) @name) (record_declaration name: (_) @name)]) @definition.class
(struct_declaration name: (_) @name) @definition.struct
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(delegate_declaration name: (_) @name) @definition.type
(local_function_statement name: (_) @name) @definition.function
([(method_declaration name: (_) @name)
  (constructor_declaration name: (_) @name)
  (destructor_declaration name: (_) @name)] @definition.method
  (#set! signature))
([(operator_declaration "operator" @keyword) (conversion_operator_declaration "operator" @keyword)]) @definition.method
([(property_declaration name: (_) @name ${ACCESSORS}) (event_declaration name: (_) @name (accessor_list)? @body)])
  @definition.property
(indexer_declaration "this" @keyword ${ACCESSORS}) @definition.property
`;

const REGIONS = `
[(string_literal) (verbatim_string_literal) (raw_string_literal) (character_literal) (interpolated_string_expression)]
  @string
(interpolation) @interpolation

([(invocation_expression function: (_) @call) (object_creation_expression type: (_) @call) (attribute name: (_) @call)])
([(member_access_expression name: (_) @inner) (member_binding_expression name: (_) @inner)])
([(qualified_name name: (_) @inner) (alias_qualified_name name: (_) @inner)])
([(conditional_access_expression (_) @inner .) (generic_name . (_) @inner)])
`;

/** The `;` of a method that has a body in the branch before. */
const IN_PLACE_OF_BODY = /;(?<=[;}]\s{1,80}#else\s{1,80};)/g;

/** The grammar takes `#if` only around whole members and statements. */
function* joinBranches(text: string): Steps<Mask[]> {
  return [...yield* maskConditionals(text), ...masksOf(text, IN_PLACE_OF_BODY)];
}

export const CSHARP: GrammarLanguage = {
  grammar: "c-sharp",
  queries: { definitions: DEFINITIONS, regions: REGIONS },
  repair: joinBranches,
  tokens: REGION_TOKENS,
};
