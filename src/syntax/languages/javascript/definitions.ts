// The definitions of JavaScript and TypeScript.

const FUNCTION = "[(arrow_function) (function_expression) (generator_function)]";
/** Calls that give a function like the one that they are given. `map` and `useMemo` are given one too, but do not. */
const WRAPPER = "^(memo|memoize|forwardRef|useCallback|useEvent|useEffectEvent|observer|debounce|throttle|once|cache|" +
  "curry|catchAsync|(with|wrap)[A-Z][A-Za-z0-9_]*|wrap|[A-Za-z0-9_]+(Handler|Callback|Middleware))$";
const TEST = "^(Deno[.]test|t[.](test|step)|[fx]?(describe|it|test)|suite|context|specify|bench)([.][A-Za-z]+)*$";
const TESTER =
  "[(identifier) (member_expression object: [(identifier) (member_expression object: (identifier))])] @_tester";
const EXPORTS = "^(module[.])?exports$";
/** Calls that take a function and give data. */
const ITERATES = "[.](map|flatMap|filter|find|findIndex|findLast|some|every|sort|toSorted|reduce|from|replace|then)$";
const LOADED = `[(call_expression function: (identifier) @_loader)
  (member_expression object: (call_expression function: (identifier) @_loader))
  (await_expression (call_expression function: (import)))]`;

const SHARED = `
; What a file only takes from another is no definition, unless it exports that.
(export_statement
  declaration: (_ (variable_declarator name: (_) @name value: ${LOADED}) @definition.variable)
  (#eq? @_loader "require"))
(variable_declarator value: ${LOADED} (#eq? @_loader "require")) @ignore

([(function_declaration name: (_) @name) (generator_function_declaration name: (_) @name)]) @definition.function
([(function_expression name: (_) @name) (generator_function name: (_) @name)]) @definition.function
([(class_declaration name: (_) @name) (class name: (_) @name)]) @definition.class
(method_definition name: (_) @name) @definition.method

(variable_declarator name: (identifier) @name value: (_) @value) @definition.function
; Any call wraps a function that has the name to which it is bound.
(variable_declarator
  name: (identifier) @name
  value: (call_expression arguments: (arguments . (function_expression name: (_) @_own) @value))
  (#eq? @_own @name)) @definition.function
((variable_declarator name: (_) @name) @definition.variable (#set! outer))
(pair key: (_) @name value: (_) @value) @definition.method

; A module that is one function or class goes by the name of that.
(assignment_expression
  left: (member_expression) @_module
  right: [(function_expression name: (_) @name) (class name: (_) @name)] @value
  (#match? @_module "${EXPORTS}")) @definition.function
(assignment_expression left: (member_expression object: (_) @receiver) @name right: (_) @value) @definition.function
(assignment_expression
  left: (subscript_expression object: (_) @receiver index: (string) @name)
  right: (_) @value) @definition.function
(assignment_expression left: [(identifier) (subscript_expression)] @name right: (_) @value) @definition.function
(assignment_expression
  left: (member_expression object: (_) @receiver) @name
  right: (call_expression function: (_) @_callee arguments: (arguments ${FUNCTION} @value .))
  (#match? @receiver "${EXPORTS}") (#not-match? @_callee "${ITERATES}")) @definition.function
(assignment_expression
  left: (member_expression object: (_) @_module)
  right: [(identifier) (member_expression) (assignment_expression) (unary_expression)]
  (#match? @_module "${EXPORTS}")) @ignore
(assignment_expression
  left: (member_expression object: (_) @_module)
  right: (call_expression function: (identifier) @_loader)
  (#match? @_module "${EXPORTS}") (#eq? @_loader "require")) @ignore
((assignment_expression left: (member_expression object: (_) @receiver) @name) @definition.variable
  (#match? @receiver "${EXPORTS}") (#set! outer))

(export_statement value: [(function_expression name: (_) @name) (class name: (_) @name)] @value) @definition.function
(export_statement
  value: (call_expression arguments: (arguments . (function_expression name: (_) @name))) @value) @definition.function
(export_statement "default" @keyword value: (_) @value) @definition.function
(export_statement "default" @keyword value: [(object) (array) (call_expression) (new_expression)]) @definition.variable

(call_expression
  function: [${TESTER} (call_expression function: ${TESTER})]
  arguments: (arguments . [(string) (template_string)] @title ${FUNCTION} @value)
  (#match? @_tester "${TEST}")) @definition.test
(call_expression
  function: ${TESTER}
  arguments: (arguments . (function_expression name: (_) @title) @value)
  (#match? @_tester "${TEST}")) @definition.test
(call_expression
  function: ${TESTER}
  arguments: (arguments . (object (pair key: (_) @_key value: [(string) (template_string)] @title)))
  (#match? @_tester "${TEST}") (#eq? @_key "name")) @definition.test

; A function that is called at once stands for the module around it.
(call_expression function: [${FUNCTION} @callable.open (parenthesized_expression ${FUNCTION} @callable.open)])
(call_expression
  function: (member_expression object: (parenthesized_expression ${FUNCTION} @callable.open) property: (_) @_method)
  (#any-of? @_method "call" "apply"))
; So does the factory of a UMD module.
(call_expression
  function: [(function_expression) (parenthesized_expression (function_expression))]
  arguments: (arguments [${FUNCTION} @callable.open (parenthesized_expression ${FUNCTION} @callable.open)] .))
${FUNCTION} @callable
(class) @callable.class

(member_expression property: (_) @inner)
(parenthesized_expression . (_) @inner)
(assignment_expression right: (_) @inner)
(call_expression
  function: [(identifier) @_wrapper (member_expression property: (_) @_wrapper)]
  arguments: (arguments . (_) @inner)
  (#match? @_wrapper "${WRAPPER}"))
([(object_pattern (_) @inner) (array_pattern (_) @inner) (rest_pattern (_) @inner)])
([(pair_pattern value: (_) @inner) (assignment_pattern left: (_) @inner) (object_assignment_pattern left: (_) @inner)])

[(export_statement) (lexical_declaration) (variable_declaration)] @wrapper
(decorator) @prefix
`;

export const JAVASCRIPT_DEFINITIONS: string = `${SHARED}
(field_definition property: (_) @name value: (_) @value) @definition.method
`;

export const TYPESCRIPT_DEFINITIONS: string = `${SHARED}
(public_field_definition name: (_) @name value: (_) @value) @definition.method
(abstract_class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(type_alias_declaration name: (_) @name) @definition.type
([(internal_module name: (_) @name) (module name: (_) @name)]) @definition.module
((function_signature name: (_) @name) @definition.function (#set! declaration))
([(method_signature name: (_) @name) (abstract_method_signature name: (_) @name)] @definition.method
  (#set! declaration))

([(as_expression . (_) @inner) (satisfies_expression . (_) @inner)])
(ambient_declaration) @wrapper
`;
