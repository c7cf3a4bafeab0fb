// Which nodes of each grammar are definitions, and where their names are.
import type { Node } from "web-tree-sitter";
import type { SymbolKind } from "./definition.ts";
import type { Way } from "./nodes.ts";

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
  /** By node type, the rules to try in order. */
  rules: Record<string, DefinitionRule[]>;
  /** By node type, the way on to the name inside it. */
  toName?: Record<string, Way>;
  /** Parents that are part of their only definition, and siblings that are part of the one after them. */
  wrappers?: string[];
  leadingSiblings?: string[];
  /** Text that misleads the grammar, and what it is to read in its place, padded to the same length. */
  masks?: [RegExp, string][];
}

function kinds(table: Partial<Record<SymbolKind, string>>, more: Partial<DefinitionRule> = {}): Language["rules"] {
  return Object.fromEntries(
    Object.entries(table).flatMap(([kind, types]) =>
      types.split(/\s+/).map((type) => [type, [{ kind: kind as SymbolKind, ...more }]])
    ),
  );
}

/** For what declares when it has no body. */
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

const JS_FUNCTIONS = ["arrow_function", "function_expression", "generator_function"];

function boundTo(value: string, name: string[], kind: SymbolKind): DefinitionRule[] {
  return [{ kind, name, needs: [value, JS_FUNCTIONS] }, { kind: "class", name, needs: [value, ["class"]] }];
}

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
    variable_declarator: [...boundTo("value", ["name"], "function"), { kind: "variable", outerOnly: true }],
    assignment_expression: boundTo("right", ["left"], "function"),
    pair: boundTo("value", ["key"], "method"),
    field_definition: boundTo("value", ["property"], "method"),
    public_field_definition: boundTo("value", ["name"], "method"),
    export_statement: boundTo("value", [], "function").map((rule) => ({ ...rule, unnamed: "default" })),
  },
  toName: { member_expression: "property", string: 0 },
  wrappers: ["export_statement", "lexical_declaration", "variable_declaration", "ambient_declaration"],
  leadingSiblings: ["decorator"],
};

const CSHARP_ACCESSORS = ["accessor_list", "arrow_expression_clause"];

export const LANGUAGES: Language[] = [
  { grammar: "typescript", files: "ts mts cts", ...JAVASCRIPT },
  { grammar: "tsx", files: "tsx", ...JAVASCRIPT },
  { grammar: "javascript", files: "js jsx mjs cjs", ...JAVASCRIPT },
  {
    grammar: "python",
    files: "py pyi pyw",
    rules: {
      function_definition: [{ kind: "function", declares: isPythonStub }],
      class_definition: [{ kind: "class" }],
      type_alias_statement: [{ kind: "type", name: ["left"] }],
      assignment: [{ kind: "variable", name: ["left"], needs: ["left", ["identifier"]], outerOnly: true }],
    },
    wrappers: ["decorated_definition"],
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
  },
  {
    grammar: "go",
    files: "go",
    rules: {
      ...kinds({ function: "function_declaration", method: "method_elem" }, SIGNATURE),
      type_alias: [{ kind: "type" }],
      ...kinds({ constant: "const_spec", variable: "var_spec" }, { outerOnly: true }),
      method_declaration: [{ kind: "method", owner: "receiver", ...SIGNATURE }],
      type_spec: [
        { kind: "struct", needs: ["type", ["struct_type"]], body: ["field_declaration_list"] },
        { kind: "interface", needs: ["type", ["interface_type"]], body: ["{"] },
        { kind: "type" },
      ],
    },
    toName: { parameter_list: 0, parameter_declaration: "type", pointer_type: 0, generic_type: "type" },
    wrappers: ["type_declaration", "const_declaration", "var_declaration"],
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
    },
  },
  {
    // There is no grammar of C at hand; that of C++ reads it.
    grammar: "cpp",
    files: "c h cc cpp cxx c++ hh hpp hxx h++ inl ipp cu cuh",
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
      function_definition: [{ kind: "function", name: ["declarator"], outerOnly: true }],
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
    // Macros: of loops, of export before a class's name, of Qt, and of attributes.
    masks: [
      [/(?<=^[ \t]{1,40})\w{0,40}for_?each\w{0,40}(?= ?\()/gim, "if"],
      [/(?<=\b(?:class|struct) )[A-Z][A-Z\d_]{2,40}(?= \w{1,80}(?: final)?\s{0,4}[:{])/g, ""],
      [/\bQ_(?:OBJECT|GADGET)\b|\b__(?:init|exit|user|iomem|rcu|percpu|weak|maybe_unused|always_inline)\b/g, ""],
    ],
  },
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
