// Ranks files for a query, with no model: BM25 over their lines, plus file names, term proximity and definitions.
//
// query.ts turns words into terms, term_counter.ts counts them during a search, and file_names.ts scores each path.
// passages.ts then picks the best definitions of the files that are shown. matches.ts ranks the files of a grep.
// usage.ts and entry_points.ts rank the files of a map.
import { splitPath } from "../fs/path.ts";
import { comparePaths } from "../util/strings.ts";
import { type NameFit, priorOf } from "./file_names.ts";
import type { Query } from "./query.ts";
import { COUNTED } from "./term_counter.ts";

/** Tuned on the query sets that docs/performance.md names. */
const WEIGHTS = {
  /** BM25's k1 and b. */
  saturation: 2,
  length: 0.3,
  name: 0.45,
  /** A bonus if the query has every part of the name. */
  wholeName: 0.65,
  folder: 1.15,
  coverage: 0.1,
  near: 0.45,
  /** Counts only if the query is one name. */
  definition: 4,
  similarity: 1,
  /** The exponent on the number of source files in the folder: a project's core is seldom in a folder of two. */
  folderSize: 0.1,
};

/** Past this, a larger folder is no more likely to be the core. */
const FULL_FOLDER = 64;

/** A word that every file has still counts a little. */
const LEAST_WEIGHT = 0.3;

export interface FileEvidence extends NameFit {
  path: string;
  counts?: number[];
  bytes: number;
}

export interface Ranking<File> {
  /** Best first. */
  files: File[];
  /** For each term: its inverse document frequency, and how many files have it. */
  weights: number[];
  fileCounts: number[];
}

/** Counts of all the files in scope, whether or not they have a term. */
export interface CorpusStats {
  total: number;
  sourcesByFolder: Map<string, number>;
}

/** `files` are those that have any term. */
export function rankFiles<File extends FileEvidence>(files: File[], query: Query, stats: CorpusStats): Ranking<File> {
  const total = Math.max(stats.total, files.length);
  const fileCounts = query.terms.map((_, term) =>
    files.reduce((sum, { counts, inName, inFolders }) => {
      const hasTerm = (counts?.[term * COUNTED.size] ?? 0) > 0 || ((inName | inFolders) >> term & 1) === 1;
      return sum + Number(hasTerm);
    }, 0)
  );
  const weights = fileCounts.map((count) => LEAST_WEIGHT + Math.log(1 + (total - count + 0.5) / (count + 0.5)));
  const counted = files.filter(({ counts }) => counts);
  const meanBytes = counted.reduce((sum, { bytes }) => sum + bytes, 0) / counted.length || 1;
  const totalWeight = weights.reduce((sum, weight) => sum + weight, 0) || 1;
  const scored = files.map((file) => {
    const ofTerms = scoreOf(file, { weights, meanBytes, isName: query.isName }) / totalWeight +
      WEIGHTS.coverage * file.coverage;
    const prior = priorOf(file.path, file.kind, query);
    const neighbours = Math.min(FULL_FOLDER, stats.sourcesByFolder.get(splitPath(file.path)[0]) ?? 0);
    const ofFolder = (1 + neighbours) ** WEIGHTS.folderSize;
    // A file that is asked for by its name is wanted whatever it is, so there its kind counts for less.
    const score = ofTerms * prior * ofFolder + WEIGHTS.similarity * file.similarity * Math.sqrt(prior);
    // Among files with exactly the requested name, the shallowest wins.
    return { file, score, exactness: file.isExact ? 1 / file.path.split("/").length : 0 };
  });
  scored.sort((a, b) => b.exactness - a.exactness || b.score - a.score || comparePaths(a.file.path, b.file.path));
  return { files: scored.map(({ file }) => file), weights, fileCounts };
}

function scoreOf(
  { counts = [], bytes, inName, inFolders, coverage }: FileEvidence,
  { weights, meanBytes, isName }: { weights: number[]; meanBytes: number; isName: boolean },
): number {
  const half = WEIGHTS.saturation * (1 - WEIGHTS.length + WEIGHTS.length * bytes / meanBytes);
  const saturated = (count = 0): number => count / (count + half);
  const ofName = WEIGHTS.name + (coverage === 1 ? WEIGHTS.wholeName : 0);
  let score = 0;
  for (let term = 0; term < weights.length; term++) {
    const at = term * COUNTED.size;
    const ofText = saturated(counts[at + COUNTED.lines]) + WEIGHTS.near * saturated(counts[at + COUNTED.nearOthers]) +
      (isName ? WEIGHTS.definition : 0) * Number(counts[at + COUNTED.defining] > 0);
    score += weights[term] * (ofText + ofName * (inName >> term & 1) + WEIGHTS.folder * (inFolders >> term & 1));
  }
  return score;
}
