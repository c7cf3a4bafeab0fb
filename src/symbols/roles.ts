// What a match is, by where it lies in its file's syntax.
import type { Locator } from "../pattern/locator.ts";
import { pairsOf } from "../pattern/spans.ts";
import { LF } from "../pattern/syntax/char_set.ts";
import type { Hit } from "../scan/hit.ts";
import { placesFrom } from "../scan/places.ts";
import { firstEndingAfter, overlaps, type Part, type Span } from "../syntax/facts.ts";
import { encodeUtf8 } from "../util/bytes.ts";
import { placeAfter } from "../util/strings.ts";
import type { Extent, Point } from "./definition.ts";
import type { FileSymbols } from "./file_symbols.ts";

export type Role = "definitions" | "calls" | "code" | "comments" | "strings";

/** Each match on a hit's lines. An empty one stands for the character after it. */
export function matchesIn({ lines }: FileSymbols, hit: Hit, locator: Locator): Extent[] {
  const { line, end_line = line, column } = hit;
  const own = lines.slice(line - 1, end_line);
  const bytes = encodeUtf8(own.join("\n") + (locator.isMultiline ? "\n" : ""));
  const extentOf = extentsIn(bytes, line);
  const matches = Array.from(pairsOf(locator.spans(bytes)), extentOf);
  if (matches.length > 0) return matches;
  // The lines lack what this match needs: a CR, a byte that is not UTF-8, or the file's end. Only its start is known.
  const start = { line, at: placeAfter(own[0] ?? "", column - 1) };
  return [{ start, end: { line: end_line, at: (own.at(-1)?.length ?? 0) + 1 } }];
}

/** Gives the extents of spans of some lines, which must be asked in order. */
export function extentsIn(bytes: Uint8Array, firstLine = 1): (span: [number, number]) => Extent {
  const endOf = (start: number): number => bytes.indexOf(LF, start) >>> 0;
  let line = { number: firstLine, end: endOf(0), placeOf: placesFrom(bytes, 0) };
  const pointAt = (byte: number): Point => {
    // What follows the last line end is no line.
    while (byte > line.end && line.end + 1 < bytes.length) {
      const start = line.end + 1;
      line = { number: line.number + 1, end: endOf(start), placeOf: placesFrom(bytes, start) };
    }
    return { line: line.number, at: line.placeOf(byte) };
  };
  return ([from, to]) => {
    const start = pointAt(from);
    return { start, end: from === to ? { line: start.line, at: start.at + 1 } : pointAt(to) };
  };
}

/** The part of a file's facts that says which matches have the role. */
export function partFor(role: Role): Part {
  return role === "definitions" ? role : "regions";
}

/** A match may take in more than the name or the comment, as `def load` and `load\(` do, so any overlap counts. */
export function hasRole(file: FileSymbols, match: Extent, role: Role): boolean {
  const span = file.spanOf(match);
  if (role === "code") return holdsCode(file, span);
  return overlaps(role === "definitions" ? file.ownNames : file.facts.regions?.[role] ?? [], span);
}

/** The narrowest role of a match. */
export function roleOf(file: FileSymbols, match: Extent): Role {
  const roles: Role[] = hasRole(file, match, "code") ? ["definitions", "calls"] : ["comments", "strings"];
  return roles.find((role) => hasRole(file, match, role)) ?? "code";
}

/** White space beside a comment or a string is not code, unless the match is nothing else. */
function holdsCode({ facts: { regions }, text }: FileSymbols, { from, to }: Span): boolean {
  const lists = regions ? [regions.comments, regions.strings] : [];
  let hasPassedRegion = false;
  for (let at = from; at < Math.min(to, text.length);) {
    const around = lists.find((list) => list[firstEndingAfter(list, at)] <= at);
    if (!around && /\S/.test(text[at])) return true;
    hasPassedRegion ||= around !== undefined;
    at = around ? around[firstEndingAfter(around, at) + 1] : at + 1;
  }
  return !hasPassedRegion;
}
