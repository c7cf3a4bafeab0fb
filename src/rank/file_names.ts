// Scores a file by its path: how well it fits a query, and how likely such a file is to be wanted at all.
import { splitPath } from "../fs/path.ts";
import { classOf } from "../symbols/ranking.ts";
import { editsBetween } from "../util/strings.ts";
import { partsOf, type Query, type QueryTerm } from "./query.ts";

/** How much of its score each kind of file keeps. */
const PRIORS = {
  source: 0.82,
  declarations: 0.6,
  other: 0.5,
  example: 0.35,
  generated: 0.35,
  prose: 0.2,
  test: 0.2,
};

/** The prior that a kind gets instead if the query mentions that kind. */
const WHEN_ASKED: { [Kind in FileKind]?: { words: RegExp; prior: number } } = {
  test: { words: /\b(tests?|specs?|mocks?|fixtures?)\b/i, prior: 0.3 },
  prose: { words: /\b(docs?|documentation|readme|changelog|guide)\b/i, prior: 1 },
  example: { words: /\b(examples?|samples?|benchmarks?)\b/i, prior: 1 },
};

const INDEX_FILE_FACTOR = 1.1;

/** A file with such a name is scored by its folder's name. */
export const INDEX_FILES = /^(index|mod|__init__|init|lib|main)$/;
const EXAMPLE = /(^|\/)_?(examples?|samples?|demos?|bench(es|marks?)?|docs?(_src)?|playground|tutorials?|website)\//i;
const VENDORED = /(^|\/)(vendor|vendored|third[-_]?party|external|deps|dist|generated)\//i;
const GENERATED = /[._-](generated|gen|min|pb|pb2|bundle)\.\w+$/i;
const IN_SOURCE_FOLDER = /(^|\/)(src|lib)\//;
const MOCK_PREFIX = /\/(Mock|Fake)(?=[A-Z][^/]*$)/;
const DECLARATIONS = /\.(d\.[cm]?ts|pyi|h|rb[is])$/;
const NO_CODE = /(^|\/)[^./]+$|\.(html?|xml|s?css|cfg|ini|in|am|ac|m4|cmake|gradle|properties|png|jpe?g|gif|ico)$/i;

type FileKind = keyof typeof PRIORS;

export function kindOf(path: string): FileKind {
  // A mock among the source is one that the project offers to its users.
  const fileClass = classOf(IN_SOURCE_FOLDER.test(path) ? path.replace(MOCK_PREFIX, "/") : path, []);
  if (fileClass === "test" || fileClass === "prose") return fileClass;
  if (EXAMPLE.test(path)) return "example";
  if (VENDORED.test(path) || GENERATED.test(path)) return "generated";
  if (DECLARATIONS.test(path)) return "declarations";
  return NO_CODE.test(path) ? "other" : "source";
}

/** Returns the factor on a file's score for its kind and location. */
export function priorOf(path: string, kind: FileKind, { text }: Query): number {
  const asked = WHEN_ASKED[kind];
  if (kind !== "source") return asked?.words.test(text) ? asked.prior : PRIORS[kind];
  const isIndexFile = INDEX_FILES.test(stemOf(splitPath(path)[1]));
  return (IN_SOURCE_FOLDER.test(path) ? 1 : PRIORS.source) * (isIndexFile ? INDEX_FILE_FACTOR : 1);
}

export interface NameFit {
  kind: FileKind;
  /** Bit masks of the terms found in the file's name, and in its folders' names. */
  inName: number;
  inFolders: number;
  /** The share of the name's parts that the query has. */
  coverage: number;
  /** The path ends with the query, starting at a name's boundary. */
  isExact: boolean;
  /** From 0 to 1: how close the whole query is to the name. */
  similarity: number;
}

export function stemOf(name: string): string {
  return name.replace(/(?<=.)\..*/, "");
}

