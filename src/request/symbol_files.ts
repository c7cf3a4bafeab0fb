// Opens files for their definitions, and keeps the account of those that have none to give.
import { Annotator } from "../answer/annotator.ts";
import { notice } from "../answer/notices.ts";
import type { Notice, NoticeKind } from "../answer/wire.ts";
import { TextFile } from "../redact/text_file.ts";
import type { FileSymbols } from "../symbols/file_symbols.ts";
import { nearestName } from "../symbols/lookup.ts";
import { type Decoding, decodingOf } from "../util/encoding.ts";
import { excerpt, NameList } from "../util/strings.ts";
import type { Place } from "../walk/plan.ts";
import type { Context } from "./context.ts";

export const NO_PARSER = "no parser";
const TOO_LARGE = "too large to parse (over 1 MiB)";
export const TOO_SLOW = "too slow to parse";

/** Why a file has no definitions to give. */
export type Lack = typeof NO_PARSER | typeof TOO_LARGE | typeof TOO_SLOW;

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
  readonly #context: Context;
  readonly #lacking = new Map<Lack, Set<string>>();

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
    if (!(file instanceof TextFile) || this.annotator.labeller.isTooLarge(file)) return TOO_LARGE;
    const symbols = await this.annotator.symbolsOf(file);
    if (symbols) return { file, symbols };
    if (deadline.reason) return undefined;
    return this.annotator.labeller.tooSlow.has(file.shown) ? TOO_SLOW : NO_PARSER;
  }

  /** As `open`, for one file of many: what it lacks is noted. */
  async openOneOfMany(path: string): Promise<Opened | undefined> {
    const opened = await this.open(await this.#context.files.find(path));
    if (typeof opened !== "string") return opened;
    this.note(path, opened);
  }

  note(path: string, lack: Lack): void {
    this.#lacking.set(lack, (this.#lacking.get(lack) ?? new Set<string>()).add(path));
  }

  /** Names the files that were noted, and forgets them. */
  takeNotices(kind: NoticeKind, remedy: string, except?: Lack): Notice[] {
    const lacking = [...this.#lacking].filter(([lack]) => lack !== except);
    this.#lacking.clear();
    return lacking.map(([lack, paths]) => {
      const names = new NameList();
      for (const path of paths) names.add(path);
      return notice(kind, `${lack}: ${names}; ${remedy}`);
    });
  }
}

export function noSymbol(wanted: string, opened: Opened[]): string {
  const names = new NameList();
  for (const { file } of opened) names.add(file.shown);
  const closest = nearestName(opened.map(({ symbols }) => symbols), wanted);
  return `no symbol ${excerpt(wanted)} in ${names}${closest ? `; the nearest is ${excerpt(closest)}` : ""}`;
}
