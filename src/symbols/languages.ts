// Which nodes of each grammar are definitions, and where their names are.
import type { Node } from "web-tree-sitter";
import { C_MASKER } from "./c_macros.ts";
import type { SymbolKind } from "./definition.ts";
import { MARKUP_MASKER } from "./markup_masks.ts";
import type { Masker } from "./masks.ts";
import type { ChildKey } from "./nodes.ts";
import { boundFunction, cFunction, cPrototype, goSubtest, javascriptTest, type Reader, rubyTest } from "./readers.ts";

export interface DefinitionRule {
  kind: SymbolKind;
  /** The fields that may hold its name; `name` by default. */
  name?: string[];
  /** What it is called where it has no name. */
  unnamed?: string;
  /** The field that names what it belongs to. */
  owner?: string;
  /** A field that it must have, and the types of which that must be one. */
  needs?: [field: string, types?: string[]];
  /** A sticky pattern with which its text must start. That is far cheaper to ask than the tree is. */
  opens?: RegExp;
  /** Tells whether it is a definition, and what its fields do not say. */
  read?: Reader;
  /** It counts only outside every function and variable. */
  outerOnly?: true;
  /** The types of the child that starts its body, where that is not the field `body`. */
  body?: string[];
  /** Whether it only declares. */
  declares?(node: Node, body: Node | undefined): boolean;
}

export interface Language {
  grammar: string;
  /** Extensions, and whole names. */
  files: string;
  /** What such a file must hold. The first language that fits is taken. */
  when?: RegExp;
  /** By node type, the rules to try in order. */
  rules: Record<string, DefinitionRule[]>;
  /** By node type, the child that leads on to the name inside it. */
  toName?: Record<string, ChildKey>;
  /** Parents that are part of their only definition, and siblings that are part of the one after them. */
  wrappers?: string[];
  leadingSiblings?: string[];
  masker?: Masker;
  /** Its files are many items that start at the margin, so the parser can often stop at the end of one. */
  mayBeCut?: true;
}

function kinds(table: Partial<Record<SymbolKind, string>>, more: Partial<DefinitionRule> = {}): Language["rules"] {
  return Object.fromEntries(
    Object.entries(table).flatMap(([kind, types]) =>
      types.split(/\s+/).map((type) => [type, [{ kind: kind as SymbolKind, ...more }]])
    ),
  );
}

/** For a node that is only a declaration where it has no body. */
const SIGNATURE: Partial<DefinitionRule> = { declares: (_, body) => !body };

/** An `@overload`, or a function whose body is `...`, with or without a docstring. */
function isPythonStub(node: Node, body: Node | undefined): boolean {
  const isOnly = (type: string, at: number): boolean => body?.namedChild(at)?.firstChild?.type === type;
  const count = body?.namedChildCount ?? 0;
  if (count === 1 && isOnly("ellipsis", 0) || count === 2 && isOnly("string", 0) && isOnly("ellipsis", 1)) return true;
  const outer = count <= 2 ? node.parent : null;
  return outer?.type === "decorated_definition" &&
    outer.namedChildren.some((child) => child.type === "decorator" && /^@(?:\w+\.)?overload\b/.test(child.text));
}

function boundTo(value: string, name: string, kind: SymbolKind): DefinitionRule[] {
  return [{ kind, name: [name], read: boundFunction(value, name) }];
}

