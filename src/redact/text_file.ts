import type { Content, Decoding } from "../util/encoding.ts";
import type { Steps } from "../util/steps.ts";
import { splitLines, withoutCr } from "../util/strings.ts";
import { mergeRanges, Redactor } from "./redactor.ts";

const LINES_PER_STEP = 4096;

/** Takes some lines of a file, in order. */
export interface LineReader {
  /** The number of the next line that it wants; `Infinity` when it has all. */
  readonly wanted: number;
  /** That line, as it may be shown. */
  take(text: string, isWhole: boolean): void;
}

/** A file too large to hold, as far as it takes to tell its language. */
export interface FileHead {
  readonly real: string;
  readonly shown: string;
  /** Its first characters, which are not redacted and may not be shown. */
  readonly head: string;
}

export interface TextForm {
  encoding: string;
  lineEnds: "LF" | "CRLF" | "mixed" | undefined;
  /** Its last line has no line end. */
  isOpenEnded: boolean;
}

/** A whole file, with its rules. */
export class TextFile {
  readonly real: string;
  readonly shown: string;
  /** Nothing if none of it is redacted. */
  readonly redactor: Redactor | undefined;
  /** For parsing and for tags. None of it may be shown but through `redactor`. */
  readonly unredacted: Content;
  #form: TextForm | undefined;

  constructor({ real, shown }: { real: string; shown: string }, content: Content, redactor: Redactor | undefined) {
    this.real = real;
    this.shown = shown;
    this.redactor = redactor?.under(content.decoding);
    this.unredacted = content;
  }

  /** Only if some of its bytes could not be decoded: how that was tried. */
  get failedDecoding(): Decoding | undefined {
    return this.unredacted.isLossy ? this.unredacted.decoding : undefined;
  }

  /** Whether it is UTF-8, and no rule locks it. */
  get isEditable(): boolean {
    return this.unredacted.lead !== undefined && !this.redactor?.hidden.isLocked;
  }

  /** Its lines, whole, as they may be shown. */
  lines(): string[] {
    return splitLines(this.unredacted.text).map((text, at) => withoutCr(this.redactor?.mask(at + 1, text) ?? text));
  }

  /** Its lines with their hidden parts, to tell which of them differ from another file's. None may be shown. */
  comparableLines(): string[] {
    return splitLines(this.unredacted.text);
  }

  /** How it is saved, which its lines do not show. */
  get form(): TextForm {
    if (this.#form) return this.#form;
    const { text, decoding: { encoding, by } } = this.unredacted;
    const [hasCrlf, hasLf] = [text.includes("\r\n"), /(?<!\r)\n/.test(text)];
    return this.#form = {
      encoding: by === "bom" ? `${encoding} with BOM` : encoding,
      lineEnds: hasCrlf ? hasLf ? "mixed" : "CRLF" : hasLf ? "LF" : undefined,
      isOpenEnded: text !== "" && !text.endsWith("\n"),
    };
  }

  /** The same file with more text hidden. */
  hiding(more: Redactor | undefined): TextFile {
    if (!more) return this;
    const ranges = mergeRanges([...this.redactor?.hidden.ranges ?? [], ...more.hidden.ranges]);
    return new TextFile(this, this.unredacted, new Redactor({ ranges, isLocked: true }));
  }

  /** Its text as it may be shown. Line ends are kept only if nothing is redacted. */
  visibleText(): string {
    return this.redactor ? this.lines().join("\n") : this.unredacted.text;
  }

  /** Gives the reader the lines that it wants. Returns how many the file has. */
  *readLines(reader: LineReader): Steps<number> {
    const lines = this.lines();
    while (reader.wanted <= lines.length) {
      reader.take(lines[reader.wanted - 1], true);
      if (reader.wanted % LINES_PER_STEP === 0) yield;
    }
    return lines.length;
  }
}
