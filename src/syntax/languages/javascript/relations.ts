// The scopes, bindings and terms of JavaScript and TypeScript.

const PLAIN_FUNCTIONS =
  "(function_declaration) (generator_function_declaration) (function_expression) (generator_function)";
const IS_EXPORTS = '(#match? @_exports "^(module[.])?exports$")';
const REQUIRE = "(call_expression function: (identifier) @_require)";
const EXPORT = '(#set! exportOnly) (#set! exported) (#set! in "file")';
const NAMES_MODULE =
  "^((jest|vi)[.]((do|un|doUn)?[mM]ock|(require|import)(Actual|Mock))|require[.]resolve|mock[.]module)$";
const IMPORT_THEN =
  `function: (member_expression object: (call_expression function: (import)) @value property: (_) @_then)`;
const IS_LOADED = '(#eq? @_then "then") (#set! given)';
const NOT = '(unary_expression "!" argument: (_) @guard)';
const EXITS = "(return_statement) (throw_statement) (continue_statement) (break_statement)";
const KEY = "[(property_identifier) (private_property_identifier) (string)]";

const SHARED = `
([${PLAIN_FUNCTIONS} (method_definition)] @scope.function (#set! own_this))
(arrow_function) @scope.function
[(class_declaration) (class)] @scope.class
(object) @scope.object
[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @scope.block
(call_expression ${IMPORT_THEN} arguments: (arguments . (arrow_function parameter: (_) @pattern @parameter) @of)
  ${IS_LOADED})
(arrow_function parameter: (_) @pattern @parameter)
([(arrow_function body: (_) @_body @return (#not-match? @_body "^[{]")) (return_statement . (_) @return)])

; Imports and exports.
(import_statement (import_clause (named_imports (import_specifier name: (_) @key alias: (_) @bind.import)))
  source: (_) @from)
(import_statement (import_clause (named_imports (import_specifier name: (_) @key @bind.import !alias)))
  source: (_) @from)
(import_statement (import_clause (namespace_import (identifier) @bind.import)) source: (_) @from)
(import_statement (import_clause (identifier) @bind.import) source: (_) @from (#set! key "default"))
([(import_statement source: (_) @term.module) (export_statement source: (_) @term.module)])
(export_statement (export_clause (export_specifier name: (_) @key alias: (_) @bind.import)) source: (_) @from ${EXPORT})
(export_statement (export_clause (export_specifier name: (_) @key @bind.import !alias)) source: (_) @from ${EXPORT})
(export_statement (export_clause (export_specifier name: (_) @value alias: (_) @bind.import)) !source ${EXPORT})
(export_statement (export_clause (export_specifier name: (_) @value @bind.import !alias)) !source ${EXPORT}
  (#set! reads))
(export_statement (namespace_export (_) @bind.import) source: (_) @from ${EXPORT})
(export_statement "*" source: (_) @from @exports)
(export_statement "default" @bind.import declaration: (_ name: (_) @same) (#set! name "default") ${EXPORT})
(export_statement "default" @bind.import value: [(identifier) (member_expression)] @value (#set! name "default")
  ${EXPORT})
(export_statement "default" @bind.variable value: (_) @value (#set! name "default") ${EXPORT})
(export_statement declaration: (_) @mark.exported)

; CommonJS.
(variable_declarator
  name: (_) @bind.import
  value: [${REQUIRE} (member_expression object: ${REQUIRE})
  (await_expression (call_expression function: (import)))] @value
  (#eq? @_require "require") (#set! in "function"))
(assignment_expression
  left: (member_expression) @_exports
  right: (object [(shorthand_property_identifier) @value @bind.import
  (pair key: (_) @bind.import value: (identifier) @value)])
  ${IS_EXPORTS} ${EXPORT} (#set! reads))
(assignment_expression left: (member_expression) @_exports @bind.import right: [(identifier) ${REQUIRE}] @value
  ${IS_EXPORTS} (#eq? @_require "require") (#set! name "export=") ${EXPORT})
(assignment_expression left: (member_expression) @_exports @bind.variable right: (_) @value
  ${IS_EXPORTS} (#set! name "export=") ${EXPORT})
(assignment_expression left: (member_expression object: (_) @_exports property: (_) @bind.import)
  right: [(identifier) (member_expression)] @value ${IS_EXPORTS} ${EXPORT})
(assignment_expression left: (member_expression object: (_) @_exports property: (_) @bind.variable) right: (_) @value
  ${IS_EXPORTS} ${EXPORT})
([(identifier) (member_expression)] @term.module (#match? @term.module "^(module[.])?exports$") (#set! specifier ""))
(call_expression function: [(identifier) @_require (import)] arguments: (arguments . (string) @name)
  (#eq? @_require "require")) @term.module
(call_expression function: (member_expression) @_mock arguments: (arguments . (string) @term.module)
  (#match? @_mock "${NAMES_MODULE}"))

; Declarations.
([(function_declaration name: (_) @bind.function) (generator_function_declaration name: (_) @bind.function)]
  (#set! space "value"))
([(function_expression name: (_) @bind.function) (generator_function name: (_) @bind.function)] (#set! in "own"))
(class_declaration name: (_) @bind.type)
(class name: (_) @bind.type (#set! in "function"))
(method_definition name: ${KEY} @bind.function)
(method_definition "get") @mark.getter
(method_definition "set") @mark.setter
(method_definition "static") @mark.static
(method_definition name: (private_property_identifier)) @mark.private
(pair key: ${KEY} @bind.variable value: (_) @value)
(object (shorthand_property_identifier) @value @bind.variable (#set! reads))
[(shorthand_property_identifier) (shorthand_property_identifier_pattern)] @shorthand
(object (spread_element (_) @embedded))
(for_in_statement ["const" "let" "var"] left: (_) @bind.variable "of" right: (_) @value (#set! by "each"))
(for_in_statement ["const" "let" "var"] left: (_) @bind.variable)
(catch_clause parameter: (_) @bind.variable)
(assignment_expression left: (member_expression object: (this) property: (_) @bind.variable) right: (_) @value
  (#set! in "class") (#set! assigned))
(assignment_expression
  left: (member_expression
    object: [(identifier) @holder (member_expression object: (identifier) @holder property: (_) @_prototype)]
    property: (_) @bind.variable)
  right: [(function_expression) (arrow_function) (generator_function) (assignment_expression)] @value
  (#eq? @_prototype "prototype") (#set! assigned))
(assignment_expression left: (_) @target right: (_) @store)

[(identifier) (property_identifier) (private_property_identifier) (shorthand_property_identifier) (string)
 (shorthand_property_identifier_pattern)] @leaf
(object_pattern (shorthand_property_identifier_pattern) @key @part)
(object_pattern (object_assignment_pattern left: (shorthand_property_identifier_pattern) @key @part))
(object_pattern (pair_pattern key: (_) @key value: (_) @part))
([(object_pattern (rest_pattern) @part) (rest_pattern (_) @part) (assignment_pattern left: (_) @part)])
(array_pattern (_) @part (#set! by "position"))

; Tests of a type.
(binary_expression left: (_) @target "instanceof" right: (_) @type) @narrows
((call_expression function: [(identifier) @_name (member_expression property: (_) @_name)]
  arguments: (arguments . (_) @target)) @narrows (#match? @_name "^(is|has)[A-Z]"))
([(parenthesized_expression (_) @conjunct) (binary_expression left: (_) @conjunct "&&")
  (binary_expression "&&" right: (_) @conjunct)])
([(if_statement condition: (_) @guard consequence: (_) @inner) (while_statement condition: (_) @guard body: (_) @inner)
  (ternary_expression condition: (_) @guard consequence: (_) @inner)
  (binary_expression left: (_) @guard "&&" right: (_) @inner) (binary_expression left: ${NOT} "||" right: (_) @inner)
  (if_statement condition: (_ ${NOT}) alternative: (_) @inner)])
(if_statement condition: (_ [${NOT} (binary_expression left: ${NOT} "||") (binary_expression "||" right: ${NOT})])
  consequence: [${EXITS} (statement_block [${EXITS}] .)]) @after

; Terms.
([(export_specifier name: (identifier) @term.name) (export_statement value: (identifier) @term.name)
  (export_statement "=" (identifier) @term.name)])
((identifier) @term.null (#eq? @term.null "undefined"))
([(identifier) (shorthand_property_identifier) (shorthand_property_identifier_pattern)] @term.name
  (#set! space "value"))
((member_expression object: (_) @inner property: (_) @_name) @term.same (#eq? @_name "prototype"))
(member_expression object: (_) @object property: (_) @name) @term.member
((call_expression function: (member_expression) @_all arguments: (arguments . (array) @items)) @term.tuple
  (#eq? @_all "Promise.all") (#not-match? @items "[.]{3}"))
(call_expression function: (_) @callee arguments: (arguments) @arguments) @term.call
((call_expression function: (_) @callee) @term.call (#set! spread))
(subscript_expression object: (_) @object) @term.index
(subscript_expression object: (_) @callee index: (string) @term.key)
(await_expression (_) @inner) @term.await
([(parenthesized_expression . (_) @inner) (assignment_expression right: (_) @inner) (sequence_expression (_) @inner .)])
  @term.same
(augmented_assignment_expression right: (_) @inner) @term.same
(ternary_expression consequence: (_) @item alternative: (_) @item) @term.either
((binary_expression left: (_) @inner ["??" "||"] right: (array) @_empty) @term.same (#eq? @_empty "[]"))
(binary_expression left: (_) @item ["??" "||"] right: (_) @item) @term.either
(binary_expression "&&" right: (_) @inner) @term.same
(spread_element (_) @inner) @term.each
(spread_element) @spread
(array) @term.list
([(string) (template_string) (binary_expression) (unary_expression) (number) (true) (false)] @term.literal
  (#set! type "string"))
((regex) @term.literal (#set! type "RegExp"))
[(null) (undefined)] @term.null
(this) @term.self
(super) @term.super
(statement_identifier) @term.label
`;

