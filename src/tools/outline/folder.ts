// The top level of each file of a folder, or of several paths.
//
// The first answer is folded to fit: deep folders to their counts, and each file to its longest definitions.
// With `offset`, files come one after another, unfolded, so that `next` reaches them all. A file that fills a
// page by itself goes on in the next, by `skip`.
import type { Definition } from "../../symbols/definition.ts";
import { isInTest, isProsePath } from "../../symbols/lookup.ts";
import { isTestPath } from "../../symbols/test_files.ts";
import { mayHaveLanguage } from "../../syntax/languages/registry.ts";
import { type CandidateFiles, findCandidateFiles } from "../../toolkit/definitions/candidate_files.ts";
import { type Outline, outlineOf } from "../../toolkit/definitions/outline_rows.ts";
import { REDACTED_NAMES, type SymbolFiles } from "../../toolkit/definitions/symbol_files.ts";
import type { NamedPath } from "../../toolkit/named_paths.ts";
import { answerOf, coverageNotices, hintNotice, notice, pastEndNotice } from "../../toolkit/notices.ts";
import { shareBytes } from "../../toolkit/page.ts";
import { planWalk } from "../../toolkit/scope.ts";
import type { Notice } from "../../toolkit/types.ts";
import { utf8Length } from "../../util/bytes.ts";
import { groupedBy } from "../../util/groups.ts";
import { ALL_LINES } from "../../util/ranges.ts";
import { counted, excerpt, printable } from "../../util/strings.ts";
import { isFolder } from "../../walk/plan.ts";
import { selectionOf, symbolsOf } from "./selection.ts";
import { type Item, leftOut, type NextPage, nextPageNotices, rowsOf } from "./text.ts";
import type { OutlineAnswer, OutlineRequest } from "./types.ts";

/** Paths may take this share of the byte budget; the rest is for definitions. */
const PATH_PART = 0.3;
/** The bytes reserved for the ` +N` or ` N files` after a path, and its line end. */
const COUNT_BYTES = 12;
/** One answer parses no more files than this, whatever its budget. */
const MAX_PARSED_FILES = 500;

interface Listing {
  items: Item[];
  next?: NextPage;
}

export class FolderOutline {
  readonly #request: OutlineRequest;
  readonly #named: NamedPath[];
  readonly #files: SymbolFiles;
  readonly #notices: Notice[] = [];
  #hasRedactedFiles = false;
  #candidates: CandidateFiles | undefined;

  constructor(request: OutlineRequest, named: NamedPath[], files: SymbolFiles) {
    this.#request = request;
    this.#named = named;
    this.#files = files;
  }

