// The scopes, bindings and terms of C and C++. A pointer to a type, and an array of it, count as the type.

const TAG = '(#set! space "tag")';
const VALUE = '(#set! space "value")';

/** A function's declarator, behind the marks of what it returns. */
function declaring(name: string, references: boolean): string {
  // Brackets around the name keep a macro from expanding it: `int (getc)(FILE *)`.
  const bare = `(function_declarator declarator: [${name} (parenthesized_declarator . ${name} .)])`;
  const pointer = `(pointer_declarator declarator: [${bare} (pointer_declarator declarator: ${bare})])`;
  return `declarator: [${bare} ${pointer} ${references ? `(reference_declarator ${bare})` : ""}]`;
}

function shared(names: string, { isCpp }: { isCpp: boolean }): string {
  // C++ can name a struct without the keyword, though a header of C defines it.
  const types = isCpp ? "type tag" : "type";
  const prototypes = (name: string): string =>
    `[(declaration ${declaring(name, isCpp)}) (field_declaration ${declaring(name, isCpp)})]`;
  return `
(function_definition) @scope.function
${prototypes(names)} @scope.function
[(struct_specifier body: (_)) (union_specifier body: (_))] @scope.class
(initializer_list) @scope.object
[(compound_statement) (for_statement) (function_declarator declarator: (parenthesized_declarator))
 (abstract_function_declarator)] @scope.block
([(function_definition type: (_) @result) (declaration type: (_) @result ${declaring(names, isCpp)})
  (field_declaration type: (_) @result ${declaring(names, isCpp)})])
((parameter_declaration type: (_) @type declarator: (_)? @pattern) @parameter (#not-eq? @parameter "void")
  ${VALUE})
(preproc_include path: (_) @from @imports)

(${prototypes(`${names} @bind.function`)} (#set! declaration) ${VALUE})
(function_definition declarator: (_) @bind.function ${VALUE})
([(function_definition (storage_class_specifier) @_class) (declaration (storage_class_specifier) @_class)]
  (#eq? @_class "static")) @mark.private
((declaration (storage_class_specifier) @_class) @mark.declaration (#eq? @_class "extern"))
([(struct_specifier name: (type_identifier) @bind.type body: (_))
  (union_specifier name: (type_identifier) @bind.type body: (_))
  (enum_specifier name: (type_identifier) @bind.type body: (_))] ${TAG} ${isCpp ? "" : '(#set! in "function")'})
(type_definition type: (_) @value declarator: (_) @bind.alias (#set! space "type"))
(enumerator name: (_) @bind.variable ${VALUE} ${isCpp ? "" : '(#set! in "function")'})
([(preproc_def name: (_) @bind.macro) (preproc_function_def name: (_) @bind.macro)] (#set! in "file")
  (#set! space "value type tag macro"))
(declaration type: (_) @type declarator: (init_declarator declarator: (_) @bind.variable value: (_) @value)
  ${VALUE})
((declaration type: (_) @type declarator: (_) @bind.variable) (#not-match? @bind.variable
  "=|^[*& ]*(?:[\\\\w~]+|[(]\\\\w+[)]) ?[(]")
  ${VALUE})
((field_declaration type: (_) @type declarator: (_) @bind.variable)
  (#not-match? @bind.variable "^[*& ]*[\\\\w~]+ ?[(]")
  (#set! space "value field"))
(field_declaration type: [(struct_specifier !name) (union_specifier !name)] @embedded !declarator)
(initializer_pair . (field_designator (_) @key) . value: (_) @store)
(initializer_pair (field_designator (_) @term.key) . (field_designator))
(initializer_pair (field_designator (_) @key) . value: (_) @store (#set! nested))
([(initializer_pair . (subscript_designator) . value: (_) @store) (initializer_list (initializer_list) @store)])
(assignment_expression left: (_) @target right: (_) @store)

[(identifier) (field_identifier) (type_identifier)] @leaf
([(pointer_declarator declarator: (_) @part) (array_declarator declarator: (_) @part)
  (function_declarator declarator: (_) @part)
  (parenthesized_declarator (_) @part .) (attributed_declarator . (_) @part)])

([(preproc_params (identifier) @term.label) (statement_identifier) @term.label])
; The grammar cannot tell a type from a value in \`sizeof(a)\`, \`(a) - 1\` or a macro's arguments.
([(identifier) @term.name (type_descriptor . type: (type_identifier) @term.name .)] (#set! space "value ${types}"))
((type_identifier) @term.name (#set! space "${types}"))
([(struct_specifier name: (type_identifier) @term.name) (union_specifier name: (type_identifier) @term.name)
  (enum_specifier name: (type_identifier) @term.name)] ${TAG})
([(struct_specifier name: (_) @inner !body) (union_specifier name: (_) @inner !body)]) @term.same
(field_expression argument: (_) @object field: (field_identifier) @name) @term.member
(call_expression function: (_) @callee arguments: (_) @arguments) @term.call
(subscript_expression argument: (_) @object) @term.index
([(cast_expression type: (_) @inner) (compound_literal_expression type: (_) @inner value: (_) @value)]) @term.instance
([(parenthesized_expression (_) @inner) (pointer_expression argument: (_) @inner) (type_descriptor type: (_) @inner)
  (assignment_expression left: (_) @inner) (update_expression argument: (_) @inner)
  (binary_expression left: (_) @inner ["+" "-"])])
  @term.same
(conditional_expression consequence: (_) @item alternative: (_) @item) @term.either
([(primitive_type) (sized_type_specifier) (enum_specifier)] @term.builtin (#set! type "int"))
([(string_literal) (number_literal) (char_literal) (true) (false)] @term.literal (#set! type "int"))
(null) @term.null
`;
}

