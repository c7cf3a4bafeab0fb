// Whether a hit is where a name is defined, as far as its row can tell with no parser.
import type { Hit } from "../scan/hit.ts";
import { placeAfter } from "../util/strings.ts";
import type { DefinitionMatch } from "./ranking.ts";

const KEYWORDS =
  "defp?|fn|fun|func|function\\*?|class|struct|union|enum|interface|trait|type|mod|module|namespace|define|" +
  "macro_rules!|const|let|var|record";
const KEYWORD = new RegExp(`(?:^|\\W)(?:${KEYWORDS})$`);
const STATEMENT = /\b(?:return|await|new|else|throw|yield|case|if|while|import|from)\b/;

/** 2 after a keyword that defines or in a head, 1 in a likely signature or assignment, else 0. */
export function guessDefinitionMatch({ text, column, text_column }: Hit): DefinitionMatch {
  if (text_column || /^\s*(\/\/|\/?\* )/.test(text)) return 0;
  const matchStart = text.slice(0, placeAfter(text, column - 1)).search(/[\w$]*$/);
  // A pattern may spell the keyword too, as `struct widget` does.
  const [first = ""] = /^\w+ +(?=\w)/.exec(text.slice(matchStart)) ?? [];
  const nameStart = matchStart + (KEYWORD.test(first.trim()) ? first.length : 0);
  const lead = text.slice(0, nameStart).trim();
  const rest = text.slice(nameStart).replace(/^[\w$]*/, "").trim();
  const isBound = /^([({<=:]|$|(extends|implements|struct|interface)\b)/.test(rest);
  if (isBound && (KEYWORD.test(lead) || /^func \(.*\)$|^#+$/.test(lead))) return 2;
  const isSigned = /^[(<]/.test(rest) && !rest.endsWith(";") && (lead !== "" || !rest.endsWith(")") || nameStart === 0);
  const isAssigned = /^(=[^=]|:.*(=>|function))/.test(rest);
  // A macro such as `__printf(1, 2)` may stand among the words of a type.
  const followsOnlyType = /^[\w\s*&<>[\],:?#]*$/.test(lead.replace(/\b__\w+\([^()]*\)/g, "")) && !STATEMENT.test(lead);
  if (!followsOnlyType || !(isSigned || isAssigned)) return 0;
  // No statement starts in the first column, so this is the head of a function, as in C.
  return isSigned && /^\w/.test(text) && lead !== "" ? 2 : 1;
}
