// The scopes, bindings and terms of C and C++. A pointer to a type, and an array of it, count as the type.

/** A function's declarator, behind the marks of what it returns. */
function declaring(name: string, references: boolean): string {
  const bare = `(function_declarator declarator: ${name})`;
  const pointer = `(pointer_declarator declarator: [${bare} (pointer_declarator declarator: ${bare})])`;
  return `declarator: [${bare} ${pointer} ${references ? `(reference_declarator ${bare})` : ""}]`;
}

function shared(names: string, { isCpp }: { isCpp: boolean }): string {
  const tag = isCpp ? '(#set! space "type")' : '(#set! space "tag")';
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
((parameter_declaration type: (_) @type declarator: (_)? @pattern) @parameter (#not-eq? @parameter "void"))
(preproc_include path: (_) @from @imports)

(${prototypes(`${names} @bind.function`)} (#set! declaration))
(function_definition declarator: (_) @bind.function)
([(function_definition (storage_class_specifier) @_class) (declaration (storage_class_specifier) @_class)]
  (#eq? @_class "static")) @mark.private
((declaration (storage_class_specifier) @_class) @mark.declaration (#eq? @_class "extern"))
([(struct_specifier name: (type_identifier) @bind.type body: (_))
  (union_specifier name: (type_identifier) @bind.type body: (_))
  (enum_specifier name: (type_identifier) @bind.type body: (_))] ${tag} ${isCpp ? "" : '(#set! in "function")'})
(type_definition type: (_) @value declarator: (_) @bind.alias (#set! space "type"))
(enumerator name: (_) @bind.variable ${isCpp ? "" : '(#set! in "function")'})
([(preproc_def name: (_) @bind.macro) (preproc_function_def name: (_) @bind.macro)] (#set! in "file")
  (#set! space "value type macro"))
(declaration type: (_) @type declarator: (init_declarator declarator: (_) @bind.variable value: (_) @value)
  (#set! space "value"))
((declaration type: (_) @type declarator: (_) @bind.variable) (#not-match? @bind.variable "=|^[*& ]*[\\\\w~]+ ?[(]")
  (#set! space "value"))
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
((identifier) @term.name (#set! space "${isCpp ? "value type" : "value"}"))
((type_identifier) @term.name (#set! space "type"))
([(struct_specifier name: (type_identifier) @term.name) (union_specifier name: (type_identifier) @term.name)
  (enum_specifier name: (type_identifier) @term.name)] ${tag})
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

const OWNED = "(qualified_identifier scope: (_) @owner)";

export const CPP_RELATIONS: string = `
(function_definition ${declaring(OWNED, true)}) @scope.function
(lambda_expression) @scope.function
([(class_specifier body: (_) @inline) (struct_specifier body: (_) @inline)])
[(class_specifier body: (_)) (enum_specifier ["class" "struct"] body: (_))] @scope.class
(namespace_definition name: (_) @name body: (_)) @scope.module
[(for_range_loop) (if_statement) (while_statement) (catch_clause)] @scope.block
(base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @supertype)
(trailing_return_type (_) @result)
(optional_parameter_declaration type: (_) @type declarator: (_)? @pattern (#set! optional)) @parameter
([(variadic_parameter_declaration) @parameter (parameter_list "..." @parameter)] (#set! rest))
(template_declaration
  parameters: (_ [(type_parameter_declaration (type_identifier) @bind.typeParameter)
                  (optional_type_parameter_declaration name: (_) @bind.typeParameter)
                  (variadic_type_parameter_declaration (type_identifier) @bind.typeParameter)])
  [(class_specifier body: (_)) (struct_specifier body: (_)) (function_definition)] @of)
(namespace_definition name: (namespace_identifier) @bind.module body: (_) (#set! space "type"))
(using_declaration "namespace" (_) @imports)
(using_declaration (qualified_identifier name: (identifier) @bind.import) @value)
(namespace_alias_definition name: (_) @bind.import . (_) @value)
(alias_declaration name: (_) @bind.alias type: (_) @value (#set! space "type"))
(class_specifier name: (type_identifier) @bind.type body: (_) (#set! space "type"))
([(function_definition !type ${declaring("(identifier) @bind.constructor", false)})
  (declaration !type ${declaring("(identifier) @bind.constructor", false)})] (#set! space "macro"))
(destructor_name (identifier) @term.name (#set! space "type"))
(declaration type: (placeholder_type_specifier)
  declarator: (init_declarator declarator: (_) @bind.variable value: (_) @value))
(for_range_loop type: (placeholder_type_specifier) declarator: (_) @bind.variable right: (_) @value (#set! by "each"))
(for_range_loop type: (_) @type declarator: (_) @bind.variable)
(reference_declarator (_) @part)
(structured_binding_declarator (_) @part (#set! by "position"))
(field_initializer . (field_identifier) @term.name)

((call_expression function: (template_function name: (_) @_cast arguments: (_ . (_) @inner))) @term.instance
  (#match? @_cast "^(static|dynamic|reinterpret|const|down)_cast$"))
([(qualified_identifier scope: (_) @object name: [(identifier) (type_identifier) (field_identifier)] @name)
  (nested_namespace_specifier . (_) @object . (namespace_identifier) @name .)]) @term.member
(qualified_identifier scope: (_) @object name: [(template_type) (template_function) (qualified_identifier)] @prefixed)
(qualified_identifier name: (_) @inner) @term.same
(field_expression argument: (_) @object field: (template_method name: (_) @name)) @term.member
([(template_type name: (_) @object arguments: (_) @items)
  (template_function name: (_) @object arguments: (_) @items)]) @term.index
((namespace_identifier) @term.name (#set! space "type"))
(class_specifier name: (_) @inner !body) @term.same
(new_expression type: (_) @callee arguments: (_)? @arguments) @term.new
(this) @term.self
(parameter_pack_expansion) @spread
${shared("[(identifier) (field_identifier)]", { isCpp: true })}
`;
