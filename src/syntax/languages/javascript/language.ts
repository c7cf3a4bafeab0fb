// JavaScript and TypeScript, with JSX.
import type { GrammarLanguage } from "../../language.ts";
import { JAVASCRIPT_DEFINITIONS, TYPESCRIPT_DEFINITIONS } from "./definitions.ts";
import { JAVASCRIPT_RELATIONS, JSX_RELATIONS, TYPESCRIPT_RELATIONS } from "./relations.ts";
import { repairJsx, repairTsx, repairTypes } from "./repairs.ts";

const REGIONS = `
[(string) (template_string) (regex)] @string
(template_substitution) @interpolation

(call_expression function: (_) @call)
(new_expression constructor: (_) @call)
(decorator . (_) @call)
(member_expression property: (_) @inner)
([(parenthesized_expression (_) @inner .) (sequence_expression (_) @inner .)])
`;

const JSX_REGIONS = `
(jsx_text) @string
([(jsx_opening_element name: (_) @call) (jsx_self_closing_element name: (_) @call)])
`;

const TYPE_REGIONS = `
(template_literal_type) @string
(template_type) @interpolation
(non_null_expression . (_) @inner)
; The grammar reads \`await f<T>()\` as a call of \`await f\`.
([(await_expression . (_) @inner) (unary_expression argument: (_) @inner)])
`;

export const JAVASCRIPT: GrammarLanguage = {
  grammar: "javascript",
  queries: {
    definitions: JAVASCRIPT_DEFINITIONS,
    regions: REGIONS + JSX_REGIONS,
    relations: JSX_RELATIONS + JAVASCRIPT_RELATIONS,
  },
  repair: repairJsx,
};

export const TYPESCRIPT: GrammarLanguage = {
  grammar: "typescript",
  queries: { definitions: TYPESCRIPT_DEFINITIONS, regions: REGIONS + TYPE_REGIONS, relations: TYPESCRIPT_RELATIONS },
  repair: repairTypes,
};

export const TSX: GrammarLanguage = {
  grammar: "tsx",
  queries: {
    definitions: TYPESCRIPT_DEFINITIONS,
    regions: REGIONS + TYPE_REGIONS + JSX_REGIONS,
    relations: JSX_RELATIONS + TYPESCRIPT_RELATIONS,
  },
  repair: repairTsx,
};
