// The scopes, bindings and terms of Go.

const RECEIVER = "receiver: (parameter_list (parameter_declaration type: (_) @owner))";
const FUNCTIONS = ["function_declaration", "method_declaration", "func_literal", "function_type", "method_elem"];
const PARAMETER = "[(parameter_declaration name: (_) @pattern @parameter type: (_) @type) " +
  "(parameter_declaration !name type: (_) @type @parameter)]";
const TYPE_NAME = "[(type_identifier) @bind.variable (qualified_type name: (_) @bind.variable) " +
  "(generic_type type: [(type_identifier) @bind.variable (qualified_type name: (_) @bind.variable)])]";

export const RELATIONS: string = `
(package_clause (_) @package)
(package_identifier) @term.label
[${FUNCTIONS.map((type) => `(${type})`).join(" ")}] @scope.function
((type_spec type: (interface_type)) @scope.class (#set! abstract))
(type_spec) @scope.class
(type_spec type: [(struct_type) (interface_type)] @inline)
([(function_declaration body: (_) @inline) (method_declaration body: (_) @inline) (func_literal body: (_) @inline)])
(type_spec type: (_) @underlying)
(struct_type) @scope.class
((interface_type) @scope.class (#set! abstract))
(literal_value) @scope.object
[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement) (expression_case)
  (type_case)
 (default_case) (communication_case) (type_alias)] @scope.block
([${FUNCTIONS.map((type) => `(${type} result: (_) @result)`).join(" ")}])
([${
  FUNCTIONS.map((type) =>
    `(${type} result: (parameter_list (parameter_declaration name: (_) @bind.variable type: (_) @type)))`
  ).join(" ")
}])
(method_declaration receiver: (parameter_list (parameter_declaration name: (_) @bind.parameter type: (_) @type)))
(method_declaration receiver: (parameter_list (parameter_declaration type: [
  (generic_type (type_arguments (type_elem (_) @bind.typeParameter)))
  (pointer_type (generic_type (type_arguments (type_elem (_) @bind.typeParameter))))])))
([${FUNCTIONS.map((type) => `(${type} parameters: (parameter_list ${PARAMETER}))`).join(" ")}])
(variadic_parameter_declaration name: (_)? @pattern type: (_) @type (#set! rest "items") (#set! by "array")) @parameter
(type_parameter_declaration name: (_) @bind.typeParameter type: (_) @type)

(import_spec name: (dot) path: (_) @from @imports)
(import_spec name: (package_identifier) @bind.import path: (_) @from)
(import_spec !name path: (_) @from @bind.import (#set! whole) (#set! named "(?:go-)?(\\\\w+)(?:-go)?(?:[./]v\\\\d+)?$"))
(import_spec path: (_) @term.module)

(function_declaration name: (_) @bind.function)
(method_declaration ${RECEIVER} name: (_) @bind.function)
(method_elem name: (_) @bind.function (#set! declaration))
(type_spec name: (_) @bind.type)
(type_alias name: (_) @bind.alias type: (_) @value)
(field_declaration name: (_) @bind.variable type: (_) @type)
(field_declaration !name type: ${TYPE_NAME} @type (#set! reads))
(field_declaration !name type: (_) @embedded)
(interface_type (type_elem . (_) @supertype .))
([(var_spec . name: (_) @bind.variable . value: (_) @value @after)
  (const_spec . name: (_) @bind.variable . value: (_) @value)])
([(var_spec name: (identifier) @bind.variable type: (_)? @type)
  (const_spec name: (identifier) @bind.variable type: (_)? @type)])
([(short_var_declaration left: (_) @bind.variable right: (_) @value @after)
  (receive_statement left: (_) @bind.variable ":=" right: (_) @value @after)])
(range_clause left: (expression_list . (identifier) @bind.variable) ":=" right: (_) @value @after (#set! by "keys"))
(range_clause left: (expression_list . (_) . (identifier) @bind.variable) ":=" right: (_) @value @after
  (#set! by "each"))
(type_switch_statement alias: (expression_list (_) @bind.variable) value: (_) @after)
(type_switch_statement alias: (expression_list (_) @bind.variable) (type_case . type: (_) @type . (statement_list)) @of
  (#set! also "case"))
(assignment_statement left: (expression_list . (_) @target .) right: (expression_list . (_) @store .))
(keyed_element . (literal_element (identifier) @key) . (literal_element (_) @store) (#set! or_name))
(keyed_element . (literal_element) . (literal_element (_) @store))
(literal_value (literal_element (_) @store))

[(identifier) (field_identifier) (type_identifier) (package_identifier)] @leaf
(expression_list . (_) @part .)
(expression_list (_) @part (#set! by "position"))

((identifier) @term.null (#eq? @term.null "nil"))
((type_identifier) @term.any (#eq? @term.any "any"))
[(identifier) (type_identifier)] @term.name
(qualified_type package: (_) @term.name)
([(selector_expression operand: (_) @object field: (_) @name)
  (qualified_type package: (_) @object name: (_) @name)]) @term.member
((call_expression function: (identifier) @_make arguments: (argument_list . (_) @inner)) @term.instance
  (#any-of? @_make "make" "new"))
((call_expression function: (identifier) @_append arguments: (argument_list . (_) @inner)) @term.same
  (#eq? @_append "append"))
(call_expression function: (_) @callee arguments: (_) @arguments) @term.call
(type_conversion_expression type: (_) @callee (#set! spread)) @term.call
; The results of a call may be all the arguments of another.
[(variadic_argument) @spread (argument_list . (call_expression) @spread .)]
((composite_literal type: (_) @inner body: (_) @value) @term.instance (#set! constructs))
(type_assertion_expression type: (_) @inner) @term.instance
(index_expression operand: (_) @object index: (_) @item) @term.index
(generic_type type: (_) @object type_arguments: (_) @items) @term.index
(binary_expression left: [(int_literal) (float_literal) (interpreted_string_literal)] right: (_) @inner) @term.same
((unary_expression "<-" operand: (_) @inner) @term.each)
([(unary_expression operand: (_) @inner) (parenthesized_expression (_) @inner) (parenthesized_type (_) @inner)
  (pointer_type (_) @inner) (slice_expression operand: (_) @inner) (expression_list . (_) @inner .)
  (type_elem . (_) @inner .)
  (type_constraint . (_) @inner .) (parameter_declaration type: (_) @inner) (parameter_list . (_) @inner .)
  (binary_expression left: (_) @inner) (variadic_argument (_) @inner)]) @term.same
[(expression_list) (parameter_list)] @term.tuple
([(slice_type element: (_) @item) (array_type element: (_) @item)
  (implicit_length_array_type element: (_) @item)] @term.builtin
  (#set! type "slice"))
((channel_type value: (_) @item) @term.builtin (#set! type "chan"))
((map_type key: (_) @item value: (_) @item) @term.builtin (#set! type "map"))
([(interpreted_string_literal) (raw_string_literal) (int_literal) (float_literal) (true) (false)] @term.literal
  (#set! type "string"))
(nil) @term.null
(label_name) @term.label
`;
