import type { GrammarLanguage } from "../../language.ts";

const TEST = "^([fx]?(describe|context|it)|specify|feature|scenario|test|shared_[a-z_]+)$";
const TITLE = "arguments: (argument_list . [(string) (constant) (scope_resolution) (simple_symbol)] @title)";

const DEFINITIONS = `
(method name: (_) @name) @definition.function
(singleton_method name: (_) @name) @definition.method
(class name: (_) @name) @definition.class
(module name: (_) @name) @definition.module
((assignment left: (constant) @name) @definition.constant (#set! outer))
(call !receiver method: (_) @_tester ${TITLE} block: (_) @body (#match? @_tester "${TEST}")) @definition.test
(call receiver: (constant) @_spec method: (_) @_tester ${TITLE} block: (_) @body
  (#eq? @_spec "RSpec") (#match? @_tester "${TEST}")) @definition.test
`;

const REGIONS = `
[(string) (string_array) (regex) (subshell) (heredoc_body) (character) (uninterpreted)] @string
(interpolation) @interpolation

(call method: (_) @call)
(call receiver: [(constant) @call (scope_resolution name: (_) @call)] method: (_) @_method (#eq? @_method "new"))

; As Ruby itself has it, a bare name is a call unless it has been bound in its scope.
[(method) (singleton_method) (class) (module)] @scope
([(method_parameters (identifier) @local) (block_parameters (identifier) @local)
  (lambda_parameters (identifier) @local)])
([(destructured_parameter (identifier) @local) (exception_variable (identifier) @local) (for . (identifier) @local)])
([(left_assignment_list (identifier) @local) (destructured_left_assignment (identifier) @local)])
([(array_pattern (identifier) @local) (find_pattern (identifier) @local) (in_clause . (identifier) @local)])
([(assignment left: (identifier) @local) (operator_assignment left: (identifier) @local)])
([(optional_parameter name: (_) @local) (keyword_parameter name: (_) @local) (block_parameter name: (_) @local)])
([(splat_parameter name: (_) @local) (hash_splat_parameter name: (_) @local) (rest_assignment (identifier) @local)])
(identifier) @call.bare
`;

export const RUBY: GrammarLanguage = { grammar: "ruby", queries: { definitions: DEFINITIONS, regions: REGIONS } };
