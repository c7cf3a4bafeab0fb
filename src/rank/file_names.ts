// What a file's path says of it: how well it fits a query, and how likely such a file is to be wanted at all.
import { splitPath } from "../fs/path.ts";
import { classOf } from "../symbols/ranking.ts";
import { editsBetween } from "../util/strings.ts";
import { partsOf, type Query, type QueryTerm } from "./query.ts";

/** How much of its score a file keeps. Source keeps all under `src/` or `lib/`. */
const PRIORS = {
  source: 0.82,
  declarations: 0.6,
  other: 0.5,
  example: 0.35,
  generated: 0.35,
  prose: 0.2,
  test: 0.2,
};

/** A file of such a name stands for its folder. */
const FOLDER_FILES = /^(index|mod|__init__|init|lib|main)$/;
const EXAMPLE = /(^|\/)_?(examples?|samples?|demos?|bench(es|marks?)?|docs?(_src)?|playground|tutorials?|website)\//i;
const VENDORED = /(^|\/)(vendor|vendored|third[-_]?party|external|deps|dist|generated)\//i;
const GENERATED = /[._-](generated|gen|min|pb|pb2|bundle)\.\w+$/i;
const IN_SOURCE_FOLDER = /(^|\/)(src|lib)\//;
const DECLARATIONS = /\.(d\.[cm]?ts|pyi|h|rbs)$/;
const NO_CODE = /(^|\/)[^./]+$|\.(html?|xml|s?css|cfg|ini|in|am|ac|m4|cmake|gradle|properties|png|jpe?g|gif|ico)$/i;

/** A query that speaks of tests, documents or examples wants them. */
export function priorOf(path: string, { text }: Query): number {
  const fileClass = classOf(path, []);
  const isAsked = (word: RegExp): boolean => word.test(text);
  if (fileClass === "test") {
    return isAsked(/\b(tests?|specs?|mocks?|fixtures?)\b/i) ? 1.5 * PRIORS.test : PRIORS.test;
  }
  if (fileClass === "prose") return isAsked(/\b(docs?|documentation|readme|changelog|guide)\b/i) ? 1 : PRIORS.prose;
  if (EXAMPLE.test(path)) return isAsked(/\b(examples?|samples?|benchmarks?)\b/i) ? 1 : PRIORS.example;
  if (VENDORED.test(path) || GENERATED.test(path)) return PRIORS.generated;
  if (DECLARATIONS.test(path)) return PRIORS.declarations;
  if (NO_CODE.test(path)) return PRIORS.other;
  return IN_SOURCE_FOLDER.test(path) ? 1 : PRIORS.source;
}

export interface NameFit {
  /** A bit for each term that the file's name holds, and for each that a folder's does. */
  inName: number;
  inFolders: number;
  /** The share of the name's parts that the query has. */
  coverage: number;
  /** The query is the end of its path, from the start of a name on. */
  isExact: boolean;
  /** From 0 to 1: how nearly all of the query spells the name. */
  likeness: number;
}

function bare(text: string): string {
  return text.normalize().toLowerCase().replace(/[^\p{L}\p{M}\p{N}]/gu, "");
}

export class NameMatcher {
  readonly #query: Query;
  readonly #bare: string;
  readonly #ending: string;
  /** By part of a name, a bit for each term that it holds. A tree's names share few parts. */
  readonly #termsByPart = new Map<string, number>();
  #folder = { path: "", terms: 0 };

  constructor(query: Query) {
    this.#query = query;
    this.#bare = bare(query.text);
    this.#ending = `/${query.text.toLowerCase()}`;
  }

  fitOf(path: string): NameFit {
    const [folder, file] = splitPath(path);
    if (this.#folder.path !== folder) this.#folder = { path: folder, terms: this.#termsIn(partsOf(folder)) };
    const stem = file.replace(/(?<=.)\..*/, "");
    const name = FOLDER_FILES.test(stem) && folder !== "" ? splitPath(folder.slice(0, -1))[1] : stem;
    const parts = partsOf(name);
    const inName = this.#termsIn(parts);
    const covered = inName === 0 ? 0 : parts.filter((part) => this.#termsOf(part) !== 0).length;
    const likeness = this.#query.isName ? this.#likenessOf(path, file, stem) : 0;
    const isExact = likeness === 1 && /[./]/.test(this.#query.text) && `/${path}`.toLowerCase().endsWith(this.#ending);
    return {
      isExact,
      inName,
      inFolders: this.#folder.terms & ~inName,
      coverage: covered / (parts.length || 1),
      likeness,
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

  #likenessOf(path: string, file: string, stem: string): number {
    const wanted = this.#bare;
    const folders = this.#query.text.split("/").length - 1;
    const lead = folders === 0 ? "" : path.split("/").slice(-1 - folders, -1).join("");
    return Math.max(likeness(wanted, bare(lead + stem)), likeness(wanted, bare(lead + file)));
  }
}

/** Names in C run words together, as `threadpool` does, and many are short for a word, as `auth` is. */
function holds(part: string, { word, spellings, match }: QueryTerm): boolean {
  if (match === "name") return false;
  if (match === "part") return part === spellings[0] || part === `${spellings[0]}s`;
  return spellings.some((spelling) => spelling.length >= 4 ? part.includes(spelling) : part.startsWith(spelling)) ||
    (part.length >= 4 && word.startsWith(part.replace(/s$/, "")));
}

function likeness(wanted: string, name: string): number {
  if (wanted === name) return 1;
  if (wanted.length < 4) return 0;
  const allowed = Math.min(3, Math.floor(wanted.length / 4));
  const distance = Math.abs(wanted.length - name.length) <= allowed ? editsBetween(wanted, name) : Infinity;
  if (distance <= allowed) return 0.8 * (1 - distance / wanted.length);
  return name.includes(wanted) ? 0.6 * wanted.length / name.length : 0;
}
