// The top level of each file of a folder, or of several paths.
//
// The first answer for a folder is its map (map.ts). Several files share the bytes, and keep their longest definitions.
// With `offset`, files come one after another, unfolded, so that `next` reaches them all. A file that fills a
// page by itself goes on in the next, by `skip`.
import type { Definition } from "../../symbols/definition.ts";
import { isInTest } from "../../symbols/lookup.ts";
import type { FileSymbols } from "../../symbols/file_symbols.ts";
import { mayHaveLanguage } from "../../syntax/languages/registry.ts";
import { type CandidateFiles, findCandidateFiles } from "../../toolkit/definitions/candidate_files.ts";
import { type Outline, outlineOf, type OutlineOptions } from "../../toolkit/definitions/outline_rows.ts";
import { REDACTED_NAMES, type SymbolFiles } from "../../toolkit/definitions/symbol_files.ts";
import type { NamedPath } from "../../toolkit/named_paths.ts";
import { answerOf, coverageNotices, hintNotice, notice, pastEndNotice } from "../../toolkit/notices.ts";
import { shareBytes } from "../../toolkit/page.ts";
import { planWalk } from "../../toolkit/scope.ts";
import type { Notice } from "../../toolkit/types.ts";
import { utf8Length } from "../../util/bytes.ts";
import { ALL_LINES } from "../../util/ranges.ts";
import { counted, excerpt, printable } from "../../util/strings.ts";
import { isFolder, type Place } from "../../walk/plan.ts";
import { mapOf, MAX_PARSED_FILES } from "./map.ts";
import { selectionOf, symbolsOf } from "./selection.ts";
import { type Item, leftOut, type NextPage, nextPageNotices, rowsOf } from "./text.ts";
import type { OutlineAnswer, OutlineRequest } from "./types.ts";

/** The bytes reserved for the ` +N` after a path, and its line end. */
const COUNT_BYTES = 12;

interface Listing {
  items: Item[];
  /** Rows that follow the items. */
  rest?: string[];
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
    const listed = await this.#list();
    const paths = listed.map(({ shown }) => shown).filter(mayHaveLanguage);
    const isPaged = offset !== undefined || skip !== undefined || symbol !== undefined;
    const isMap = !isPaged && this.#named.some(isFolder);
    const { items, rest = [], next } = isMap
      ? await this.#map(listed)
      : await (isPaged ? this.#page(paths, offset ?? 0, skip) : this.#shared(paths));
    const notices = this.#notices;
    if (!isMap && items.some((item) => leftOut(item) > 0)) {
      notices.push(notice("bytes_reached", "folded to fit (+N: definitions left out): give one file as path"));
    }
    // A map that is folded has counted the files with no parser.
    if (isMap && next) this.#files.withoutParser.clear();
    else for (const { shown } of listed) if (!mayHaveLanguage(shown)) this.#files.withoutParser.add(shown);
    if (next) notices.push(...nextPageNotices(isPaged ? "the next page" : "all, by pages", next, settings));
    const unparsed = this.#files.noSymbolsNotices();
    notices.push(...this.#files.errors.notices, ...unparsed, ...this.#hasRedactedFiles ? [REDACTED_NAMES] : []);
    const { reason } = deadline;
    if (reason && !notices.some(({ kind }) => kind === reason)) {
      notices.push(notice(reason, "stopped before all files were parsed"));
    }
    const found = items.length + rest.length > 0;
    if (!found && !offset && next === undefined) notices.push(...await this.#candidates?.hints() ?? []);
    return {
      ...answerOf({
        rows: [...items.flatMap(rowsOf), ...rest],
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

  /** Returns the files in scope, or with `symbol` those that may define it. Only a map needs their real paths. */
  async #list(): Promise<Place[]> {
    const { symbol } = this.#request;
    const path = this.#named.map(({ shown }) => shown || ".");
    let paths: Place[] = [];
    if (symbol === undefined) {
      const plan = { walk: await planWalk({ path }, {}, this.#files.context), details: { realPaths: true } };
      const search = this.#files.context.newSearch();
      for await (const reports of search.run(plan)) {
        for (const report of reports) {
          if (report.kind === "listed") paths.push({ shown: report.path, real: report.real ?? "" });
        }
      }
      this.#notices.push(...coverageNotices(search.coverage, "a file it did not reach is not here"));
      if (paths.length === 0) this.#notices.push(hintNotice("hidden and ignored files count only if path names them"));
    } else {
      const candidates = this.#candidates = await findCandidateFiles(symbol, path, this.#files);
      this.#notices.push(...candidates.notices);
      this.#hasRedactedFiles = candidates.hasRedactedFiles;
      paths = candidates.files.map(({ path }) => ({ shown: path, real: "" }));
    }
    return paths;
  }

  async #map(files: Place[]): Promise<Listing> {
    const { items, rest, notices, isWhole } = await mapOf({
      files,
      tops: this.#named.filter(isFolder).map(({ shown }) => shown.replace(/[^/]$/, "$&/")),
      named: this.#named.map(({ shown }) => shown),
      outlineOf: (path, options) => this.#outlineOf(path, options),
    }, this.#files.context);
    this.#notices.push(...notices);
    return { items, rest, next: isWhole ? undefined : { offset: 0 } };
  }

  async #shared(paths: string[]): Promise<Listing> {
    const items: Item[] = [];
    let freeBytes = this.#files.context.settings.maxBytes + 1;
    let taken = 0;
    for (const path of paths) {
      if ((taken > 0 && bytesOf({ path }) > freeBytes) || this.#files.context.deadline.reason) break;
      taken++;
      const outline = await this.#outlineOf(path);
      if (!outline) continue;
      items.push({ path, outline });
      freeBytes -= bytesOf({ path });
    }
    shareBytes(items, freeBytes, {
      need: ({ outline }) => outline?.fold(Infinity, { indent: 1 }).bytes ?? 0,
      take(item, bytes) {
        item.folded = item.outline?.fold(bytes, { indent: 1 });
        return item.folded?.bytes ?? 0;
      },
    });
    this.#noteRemainingPaths(paths.slice(taken));
    const isWhole = taken === paths.length && items.every((item) => !leftOut(item));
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

  async #outlineOf(path: string, options: Partial<OutlineOptions> = {}): Promise<Outline | undefined> {
    const { symbol, signatures } = this.#request;
    const { deadline } = this.#files.context;
    const opened = await this.#files.openOneOfMany(path);
    if (!opened) return undefined;
    this.#hasRedactedFiles ||= opened.file.redactor !== undefined;
    if (symbol !== undefined) this.#files.noteUnparsedLines(opened, symbol);
    const ranges = this.#named.find(({ shown }) => shown === path)?.ranges ?? [ALL_LINES];
    const isSelected = await deadline.run(selectionOf(opened.symbols, { symbol, ranges }));
    if (!isSelected) return undefined;
    const includes = (each: Definition, file: FileSymbols): boolean =>
      isSelected(each) && (symbol !== undefined || isTopLevel(each)) && (options.includes?.(each, file) ?? true);
    const defaults = { signatures, keepsLongest: true, keyDepth: 1 };
    return await deadline.run(outlineOf(opened.symbols, { ...defaults, ...options, includes }));
  }
}

/** Members of a namespace count as top level too, since one namespace may wrap a whole file. */
function isTopLevel({ parent }: Definition): boolean {
  return !parent || (parent.kind === "module" && !isInTest(parent) && isTopLevel(parent));
}

function bytesOf({ path }: Item): number {
  return utf8Length(printable(path)) + COUNT_BYTES;
}