  async answer(): Promise<OutlineAnswer> {
    const { offset, skip, symbol } = this.#request;
    const { deadline, settings } = this.#files.context;
    const paths = await this.#list();
    const isPaged = offset !== undefined || skip !== undefined || symbol !== undefined;
    const { items, next } = isPaged ? await this.#page(paths, offset ?? 0, skip) : await this.#overview(paths);
    const notices = this.#notices;
    if (items.some((item) => item.fileCount || leftOut(item) > 0)) {
      notices.push(notice("bytes_reached", "folded to fit (+N: definitions left out): give a file or folder as path"));
    }
    if (next) notices.push(...nextPageNotices(isPaged ? "the next page" : "all, by pages", next, settings));
    const unparsed = this.#files.noSymbolsNotices();
    notices.push(...this.#files.errors.notices, ...unparsed, ...this.#hasRedactedFiles ? [REDACTED_NAMES] : []);
    const { reason } = deadline;
    if (reason && !notices.some(({ kind }) => kind === reason)) {
      notices.push(notice(reason, "stopped before all files were parsed"));
    }
    const found = items.length > 0;
    if (!found && !offset && next === undefined) notices.push(...await this.#candidates?.hints() ?? []);
    return {
      ...answerOf({
        rows: items.flatMap(rowsOf),
        notices,
        found,
        noMatchText: symbol === undefined ? "no files are there" : `no definition of ${excerpt(symbol)} was found`,
        isPartial: !found && unparsed.length > 0,
        next,
      }),
      symbols: items.flatMap(({ path, outline, folded }) =>
        outline && folded ? symbolsOf(path, outline.file, folded) : []
      ),
    };
  }

  /** Returns the files that have a parser and, with `symbol`, may define it. */
  async #list(): Promise<string[]> {
    const { symbol } = this.#request;
    const path = this.#named.map(({ shown }) => shown || ".");
    let paths: string[] = [];
    if (symbol === undefined) {
      const plan = { walk: await planWalk({ path }, {}, this.#files.context) };
      const search = this.#files.context.newSearch();
      for await (const reports of search.run(plan)) {
        for (const report of reports) if (report.kind === "listed") paths.push(report.path);
      }
      this.#notices.push(...coverageNotices(search.coverage, "a file it did not reach is not here"));
      if (paths.length === 0) this.#notices.push(hintNotice("hidden and ignored files count only if path names them"));
    } else {
      const candidates = this.#candidates = await findCandidateFiles(symbol, path, this.#files);
      this.#notices.push(...candidates.notices);
      this.#hasRedactedFiles = candidates.hasRedactedFiles;
      paths = candidates.files.map(({ path }) => path);
    }
    const byParser = groupedBy(paths, mayHaveLanguage);
    for (const path of byParser.get(false) ?? []) this.#files.withoutParser.add(path);
    return byParser.get(true) ?? [];
  }

  async #overview(paths: string[]): Promise<Listing> {
    const { maxBytes } = this.#files.context.settings;
    const folders = this.#named.filter(isFolder).map(({ shown }) => shown.replace(/[^/]$/, "$&/"));
    const all = foldedFolders(paths, folders, maxBytes * PATH_PART);
    const items: Item[] = [];
    let freeBytes = maxBytes + 1;
    let taken = 0;
    for (const item of all) {
      if (
        taken >= MAX_PARSED_FILES || (taken > 0 && bytesOf(item) > freeBytes) || this.#files.context.deadline.reason
      ) break;
      taken++;
      if (!item.fileCount) item.outline = await this.#outlineOf(item.path);
      if (!item.fileCount && !item.outline) continue;
      items.push(item);
      freeBytes -= bytesOf(item);
    }
    for (const isLater of [false, true]) {
      freeBytes = shareBytes(items.filter(({ path }) => isSecondary(path) === isLater), freeBytes, {
        need: ({ outline }) => outline?.fold(Infinity, { indent: 1 }).bytes ?? 0,
        take(item, bytes) {
          item.folded = item.outline?.fold(bytes, { indent: 1 });
          return item.folded?.bytes ?? 0;
        },
      });
    }
    this.#noteRemainingPaths(all.slice(taken).map(({ path }) => path));
    const isWhole = taken === all.length && items.every((item) => !item.fileCount && !leftOut(item));
    return { items, next: isWhole ? undefined : { offset: 0 } };
  }

  async #page(paths: string[], offset: number, skip: number | undefined): Promise<Listing> {
    const items: Item[] = [];
    let freeBytes = this.#files.context.settings.maxBytes + 1;
    let at = offset;
    for (; at < Math.min(paths.length, offset + MAX_PARSED_FILES); at++) {
      const path = paths[at];
      const outline = await this.#outlineOf(path);
      if (this.#files.context.deadline.reason) break;
      if (!outline || (outline.size === 0 && this.#request.symbol !== undefined)) continue;
      freeBytes -= bytesOf({ path });
      const skipped = at === offset ? skip ?? 0 : 0;
      const folded = outline.fold(freeBytes, { indent: 1, offset: skipped, atLeast: Number(items.length === 0) });
      const item = { path, outline, folded, skipped };
      if (items.length > 0 && (freeBytes < 0 || leftOut(item) > 0)) break;
      items.push(item);
      freeBytes -= folded.bytes;
      if (leftOut(item) === 0) continue;
      this.#noteRemainingPaths(paths.slice(at + 1));
      return { items, next: { offset: at, skip: skipped + folded.rows.length } };
    }
    if (offset > 0 && offset >= paths.length) {
      this.#notices.push(pastEndNotice(`offset ${offset}`, counted(paths.length, "file")));
    }
    this.#noteRemainingPaths(paths.slice(at));
    if (at >= paths.length) return { items };
    // `next` is added to this request, so it must reset the request's own `skip`.
    return { items, next: { offset: at, ...skip !== undefined && { skip: at === offset ? skip : 0 } } };
  }

  #noteRemainingPaths(paths: string[]): void {
    if (paths.length === 0) return;
    const message = `${counted(paths.length, "more path")}, from ${excerpt(paths[0], 300)} on: narrow path`;
    this.#notices.push(notice("limit_reached", message));
  }

  async #outlineOf(path: string): Promise<Outline | undefined> {
    const { symbol, signatures } = this.#request;
    const { deadline } = this.#files.context;
    const opened = await this.#files.openOneOfMany(path);
    if (!opened) return undefined;
    this.#hasRedactedFiles ||= opened.file.redactor !== undefined;
    if (symbol !== undefined) this.#files.noteUnparsedLines(opened, symbol);
    const ranges = this.#named.find(({ shown }) => shown === path)?.ranges ?? [ALL_LINES];
    const isSelected = await deadline.run(selectionOf(opened.symbols, { symbol, ranges }));
    if (!isSelected) return undefined;
    const includes = (each: Definition): boolean => isSelected(each) && (symbol !== undefined || isTopLevel(each));
    return await deadline.run(outlineOf(opened.symbols, { includes, signatures, keepsLongest: true, keyDepth: 1 }));
  }
}

/** Members of a namespace count as top level too, since one namespace may wrap a whole file. */
function isTopLevel({ parent }: Definition): boolean {
  return !parent || (parent.kind === "module" && !isInTest(parent) && isTopLevel(parent));
}

/** Tests, docs and examples get only the bytes that the code leaves. */
function isSecondary(path: string): boolean {
  return isTestPath(path) || isProsePath(path) || /(^|\/)(docs?|documentation|examples?|samples?|\.\w+)\//i.test(path);
}

function bytesOf({ path }: Item): number {
  return utf8Length(printable(path)) + COUNT_BYTES;
}

/** Opens the folders in `tops` while their paths fit: the shallow ones first, and secondary ones last. */
function foldedFolders(paths: string[], tops: string[], maxBytes: number): Item[] {
  const entriesOf = (folder: string, inside: string[]): [string, string[]][] => [
    ...groupedBy(inside, (path) => path.slice(0, path.indexOf("/", folder.length) + 1) || path),
  ];
  const opened = new Map<string, [string, string[]][]>();
  const byTop = groupedBy(paths, (path) => tops.find((top) => path.startsWith(top)) ?? path);
  const first = [...byTop].flatMap(([top, inside]) => entriesOf(top, inside));
  const sizeOf = (entries: [string, string[]][]): number => entries.reduce((sum, [path]) => sum + bytesOf({ path }), 0);
  let freeBytes = maxBytes - sizeOf(first);
  let count = first.length;
  const [code, later] = [[...first], [] as typeof first];
  for (const queue of [code, later]) {
    for (const [folder, inside] of queue) {
      if (!folder.endsWith("/")) continue;
      if (queue === code && isSecondary(folder)) {
        later.push([folder, inside]);
        continue;
      }
      const entries = entriesOf(folder, inside);
      const more = sizeOf(entries) - bytesOf({ path: folder });
      if (entries.length > 1 && (more > freeBytes || count + entries.length > MAX_PARSED_FILES)) continue;
      freeBytes -= more;
      count += entries.length - 1;
      opened.set(folder, entries);
      queue.push(...entries);
    }
  }
  const itemsOf = ([path, inside]: [string, string[]]): Item[] =>
    opened.get(path)?.flatMap(itemsOf) ?? [{ path, fileCount: path.endsWith("/") ? inside.length : undefined }];
  return first.flatMap(itemsOf);
}
