// The scopes, bindings and terms of Python.

const DECORATED = "(decorated_definition (decorator) @_decorator (function_definition) @MARK)";
const NOT = "(not_operator argument: (_) @guard)";
const IS_BOUND = '(#match? @_new "TypeVar$") (#eq? @_bound "bound")';
/** The generic types whose arguments may be names in quotes, where the grammar does not know that it reads a type. */
const GENERIC =
  "(^|[.])(Optional|Union|Type|List|Set|Dict|Tuple|Sequence|Mapping|Iterable|Iterator|Callable|ClassVar|" +
  "Final|Awaitable|Generator|list|set|dict|tuple|type)$";

export const RELATIONS: string = `
[(function_definition) (lambda)] @scope.function
((class_definition superclasses: (argument_list (_) @_base)) @scope.class
  (#match? @_base "^([a-z_]+[.])?Protocol($|[[])")
  (#set! abstract))
(class_definition) @scope.class
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope.block
(class_definition superclasses: (_) @outside !type_parameters)
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript) (call)] @supertype))
(function_definition return_type: (_) @outside !type_parameters)
(function_definition parameters: (parameters [(typed_parameter type: (_) @outside)
  (default_parameter value: (_) @outside)])
  !type_parameters)
(function_definition parameters: (parameters (typed_default_parameter type: (_) @outside)) !type_parameters)
(typed_default_parameter value: (_) @outside)
(function_definition return_type: (_) @result)
([(return_statement (_) @return) (lambda body: (_) @return) (yield) @return])

(parameters . (identifier) @pattern @parameter (#eq? @pattern "self") (#set! self))
(parameters . (identifier) @pattern @parameter (#eq? @pattern "cls") (#set! self "class"))
(parameters . (typed_parameter . (identifier) @pattern) @parameter (#eq? @pattern "self") (#set! self))
(parameters . (typed_parameter . (identifier) @pattern) @parameter (#eq? @pattern "cls") (#set! self "class"))
([(parameters (identifier) @pattern @parameter) (lambda_parameters (identifier) @pattern @parameter)])
(typed_parameter . (identifier) @pattern type: (_) @type) @parameter
(default_parameter name: (_) @pattern value: (_) @value) @parameter
(typed_default_parameter name: (_) @pattern type: (_) @type value: (_) @value) @parameter
((typed_parameter . (list_splat_pattern (_) @pattern) type: (_) @type) @parameter (#set! rest "items")
  (#set! by "array"))
((dictionary_splat_pattern) @term.literal (#set! type "dict"))
([(parameters (dictionary_splat_pattern (_) @pattern) @value @parameter)
  (typed_parameter . (dictionary_splat_pattern (_) @pattern) @value) @parameter] (#set! rest) (#set! given))
([(parameters [(list_splat_pattern (_) @pattern) (dictionary_splat_pattern (_) @pattern)] @parameter)
  (lambda_parameters [(list_splat_pattern (_) @pattern) (dictionary_splat_pattern (_) @pattern)] @parameter)
  (typed_parameter . (dictionary_splat_pattern (_) @pattern)) @parameter] (#set! rest))

(import_statement name: (dotted_name . (identifier) @from @bind.import))
(import_statement name: (dotted_name) @term.module)
; The parts of a module's path are no variables.
(import_from_statement
  module_name: [(dotted_name (identifier) @term.label) (relative_import (dotted_name (identifier) @term.label))])
(import_statement
  name: [(dotted_name (identifier) . (identifier) @term.label) (aliased_import name: (_ (identifier) @term.label))])
(import_statement name: (aliased_import name: (_) @from alias: (_) @bind.import))
(import_from_statement module_name: (_) @from name: (dotted_name . (identifier) @key @bind.import))
(import_from_statement module_name: (_) @from name: (aliased_import name: (dotted_name . (_) @key)
  alias: (_) @bind.import))
(import_from_statement module_name: (_) @from (wildcard_import) @imports)
([(assignment left: (identifier) @_all right: [(list (string) @term.path) (tuple (string) @term.path)])
  (augmented_assignment left: (identifier) @_all right: [(list (string) @term.path) (tuple (string) @term.path)])]
  (#eq? @_all "__all__") (#set! usage "import"))
(call function: (attribute object: (identifier) @_all)
  arguments: (argument_list [(string) @term.path (list (string) @term.path) (tuple (string) @term.path)])
  (#eq? @_all "__all__") (#set! usage "import"))

(function_definition name: (_) @bind.function)
(class_definition name: (_) @bind.type)
(${DECORATED.replace("MARK", "mark.getter")} (#match? @_decorator "property$"))
(${DECORATED.replace("MARK", "mark.setter")} (#match? @_decorator "[.](setter|deleter)$"))
(${DECORATED.replace("MARK", "mark.declaration")} (#match? @_decorator "overload$"))
(${DECORATED.replace("MARK", "mark.decorated")} (#not-match? @_decorator "(method|override|final)$"))
(assignment left: (attribute object: (identifier) @_self attribute: (_) @bind.variable) type: (_)? @type
  right: (_)? @value
  (#any-of? @_self "self" "cls") (#set! in "class") (#set! assigned))
(assignment left: (attribute) @target right: (_) @store)
(assignment left: [(pattern_list (attribute object: (identifier) @_self attribute: (_) @bind.variable))]
  (#eq? @_self "self") (#set! in "class") (#set! assigned))
(call function: (_) @_new arguments: (argument_list (keyword_argument name: (_) @_bound value: (string) @term.path))
  ${IS_BOUND})
; These must repeat the name that they are assigned to.
(call function: (_) @_new arguments: (argument_list . (string) @term.path)
  (#match? @_new "(^|[.])(TypeVar|TypeVarTuple|ParamSpec|NewType)$"))
(assignment left: (identifier) @bind.variable type: (_) @_type right: (_) @value
  (#match? @_type "(TypeAlias|Final|ClassVar)$"))
(assignment left: (_) @bind.variable type: (_)? @type right: (_)? @value @after)
(named_expression name: (_) @bind.variable value: (_) @value (#set! in "function"))
(type_alias_statement left: (type [(identifier) @bind.alias (generic_type . (_) @bind.alias)]) right: (_) @value)
([(function_definition type_parameters: (type_parameter (type [(identifier) @bind.typeParameter
    (constrained_type . (type (identifier) @bind.typeParameter) . (_) @type)])))
  (class_definition type_parameters: (type_parameter (type [(identifier) @bind.typeParameter
    (constrained_type . (type (identifier) @bind.typeParameter) . (_) @type)])))])
([(for_statement left: (_) @bind.variable right: (_) @value) (for_in_clause left: (_) @bind.variable right: (_) @value)]
  (#set! by "each"))
(with_statement "async" (with_clause (with_item
  (as_pattern . (_) @value alias: (as_pattern_target (_) @bind.variable))))
  (#set! calls "__aenter__"))
(with_item (as_pattern . (_) @value alias: (as_pattern_target (_) @bind.variable)) (#set! calls "__enter__"))
(except_clause (as_pattern . (_) @type alias: (as_pattern_target (_) @bind.variable)))
(as_pattern . (case_pattern (class_pattern . (_) @type)) (identifier) @bind.variable .)
(as_pattern . (case_pattern) (identifier) @bind.variable .)
(case_pattern . (dotted_name . (identifier) @bind.variable .) .)
(keyword_pattern . (identifier) @term.key)
([(global_statement (identifier) @bind.outer) (nonlocal_statement (identifier) @bind.outer)] (#set! reads))

((call function: (identifier) @_name arguments: (argument_list . (_) @target . (_) @type)) @narrows
  (#eq? @_name "isinstance"))
((call function: (identifier) @_name arguments: (argument_list . (_) @target .)) @narrows (#match? @_name "^_?is_"))
(match_statement subject: (_) @target
  body: (_ (case_clause (case_pattern (class_pattern . (_) @type)) @narrows)))
(case_clause (case_pattern) @guard consequence: (_) @inner)
([(parenthesized_expression (_) @conjunct) (boolean_operator left: (_) @conjunct "and")
  (boolean_operator "and" right: (_) @conjunct)])
([(if_statement condition: (_) @guard consequence: (_) @inner)
  (elif_clause condition: (_) @guard consequence: (_) @inner)
  (while_statement condition: (_) @guard body: (_) @inner) (conditional_expression . (_) @inner . (_) @guard)
  (boolean_operator left: (_) @guard "and" right: (_) @inner) (boolean_operator left: ${NOT} "or" right: (_) @inner)
  (if_statement condition: ${NOT} alternative: (_) @inner)])
([(list_comprehension body: (_) @inner (if_clause (_) @guard))
  (set_comprehension body: (_) @inner (if_clause (_) @guard))
  (generator_expression body: (_) @inner (if_clause (_) @guard))])
(assert_statement . (_) @guard) @after
(if_statement condition: [${NOT} (boolean_operator left: ${NOT} "or") (boolean_operator "or" right: ${NOT})]
  consequence: (block [(return_statement) (raise_statement) (continue_statement) (break_statement)] .)) @after

(identifier) @leaf
([(pattern_list (_) @part) (tuple_pattern (_) @part) (list_pattern (_) @part) (tuple (_) @part)] (#set! by "position"))
(list_splat_pattern (_) @part (#set! by "array"))

(call function: (_) @callee arguments: (argument_list (keyword_argument name: (_) @term.key)))
(keyword_argument name: (_) @term.key)
(identifier) @term.name
((attribute attribute: (_) @name) @term.literal (#eq? @name "__dict__") (#set! type "dict"))
((attribute object: (_) @inner attribute: (_) @name) @term.typeof (#eq? @name "__class__"))
(attribute object: (_) @object attribute: (_) @name) @term.member
(member_type . (_) @object (identifier) @name .) @term.member
(dotted_name . (identifier) @object . (identifier) @name .) @term.member
(dotted_name . (identifier) @inner .) @term.same
((call function: (identifier) @_super) @term.super (#eq? @_super "super"))
(call function: (_) @_cast arguments: (argument_list . (string) @term.path) (#match? @_cast "^(typing[.]|t[.])?cast$"))
((call function: (_) @_cast arguments: (argument_list . (_) @inner)) @term.instance
  (#match? @_cast "^(typing[.]|t[.])?cast$"))
(call function: (_) @callee arguments: (argument_list) @arguments) @term.call
(call function: (_) @callee arguments: (generator_expression) @argument) @term.call
((decorator . [(identifier) (attribute)] @callee) @term.call (#set! spread))
[(list_splat) (dictionary_splat)] @spread
((subscript value: (_) @inner subscript: (slice)) @term.same)
(subscript value: (_) @object) @items @term.index
((generic_type . (_) @_literal) @term.builtin (#match? @_literal "Literal$") (#set! type "str"))
(generic_type . (_) @object (type_parameter) @items) @term.index
(generic_type . (_) @_literal (type_parameter (type (string) @term.literal)) (#match? @_literal "Literal$")
  (#set! type "str"))
([(type (string) @term.path) (type (list (string) @term.path))])
(subscript value: (_) @_generic subscript: [(string) @term.path (list (string) @term.path)]
  (#match? @_generic "${GENERIC}"))
(class_definition superclasses: (argument_list (subscript subscript: (string) @term.path)))
([(type (_) @inner) (parenthesized_expression (_) @inner) (named_expression value: (_) @inner)
  (keyword_argument value: (_) @inner) (assignment right: (_) @inner)]) @term.same
(await (_) @inner) @term.await
(union_type) @term.either
((boolean_operator left: (_) @inner "or" right: [(list) (dictionary) (tuple)] @_empty) @term.same
  (#match? @_empty "^..$"))
(binary_operator left: (_) @item "|" right: (_) @item) @term.either
([(binary_operator left: (_) @item ["+" "/" "%"]) (boolean_operator left: (_) @item right: (_) @item)
  (conditional_expression . (_) @item (_) @item .)]) @term.either
[(tuple) (expression_list)] @term.tuple
([(list_comprehension body: (_) @item) (set_comprehension body: (_) @item)
  (generator_expression body: (_) @item)]) @term.list
[(list) (set)] @term.list
(list_splat (_) @inner) @term.each
([(dictionary) (dictionary_comprehension)] @term.literal (#set! type "dict"))
([(string) (concatenated_string)] @term.literal (#set! type "str"))
([(integer) (float) (true) (false) (comparison_operator) (not_operator)] @term.literal (#set! type "int"))
(none) @term.null
`;
