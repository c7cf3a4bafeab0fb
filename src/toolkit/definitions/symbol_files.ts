// Opens files for their definitions, and tracks those that cannot be opened or parsed.
import { TextFile } from "../../redact/text_file.ts";
import type { FileSymbols } from "../../symbols/file_symbols.ts";
import type { ParseFault } from "../../symbols/loader.ts";
import { nearestName } from "../../symbols/lookup.ts";
import { ownPartOf, readingsOf } from "../../symbols/names.ts";
import { type Decoding, decodingOf } from "../../util/encoding.ts";
import { spelledRanges } from "../../util/ranges.ts";
import { excerpt, NameList } from "../../util/strings.ts";
import type { Place } from "../../walk/plan.ts";
import type { Context } from "../context.ts";
import { Annotator } from "../matches/annotator.ts";
import { ItemErrors } from "../named_paths.ts";
import { notice } from "../notices.ts";
import type { Notice, NoticeKind } from "../types.ts";

export const NO_PARSER = "no parser";

export type NoSymbolsReason = typeof NO_PARSER | ParseFault;

export interface Opened {
  file: TextFile;
  symbols: FileSymbols;
}

export const REDACTED_NAMES: Notice = notice("redacted", "some text is redacted: a definition named in it is not here");

export class SymbolFiles {
  readonly annotator: Annotator;
  readonly encoding: string | undefined;
  readonly decoding: Decoding;
  /** Files that have a parser but failed to parse are listed by the annotator instead. */
  readonly withoutParser: Set<string> = new Set();
  readonly unparsedLines: Set<string> = new Set();
  readonly errors: ItemErrors = new ItemErrors();
  readonly context: Context;

  constructor(context: Context, encoding?: string) {
    this.encoding = encoding;
    this.decoding = decodingOf(encoding);
    this.context = context;
    this.annotator = new Annotator({ symbols: true, anchors: true }, context);
  }

  /** Returns undefined if the request was stopped. Throws if the file cannot be read as text. */
  async open(place: Place): Promise<Opened | NoSymbolsReason | undefined> {
    const { files, deadline } = this.context;
    const file = await files.open(place, this.decoding);
    if (!file) return undefined;
    const symbols = await this.annotator.symbolsOf(file);
    if (symbols && file instanceof TextFile) return { file, symbols };
    return deadline.reason ? undefined : this.annotator.symbolLoader.unparsed.get(file.shown) ?? NO_PARSER;
  }

  /** Like `open`, but records an error or a missing parser and returns undefined, so that other files still count. */
  async openOneOfMany(path: string): Promise<Opened | undefined> {
    const opened = await this.errors.attempt(this.context.files.find(path).then((place) => this.open(place)));
    if (opened === NO_PARSER) this.withoutParser.add(path);
    return typeof opened === "string" ? undefined : opened;
  }

  /** Notes the lines of a file that did not parse, if one of them spells the name, or if there is no name. */
  noteUnparsedLines({ file, symbols }: Opened, name?: string): void {
    const ranges = symbols.unparsedLines;
    const own = name === undefined || readingsOf(name)[0].line !== undefined ? "" : ownPartOf(name);
    const lines = ranges.length > 0 ? file.lines() : [];
    const spelling = ranges.filter(({ first, last }) =>
      lines.slice(first - 1, last).some((line) => line.includes(own))
    );
    if (spelling.length > 0) {
      this.unparsedLines.add(`${file.shown}:${spelledRanges(spelling.slice(0, 3))}${spelling.length > 3 ? ",…" : ""}`);
    }
  }

  unparsedLinesNotices(): Notice[] {
    const places = this.unparsedLines;
    return places.size > 0
      ? [notice("unparsed", `did not parse, so a definition may be missing: ${NameList.of(places)}`)]
      : [];
  }

  noParserNotices(kind: NoticeKind, remedy: string): Notice[] {
    const paths = this.withoutParser;
    return paths.size > 0 ? [notice(kind, `${NO_PARSER}: ${NameList.of(paths)}; ${remedy}`)] : [];
  }

  noSymbolsNotices(): Notice[] {
    const remedy = "use grep or read";
    return [
      ...this.noParserNotices("unparsed", remedy),
      ...this.annotator.unparsedNotices(remedy),
      ...this.unparsedLinesNotices(),
    ];
  }
}

export function noSymbol(wanted: string, opened: Opened[]): string {
  const names = NameList.of(opened.map(({ file }) => file.shown));
  const closest = nearestName(opened.map(({ symbols }) => symbols), wanted);
  return `no symbol ${excerpt(wanted)} in ${names}${closest ? `; the nearest is ${excerpt(closest)}` : ""}`;
}
