// C and C++. Macros are not expanded: conditionals.ts and macros.ts mask those that would mislead the grammars.
import type { GrammarLanguage } from "../../language.ts";
import { NO_WRAPPER } from "../../tree/split.ts";
import { maskConditionals } from "./conditionals.ts";
import { maskMacros, maskTypeArguments } from "./macros.ts";
import { C_RELATIONS, CPP_RELATIONS } from "./relations.ts";
import { DIRECTIVE, REGION_TOKENS, STRING } from "./tokens.ts";

/** Not a pointer to a function, and not a macro that declares a variable, as `static DEFINE_MUTEX(lock);` does. */
function prototypes(names: string, indirection: string): string {
  const declarator = `(function_declarator declarator: [${names}] @name)`;
  const pointer = `(pointer_declarator declarator: [${declarator} (pointer_declarator declarator: ${declarator})])`;
  const any = `declarator: [${declarator} ${pointer} ${indirection.replace("…", declarator)}]`;
  return `([(declaration ${any}) (field_declaration ${any})] @definition.function
    (#not-match? @name "^[A-Z0-9]*_[A-Z0-9_]*$") (#set! outer) (#set! declaration))`;
}

const DEFINITIONS = `
([(struct_specifier name: (_) @name body: (_)) (union_specifier name: (_) @name body: (_))]) @definition.struct
(enum_specifier name: (_) @name body: (_)) @definition.enum
([(preproc_def name: (_) @name value: (_)? @body) (preproc_function_def name: (_) @name value: (_)? @body)])
  @definition.macro
(type_definition declarator: (_) @name) @definition.type
; Inside a function, what looks like another is a macro with a block, as \`for_each(x) { … }\` is.
((function_definition declarator: (_) @name) @definition.function (#set! outer) (#set! signature))
((init_declarator declarator: (_) @name) @definition.variable (#set! outer))

([(function_declarator declarator: (_) @inner) (pointer_declarator declarator: (_) @inner)])
([(array_declarator declarator: (_) @inner) (parenthesized_declarator (_) @inner .)
  (attributed_declarator . (_) @inner)])
(declaration) @wrapper
`;

const CPP_NAMES = "(identifier) (field_identifier) (qualified_identifier) (destructor_name) (operator_name) " +
  "(template_function)";

const CPP_DEFINITIONS = `
(class_specifier name: (_) @name body: (_)) @definition.class
(namespace_definition name: (_) @name body: (_)) @definition.module
([(alias_declaration name: (_) @name) (concept_definition name: (_) @name)]) @definition.type
${prototypes(CPP_NAMES, "(reference_declarator …)")}
([(reference_declarator . (_) @inner) (template_type name: (_) @inner)])
(template_declaration) @wrapper
`;

const REGIONS = `
[(string_literal) (char_literal) (system_lib_string)] @string
(preproc_arg) @tokens

([(call_expression function: (_) @call)])
([(field_expression field: (_) @inner) (parenthesized_expression . (_) @inner)
  (pointer_expression argument: (_) @inner)])
`;

const CPP_REGIONS = `
(raw_string_literal) @string
([(new_expression type: (_) @call) (compound_literal_expression type: (_) @call)])
([(qualified_identifier name: (_) @inner) (dependent_name . (_) @inner)])
([(template_function name: (_) @inner) (template_method name: (_) @inner) (template_type name: (_) @inner)])
`;

const LITERAL = new RegExp(`${STRING}|(?<=(?:^|\\n)[ \\t]{0,80})${DIRECTIVE}`, "y");
const EXTERN = /\bextern\s*$/;
const PREPROCESSED = { maskFile: maskConditionals, maskPiece: maskMacros, tokens: REGION_TOKENS };

export const C: GrammarLanguage = {
  grammar: "c",
  queries: {
    definitions: DEFINITIONS + prototypes("(identifier) (field_identifier)", ""),
    regions: `${REGIONS} (macro_type_specifier name: (_) @call)`,
    relations: C_RELATIONS,
  },
  repair: maskTypeArguments,
  lexicon: { literal: LITERAL, containers: [[EXTERN, NO_WRAPPER]] },
  ...PREPROCESSED,
};

export const CPP: GrammarLanguage = {
  grammar: "cpp",
  queries: { definitions: DEFINITIONS + CPP_DEFINITIONS, regions: REGIONS + CPP_REGIONS, relations: CPP_RELATIONS },
  lexicon: {
    literal: LITERAL,
    containers: [
      [EXTERN, NO_WRAPPER],
      [/\bnamespace\b[\w:\s]*$/, NO_WRAPPER],
      [/(?<!\benum\s{1,9})\b(?:class|struct)\s[^()=]*(?<![*&]\s{0,9}\w{0,80}\s{0,9})$/, ["struct A{", "};"]],
    ],
  },
  ...PREPROCESSED,
};
