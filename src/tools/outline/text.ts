// The rows and notices of an outline.
import type { Settings } from "../../toolkit/context.ts";
import type { Folded, Outline } from "../../toolkit/definitions/outline_rows.ts";
import { notice } from "../../toolkit/notices.ts";
import type { Notice } from "../../toolkit/types.ts";
import { printable } from "../../util/strings.ts";

/** A file in the outline of several. */
export interface Item {
  path: string;
  isEntry?: boolean;
  outline?: Outline;
  folded?: Folded;
  /** How many of its definitions earlier pages showed. */
  skipped?: number;
}

export type NextPage = { offset: number; skip?: number };

export function leftOut({ outline, folded, skipped = 0 }: Item): number {
  return Math.max(0, (outline?.size ?? 0) - skipped - (folded?.rows.length ?? 0));
}

export function rowsOf(item: Item): string[] {
  const { path, isEntry, folded } = item;
  const more = leftOut(item);
  return [`${printable(path)}${isEntry ? " (entry)" : ""}${more > 0 ? ` +${more}` : ""}`, ...folded?.rows ?? []];
}

export function cutNotice({ rest, hasCounts }: Folded, name: string): Notice {
  const ways = [
    ...hasCounts || rest.length === 0 ? ["+N: members left out; give symbol to list them"] : [],
    ...rest.length > 0 ? [`${rest.length} more at this level: give path "${name}:${rest[0].start.line}-"`] : [],
  ];
  return notice("bytes_reached", ways.join("; "));
}

/** The lean schema has no `offset`, so lean text does not say how to page. */
export function nextPageNotices(what: string, { offset, skip }: NextPage, { lean }: Settings): Notice[] {
  const fields = `offset ${offset}${skip === undefined ? "" : ` and skip ${skip}`}`;
  return lean ? [] : [notice("next_page", `for ${what}, send ${fields}`)];
}