function bare(text: string): string {
  return text.normalize().toLowerCase().replace(/[^\p{L}\p{M}\p{N}]/gu, "");
}

export class NameMatcher {
  readonly #query: Query;
  readonly #bareQuery: string;
  readonly #ending: string;
  /** Caches the mask of terms for each part of a name, since a tree's names repeat few parts. */
  readonly #termsByPart = new Map<string, number>();
  #folder = { path: "", terms: 0 };

  constructor(query: Query) {
    this.#query = query;
    this.#bareQuery = bare(query.text);
    this.#ending = `/${query.text.toLowerCase()}`;
  }

  fitOf(path: string): NameFit {
    const [folder, file] = splitPath(path);
    if (this.#folder.path !== folder) this.#folder = { path: folder, terms: this.#termsIn(partsOf(folder)) };
    const stem = stemOf(file);
    const name = INDEX_FILES.test(stem) && folder !== "" ? splitPath(folder.slice(0, -1))[1] : stem;
    const parts = partsOf(name);
    const inName = this.#termsIn(parts);
    const covered = inName === 0 ? 0 : parts.filter((part) => this.#termsOf(part) !== 0).length;
    const similarity = this.#query.isName ? this.#similarityOf(path, file, stem) : 0;
    const isExact = similarity === 1 && /[./]/.test(this.#query.text) &&
      `/${path}`.toLowerCase().endsWith(this.#ending);
    return {
      kind: kindOf(path),
      isExact,
      inName,
      inFolders: this.#folder.terms & ~inName,
      coverage: covered / (parts.length || 1),
      similarity,
    };
  }

  #termsIn(parts: string[]): number {
    return parts.reduce((terms, part) => terms | this.#termsOf(part), 0);
  }

  #termsOf(part: string): number {
    const known = this.#termsByPart.get(part);
    if (known !== undefined) return known;
    const terms = this.#query.terms.reduce((bits, term, at) => bits | Number(holds(part, term)) << at, 0);
    this.#termsByPart.set(part, terms);
    return terms;
  }

  #similarityOf(path: string, file: string, stem: string): number {
    const wanted = this.#bareQuery;
    const folders = this.#query.text.split("/").length - 1;
    const lead = folders === 0 ? "" : path.split("/").slice(-1 - folders, -1).join("");
    return Math.max(similarity(wanted, bare(lead + stem)), similarity(wanted, bare(lead + file)));
  }
}

/** Whether a part contains a term. Names may run words together (`threadpool`) or shorten them (`auth`). */
function holds(part: string, { word, spellings, match }: QueryTerm): boolean {
  if (match === "name") return false;
  if (match === "part") return part === spellings[0] || part === `${spellings[0]}s`;
  return spellings.some((spelling) => spelling.length >= 4 ? part.includes(spelling) : part.startsWith(spelling)) ||
    (part.length >= 4 && word.startsWith(part.replace(/s$/, "")));
}

function similarity(wanted: string, name: string): number {
  if (wanted === name) return 1;
  if (wanted.length < 4) return 0;
  const allowed = Math.min(3, Math.floor(wanted.length / 4));
  const mayBeNear = Math.abs(wanted.length - name.length) <= allowed && lettersLacked(wanted, name) <= allowed;
  const distance = mayBeNear ? editsBetween(wanted, name) : Infinity;
  if (distance <= allowed) return 0.8 * (1 - distance / wanted.length);
  return name.includes(wanted) ? 0.6 * wanted.length / name.length : 0;
}

/**
 * How many characters of `wanted` are surely nowhere in `name`. Each needs an edit, and counting them is far cheaper.
 */
function lettersLacked(wanted: string, name: string): number {
  let [present, lacked] = [0, 0];
  for (let at = 0; at < name.length; at++) present |= 1 << name.charCodeAt(at);
  for (let at = 0; at < wanted.length; at++) lacked += ~present >>> wanted.charCodeAt(at) & 1;
  return lacked;
}
