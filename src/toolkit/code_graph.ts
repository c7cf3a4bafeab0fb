// Gives src/graph/ the files of a request, within its boundary and redaction, and says what it could not reach.
import { CodeGraph } from "../graph/graph.ts";
import type { SourceFiles } from "../graph/project.ts";
import type { Subject } from "../graph/subject.ts";
import { inheritedBy, locate, type Located } from "../graph/subjects.ts";
import { escapeRegex } from "../pattern/syntax/quote.ts";
import { TextFile } from "../redact/text_file.ts";
import { AS_TEXT, type ScanPlan } from "../scan/plan.ts";
import { NO_BOUNDS, type Quota } from "../search/job.ts";
import type { Report, Search } from "../search/search.ts";
import type { FileSymbols } from "../symbols/file_symbols.ts";
import { SymbolLoader } from "../symbols/loader.ts";
import { ownPartOf, readingsOf } from "../symbols/names.ts";
import { languageOf } from "../syntax/languages/registry.ts";
import { DowseError } from "../util/errors.ts";
import { editsBetween, excerpt, NameList } from "../util/strings.ts";
import { isFolder } from "../walk/plan.ts";
import type { Context } from "./context.ts";
import { filesNamedIn } from "./definitions/candidate_files.ts";
import { PARSE_FAULTS } from "./matches/annotator.ts";
import { coverageNotices, notice } from "./notices.ts";
import { planWalk } from "./scope.ts";
import type { Notice } from "./types.ts";

const FIRST_HIT: Quota = { ...NO_BOUNDS, hitsPerFile: 0, countPerFile: 1 };
/** Code with a NUL in a string counts as binary. It cannot be read, but must be named. */
const BINARY: ScanPlan["binary"] = {
  ...AS_TEXT.binary,
  walked: { detect: "content", then: "count", trustsNames: true },
};
/** How many lines are looked at for a name like one that is not defined. */
const MAX_NEAR_LINES = 5000;
const MAX_NEAR_NAMES = 3;

export class WorkspaceGraph implements SourceFiles {
  readonly graph: CodeGraph;
  readonly #context: Context;
  readonly #loader: SymbolLoader;
  readonly #searches: Search[] = [];
  readonly #found = new Map<string, string[]>();
  /** The files that a search found, and why those of them that could not be read could not. */
  readonly #matched = new Set<string>();
  readonly #unread = new Map<string, string>();
  /** Every file, if a search has listed them on its way. */
  #listing: string[] | undefined;
  #hasTriedListing = false;

  constructor(context: Context) {
    this.#context = context;
    this.#loader = new SymbolLoader(undefined, context.deadline, context.parsing);
    this.graph = new CodeGraph(this, context.deadline);
  }

