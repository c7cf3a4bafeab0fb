import { labelOf } from "../../symbols/file_symbols.ts";
import type { Settings } from "../../toolkit/context.ts";
import { type MatchLayout, rowsOf } from "../../toolkit/matches/layouts.ts";
import type { PlannedSearch } from "../../toolkit/matches/request.ts";
import { printable } from "../../util/strings.ts";

const groupedLayout: MatchLayout = ({ path, header }, match, previous) => {
  const { symbol } = match;
  const heading = previous ? [] : [header ?? printable(path)];
  const place = symbol ? ` ${symbol.kind}, lines ${symbol.start_line}-${symbol.end_line}` : "";
  const isNewSymbol = symbol !== undefined && symbol !== (previous ? previous.symbol : null);
  if (isNewSymbol) heading.push(`  ${labelOf(symbol)}${place}`);
  return heading.concat(rowsOf(match, (line, sign) => `    ${line}${sign}`));
};

/** The lean layout groups by file and symbol already. */
export function layoutOf({ layout }: PlannedSearch, { lean }: Settings): MatchLayout {
  return lean ? layout : groupedLayout;
}
