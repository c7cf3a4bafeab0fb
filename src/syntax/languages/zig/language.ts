// Zig's definitions. A type is a constant whose value is a container.
import type { Steps } from "../../../util/steps.ts";
import type { GrammarLanguage } from "../../language.ts";
import { type Mask, masksOf } from "../../tree/masks.ts";

const BOUND = '["const" "var"] . (identifier) @name';
/** An import defines nothing, and a file has dozens. */
const VARIABLE = `(variable_declaration ${BOUND} (#not-match? @_whole "^[^=]*= *@import[(]")) @_whole`;
/** Types and constants keep their own kinds. */
const MEMBER = `(${VARIABLE} @definition.property (#not-match? @name "^[A-Z][A-Z0-9_]+$")
  (#not-match? @_whole "^[^=]*= *((extern|packed) +)?(struct|union|opaque|enum|error) *[({]"))`;
const FIELD = '(container_field name: (identifier) @name . ":")';

const DEFINITIONS = `
((function_declaration name: (_) @name) @definition.function (#set! signature))
(test_declaration [(string) (identifier)] @title (block) @body) @definition.test
(test_declaration "test" @keyword (block) @body) @definition.test

(variable_declaration ${BOUND} "=" .
  [(struct_declaration "{" @body) (union_declaration "{" @body) (opaque_declaration "{" @body)]) @definition.struct
(variable_declaration ${BOUND} "=" . [(enum_declaration "{" @body) (error_set_declaration "{" @body)]) @definition.enum
; A set of errors may be joined with others.
((variable_declaration ${BOUND} "=" . (_) @_value) @definition.enum (#match? @_value "^error *[{][^}]*[}] *[|]"))
([(struct_declaration ${MEMBER}) (union_declaration ${MEMBER}) (enum_declaration ${MEMBER})] (#set! outer))
(${VARIABLE} @definition.variable (#set! outer))
([(struct_declaration ${FIELD} @definition.property) (union_declaration ${FIELD} @definition.property)] (#set! outer))
(source_file ${FIELD} @definition.variable)

(block) @callable
`;

const REGIONS = `
[(multiline_string) (character)] @string
; The grammar has a string in a quoted name too.
((_ (string) @string) @_parent (#not-match? @_parent "^@.[^\\"]*.$"))
[(call_expression function: (_) @call) (builtin_function . (_) @call) (struct_initializer . (_) @call)]
(field_expression member: (_) @inner)
; The grammar binds these more tightly than a call.
[(error_union_type ok: (_) @inner) (nullable_type (_) @inner .) (pointer_type (_) @inner .) (slice_type (_) @inner .)]
`;

/** The grammar still takes `async` and `await` for keywords. */
// deno-lint-ignore require-yield
function* repair(text: string): Steps<Mask[]> {
  return masksOf(text, /\b(?:async|await)\b(?! +[\w@])/g, "named");
}

export const ZIG: GrammarLanguage = {
  grammar: "zig",
  queries: { definitions: DEFINITIONS, regions: REGIONS },
  repair,
  // It wants a field in `struct {}`.
  rejectsValidCode: true,
};