  async list(): Promise<string[]> {
    if (this.#listing) return this.#listing;
    const paths: string[] = [];
    for await (
      const reports of this.#context.newSearch().run({ walk: await planWalk({ hidden: true }, {}, this.#context) })
    ) {
      for (const report of reports) if (report.kind === "listed") paths.push(report.path);
    }
    return paths;
  }

  search(words: string[], paths: string[] = []): Promise<string[]> {
    // The graph finds the whole words itself. A search for them only spares it reading files in vain.
    return this.#filesMatching({
      patterns: words,
      fixed: true,
      word: words.every((word) => /^\w(?:.*\w)?$/.test(word)),
    }, paths);
  }

  searchPattern(pattern: string): Promise<string[]> {
    return this.#filesMatching({ patterns: [pattern] }, []);
  }

  async read(path: string): Promise<TextFile | undefined> {
    const { files } = this.#context;
    try {
      const file = await files.open(await files.locate(path));
      if (!file || file instanceof TextFile) return file;
      this.#unread.set(path, "it is too large");
    } catch (error) {
      if (!(error instanceof DowseError) || error.code === "EDENIED" && this.#matched.has(path)) throw error;
      this.#unread.set(path, error.message);
    }
    return undefined;
  }

  async parse(upcoming: { file: TextFile; onLines?: number[] }[]): Promise<(FileSymbols | undefined)[]> {
    await this.#loader.parseAhead(upcoming, ["definitions", "regions", "relations"]);
    const parsed: (FileSymbols | undefined)[] = [];
    for (const { file } of upcoming) {
      parsed.push(await this.#loader.open(file, ["definitions", "regions", "relations"]));
    }
    return parsed;
  }

  async locate(name: string): Promise<Located> {
    return locate(this.graph, name, await filesNamedIn(name, [], this.#context));
  }

  /** The members that `Child.method` means if only a supertype declares them. */
  async inherited(name: string, files: string[]): Promise<Subject[]> {
    return inheritedBy(this.graph, name, files.length > 0 ? files : await filesNamedIn(name, [], this.#context));
  }

  /** Returns a test of whether a file lies in one of the paths. With none, every file does. */
  async scopeOf(paths: string[]): Promise<(path: string) => boolean> {
    const places = await Promise.all(paths.map((path) => this.#context.files.locate(path)));
    return (path) =>
      places.length === 0 ||
      places.some((place) => isFolder(place) ? path.startsWith(place.shown) : path === place.shown);
  }

  /** Says that a name is not defined, and offers the nearest that are. */
  async undefinedText(name: string, { others }: Located): Promise<string> {
    const hasLine = readingsOf(name)[0].line !== undefined;
    const near = others.length > 0 || hasLine ? others : await this.#namesLike(ownPartOf(name));
    const offer = near.length > 0 ? `; the nearest: ${NameList.of(near)}` : "";
    return `no definition ${hasLine ? "at" : "of"} ${excerpt(name)} was found${offer}`;
  }

  /** `ifStopped` says what a search that was cut short means for the answer. */
  notices(ifStopped: string, { found }: { found: boolean }): Notice[] {
    const notices = this.#searches.flatMap(({ coverage }) => coverageNotices(coverage, ifStopped, found));
    for (const [path, why] of this.#unread) {
      if (this.#matched.has(path)) notices.push(notice("skipped", `skipped ${excerpt(path, 300)}: ${why}`));
    }
    for (const [fault, words] of Object.entries(PARSE_FAULTS)) {
      const paths = NameList.of([...this.#loader.unparsed].flatMap(([path, each]) => each === fault ? path : []));
      if (paths.count > 0) notices.push(notice("unparsed", `${words}: ${paths}; names there are not resolved`));
    }
    return [...new Map(notices.map((each) => [each.message, each])).values()];
  }

  /** Whether a sparse checkout lacks files that git tracks. */
  get lacksTrackedFiles(): boolean {
    return this.#searches.some(({ coverage }) => coverage.checkout.absent.count > 0);
  }

  get hasUnparsedFiles(): boolean {
    return this.#loader.unparsed.size > 0;
  }

  async #filesMatching(
    pattern: { patterns: string[]; fixed?: boolean; word?: boolean },
    paths: string[],
  ): Promise<string[]> {
    const key = JSON.stringify([pattern, paths]);
    const found = this.#found.get(key) ?? [];
    if (this.#found.has(key) || pattern.patterns.length === 0) return found;
    for await (const report of this.#reports(pattern, paths, () => FIRST_HIT)) {
      if (report.kind !== "searched" || report.count === 0) continue;
      const { path, end } = report;
      if (!end?.isBinary && found.at(-1) !== path) found.push(path);
      if (!end?.isBinary || !languageOf(path, "")) continue;
      this.#matched.add(path);
      this.#unread.set(path, "it has the name, but is a binary file");
    }
    for (const path of found) this.#matched.add(path);
    this.#found.set(key, found);
    return found;
  }

  async *#reports(
    pattern: { patterns: string[]; ignoreCase?: boolean },
    path: string[],
    quota: () => Quota,
  ): AsyncGenerator<Report, void> {
    const search = this.#context.newSearch();
    this.#searches.push(search);
    const walk = await planWalk({ path, hidden: true }, {}, this.#context);
    // The first search of the whole workspace lists its files too, which spares a second walk.
    const details = { unmatched: path.length === 0 && !this.#hasTriedListing };
    this.#hasTriedListing ||= details.unmatched;
    const listed: string[] = [];
    for await (
      const reports of search.run(
        { walk, scan: { ...AS_TEXT, binary: BINARY, pattern, before: 0, after: 0 }, details },
        quota,
      )
    ) {
      for (const report of reports) {
        if (report.kind !== "listed") yield report;
        else if (listed.at(-1) !== report.path) listed.push(report.path);
      }
    }
    // An index passes over the files that cannot match.
    const { isWhole, filesSearched } = search.coverage;
    if (details.unmatched && isWhole && listed.length === filesSearched) this.#listing = listed;
  }

  /** One slip leaves a half of the name whole, so the words that hold either half are compared with it. */
  async #namesLike(name: string): Promise<string[]> {
    const halves = [name.slice(0, name.length >> 1), name.slice(name.length >> 1)].filter(({ length }) => length >= 2);
    const most = Math.max(1, Math.floor(name.length / 3));
    const [head, tail] = halves.map(escapeRegex);
    const rest = `\\w{0,${(name.length >> 1) + most + 1}}`;
    const edits = new Map<string, number>();
    let lines = 0;
    const pattern = { patterns: [`(?i)\\b(?:${head}${rest}|${rest}${tail})\\b`] };
    for await (
      const report of halves.length === 2
        ? this.#reports(pattern, [], () => ({ ...NO_BOUNDS, hitsPerFile: 20, countPerFile: 20 }))
        : []
    ) {
      const hits = report.kind === "searched" ? report.hits : [];
      for (const word of hits.flatMap(({ text }) => text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? [])) {
        if (word !== name && Math.abs(word.length - name.length) <= most && !edits.has(word)) {
          edits.set(word, editsBetween(word.toLowerCase(), name.toLowerCase()));
        }
      }
      if ((lines += hits.length) > MAX_NEAR_LINES) break;
    }
    const words = [...edits].filter(([, count]) => count <= most).sort((a, b) => a[1] - b[1]).slice(0, MAX_NEAR_NAMES);
    const near: string[] = [];
    for (const [word] of words) {
      near.push(...(await locate(this.graph, word, [])).subjects.slice(0, 2).map(describeSubject));
    }
    return near;
  }
}

/** As `symbol` takes it, and its name path. */
export function describeSubject({ unit, offsets, symbol }: Subject): string {
  return `${unit.path}:${unit.symbols.index.pointAt(offsets[0]).line} ${symbol.name}`;
}