export const JSX_RELATIONS: string = `
([(jsx_opening_element name: (identifier) @term.label) (jsx_closing_element name: (identifier) @term.label)
  (jsx_self_closing_element name: (identifier) @term.label)] (#match? @term.label "^[a-z]"))
([(jsx_opening_element name: (identifier) @_tag (jsx_attribute . (property_identifier) @term.label))
  (jsx_self_closing_element name: (identifier) @_tag (jsx_attribute . (property_identifier) @term.label))]
  (#match? @_tag "^[a-z]"))
([(jsx_opening_element name: (_) @callee) (jsx_self_closing_element name: (_) @callee)] @term.call (#set! spread))
([(jsx_opening_element name: (_) @callee (jsx_attribute . (property_identifier) @term.key))
  (jsx_self_closing_element name: (_) @callee (jsx_attribute . (property_identifier) @term.key))] (#set! props))
`;

export const JAVASCRIPT_RELATIONS: string = `${SHARED}
(call_expression ${IMPORT_THEN}
  arguments: (arguments . (_ parameters: (formal_parameters . (_) @pattern @parameter)) @of) ${IS_LOADED})
(field_definition "static") @mark.static
(formal_parameters (rest_pattern) @pattern @parameter (#set! rest))
(formal_parameters (_) @pattern @parameter (#set! optional))
(variable_declaration (variable_declarator name: (_) @bind.variable value: (_)? @value) (#set! in "function"))
(variable_declarator name: (_) @bind.variable value: (_)? @value)
(field_definition property: ${KEY} @bind.variable value: (_)? @value)
(class_heritage (_) @supertype)
(new_expression constructor: (_) @callee arguments: (_)? @arguments) @term.new
`;

