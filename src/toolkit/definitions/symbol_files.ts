// Opens files for their definitions, and keeps the account of those that have none to give.
import { TextFile } from "../../redact/text_file.ts";
import type { FileSymbols } from "../../symbols/file_symbols.ts";
import type { ParseFault } from "../../symbols/loader.ts";
import { nearestName } from "../../symbols/lookup.ts";
import { type Decoding, decodingOf } from "../../util/encoding.ts";
import { excerpt, NameList } from "../../util/strings.ts";
import type { Place } from "../../walk/plan.ts";
import type { Context } from "../context.ts";
import { Annotator } from "../matches/annotator.ts";
import { notice } from "../notices.ts";
import type { Notice, NoticeKind } from "../types.ts";

export const NO_PARSER = "no parser";

/** Why a file has no definitions to give. */
export type Lack = typeof NO_PARSER | ParseFault;

export interface Opened {
  file: TextFile;
  symbols: FileSymbols;
}

export const REDACTED_NAMES: Notice = notice("redacted", "some text is redacted: a definition named in it is not here");

export class SymbolFiles {
  readonly annotator: Annotator;
  /** The request's label, if it has one. */
  readonly encoding: string | undefined;
  readonly decoding: Decoding;
  /** Files that have a parser but failed to parse are listed by the annotator instead. */
  readonly withoutParser: Set<string> = new Set();
  readonly #context: Context;

  constructor(context: Context, encoding?: string) {
    this.encoding = encoding;
    this.decoding = decodingOf(encoding);
    this.#context = context;
    this.annotator = new Annotator({ symbols: true, anchors: true }, context);
  }

  /** Nothing if the request stopped first. It throws for a file that cannot be read as text. */
  async open(place: Place): Promise<Opened | Lack | undefined> {
    const { files, deadline } = this.#context;
    const file = await files.open(place, this.decoding);
    if (!file) return undefined;
    const symbols = await this.annotator.symbolsOf(file);
    if (symbols && file instanceof TextFile) return { file, symbols };
    return deadline.reason ? undefined : this.annotator.symbolLoader.unparsed.get(file.shown) ?? NO_PARSER;
  }

  /** As `open`, for one file of many: that it has no parser is noted. */
  async openOneOfMany(path: string): Promise<Opened | undefined> {
    const opened = await this.open(await this.#context.files.find(path));
    if (opened === NO_PARSER) this.withoutParser.add(path);
    return typeof opened === "string" ? undefined : opened;
  }

  /** Names the files that have no parser, if any. */
  noParserNotices(kind: NoticeKind, remedy: string): Notice[] {
    const paths = this.withoutParser;
    return paths.size > 0 ? [notice(kind, `${NO_PARSER}: ${NameList.of(paths)}; ${remedy}`)] : [];
  }

  /** For an outline: names all the files that had no definitions to give. */
  lackNotices(): Notice[] {
    const remedy = "use grep or read";
    return [...this.noParserNotices("unparsed", remedy), ...this.annotator.unparsedNotices(remedy)];
  }
}

export function noSymbol(wanted: string, opened: Opened[]): string {
  const names = NameList.of(opened.map(({ file }) => file.shown));
  const closest = nearestName(opened.map(({ symbols }) => symbols), wanted);
  return `no symbol ${excerpt(wanted)} in ${names}${closest ? `; the nearest is ${excerpt(closest)}` : ""}`;
}
