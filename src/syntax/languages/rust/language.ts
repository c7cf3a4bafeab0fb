import type { GrammarLanguage } from "../../language.ts";
import { rewriting } from "../../tree/masks.ts";
import { NO_WRAPPER, type Wrapper } from "../../tree/split.ts";
import { RELATIONS } from "./relations.ts";

const DEFINITIONS = `
(function_item name: (_) @name) @definition.function
((function_signature_item name: (_) @name) @definition.function (#set! declaration))
([(struct_item name: (_) @name) (union_item name: (_) @name)]) @definition.struct
(enum_item name: (_) @name) @definition.enum
(trait_item name: (_) @name) @definition.trait
(type_item name: (_) @name) @definition.type
((associated_type name: (_) @name) @definition.type (#set! declaration))
((mod_item name: (_) @name) @definition.module (#set! signature))
(macro_definition name: (_) @name . ["{" "(" "["] @body) @definition.macro
([(const_item name: (_) @name) (static_item name: (_) @name)] @definition.constant (#set! outer))
(impl_item type: (_) @name) @definition.impl

([(generic_type type: (_) @inner) (reference_type type: (_) @inner) (pointer_type type: (_) @inner)])
([(dynamic_type trait: (_) @inner) (scoped_type_identifier name: (_) @inner)])
(attribute_item) @prefix
`;

const REGIONS = `
[(string_literal) (raw_string_literal) (char_literal)] @string

([(call_expression function: (_) @call) (macro_invocation macro: (_) @call) (struct_expression name: (_) @call)])
([(field_expression field: (_) @inner) (scoped_identifier name: (_) @inner) (scoped_type_identifier name: (_) @inner)])
([(generic_function function: (_) @inner) (generic_type_with_turbofish type: (_) @inner)])
(parenthesized_expression . (_) @inner)

; What is no Rust in a macro stays tokens. A call there is told by what follows its name.
([(macro_rule right: (token_tree) @tokens) (macro_invocation (token_tree (token_tree)) @tokens)])
`;

const IN_BLOCK: Wrapper = ["fn f(){", "}"];
const AS_ARGUMENTS: Wrapper = ["fn f(){f(", ");}"];
const AS_ARRAY: Wrapper = ["fn f(){[", "];}"];
const STRING = String.raw`(?<=\bb?r(?<fence>#{0,9}))"[^]*?(?:"\k<fence>|$)|` +
  String.raw`"(?:[^"\\]|\\[^])*"?|'(?:[^'\\\n]|\\.[^'\n]{0,8}|[^\0-\x7f]{2})'`;

export const RUST: GrammarLanguage = {
  grammar: "rust",
  queries: { definitions: DEFINITIONS, regions: REGIONS, relations: RELATIONS },
  lexicon: {
    literal: new RegExp(STRING, "y"),
    nestsComments: true,
    containers: [[/^(?![^]*\bfn\s)[^]*\b(?:impl|trait|mod)\b/, NO_WRAPPER]],
  },
  tokens: new RegExp(
    String.raw`\/\/.*|\/\*[^]*?(?:\*\/|$)|${STRING}|(?:\b(?:fn|struct|enum|union|impl|for|trait) |-> |\$)\w+|` +
      String
        .raw`\b(?!(?:if|in|match|while|return|let|pub|mut)\b)(?<call>[A-Za-z_]\w*(?=\(|!\s?[([{]|::<[^()]{1,200}>\()|` +
      String.raw`[A-Z]\w*(?= ?\{\s{0,80}(?:\w{1,80}\s?(?::(?!:)|[,}])|\.\.)))|\w+`,
    "g",
  ),
  repair: rewriting([
    // The condition of a branch of `cfg_if!`.
    [/#(?<=\bif #)\[cfg\([^[\]{}]{1,1000}\](?=\s{0,80}\{)/g, "_c"],
    [/\bsafe(?= (?:fn|static) )/g, ""],
  ]),
  embedded: {
    parent: "macro_invocation",
    child: "token_tree",
    wrappersOf(code, opener) {
      if (/^\s*(?:"[^"]*")?\s*$/.test(code)) return [];
      return opener === "{" ? [NO_WRAPPER, IN_BLOCK] : [AS_ARGUMENTS, AS_ARRAY, IN_BLOCK];
    },
  },
};
