// The scopes, bindings and terms of Java.

const TYPES = "class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration"
  .split(" ");
const VARIABLE = '(#set! space "value")';
const DECLARATOR = "declarator: (variable_declarator name: (_) @bind.variable value: (_)? @value)";

export const RELATIONS: string = `
(package_declaration [(identifier) (scoped_identifier)] @package)
(package_declaration [(identifier) (scoped_identifier)] @term.module)
([(interface_declaration) (annotation_type_declaration)] @scope.class (#set! abstract))
[(class_declaration) (enum_declaration) (record_declaration)] @scope.class
([${TYPES.map((type) => `(${type} body: (_) @inline)`).join(" ")}])
(class_body) @scope.class
[(method_declaration) (constructor_declaration) (compact_constructor_declaration) (lambda_expression)
 (annotation_type_element_declaration)] @scope.function
[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement)
  (switch_block)] @scope.block
([(superclass (_) @supertype) (super_interfaces (type_list (_) @supertype))
  (extends_interfaces (type_list (_) @supertype))])
(object_creation_expression type: (_) @supertype (class_body) @of)
(method_declaration type: (_) @result)
(lambda_expression body: (_) @_body @return (#not-match? @_body "^[{]"))
(return_statement (_) @return)

(record_declaration parameters: (formal_parameters (formal_parameter type: (_) @type name: (_) @bind.variable))
  (#set! space "value method"))
(formal_parameter type: (_) @type name: (_) @pattern ${VARIABLE}) @parameter
(spread_parameter [(type_identifier) (generic_type) (scoped_type_identifier) (array_type) (integral_type)
  (floating_point_type)
  (boolean_type)] @type (variable_declarator name: (_) @pattern) (#set! rest "items") (#set! by "array")
  ${VARIABLE}) @parameter
([(lambda_expression parameters: (identifier) @pattern @parameter)
  (inferred_parameters (identifier) @pattern @parameter)] ${VARIABLE})
(type_parameter (type_identifier) @bind.typeParameter (type_bound)? @type (#set! space "type"))

(import_declaration [(identifier) (scoped_identifier)] @imports (asterisk))
(import_declaration "static" (scoped_identifier name: (_) @bind.import) @value .)
((import_declaration (scoped_identifier name: (_) @bind.import) @value .) (#set! space "type"))

([${TYPES.map((type) => `(${type} name: (_) @bind.type)`).join(" ")}] (#set! space "type"))
([(method_declaration name: (_) @bind.function) (annotation_type_element_declaration name: (_) @bind.function)]
  (#set! space "method"))
([(constructor_declaration name: (_) @bind.constructor) (compact_constructor_declaration name: (_) @bind.constructor)]
  (#set! space "macro"))
(method_declaration !body) @mark.declaration
([(method_declaration (modifiers "private")) (field_declaration (modifiers "private"))]) @mark.private
(method_declaration (modifiers "static")) @mark.static
([(field_declaration type: (_) @type ${DECLARATOR}) (constant_declaration type: (_) @type ${DECLARATOR})] ${VARIABLE})
(local_variable_declaration type: (_) @_var ${DECLARATOR} (#eq? @_var "var") ${VARIABLE})
(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @after @bind.variable
  value: (_)? @value) ${VARIABLE})
(enhanced_for_statement type: (_) @_var name: (_) @bind.variable value: (_) @value @after (#eq? @_var "var")
  (#set! by "each") ${VARIABLE})
(enhanced_for_statement type: (_) @type name: (_) @bind.variable value: (_) @after ${VARIABLE})
(resource type: (_) @_var name: (_) @bind.variable value: (_) @value (#eq? @_var "var") ${VARIABLE})
([(resource type: (_) @type name: (_) @bind.variable)
  (catch_formal_parameter (catch_type) @type name: (_) @bind.variable)] ${VARIABLE})
([(instanceof_expression right: (_) @type name: (_) @after @bind.variable)
  (type_pattern . (_) @type . (identifier) @after @bind.variable)
  (record_pattern_component . (_) @type . (identifier) @after @bind.variable)] ${VARIABLE} (#set! shadows))
(enum_declaration name: (_) @same body: (_ (enum_constant name: (_) @bind.variable)) ${VARIABLE})
(enum_declaration body: (_ (enum_constant body: (_) @of)) (#set! outer)) @supertype
(assignment_expression left: (_) @target right: (_) @store)
[(identifier) (type_identifier)] @leaf

(method_invocation !object name: (_) @term.name (#set! space "method"))
(method_invocation object: (_) @object name: (_) @name @term.member (#set! space "method"))
(method_invocation name: (_) @callee arguments: (_) @arguments) @term.call
((method_reference . (_) @callee "new") @term.new (#set! spread))
((method_reference . (_) @object (identifier) @name .) @term.member (#set! space "method"))
(object_creation_expression . (_) @object . "new" type: (type_identifier) @name @term.member (#set! space "type"))
(object_creation_expression type: (_) @callee arguments: (_) @arguments) @term.new
([(annotation name: (_) @callee arguments: (annotation_argument_list (element_value_pair key: (_) @term.key)))])
([(annotation name: (identifier) @term.name) (marker_annotation name: (identifier) @term.name)] (#set! space "type"))
([(annotation name: (_) @callee) (marker_annotation name: (_) @callee)] @term.call (#set! spread))
([(labeled_statement . (identifier) @term.label) (break_statement (identifier) @term.label)
  (continue_statement (identifier) @term.label)])
(switch_expression condition: (_) @callee body: (_ (_ (switch_label (identifier) @term.key)))
  (#set! space "field value"))
((identifier) @term.name (#set! space "value type"))
((type_identifier) @term.name (#set! space "type"))
(field_access object: (_) @inner field: (this)) @term.instance
((field_access object: (_) @object field: (_) @name) @term.member (#set! space "value type"))
(scoped_identifier scope: (_) @object name: (_) @name) @term.member
((scoped_type_identifier . (_) @object (type_identifier) @name .) @term.member (#set! space "type"))
(generic_type . (_) @object (type_arguments) @items) @term.index
(array_access array: (_) @object) @term.index
((array_type element: (_) @item) @term.builtin (#set! type "array"))
((array_creation_expression type: (_) @item) @term.literal (#set! type "array"))
((class_literal . (_) @item) @term.literal (#set! type "Class"))
(cast_expression type: (_) @inner value: (_) @value) @term.instance
([(parenthesized_expression (_) @inner) (annotated_type (_) @inner .) (wildcard "extends" (_) @inner .)
  (wildcard (super) (_) @inner .) (assignment_expression left: (_) @inner)]) @term.same
((wildcard) @term.builtin (#set! type "Object"))
(ternary_expression consequence: (_) @item alternative: (_) @item) @term.either
[(catch_type) (type_bound)] @term.either
[(integral_type) (floating_point_type) (boolean_type) (void_type)] @term.builtin
((string_literal) @term.literal (#set! type "String"))
([(true) (false)] @term.literal (#set! type "boolean"))
([(decimal_integer_literal) (hex_integer_literal)] @term.literal (#set! type "int"))
(null_literal) @term.null
(this) @term.self
(super) @term.super
`;
