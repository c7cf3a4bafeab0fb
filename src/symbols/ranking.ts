// Whether a hit is where the matched name is defined: as a guess from its row, and for sure from its file's symbols.
import type { Locator } from "../pattern/locator.ts";
import type { Hit } from "../scan/hit.ts";
import { placesFrom } from "../scan/places.ts";
import { encodeUtf8 } from "../util/bytes.ts";
import { partitionPoint } from "../util/sorted.ts";
import type { FileSymbols } from "./file_symbols.ts";

const KEYWORDS = "def|fn|func|function\\*?|class|struct|union|enum|interface|trait|type|mod|module|namespace|define|" +
  "macro_rules!|const|let|var|record";
const KEYWORD = new RegExp(`(?:^|\\W)(?:${KEYWORDS})$`);
const STATEMENT = /\b(?:return|await|new|else|throw|yield|case|if|while|import|from)\b/;

/** 2 after a keyword that defines, 1 in what could be a signature or an assignment, else 0. */
export function looksLikeDefinition({ text, column, text_column }: Hit): number {
  if (text_column) return 0;
  const matchStart = text.slice(0, column - 1).search(/[\w$]*$/);
  // A pattern may spell the keyword too, as `struct widget` does.
  const [first = ""] = /^\w+ +(?=\w)/.exec(text.slice(matchStart)) ?? [];
  const nameStart = matchStart + (KEYWORD.test(first.trim()) ? first.length : 0);
  const lead = text.slice(0, nameStart).trim();
  const rest = text.slice(nameStart).replace(/^[\w$]*/, "").trim();
  const isBound = /^([({<=:]|$|(extends|implements|struct|interface)\b)/.test(rest);
  if (isBound && (KEYWORD.test(lead) || /^func \(.*\)$|^#+$/.test(lead))) return 2;
  const isSigned = /^[(<]/.test(rest) && !rest.endsWith(";") && (lead !== "" || !rest.endsWith(")") || nameStart === 0);
  const isAssigned = /^(=[^=]|:.*(=>|function))/.test(rest);
  const followsOnlyType = /^[\w\s*&<>[\],:?#]*$/.test(lead) && !STATEMENT.test(lead);
  return followsOnlyType && (isSigned || isAssigned) ? 1 : 0;
}

/** 2 if a match on the line holds the whole name of a definition, 1 if a part of one, else 0. */
export function definesMatch(file: FileSymbols, line: number, locator: Locator): number {
  const names = file.namesOn(line);
  if (names.length === 0) return 0;
  const bytes = encodeUtf8(file.lines[line - 1]);
  const spans = locator.spans(bytes).map(placesFrom(bytes, 0));
  let rank = 0;
  for (const { from, to } of names) {
    const next = 2 * partitionPoint(spans.length / 2, (at) => spans[2 * at + 1] > from);
    if (next === spans.length || spans[next] >= to) continue;
    if (spans[next] <= from && spans[next + 1] >= to) return 2;
    rank = 1;
  }
  return rank;
}
