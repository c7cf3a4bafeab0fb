// The scopes, bindings and terms of Rust.

const VALUE = '(#set! space "value")';
const IMPORTED = "[(identifier) @bind.import (scoped_identifier name: (identifier) @bind.import)] @value";
const TYPE = '(#set! space "type")';

export const RELATIONS: string = `
[(function_item) (function_signature_item) (closure_expression) (function_type)] @scope.function
[(struct_item) (union_item) (enum_item) (enum_variant)] @scope.class
((trait_item) @scope.class (#set! abstract))
(impl_item type: (_) @owner) @scope.impl
(mod_item name: (_) @name body: (_)) @scope.module
(field_initializer_list) @scope.object
[(block) (for_expression) (if_expression) (while_expression) (match_arm) (type_item)] @scope.block
(if_expression alternative: (_) @outside)
(impl_item trait: (_) @supertype)
((enum_variant) @embedded (#set! outer))
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @supertype))
([(function_item return_type: (_) @result) (function_signature_item return_type: (_) @result)
  (closure_expression return_type: (_) @result) (function_type return_type: (_) @result)])
(closure_expression body: (_) @return)

([(self_parameter) (parameter pattern: (self))] @parameter (#set! self))
(parameter pattern: (_) @pattern type: (_) @type ${VALUE}) @parameter
(closure_parameters [(identifier) (tuple_pattern) (reference_pattern) (mut_pattern) (struct_pattern)
  (tuple_struct_pattern) "_"]
  @pattern @parameter ${VALUE})
(function_type parameters: (parameters (_) @type @parameter))
(type_parameter name: (_) @bind.typeParameter bounds: (_)? @type ${TYPE})
(const_parameter name: (_) @bind.variable (#set! whole))
(where_predicate left: (type_identifier) @bind.typeParameter bounds: (_) @type ${TYPE} (#set! reads)
  (#set! declaration))

([(use_declaration argument: ${IMPORTED}) (use_list ${IMPORTED})
  (scoped_use_list path: ${IMPORTED} list: (use_list (self)))]
  (#set! whole) (#set! reads))
(use_as_clause path: (_) @value alias: (_) @bind.import (#set! whole))
(use_wildcard (_) @imports)
(scoped_use_list path: (_) @object list: (_) @prefixed)
([(use_declaration argument: (identifier) @term.name) (use_list (identifier) @term.name)
  (use_wildcard (identifier) @term.name)
  (use_as_clause path: (identifier) @term.name) (scoped_use_list path: (identifier) @term.name)])
([(use_wildcard (self) @term.module) (scoped_use_list path: (self) @term.module)])
(use_as_clause path: (self) @term.prefix)
(extern_crate_declaration name: (_) @value alias: (_) @bind.import (#set! whole))
(mod_item name: (_) @from @bind.module !body ${TYPE})
(mod_item name: (_) @bind.module ${TYPE})
(function_item name: (_) @bind.function (#set! space "value method"))
(function_signature_item name: (_) @bind.function (#set! space "value method") (#set! declaration))
([(struct_item name: (_) @bind.type) (enum_variant name: (_) @bind.type)] (#set! space "type value"))
([(union_item name: (_) @bind.type) (enum_item name: (_) @bind.type) (trait_item name: (_) @bind.type)] ${TYPE})
(type_item name: (_) @bind.alias type: (_) @value ${TYPE})
(associated_type name: (_) @bind.typeParameter bounds: (_)? @type ${TYPE} (#set! declaration))
(macro_definition name: (_) @bind.macro (#set! space "macro"))
([(const_item name: (_) @bind.variable type: (_) @type) (static_item name: (_) @bind.variable type: (_) @type)] ${VALUE}
  (#set! whole))
(field_declaration name: (_) @bind.variable type: (_) @type (#set! space "field"))
(ordered_field_declaration_list type: (_) @type @bind.variable (#set! numbered) (#set! space "field"))
((let_declaration pattern: (_) @bind.variable type: (_)? @type value: (_)? @value) @after ${VALUE} (#set! shadows))
(let_condition pattern: (_) @bind.variable value: (_) @value @after ${VALUE} (#set! shadows))
(for_expression pattern: (_) @bind.variable value: (_) @value @after (#set! by "each") ${VALUE})
(match_expression value: (_) @value body: (match_block (match_arm pattern: (match_pattern . (_) @bind.variable)) @of)
  ${VALUE})
(field_initializer field: (_) @key value: (_) @store)
(shorthand_field_initializer (identifier) @key @store (#set! reads))
([(shorthand_field_initializer (identifier) @shorthand) (shorthand_field_identifier) @shorthand])
(assignment_expression left: (_) @target right: (_) @store)

; In a pattern, a name with a capital is a constant or a variant.
((identifier) @leaf (#not-match? @leaf "^[A-Z]"))
[(type_identifier) (field_identifier) (shorthand_field_identifier)] @leaf
([(reference_pattern (_) @part .) (mut_pattern (_) @part .) (ref_pattern (_) @part) (or_pattern (_) @part)
  (captured_pattern (_) @part)])
(tuple_pattern (_) @part (#set! by "position"))
(slice_pattern (_) @part (#set! by "each"))
(tuple_struct_pattern type: (_) @_type . (_) @part (#any-of? @_type "Some" "Ok") (#set! by "await"))
(tuple_struct_pattern type: (_) @_type (_) @part (#eq? @_type "Err") (#set! by "unknown"))
(tuple_struct_pattern type: (_) @type (_) @part (#not-any-of? @type "Some" "Ok" "Err") (#set! by "position"))
(struct_pattern type: (_) @type (field_pattern name: (shorthand_field_identifier) @key @part) (#set! space "field"))
(struct_pattern type: (_) @type (field_pattern name: (field_identifier) @key pattern: (_) @part) (#set! space "field"))

((call_expression function: [(field_expression value: (_) @object field: (_) @name) @term.member
  (generic_function function: (field_expression value: (_) @object field: (_) @name) @term.member)])
  (#set! space "method"))
; Of the tokens of a macro that is no Rust, only a name that stands alone is taken for what it seems.
(token_tree ["(" "[" ","] . (identifier) @term.name . ["," ")" "]"])
([(token_tree (identifier) @term.unknown) (token_repetition (identifier) @term.unknown)])
((token_tree [(string_literal) (raw_string_literal)] @term.format) (#match? @term.format "[{]")
  (#set! names "(?<=(?<![{u])(?:[{][{])*[{])[A-Za-z_]\\\\w*(?=[}:])|(?<=[{]\\\\w*:[^{}]*)[A-Za-z_]\\\\w*(?=[$])")
  ${VALUE})
([(token_tree_pattern (identifier) @term.label) (attribute . (identifier) @term.label)])
(type_binding name: (_) @term.key)
; These bounds add no member.
((removed_trait_bound) @term.unknown (#set! skipped))
((trait_bounds (type_identifier) @term.name) (#any-of? @term.name "Send" "Sync" "Sized" "Copy" "Unpin") ${TYPE}
  (#set! skipped))
((type_identifier) @term.unknown (#eq? @term.unknown "_"))
((macro_invocation macro: (identifier) @term.name) (#set! space "macro"))
([(scoped_identifier path: (identifier) @term.name) (scoped_type_identifier path: (identifier) @term.name)]
  (#not-eq? @term.name "Self") ${TYPE})
([(scoped_identifier path: (self) @term.module) (scoped_type_identifier path: (self) @term.module)])
([(identifier) (type_identifier)] @term.Self (#eq? @term.Self "Self"))
((identifier) @term.name ${VALUE})
((type_identifier) @term.name ${TYPE})
[(crate) (super)] @term.module
(self) @term.self
([(scoped_identifier path: (_) @object name: (_) @name) (scoped_type_identifier path: (_) @object name: (_) @name)]
  @term.member (#set! space "value type macro"))
((field_expression value: (_) @object field: (_) @name) @term.member (#set! space "field"))
((call_expression function: (identifier) @_name) @term.null (#eq? @_name "Err"))
(call_expression function: (_) @callee arguments: (_) @arguments) @term.call
((macro_invocation macro: (_) @_name) @term.literal (#any-of? @_name "format" "concat" "stringify")
  (#set! type "String"))
((macro_invocation macro: (_) @callee) @term.call (#set! spread))
((struct_expression name: (_) @inner body: (_) @value) @term.instance (#set! constructs))
(type_cast_expression type: (_) @inner) @term.instance
(index_expression . (_) @inner (range_expression)) @term.same
(index_expression . (_) @object) @term.index
([(generic_type type: (_) @object type_arguments: (_) @items)
  (generic_type_with_turbofish type: (_) @object type_arguments: (_) @items)
  (generic_function function: (_) @object type_arguments: (_) @items)]) @term.index
((lifetime) @term.unknown (#set! skipped))
([(lifetime (identifier) @term.label) (label (identifier) @term.label)])
(try_expression (_) @inner) @term.await
([(await_expression (_) @inner) (reference_expression value: (_) @inner) (unary_expression (_) @inner)
  (parenthesized_expression (_) @inner) (block (_) @inner .) (unsafe_block (_) @inner) (reference_type type: (_) @inner)
  (pointer_type type: (_) @inner) (dynamic_type trait: (_) @inner) (abstract_type trait: (_) @inner)
  (bracketed_type (_) @inner)
  (type_binding type: (_) @inner) (else_clause (_) @inner) (match_arm value: (_) @inner)
  (match_expression body: (_) @inner)
  (qualified_type alias: (_) @inner)]) @term.same
(if_expression consequence: (_) @item alternative: (_) @item) @term.either
[(trait_bounds) (bounded_type) (match_block)] @term.either
[(tuple_expression) (tuple_type)] @term.tuple
(array_expression) @term.list
((array_type element: (_) @item) @term.builtin (#set! type "slice"))
[(primitive_type)] @term.builtin
([(string_literal) (raw_string_literal)] @term.literal (#set! type "str"))
([(integer_literal) (float_literal) (boolean_literal) (char_literal)] @term.literal (#set! type ""))
[(return_expression) (break_expression) (continue_expression)] @term.null
`;