const SIGNATURES = "function_signature method_signature abstract_method_signature call_signature function_type".split(
  " ",
);
const FUNCTIONS = [...SIGNATURES, "function_declaration", "function_expression", "arrow_function", "method_definition"];
/** A name in quotes, alone or among the last few of a union, which nests to the left. */
const QUOTED_KEYS = Array.from({ length: 8 }).reduce<string>(
  (inner) => `[(literal_type (string) @term.key) (union_type ${inner})]`,
  "(literal_type (string) @term.key)",
);
const THIS = "(formal_parameters . (required_parameter pattern: (this) type: (_) @owner))";
const TYPED = "type: (_)? @type value: (_)? @value";

export const TYPESCRIPT_RELATIONS: string = `
((call_expression function: (await_expression (_) @callee) type_arguments: (_)? @items
  arguments: (arguments) @arguments) @term.call
  (#set! awaited))
(call_expression function: (_) @callee type_arguments: (_) @items arguments: (arguments) @arguments) @term.call
([(function_expression parameters: ${THIS}) (function_declaration parameters: ${THIS})] @scope.function
  (#set! own_this))
(call_expression ${IMPORT_THEN}
  arguments: (arguments . (_ parameters: (formal_parameters .
  (required_parameter pattern: (_) @pattern) @parameter)) @of)
  ${IS_LOADED})
${SHARED}
[${SIGNATURES.map((type) => `(${type})`).join(" ")} (construct_signature) (constructor_type)] @scope.function
(abstract_class_declaration) @scope.class
((enum_declaration) @scope.class (#set! bare_members))
([(interface_declaration) (object_type)] @scope.class (#set! abstract))
[(type_alias_declaration) (conditional_type) (index_signature)] @scope.block
([${FUNCTIONS.map((type) => `(${type} return_type: (_) @result)`).join(" ")}])
(required_parameter pattern: (rest_pattern) @pattern type: (_)? @type (#set! rest)) @parameter
(required_parameter pattern: [(identifier) (object_pattern) (array_pattern)] @pattern ${TYPED}) @parameter
(optional_parameter pattern: (_) @pattern ${TYPED} (#set! optional)) @parameter
([(required_parameter [(accessibility_modifier) "readonly"] pattern: (_) @bind.variable ${TYPED})
  (optional_parameter [(accessibility_modifier) "readonly"] pattern: (_) @bind.variable ${TYPED})] (#set! in "class"))

(variable_declaration (variable_declarator name: (_) @bind.variable ${TYPED}) (#set! in "function")
  (#set! space "value"))
(variable_declarator name: (_) @bind.variable ${TYPED} (#set! space "value"))
(public_field_definition name: ${KEY} @bind.variable ${TYPED})
(property_signature name: ${KEY} @bind.variable type: (_)? @type)
(function_signature name: (_) @bind.function (#set! space "value") (#set! declaration))
([(method_signature name: ${KEY} @bind.function) (abstract_method_signature name: ${KEY} @bind.function)]
  (#set! declaration))
(call_signature (#set! name "()")) @bind.function
(index_signature name: (_) @bind.variable)
([(object_type (index_signature type: (_) @type) @bind.variable)
  (interface_body (index_signature type: (_) @type) @bind.variable)]
  (#set! name "[]") (#set! optional))
([(property_signature "?") (method_signature "?")]) @mark.optional
([(method_signature "get") (abstract_method_signature "get")]) @mark.getter
([(public_field_definition "static") (method_signature "static")]) @mark.static
([(method_definition (accessibility_modifier) @_access) (public_field_definition (accessibility_modifier) @_access)]
  (#eq? @_access "private")) @mark.private
([(abstract_class_declaration name: (_) @bind.type) (enum_declaration name: (_) @bind.type)])
(interface_declaration name: (_) @bind.type (#set! space "type"))
(type_alias_declaration name: (_) @bind.alias value: (_) @value (#set! space "type"))
([(enum_body name: (_) @bind.variable) (enum_assignment name: (_) @bind.variable)])
([(type_parameter name: (_) @bind.typeParameter constraint: (_)? @type)
  (mapped_type_clause name: (_) @bind.typeParameter) (infer_type . (_) @bind.typeParameter)] (#set! space "type"))
[(internal_module body: (_)) (module body: (_))] @scope.module
([(internal_module body: (_) @inline) (module body: (_) @inline)])
([(internal_module name: (identifier) @bind.module) (module name: (identifier) @bind.module)])
; Each name of \`namespace A.B.C\` stands for the one scope.
(internal_module name: (nested_identifier object: [(identifier) @bind.module (_ object: (identifier) @bind.module)]))
(internal_module name: [(nested_identifier property: (_) @bind.module)
  (nested_identifier object: (_ property: (_) @bind.module))]
  (#set! in "own") (#set! exported))
(import_alias . (identifier) @bind.import . (_) @value)
(import_statement (import_require_clause (identifier) @bind.import source: (_) @from))
(export_statement "=" @bind.import (identifier) @value (#set! name "export=") ${EXPORT})
(export_statement declaration: (ambient_declaration (_) @mark.exported))
([(extends_clause value: (_) @supertype) (implements_clause (_) @supertype) (extends_type_clause (_) @supertype)])
; A mapped type may have the members of any other.
(object_type (index_signature (mapped_type_clause) @supertype))
(type_identifier) @leaf

(new_expression constructor: (_) @callee type_arguments: (_)? @items arguments: (_)? @arguments) @term.new
((type_identifier) @term.name (#set! space "type"))
(lookup_type . (_) @callee ${QUOTED_KEYS})
(generic_type name: (_) @_picks type_arguments: (type_arguments . (_) @callee ${QUOTED_KEYS})
  (#any-of? @_picks "Pick" "Omit"))
(nested_type_identifier module: (_) @object name: (_) @name) @term.member
(nested_identifier object: (_) @object property: (_) @name) @term.member
(generic_type name: (_) @object type_arguments: (_) @items) @term.index
; The grammar reads \`a + b!\` as \`(a + b)!\`.
(non_null_expression (binary_expression right: [(binary_expression right: (_) @inner)
  (unary_expression argument: (_) @inner)]))
  @term.same
(non_null_expression [(binary_expression right: (_) @inner) (unary_expression argument: (_) @inner)]) @term.same
([(type_annotation (_) @inner) (parenthesized_type (_) @inner) (readonly_type (_) @inner) (constraint (_) @inner)
  (optional_type (_) @inner) (non_null_expression (_) @inner) (instantiation_expression . (_) @inner)]) @term.same
(as_expression . (_) @inner "const") @term.same
([(as_expression . (_) @value . (_) @inner) (satisfies_expression . (_) @value . (_) @inner)]) @term.instance
[(union_type) (intersection_type)] @term.either
(conditional_type consequence: (_) @item alternative: (_) @item) @term.either
((type_predicate_annotation (type_predicate type: (_) @item)) @term.builtin (#set! type "Boolean"))
((array_type (_) @item) @term.builtin (#set! type "Array"))
(tuple_type) @term.tuple
(type_query (_) @inner) @term.typeof
(this_type) @term.Self
((predefined_type) @term.any (#any-of? @term.any "any" "unknown" "object"))
((predefined_type) @term.null (#any-of? @term.null "void" "never"))
(literal_type [(null) (undefined)]) @term.null
([(predefined_type) (literal_type) (template_literal_type) (index_type_query) (type_predicate_annotation)] @term.builtin
  (#set! type "string"))
`;