export const C_RELATIONS: string = `${shared("[(identifier) (field_identifier)]", { isCpp: false })}
((variadic_parameter) @parameter (#set! rest))
`;

/** A qualified name nests to the right, and its last qualifier owns it. */
function owned(name: string): string {
  const last = `(qualified_identifier scope: (_) @owner name: ${name})`;
  return `[${last} (qualified_identifier name: [${last} (qualified_identifier name: ${last})])]`;
}

const OWNED = owned("[(identifier) (destructor_name) (operator_name) (template_function)]");
const OWNED_TYPE = owned("(type_identifier) @bind.type");
const CLASS_NAME = "[(type_identifier) (qualified_identifier) (template_type)]";

export const CPP_RELATIONS: string = `
(function_definition ${declaring(OWNED, true)}) @scope.function
(lambda_expression) @scope.function
(field_declaration_list (friend_declaration) @outside)
; In a function, \`T a(b);\` is read as a prototype, but is a variable.
(compound_statement (declaration type: ${CLASS_NAME} @type
  declarator: (function_declarator declarator: (identifier) @bind.variable)) ${VALUE})
((parameter_declaration . type: (type_identifier) @term.name .) (#set! space "value type tag"))
([(class_specifier body: (_) @inline) (struct_specifier body: (_) @inline)])
[(class_specifier body: (_)) (enum_specifier ["class" "struct"] body: (_))] @scope.class
(namespace_definition name: (_) @name body: (_)) @scope.module
[(for_range_loop) (if_statement) (while_statement) (catch_clause)] @scope.block
(base_class_clause ${CLASS_NAME} @supertype)
(trailing_return_type (_) @result)
(optional_parameter_declaration type: (_) @type declarator: (_)? @pattern (#set! optional) ${VALUE}) @parameter
([(variadic_parameter_declaration) @parameter (parameter_list "..." @parameter)] (#set! rest))
(template_declaration
  parameters: (_ [(type_parameter_declaration (type_identifier) @bind.typeParameter)
                  (optional_type_parameter_declaration name: (_) @bind.typeParameter)
                  (variadic_type_parameter_declaration (type_identifier) @bind.typeParameter)])
  [(class_specifier body: (_)) (struct_specifier body: (_)) (function_definition)] @of)
(namespace_definition !name body: (_ [(function_definition) (declaration)] @mark.private))
(using_declaration "namespace" (_) @imports)
(using_declaration (qualified_identifier name: (identifier) @bind.import) @value)
(namespace_alias_definition name: (_) @bind.import . (_) @value (#set! whole))
(alias_declaration name: (_) @bind.alias type: (_) @value (#set! space "type"))
(class_specifier name: (type_identifier) @bind.type body: (_) ${TAG})
([(class_specifier name: ${OWNED_TYPE} body: (_)) (struct_specifier name: ${OWNED_TYPE} body: (_))] ${TAG})
(lambda_capture_initializer left: (_) @bind.variable right: (_) @value @after ${VALUE})
(operator_name) @leaf
([(function_definition !type ${declaring("(identifier) @bind.constructor", false)})
  (declaration !type ${declaring("(identifier) @bind.constructor", false)})] (#set! space "macro"))
(destructor_name (identifier) @term.name (#set! space "type tag"))
(declaration type: (placeholder_type_specifier)
  declarator: (init_declarator declarator: (_) @bind.variable value: (_) @value))
(for_range_loop type: (placeholder_type_specifier) declarator: (_) @bind.variable right: (_) @value (#set! by "each"))
(for_range_loop type: (_) @type declarator: (_) @bind.variable)
(reference_declarator (_) @part)
(structured_binding_declarator (_) @part (#set! by "position"))
; In \`a(a)\`, the first name is never the parameter.
(field_initializer . (field_identifier) @term.name (#set! space "field type tag"))

; The ways of calling a constructor without \`new\`.
([(declaration type: ${CLASS_NAME} @callee declarator: [(identifier) (array_declarator)
    (init_declarator declarator: (identifier) value: [(argument_list) (initializer_list)] @arguments)])
  (field_initializer . (_) @callee [(argument_list) (initializer_list)] @arguments)]) @term.new
(compound_statement
  (declaration type: ${CLASS_NAME} @callee declarator: (function_declarator parameters: (_) @arguments)) @term.new)
([(declaration type: ${CLASS_NAME} @callee declarator: (init_declarator declarator: (identifier)))
  (compound_literal_expression type: ${CLASS_NAME} @callee)] @term.new (#set! spread))
((template_function name: (_) @_make arguments: (_ . (type_descriptor type: (_) @callee)) @term.new)
  (#match? @_make "^[mM]ake") (#set! spread))

((call_expression function: (template_function name: (_) @_cast arguments: (_ . (_) @inner))) @term.instance
  (#match? @_cast "^(static|dynamic|reinterpret|const|down)_cast$"))
([(qualified_identifier scope: (_) @object name: [(identifier) (type_identifier) (field_identifier)] @name)
  (nested_namespace_specifier . (_) @object . (namespace_identifier) @name .)]) @term.member
(qualified_identifier scope: (_) @object name: [(template_type) (template_function) (qualified_identifier)] @prefixed)
(qualified_identifier . "::" @term.module)
(qualified_identifier . "::" @object name: [(identifier) (type_identifier)] @name) @term.member
(qualified_identifier . "::" @object name: [(template_type) (template_function) (qualified_identifier)] @prefixed)
(qualified_identifier name: (_) @inner) @term.same
(field_expression argument: (_) @inner "->" @term.await)
(pointer_expression "*" argument: (_) @inner) @term.await
(field_expression "->" @object field: [(field_identifier) @name (template_method name: (_) @name)]) @term.member
(field_expression argument: (_) @object field: (template_method name: (_) @name)) @term.member
([(template_type name: (_) @object arguments: (_) @items)
  (template_function name: (_) @object arguments: (_) @items)]) @term.index
((namespace_identifier) @term.name (#set! space "type tag"))
(class_specifier name: (_) @inner !body) @term.same
(new_expression type: (_) @callee arguments: (_)? @arguments) @term.new
(this) @term.self
(parameter_pack_expansion) @spread
${shared("[(identifier) (field_identifier) (operator_name)]", { isCpp: true })}
`;