const JS_TEST = /(?:Deno|t|[fx]?(?:describe|it|test)|suite|context|specify|bench)[.(]/y;
const RUBY_TEST = /(?:RSpec\.)?(?:[fx]?(?:describe|context|it)|specify|feature|scenario|test|shared_\w+)[ (]/y;

const JAVASCRIPT: Omit<Language, "grammar" | "files"> = {
  rules: {
    ...kinds({
      function: "function_declaration generator_function_declaration",
      method: "method_definition",
      class: "class_declaration abstract_class_declaration",
      interface: "interface_declaration",
      enum: "enum_declaration",
      type: "type_alias_declaration",
      module: "internal_module module",
    }),
    ...kinds({ function: "function_signature", method: "method_signature abstract_method_signature" }, SIGNATURE),
    // Those that have a name, and are bound to none.
    ...kinds({ function: "function_expression generator_function", class: "class" }),
    variable_declarator: [...boundTo("value", "name", "function"), { kind: "variable", outerOnly: true }],
    assignment_expression: boundTo("right", "left", "function"),
    pair: boundTo("value", "key", "method"),
    field_definition: boundTo("value", "property", "method"),
    public_field_definition: boundTo("value", "name", "method"),
    export_statement: [{ kind: "function", name: [], unnamed: "default", read: boundFunction("value") }],
    call_expression: [{ kind: "test", opens: JS_TEST, read: javascriptTest }],
  },
  toName: { member_expression: "property", string: 0 },
  wrappers: ["export_statement", "lexical_declaration", "variable_declaration", "ambient_declaration"],
  leadingSiblings: ["decorator"],
  mayBeCut: true,
};

const C: Omit<Language, "grammar" | "files"> = {
  rules: {
    ...kinds(
      {
        class: "class_specifier",
        struct: "struct_specifier union_specifier",
        enum: "enum_specifier",
        module: "namespace_definition",
      },
      { needs: ["body"] },
    ),
    ...kinds({ macro: "preproc_def preproc_function_def" }, { body: ["preproc_arg"] }),
    ...kinds({ type: "alias_declaration concept_definition" }),
    type_definition: [{ kind: "type", name: ["declarator"] }],
    // Inside a function, what looks like another is a macro with a block, as `for_each(x) { … }` is.
    function_definition: [{ kind: "function", name: ["declarator"], outerOnly: true, read: cFunction, ...SIGNATURE }],
    ...kinds({ function: "declaration field_declaration" }, { outerOnly: true, read: cPrototype, ...SIGNATURE }),
    init_declarator: [{ kind: "variable", name: ["declarator"], outerOnly: true }],
  },
  toName: {
    function_declarator: "declarator",
    pointer_declarator: "declarator",
    array_declarator: "declarator",
    reference_declarator: 0,
    parenthesized_declarator: -1,
    attributed_declarator: 0,
  },
  wrappers: ["template_declaration", "declaration"],
  masker: C_MASKER,
};

/** On a line that does not look like a comment's. `extern "C"` is no sign: headers of C say it. */
const ONLY_IN_CPP = new RegExp(
  String.raw`^[ \t]{0,40}(?:(?:inline )?namespace(?: [\w:]+)?\s{0,4}\{|template ?<|(?:public|protected|private):|` +
    String.raw`(?:enum )?class \w[\w ]{0,80}(?:[:;{]|\r?$)|using (?:namespace |\w+ =)|constexpr |` +
    String.raw`virtual \w+.{0,80}\(|#include <[a-z_]+>|struct \w+ ?: ?\w|\w[^\n"/]{0,120}\w::[a-zA-Z_~])`,
  "m",
);

const CSHARP_ACCESSORS = ["accessor_list", "arrow_expression_clause"];

export const LANGUAGES: Language[] = [
  { grammar: "typescript", files: "ts mts cts", ...JAVASCRIPT },
  { grammar: "tsx", files: "tsx", ...JAVASCRIPT },
  { grammar: "javascript", files: "js jsx mjs cjs", ...JAVASCRIPT },
  { grammar: "tsx", files: "vue", when: /\blang=["']?[jt]sx\b/, ...JAVASCRIPT, masker: MARKUP_MASKER },
  { grammar: "typescript", files: "vue svelte", ...JAVASCRIPT, masker: MARKUP_MASKER },
  {
    grammar: "python",
    files: "py pyi pyw",
    rules: {
      function_definition: [{ kind: "function", declares: isPythonStub }],
      class_definition: [{ kind: "class" }],
      type_alias_statement: [{ kind: "type", name: ["left"] }],
      assignment: [{ kind: "variable", name: ["left"], needs: ["left", ["identifier"]], outerOnly: true }],
    },
    toName: { type: 0, generic_type: 0 },
    wrappers: ["decorated_definition"],
    mayBeCut: true,
  },
  {
    grammar: "rust",
    files: "rs",
    rules: {
      ...kinds({
        function: "function_item",
        struct: "struct_item union_item",
        enum: "enum_item",
        trait: "trait_item",
        type: "type_item",
      }),
      ...kinds({ function: "function_signature_item", type: "associated_type", module: "mod_item" }, SIGNATURE),
      macro_definition: [{ kind: "macro", body: ["{", "(", "["] }],
      ...kinds({ constant: "const_item static_item" }, { outerOnly: true }),
      impl_item: [{ kind: "impl", name: ["type"] }],
    },
    toName: {
      generic_type: "type",
      reference_type: "type",
      pointer_type: "type",
      dynamic_type: "trait",
      scoped_type_identifier: "name",
    },
    leadingSiblings: ["attribute_item"],
    mayBeCut: true,
  },
  {
    grammar: "go",
    files: "go",
    rules: {
      ...kinds({ function: "function_declaration", method: "method_elem" }, SIGNATURE),
      type_alias: [{ kind: "type" }],
      ...kinds({ constant: "const_spec", variable: "var_spec" }, { outerOnly: true }),
      method_declaration: [{ kind: "method", owner: "receiver", ...SIGNATURE }],
      call_expression: [{ kind: "test", opens: /\w{1,20}\.Run\(/y, read: goSubtest }],
      type_spec: [
        { kind: "struct", needs: ["type", ["struct_type"]], body: ["field_declaration_list"] },
        { kind: "interface", needs: ["type", ["interface_type"]], body: ["{"] },
        { kind: "type" },
      ],
    },
    toName: { parameter_list: 0, parameter_declaration: "type", pointer_type: 0, generic_type: "type" },
    wrappers: ["type_declaration", "const_declaration", "var_declaration"],
    mayBeCut: true,
  },
  {
    grammar: "java",
    files: "java",
    rules: {
      ...kinds({
        method: "constructor_declaration compact_constructor_declaration",
        class: "class_declaration record_declaration",
        interface: "interface_declaration annotation_type_declaration",
        enum: "enum_declaration",
      }),
      ...kinds({ method: "method_declaration annotation_type_element_declaration" }, SIGNATURE),
      enum_constant: [{ kind: "constant", needs: ["body"] }],
    },
  },
  { grammar: "cpp", files: "cc cpp cxx c++ hh hpp hxx h++ inl ipp cu cuh", ...C },
  { grammar: "cpp", files: "h", when: ONLY_IN_CPP, ...C },
  { grammar: "c", files: "c h", ...C, mayBeCut: true },
  {
    grammar: "c-sharp",
    files: "cs csx",
    rules: {
      ...kinds({
        function: "local_function_statement",
        class: "class_declaration record_declaration",
        struct: "struct_declaration",
        interface: "interface_declaration",
        enum: "enum_declaration",
        type: "delegate_declaration",
        module: "namespace_declaration",
      }),
      ...kinds({ method: "method_declaration constructor_declaration destructor_declaration" }, SIGNATURE),
      ...kinds({ property: "property_declaration event_declaration" }, { body: CSHARP_ACCESSORS }),
      ...kinds({ method: "operator_declaration conversion_operator_declaration" }, { unnamed: "operator" }),
      indexer_declaration: [{ kind: "property", unnamed: "this", body: CSHARP_ACCESSORS }],
    },
  },
  {
    grammar: "ruby",
    files: "rb rake gemspec ru Rakefile Gemfile",
    rules: {
      ...kinds({ function: "method", method: "singleton_method", class: "class", module: "module" }),
      assignment: [{ kind: "constant", name: ["left"], needs: ["left", ["constant"]], outerOnly: true }],
      call: [{ kind: "test", opens: RUBY_TEST, read: rubyTest }],
    },
  },
  {
    grammar: "php",
    files: "php phtml",
    rules: {
      ...kinds({
        function: "function_definition",
        class: "class_declaration",
        interface: "interface_declaration",
        trait: "trait_declaration",
        enum: "enum_declaration",
      }),
      method_declaration: [{ kind: "method", ...SIGNATURE }],
      namespace_definition: [{ kind: "module", needs: ["body"] }],
    },
  },
  { grammar: "bash", files: "sh bash zsh ksh bats .bashrc .zshrc", rules: kinds({ function: "function_definition" }) },
];
