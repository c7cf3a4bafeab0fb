import type { Content } from "../util/encoding.ts";
import { splitLines, withoutCr } from "../util/strings.ts";
import { type RedactionPlan, redactorFor } from "./lookup.ts";
import type { Redactor } from "./redactor.ts";

/** A whole file, with its rules. */
export class TextFile {
  readonly real: string;
  readonly shown: string;
  /** Nothing if none of it is redacted. */
  readonly redactor: Redactor | undefined;
  /** For parsing and for tags. None of it may be shown but through `redactor`. */
  readonly unredacted: Content;

  constructor({ real, shown }: { real: string; shown: string }, content: Content, plan: RedactionPlan | undefined) {
    this.real = real;
    this.shown = shown;
    this.redactor = plan && redactorFor(plan, real);
    this.unredacted = content;
  }

  /** Its lines, whole, as they may be shown. */
  lines(): string[] {
    return splitLines(this.unredacted.text).map((text, at) => withoutCr(this.redactor?.mask(at + 1, text) ?? text));
  }
}
