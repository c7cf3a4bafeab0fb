import type { GrammarLanguage } from "../../language.ts";

const DEFINITIONS = `
(function_definition name: (_) @name) @definition.function
(class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(trait_declaration name: (_) @name) @definition.trait
(enum_declaration name: (_) @name) @definition.enum
((method_declaration name: (_) @name) @definition.method (#set! signature))
(namespace_definition name: (_) @name body: (_)) @definition.module
`;

const REGIONS = `
[(string) (encapsed_string) (heredoc) (nowdoc) (shell_command_expression) (text)] @string
[(variable_name) (dynamic_variable_name) (subscript_expression) (member_access_expression)
 (nullsafe_member_access_expression) (member_call_expression) (nullsafe_member_call_expression)
 (function_call_expression) (scoped_call_expression)] @interpolation

([(function_call_expression function: (_) @call) (scoped_call_expression name: (_) @call)])
([(member_call_expression name: (_) @call) (nullsafe_member_call_expression name: (_) @call)])
([(object_creation_expression . (_) @call) (attribute . (_) @call)])
([(qualified_name (_) @inner .) (relative_name (_) @inner .) (variable_name . (_) @inner)])
`;

export const PHP: GrammarLanguage = {
  grammar: "php",
  queries: { definitions: DEFINITIONS, regions: REGIONS },
  itemWrapper: ["<?php ", ""],
};
