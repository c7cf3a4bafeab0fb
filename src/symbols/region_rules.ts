// Which nodes of each grammar are comments, strings and calls. Lists of node types are written as words.
import { type CallFinders, rubyBareCalls, rustMacroCalls } from "./bare_calls.ts";
import type { ChildKey } from "./nodes.ts";

export interface RegionRules {
  comments: string;
  strings: string;
  /** What is code, even in a string. */
  interpolations?: string;
  /** A statement that is a comment when it is only a string. */
  docstring?: string;
  /** What the grammar leaves as plain text, though it holds C's tokens. */
  unread?: string;
  /** Text in another language. */
  markup?: string;
  /** By node type, the child that is called, and the children that lead from there to its last name. */
  calls: Record<string, ChildKey>;
  toCallee: Record<string, ChildKey>;
  /** Makes, for one file, the finders of calls that the grammar leaves as bare names. */
  bareCalls?(text: string): CallFinders;
}

const JAVASCRIPT: RegionRules = {
  comments: "comment html_comment hash_bang_line",
  strings: "string template_string template_literal_type regex jsx_text",
  interpolations: "template_substitution template_type",
  calls: {
    call_expression: "function",
    new_expression: "constructor",
    decorator: 0,
    jsx_opening_element: "name",
    jsx_self_closing_element: "name",
  },
  toCallee: {
    member_expression: "property",
    non_null_expression: 0,
    parenthesized_expression: -1,
    sequence_expression: -1,
    // TypeScript's grammar reads `await f<T>()` as a call of `await f`.
    await_expression: 0,
    unary_expression: "argument",
  },
};

const C: RegionRules = {
  comments: "comment",
  strings: "string_literal raw_string_literal char_literal system_lib_string",
  unread: "preproc_arg",
  calls: { call_expression: "function", new_expression: "type", macro_type_specifier: "name" },
  toCallee: {
    field_expression: "field",
    qualified_identifier: "name",
    template_function: "name",
    template_method: "name",
    template_type: "name",
    dependent_name: 0,
    parenthesized_expression: 0,
    pointer_expression: "argument",
  },
};

/** By grammar. */
export const REGION_RULES: Record<string, RegionRules> = {
  typescript: JAVASCRIPT,
  tsx: JAVASCRIPT,
  javascript: JAVASCRIPT,
  python: {
    comments: "comment",
    strings: "string",
    interpolations: "interpolation",
    docstring: "expression_statement",
    calls: { call: "function", decorator: 0 },
    toCallee: { attribute: "attribute", list_splat: 0 },
  },
  rust: {
    comments: "line_comment block_comment",
    strings: "string_literal raw_string_literal char_literal",
    calls: { call_expression: "function", macro_invocation: "macro", struct_expression: "name" },
    toCallee: {
      field_expression: "field",
      scoped_identifier: "name",
      scoped_type_identifier: "name",
      generic_function: "function",
      generic_type_with_turbofish: "type",
      parenthesized_expression: 0,
    },
    bareCalls: rustMacroCalls,
  },
  go: {
    comments: "comment",
    strings: "interpreted_string_literal raw_string_literal rune_literal",
    // The grammar reads `f[T](x)` as a conversion.
    calls: { call_expression: "function", composite_literal: "type", type_conversion_expression: "type" },
    toCallee: {
      selector_expression: "field",
      qualified_type: "name",
      generic_type: "type",
      index_expression: "operand",
    },
  },
  java: {
    comments: "line_comment block_comment",
    strings: "string_literal character_literal",
    interpolations: "string_interpolation",
    calls: {
      method_invocation: "name",
      object_creation_expression: "type",
      annotation: "name",
      marker_annotation: "name",
    },
    toCallee: { generic_type: 0, scoped_type_identifier: -1, scoped_identifier: "name" },
  },
  c: C,
  cpp: { ...C, calls: { ...C.calls, compound_literal_expression: "type" } },
  "c-sharp": {
    comments: "comment",
    strings: "string_literal verbatim_string_literal raw_string_literal character_literal " +
      "interpolated_string_expression",
    interpolations: "interpolation",
    calls: { invocation_expression: "function", object_creation_expression: "type", attribute: "name" },
    toCallee: {
      member_access_expression: "name",
      member_binding_expression: "name",
      conditional_access_expression: -1,
      qualified_name: "name",
      alias_qualified_name: "name",
      generic_name: 0,
    },
  },
  ruby: {
    comments: "comment",
    strings: "string string_array regex subshell heredoc_body character",
    interpolations: "interpolation",
    markup: "uninterpreted",
    calls: { call: "method" },
    toCallee: {},
    bareCalls: rubyBareCalls,
  },
  php: {
    comments: "comment",
    strings: "string encapsed_string heredoc nowdoc shell_command_expression",
    interpolations: "variable_name dynamic_variable_name subscript_expression member_access_expression " +
      "nullsafe_member_access_expression member_call_expression nullsafe_member_call_expression " +
      "function_call_expression scoped_call_expression",
    markup: "text",
    calls: {
      function_call_expression: "function",
      member_call_expression: "name",
      nullsafe_member_call_expression: "name",
      scoped_call_expression: "name",
      object_creation_expression: 0,
      attribute: 0,
    },
    toCallee: { qualified_name: -1, relative_name: -1, variable_name: 0 },
  },
  bash: {
    comments: "comment",
    strings: "string raw_string ansi_c_string heredoc_body",
    interpolations: "simple_expansion expansion command_substitution arithmetic_expansion",
    calls: { command: "name" },
    toCallee: { command_name: 0 },
  },
};
