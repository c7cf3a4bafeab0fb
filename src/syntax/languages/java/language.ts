import type { GrammarLanguage } from "../../language.ts";
import { rewriting } from "../../tree/masks.ts";
import { RELATIONS } from "./relations.ts";

const DEFINITIONS = `
([(class_declaration name: (_) @name) (record_declaration name: (_) @name)]) @definition.class
([(interface_declaration name: (_) @name) (annotation_type_declaration name: (_) @name)]) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_constant name: (_) @name body: (_)) @definition.constant
([(constructor_declaration name: (_) @name) (compact_constructor_declaration name: (_) @name)]) @definition.method
([(method_declaration name: (_) @name) (annotation_type_element_declaration name: (_) @name)] @definition.method
  (#set! signature))
`;

const REGIONS = `
[(string_literal) (character_literal)] @string
(string_interpolation) @interpolation

([(method_invocation name: (_) @call) (object_creation_expression type: (_) @call)])
([(annotation name: (_) @call) (marker_annotation name: (_) @call)])
([(generic_type . (_) @inner) (scoped_type_identifier (_) @inner .) (scoped_identifier name: (_) @inner)])
`;

export const JAVA: GrammarLanguage = {
  grammar: "java",
  queries: { definitions: DEFINITIONS, regions: REGIONS, relations: RELATIONS },
  // The grammar wants an annotation of varargs after their dots.
  repair: rewriting([[/@\w{1,80}(?= ?\.\.\.)/g, ""]]),
  tokens: /(?<=@)(?<call>\w+)/g,
  lexicon: {
    literal: /"""(?:[^"\\]|\\[^]|"(?!""))*(?:""")?|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.){1,10}'/y,
    containers: [
      [/@interface\s+\w/, ["@interface A{", "}"]],
      [/(?<![.\w])interface\s+\w/, ["interface A{", "}"]],
      [/(?<![.\w])(?:class\s+\w|record\s+\w+\s*[(<])/, ["class A{", "}"]],
    ],
    bodies: /^(?![^]*\b(?:record|enum)\b)[^]*\)\s*(?:throws\b[^)]*)?$/,
  },
};
