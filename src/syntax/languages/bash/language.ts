import type { GrammarLanguage } from "../../language.ts";

const DEFINITIONS = "(function_definition name: (_) @name) @definition.function";

const REGIONS = `
[(string) (raw_string) (ansi_c_string) (heredoc_body)] @string
[(simple_expansion) (expansion) (command_substitution) (arithmetic_expansion)] @interpolation
(command name: (command_name . (_) @call))
`;

export const BASH: GrammarLanguage = { grammar: "bash", queries: { definitions: DEFINITIONS, regions: REGIONS } };
