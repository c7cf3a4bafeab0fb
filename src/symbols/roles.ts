// What a match is, by where it lies in its file's syntax.
import type { Locator } from "../pattern/locator.ts";
import { pairsOf } from "../pattern/spans.ts";
import { LF } from "../pattern/syntax/char_set.ts";
import type { Hit } from "../scan/hit.ts";
import { placesFrom } from "../scan/places.ts";
import { encodeUtf8 } from "../util/bytes.ts";
import { partitionPoint } from "../util/sorted.ts";
import { placeAfter } from "../util/strings.ts";
import { comparePoints, type Extent, type Point } from "./definition.ts";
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

export function canTell(file: FileSymbols, role: Role): boolean {
  return role === "definitions" || file.regions !== undefined;
}

/** A match may take in more than the name or the comment, as `def load` and `load\(` do, so any overlap counts. */
export function hasRole(file: FileSymbols, match: Extent, role: Role): boolean {
  if (role === "definitions") return namesWithin(file, match).length > 0;
  if (role === "code") return holdsCode(file, match);
  return overlapsAny(file.regions?.[role], match);
}

/** The narrowest role of a match. */
export function roleOf(file: FileSymbols, match: Extent): Role {
  const roles: Role[] = holdsCode(file, match) ? ["definitions", "calls"] : ["comments", "strings"];
  return roles.find((role) => hasRole(file, match, role)) ?? "code";
}

/** `regions` are in order, and do not overlap each other. */
export function overlapsAny(regions: Extent[] | undefined, match: Extent): boolean {
  const region = firstEndingAfter(regions, match.start);
  return region !== undefined && comparePoints(region.start, match.end) < 0;
}

/** The names of definitions that a match overlaps. */
export function namesWithin(file: FileSymbols, { start, end }: Extent): Extent[] {
  const names: Extent[] = [];
  for (let line = start.line; line <= end.line; line++) {
    for (const { from, to } of file.namesOn(line)) {
      const name = { start: { line, at: from }, end: { line, at: to } };
      if (comparePoints(name.start, end) < 0 && comparePoints(start, name.end) < 0) names.push(name);
    }
  }
  return names;
}

function firstEndingAfter(regions: Extent[] | undefined, point: Point): Extent | undefined {
  return regions?.[partitionPoint(regions.length, (at) => comparePoints(regions[at].end, point) > 0)];
}

/** White space beside a comment or a string is not code, unless the match is nothing else. */
function holdsCode({ regions, lines }: FileSymbols, { start, end }: Extent): boolean {
  let point = start;
  let hasPassedRegion = false;
  while (comparePoints(point, end) < 0) {
    const around = [firstEndingAfter(regions?.comments, point), firstEndingAfter(regions?.strings, point)]
      .find((region) => region && comparePoints(region.start, point) <= 0);
    const char = lines[point.line - 1]?.[point.at];
    if (!around && char !== undefined && /\S/.test(char)) return true;
    hasPassedRegion ||= around !== undefined;
    const next = char === undefined ? { line: point.line + 1, at: 0 } : { line: point.line, at: point.at + 1 };
    point = around?.end ?? next;
  }
  return !hasPassedRegion;
}
