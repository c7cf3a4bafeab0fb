// `read` decides which lines of which files are meant: symbols.ts finds definitions by name, excerpt.ts gathers their
// rows, page.ts fits those into the byte budget, and text.ts words the rest.
import { TextFile } from "../../redact/text_file.ts";
import { docStartOf } from "../../symbols/doc_comment.ts";
import type { FileSymbols } from "../../symbols/file_symbols.ts";
import { isProsePath } from "../../symbols/lookup.ts";
import type { Context } from "../../toolkit/context.ts";
import { SymbolFiles } from "../../toolkit/definitions/symbol_files.ts";
import { cannotRead } from "../../toolkit/file_access.ts";
import { parseLineRanges } from "../../toolkit/line_range.ts";
import { findPaths, itemsOf, type NamedPath } from "../../toolkit/named_paths.ts";
import { isNotebook } from "../../toolkit/notebook.ts";
import { answerOf, notice } from "../../toolkit/notices.ts";
import { bytesOf } from "../../toolkit/page.ts";
import { MAX_READ_BYTES } from "../../toolkit/spill.ts";
import { styleOf } from "../../toolkit/style.ts";
import { badInput } from "../../util/errors.ts";
import { groupedBy } from "../../util/groups.ts";
import { ALL_LINES, type LineRange, shared, spelledRanges, united } from "../../util/ranges.ts";
import { excerpt } from "../../util/strings.ts";
import { isFolder } from "../../walk/plan.ts";
import { type BriefLine, briefLinesOf } from "./brief.ts";
import { Excerpt, type ReadFile } from "./excerpt.ts";
import { layOutRead } from "./page.ts";
import { type Found, SymbolFinder } from "./symbols.ts";
import { emptiedNotices, labelsOf, listedPlaces, titleOf, undecodedNotices } from "./text.ts";
import type { ReadAnswer, ReadRequest } from "./types.ts";

/** Lists of places may take this share of the byte budget. */
const LIST_PART = 0.2;

const IF_UNPARSED = "a definition there is not here: grep for it, and read by line_range";

interface RequestedFile extends NamedPath {
  /** Set if the file has been read already. */
  file?: TextFile;
  labels?: ReadFile["labels"];
}

export class Reading {
  readonly #paths: string[];
  readonly #names: string[];
  readonly #ranges: LineRange[];
  readonly #hasDoc: boolean;
  readonly #isBrief: boolean;
  readonly #hasPathList: boolean;
  readonly #files: SymbolFiles;
  readonly #finder: SymbolFinder;

