// The rows of `find`: the best definitions with their bodies, and the others by their best line.
import type { Passage } from "../../rank/passages.ts";
import type { Query } from "../../rank/query.ts";
import type { FileSymbols } from "../../symbols/file_symbols.ts";
import { chooseBodies, isWhole } from "../../toolkit/definitions/bodies.ts";
import { withBodies } from "../../toolkit/matches/context_lines.ts";
import { leanLabelOf, leanLayout } from "../../toolkit/matches/layouts.ts";
import { hintNotice } from "../../toolkit/notices.ts";
import type { Notice } from "../../toolkit/types.ts";
import type { LineRange } from "../../util/ranges.ts";
import { excerpt, NameList, printable } from "../../util/strings.ts";
import type { FoundFile } from "./types.ts";

const MAX_LINE_CHARS = 100;
const LEAD_CHARS = 20;
/** The bytes for bodies, and the most that is of an answer's. */
const BODY_ROOM = { bytes: 3200, share: 0.5 };
/** What a definition's score counts for, by the rank of its file. Of later files, only its name is given. */
const FILE_WEIGHTS = [1, 0.7, 0.5];
/** A body is shown only with this share of the best one's score. */
const LEAST_SHARE = 0.6;

/** A file with its best passages. It has no lines if it is binary, too large or gone. */
export interface Ranked {
  path: string;
  symbols?: FileSymbols;
  lines: string[];
  passages: Passage[];
}

export interface Shown {
  file: FoundFile;
  rows: string[];
}

export function shownFiles(files: Ranked[], query: Query, maxBytes: number): { shown: Shown[]; notices: Notice[] } {
  const bodies = bestBodies(files, query, Math.min(BODY_ROOM.bytes, BODY_ROOM.share * maxBytes));
  const inPart = new NameList();
  const shown = files.map(({ path, symbols, lines, passages }, rank) => {
    const own: Shown = { file: { path, symbols: [] }, rows: [printable(path)] };
    // A line under no symbol's row would seem to belong to the one before it.
    for (const passage of passages.toSorted((a, b) => Number(!!a.definition) - Number(!!b.definition))) {
      const { definition, line } = passage;
      const [symbol, body] = [definition && symbols?.describe(definition), bodies.get(passage)];
      if (symbol) own.file.symbols.push(symbol);
      if (definition && symbol && body) {
        const [hit] = withBodies([{ line, column: 1, text: lines[line - 1] }], lines, () => body);
        own.rows.push(...leanLayout()({ path }, { path, ...hit, symbol }).slice(1));
        if (!isWhole(definition, body)) inPart.add(symbol.name);
      } else if (symbol && rank >= FILE_WEIGHTS.length) own.rows[0] += ` ${leanLabelOf(symbol)}`;
      else own.rows.push(...symbol ? [leanLabelOf(symbol)] : [], `${line}:${excerptOf(lines[line - 1], query)}`);
    }
    return own;
  });
  return { shown, notices: inPart.count > 0 ? [hintNotice(`${inPart} shown in part: read by symbol for more`)] : [] };
}

function bestBodies(files: Ranked[], query: Query, bytes: number): Map<Passage, LineRange[]> {
  const all = files.slice(0, FILE_WEIGHTS.length).flatMap(({ lines, passages }, rank) =>
    passages.flatMap((passage) => {
      const { definition, goodLines } = passage;
      if (!definition || definition.kind === "heading") return [];
      // Generated code has lines that would fill the answer.
      if (lines.slice(definition.start.line - 1, definition.end.line).some(({ length }) => length > 500)) return [];
      const wanted = goodLines.filter((line) => line >= definition.start.line).map((line) => ({
        first: line,
        last: line,
      }));
      const isNamed = query.isName && definition.names.at(-1) === query.text;
      return { passage, definition, lines, wanted, isNamed, score: FILE_WEIGHTS[rank] * passage.score };
    })
  );
  const least = LEAST_SHARE * Math.max(...all.map(({ score }) => score));
  const chosen = chooseBodies(all.filter(({ score }) => score >= least), { all: bytes, others: bytes });
  return new Map(Array.from(chosen, ([{ passage }, body]) => [passage, body]));
}

/** Returns the part of a line around its first term. */
function excerptOf(line: string, { terms }: Query): string {
  const text = line.trim();
  const lower = text.toLowerCase();
  const places = terms.map(({ spellings }) => lower.indexOf(spellings[0].toLowerCase())).filter((at) => at >= 0);
  const from = Math.min(...places) - LEAD_CHARS;
  const isMoved = places.length > 0 && from > MAX_LINE_CHARS - 2 * LEAD_CHARS;
  return excerpt(isMoved ? `…${text.slice(from)}` : text, MAX_LINE_CHARS);
}
