// Elixir's definitions. Each clause of a function is one, and a module's name keeps its dots.
import type { GrammarLanguage } from "../../language.ts";

const DO = '(keywords (pair key: (_) @_key (#match? @_key "^do:"))) @body';
const DOCS = "^(module|type)?doc$";
const TEXT = "[(string) (sigil) (charlist)]";
const TYPES = "type|typep|opaque";
const CALLBACKS = "callback|macrocallback";
/** The attributes that belong to the definition below them. */
const ANNOTATIONS = "spec|impl|tag|deprecated|doc|decorate";
const SETTINGS = "moduledoc|typedoc|behaviour|derive|enforce_keys|compile|dialyzer|moduletag|describetag";
const DEFINERS = "def|defp|defdelegate|defmacro|defmacrop|defguard|defguardp";
const KEYWORDS = `${DEFINERS}|defmodule|defprotocol|defimpl|defstruct|if|unless|case|cond|with|for|try|receive|quote|` +
  "alias|import|require|use";

/** A call of one of the macros, whose body is a `do` block or a `do:` option. */
function defined(macros: string, first: string, kind: string, settings = ""): string {
  const target = `target: (identifier) @_macro (#match? @_macro "^(${macros})$")`;
  return `(call ${target} (arguments . ${first}) (do_block) @body) @definition.${kind}
    (call ${target} (arguments . ${first} ${DO})) @definition.${kind}
    (call ${target} (arguments . ${first}) ${settings}) @definition.${kind}`;
}

function attribute(names: string, argument = ""): string {
  return `(unary_operator operator: "@"
    operand: (call target: (identifier) @_attribute ${argument} (#match? @_attribute "${names}")))`;
}

const DEFINITIONS = `
${defined("defmodule", "(_) @title", "module")}
${defined("defprotocol", "(_) @title", "interface")}
(call target: (identifier) @_macro (#eq? @_macro "defimpl")
  (arguments . (alias) @owner (keywords (pair key: (_) @_key value: (alias) @name (#match? @_key "^for:"))))
  (do_block)? @body) @definition.impl
${defined("defimpl", "(_) @title", "impl")}
${defined("def|defp", "(_) @name", "function", "(#set! signature)")}
${defined("defdelegate", "(_) @name", "function")}
${defined("defmacro|defmacrop|defguard|defguardp", "(_) @name", "macro")}
${defined("test|describe|property", "(string) @title", "test")}

${attribute(`^(${TYPES})$`, "(arguments . (_) @name)")} @definition.type
(${attribute(`^(${CALLBACKS})$`, "(arguments . (_) @name)")} @definition.function (#set! declaration))
(unary_operator operator: "@" operand: (call target: (identifier) @name)
  (#not-match? @name "^(${ANNOTATIONS}|${SETTINGS})$") (#set! outer)) @definition.variable

; From a head to its name. \`def left <> right\` defines the operator.
(binary_operator left: (_) @inner operator: ["when" "::"])
(binary_operator operator: _ @inner)
(unary_operator operator: _ @inner)
(call target: (_) @inner)

[(anonymous_function) (call target: (identifier) @_macro (#eq? @_macro "quote"))] @callable
${attribute(`^(${ANNOTATIONS.replace("|doc", "")})$`)} @prefix
${attribute("^doc$", "(arguments . [(boolean) (keywords)])")} @prefix
`;

const REGIONS = `
${attribute(DOCS, `(arguments . ${TEXT})`)} @comment
[${TEXT} (quoted_atom) (quoted_keyword)] @string
(interpolation) @interpolation

; The head of a definition and an attribute are written as calls, and so are the types of a specification.
(call target: (identifier) @_macro (#match? @_macro "^(${DEFINERS})$")
  (arguments . [(call target: (_) @not_call) (binary_operator left: (call target: (_) @not_call))]))
(unary_operator operator: "@" operand: (call target: (_) @not_call))
${attribute(`^(spec|${TYPES}|${CALLBACKS})$`)} @not_call

(call target: (identifier) @call (#not-match? @call "^(${KEYWORDS})$"))
; \`map.key\` is no call.
[(call target: (dot right: (_) @call) (arguments)) (call target: (dot left: [(alias) (atom)] right: (_) @call))]
(call target: (dot . (identifier) @call .))
(binary_operator operator: "|>" right: [(identifier) @call (call target: (dot right: (_) @call))])
`;

export const ELIXIR: GrammarLanguage = { grammar: "elixir", queries: { definitions: DEFINITIONS, regions: REGIONS } };
