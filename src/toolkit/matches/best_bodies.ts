// Ranks the definitions that hold a search's matches, and chooses those whose bodies are shown.
import type { Locator } from "../../pattern/locator.ts";
import type { Hit } from "../../scan/hit.ts";
import type { FileSymbols } from "../../symbols/file_symbols.ts";
import { isInTest } from "../../symbols/lookup.ts";
import type { DefinitionMatch, FileClass } from "../../symbols/ranking.ts";
import { matchesIn } from "../../symbols/roles.ts";
import { groupedBy } from "../../util/groups.ts";
import type { LineRange } from "../../util/ranges.ts";
import { chooseBodies, type Contender } from "../definitions/bodies.ts";

/** The shares of an answer's bytes that all bodies may take, and those that only hold a match. */
const ROOM = { all: 0.8, others: 0.3 };
/** What a match adds to its definition's score, by `DefinitionMatch`. */
const NAME_WEIGHTS = [0, 1.5, 4];
const CLASS_WEIGHTS: Record<FileClass, number> = { source: 1, comments: 0.5, prose: 0.3, test: 0.3, unclassified: 0.3 };
/** If only so few names match in part, they were meant too. */
const MAX_PARTLY_NAMED = 2;
const MAX_RANKED_HITS = 500;

export interface SearchedFile {
  path: string;
  fileClass: FileClass;
  symbols: FileSymbols;
  /** Already redacted. */
  lines: string[];
  hits: Hit[];
  /** One for each hit. */
  definitionMatch: DefinitionMatch[];
}

export interface BestBodies {
  /** By `keyOfBody`. */
  bodies: Map<string, LineRange[]>;
  /** By path: the best score among a file's chosen definitions. */
  scores: Map<string, number>;
}

export function keyOfBody(path: string, { start }: Contender["definition"]): string {
  return `${start.line}:${start.at}:${path}`;
}

/** A definition scores for its name, and for each different text that matches in it: the rarer, the more. */
export function bestBodies(files: SearchedFile[], locator: Locator, maxBytes: number): BestBodies {
  const all = files.flatMap((file) => {
    const { symbols, hits, definitionMatch } = file;
    const held = groupedBy(
      [...hits.slice(0, MAX_RANKED_HITS).keys()],
      (at) => symbols.holding(hits[at].line, hits[at].column),
    );
    return [...held].flatMap(([definition, own]) => {
      const texts = own.flatMap((at) => matchesIn(symbols, hits[at], locator)).map((match) => {
        const { from, to } = symbols.spanOf(match);
        return symbols.isRedacted(match) ? "" : symbols.text.slice(from, Math.min(to, from + 80)).toLowerCase();
      });
      const named = own.filter((at) => definition?.nameRanges.some(({ start }) => start.line === hits[at].line));
      const name = named.reduce((best, at) => Math.max(best, definitionMatch[at]), 0);
      const wanted = own.map((at) => ({ first: hits[at].line, last: hits[at].end_line ?? hits[at].line }));
      return definition ? { ...file, definition, wanted, name, texts: new Set(texts) } : [];
    });
  });
  const holders = groupedBy(all.flatMap(({ texts }) => [...texts]), (text) => text);
  const partlyNamed = all.filter(({ name }) => name === 1).length;
  const contenders = all.map((each) => {
    const { definition, texts, wanted, name, fileClass } = each;
    const rarity = [...texts].reduce((sum, text) => sum + 1 / Math.sqrt(holders.get(text)?.length ?? 1), 0);
    // A few lines that match say more of a short function than of a long one.
    const length = definition.end.line - definition.start.line + 1;
    const density = 3 * wanted.length / (length + 20);
    const isCode = fileClass === "source" && !isInTest(definition);
    const weight = (isCode ? 1 : Math.min(CLASS_WEIGHTS[fileClass], 0.5)) * (definition.isDeclaration ? 0.5 : 1);
    return {
      ...each,
      score: weight * (NAME_WEIGHTS[name] + rarity + density),
      isNamed: name === 2 || (name === 1 && partlyNamed <= MAX_PARTLY_NAMED),
      isCode,
    };
  });
  // Where the pattern names code, the tests that it also names are only rows.
  const namesCode = contenders.some(({ isNamed, isCode }) => isNamed && isCode);
  const chosen = chooseBodies(contenders.filter(({ isCode }) => isCode || !namesCode), {
    all: ROOM.all * maxBytes,
    others: ROOM.others * maxBytes,
  });
  const best: BestBodies = { bodies: new Map(), scores: new Map() };
  for (const contender of contenders) {
    const { path, definition, score, isNamed } = contender;
    const body = chosen.get(contender);
    if (body) best.bodies.set(keyOfBody(path, definition), body);
    if (body || isNamed) best.scores.set(path, Math.max(score, best.scores.get(path) ?? 0));
  }
  return best;
}