  constructor({ path, symbol, line_range, doc, brief = false, encoding }: ReadRequest, context: Context) {
    this.#paths = itemsOf(path, "path");
    this.#names = itemsOf(symbol, "symbol");
    if (this.#paths.length + this.#names.length === 0) throw badInput("a read request needs path or symbol", "path");
    this.#ranges = line_range === undefined ? [ALL_LINES] : parseLineRanges(line_range);
    this.#hasPathList = Array.isArray(path);
    this.#hasDoc = doc ?? styleOf(context.settings).defaults.doc;
    this.#isBrief = brief;
    this.#files = new SymbolFiles(context, encoding);
    this.#finder = new SymbolFinder(this.#files);
  }

  async answer(): Promise<ReadAnswer> {
    const { settings: { maxReadBytes }, files: access, deadline } = this.#files.context;
    const { annotator } = this.#files;
    const named = await findPaths(this.#paths, access, this.#files.errors);
    const targets = this.#names.length > 0 ? await this.#targetsOfNames(named) : this.#targetsOfPaths(named);
    const isOnlyFile = this.#paths.length === 1 && !isFolder(named[0]);
    const files: ReadFile[] = [];
    for (const target of targets) {
      const file = await this.#files.errors.attempt(this.#gather(target, isOnlyFile));
      if (file) files.push(file);
    }
    const wasStopped = deadline.reason;
    const { lists, missing } = this.#finder;
    const isPartial = this.#names.length > 0 &&
      annotator.symbolLoader.unparsed.size + this.#files.unparsedLines.size > 0;
    if (files.length + lists.length + missing.length === 0 && !wasStopped && !isPartial) this.#files.errors.throwAny();

    const listed = listedPlaces(lists, maxReadBytes * LIST_PART);
    const options = { takenBytes: bytesOf(listed.rows), hasPathList: this.#hasPathList };
    const page = await layOutRead(files, options, this.#files.context);
    await this.#recordInJournal(page.files);
    const found = lists.length > 0 ||
      files.some(({ excerpt: { passages, pastEnd } }) => passages.length > 0 || pastEnd === undefined);
    const isAllMissing = files.length + lists.length === 0;
    const notices = [
      ...isAllMissing ? [] : missing.map((message) => notice("hint", message)),
      ...this.#files.errors.notices,
      ...listed.notices,
      ...this.#finder.notices,
      ...this.#files.unparsedLinesNotices(),
      ...page.notices,
      ...undecodedNotices(page.files),
      ...emptiedNotices(page.files),
      ...annotator.finish(isPartial ? IF_UNPARSED : undefined),
    ];
    if (wasStopped && !notices.some(({ kind }) => kind === wasStopped)) {
      notices.push(notice(wasStopped, `stopped before ${isOnlyFile ? "the file" : "all"} was read`));
    }
    return {
      ...answerOf({
        rows: isAllMissing ? missing : listed.rows.concat(page.rows),
        notices: [...new Map(notices.map((each) => [each.message, each])).values()],
        found,
        noMatchText: missing.join("\n"),
        isPartial,
        next: page.next,
      }),
      ...files.length === 1 && files[0].anchor,
      files: page.files.map(({ path, anchor }) => ({ path, ...anchor })),
    };
  }

  #targetsOfPaths(named: NamedPath[]): RequestedFile[] {
    return named.flatMap((path) => this.#narrowed(path, this.#ranges, `the lines of ${excerpt(path.shown, 300)}`));
  }

  async #targetsOfNames(named: NamedPath[]): Promise<RequestedFile[]> {
    if (named.length > 0 && !named.some(isFolder)) await this.#finder.inFiles(this.#names, named);
    else for (const name of this.#names) await this.#finder.anywhere(name, named.map(({ shown }) => shown || "."));
    return [...groupedBy(this.#finder.found, ({ opened }) => opened.file.shown)].flatMap(([path, found]) => {
      const asked = shared(this.#ranges, named.find(({ shown }) => shown === path)?.ranges ?? [ALL_LINES]);
      return this.#narrowed(this.#targetOf(found), asked, `the symbol in ${excerpt(path, 300)}`);
    });
  }

  /** Returns the lines of some definitions, which must all be in one file. */
  #targetOf(found: Found[]): RequestedFile {
    const { file } = found[0].opened;
    const lines = this.#hasDoc ? file.lines() : undefined;
    const ranges = found.map((each) => {
      const { definition } = each;
      return {
        ...each,
        first: lines ? docStartOf(definition, lines) : definition.start.line,
        last: definition.end.line,
      };
    });
    const labels = labelsOf(ranges, this.#names, this.#files.context.settings);
    return { real: file.real, shown: file.shown, file, labels, ranges: united(ranges) };
  }

  #narrowed(target: RequestedFile, asked: LineRange[], what: string): RequestedFile[] {
    const ranges = shared(target.ranges, asked);
    if (ranges.length > 0) return [{ ...target, ranges }];
    const lines = excerpt(spelledRanges(target.ranges));
    const message = `line_range lies outside ${what}, which has lines ${lines}: give one of the two`;
    this.#files.errors.add(badInput(message, target.file ? "symbol" : "line_range"));
    return [];
  }

  /** Returns undefined if the request was stopped. */
  async #gather(target: RequestedFile, isOnlyFile: boolean): Promise<ReadFile | undefined> {
    const { settings, files, deadline } = this.#files.context;
    const { annotator, encoding, decoding } = this.#files;
    const { real, shown, ranges, labels = new Map() } = target;
    const file = target.file ?? await files.open(target, decoding);
    if (!file) return undefined;
    const whole = file instanceof TextFile ? file : undefined;
    // Even if the host sets no byte limit, a large file must not be held whole.
    const maxBytes = whole || settings.maxReadBytes < Infinity ? settings.maxReadBytes : MAX_READ_BYTES;
    const brief = this.#isBrief && whole ? await this.#briefOf(whole) : undefined;
    const excerpt = new Excerpt(ranges, { maxBytes, isNotebook: isNotebook(real), brief });
    const lineCount = await deadline.run(file.readLines(excerpt)).catch((error) => {
      throw cannotRead(target, error);
    });
    if (lineCount === undefined) return undefined;
    excerpt.end(lineCount);
    const anchor = whole && !brief && encoding === undefined && !files.isSpill(shown)
      ? await annotator.anchorOf(whole)
      : undefined;
    const parsable = whole && !annotator.symbolLoader.isTooLarge(whole) ? whole : undefined;
    let symbols: Promise<FileSymbols | undefined> | undefined;
    const title = titleOf(shown, anchor, isOnlyFile, settings);
    const { failedDecoding } = file;
    const symbolsOnce = (): Promise<FileSymbols | undefined> => symbols ??= annotator.symbolsOf(parsable);
    return { path: shown, title, labels, excerpt, anchor, failedDecoding, symbols: symbolsOnce };
  }

  /** Returns undefined for prose, data and what cannot be parsed, which are shown as they are. */
  async #briefOf(file: TextFile): Promise<Map<number, BriefLine> | undefined> {
    const { symbolLoader } = this.#files.annotator;
    const isCode = !isProsePath(file.real) && !isNotebook(file.real) && !symbolLoader.isTooLarge(file);
    const symbols = isCode ? await symbolLoader.open(file, ["definitions", "regions"]) : undefined;
    return symbols?.facts.regions && briefLinesOf(symbols, file.lines());
  }

  async #recordInJournal(files: ReadFile[]): Promise<void> {
    const { journal, deadline } = this.#files.context;
    for (const file of journal ? files.filter(({ excerpt }) => !excerpt.isBrief) : []) {
      const { shown, cutLines } = file.excerpt;
      const symbols = await file.symbols();
      const whole = shown.filter(({ first }) => !cutLines.has(first));
      if (symbols) await deadline.run(this.#files.annotator.symbolLoader.noteRead(symbols, whole));
    }
  }
}
