// Decides which of a tool's results an answer shows, and says what it left out.
//
// A tool counts each result with `PageWindow.admit`, which applies `offset` and `limit`, and lays those admitted out on
// a `Page`, which applies `maxBytes`. `PageWindow.answer` then adds the notices and `next`, and spills if need be.
import { counted } from "../util/strings.ts";
import { answerOf, type AnswerParts, notice, pastEndNotice } from "./notices.ts";
import type { Page } from "./page.ts";
import { layoutBytesOf, type OutputBudget, spilled } from "./spill.ts";
import { type Cut, type CutWording, type Style, styleOf } from "./style.ts";
import type { Answer, Notice } from "./types.ts";

export const FILES_PER_PAGE = 20;

/** A limit, and whether it is the host's, so that a request cannot raise it. */
export interface Limit {
  value: number;
  isCeiling: boolean;
}

/** Caps a request's limit at the host's ceiling. In both, 0 means none. */
export function limitOf(asked: number, ceiling: number): Limit {
  const isCeiling = ceiling > 0 && (asked === 0 || asked >= ceiling);
  return { value: isCeiling ? ceiling : asked || Infinity, isCeiling };
}

export interface BoundWording {
  unit: [one: string, many: string];
  cut(page: Cut): CutWording;
  /** Whether there may be more results than were counted. */
  isLowerBound?(): boolean;
}

export interface Bounds {
  notices: Notice[];
  next?: Answer["next"];
}

/** The admitted results that fit some size, with the answer's fields that list exactly those. */
export interface Layout<Fields> {
  page: Page;
  fields: Fields;
  /** Notices that follow those about the bounds. */
  notices?: Notice[];
  /** By default, whether the page shows a result or is too small to. */
  found?: boolean;
}

export interface AnswerPlan<Fields> extends Pick<AnswerParts, "noMatchText" | "isPartial"> {
  budget: OutputBudget;
  /** May be called several times, with different sizes. */
  layOut(maxBytes: number): Layout<Fields>;
  /** More results may exist than were counted. */
  isStopped?: boolean;
  /** Called with what is finally shown, and may add notices. */
  onShown?(fields: Fields): Notice[];
}

export class PageWindow {
  readonly offset: number;
  /** The results counted, on the page or not. */
  seen = 0;
  /** A result lies past the page. */
  hasMore = false;
  /** False if the tool has no `offset`, or if the order of the results cannot be repeated. */
  hasPages: boolean;
  readonly #limit: Limit;
  protected readonly wording: BoundWording;
  #admitted = 0;

  constructor(wording: BoundWording, { offset = 0, limit = limitOf(0, 0), hasPages = true } = {}) {
    this.wording = wording;
    this.offset = offset;
    this.#limit = limit;
    this.hasPages = hasPages;
  }

  /** How many more results come before the page's end, at most. */
  get wanted(): number {
    return this.offset + this.#limit.value - this.seen;
  }

  /** Counts the next results, and says which of them are on the page. */
  admit(count: number): { from: number; to: number } {
    const from = Math.min(count, Math.max(0, this.offset - this.seen));
    const capacity = from < count ? this.capacityForNext() : undefined;
    const admitted = Math.min(count - from, capacity ?? 0);
    this.hasMore ||= capacity !== undefined && count - from > capacity;
    this.#admitted += admitted;
    this.seen += count;
    return { from, to: from + admitted };
  }

  admitOne(): boolean {
    const { from, to } = this.admit(1);
    return from < to;
  }

  /** Says which bound ended the page, and how to get the rest. */
  bounds(page: Page, isStopped = false, style: Style = styleOf({})): Bounds {
    const isCut = page.isFull || this.hasMore;
    const { notices, next } = isCut && this.hasPages ? this.nextPage(page, style) : { notices: [] };
    const pastEnd = isCut || isStopped || page.shown > 0 || this.seen === 0 ? [] : [this.pastEnd()];
    return { notices: [...this.#cutNotice(page, style), ...page.notices, ...notices, ...pastEnd], next };
  }

  answer<Fields>({ budget, layOut, noMatchText, isStopped, isPartial, onShown }: AnswerPlan<Fields>): Answer & Fields {
    const partsOf = (maxBytes: number): AnswerParts & { fields: Fields } => {
      const { page, fields, notices = [], found = page.shown > 0 || page.isFull } = layOut(maxBytes);
      const bounds = this.bounds(page, isStopped, styleOf(budget));
      return {
        rows: page.rows,
        notices: [...bounds.notices, ...notices],
        next: bounds.next,
        found,
        noMatchText,
        fields,
      };
    };
    const { fields, notices = [], ...parts } = spilled(partsOf(layoutBytesOf(budget)), partsOf, budget);
    return { ...answerOf({ ...parts, isPartial, notices: [...notices, ...onShown?.(fields) ?? []] }), ...fields };
  }

  /** Returns how many more results the page takes, or undefined if the next ones still come before it. */
  protected capacityForNext(): number | undefined {
    return this.#limit.value - this.#admitted;
  }

  /** Says how to continue from a page that was cut. A result too long for any page is passed over, with a notice. */
  protected nextPage({ shown }: Page, { offsetAdvice }: Style): Bounds {
    const offset = this.offset + Math.max(shown, 1);
    if (offset >= this.seen) return { notices: [] };
    return { next: { offset }, notices: [notice("next_page", `${nextPageLead(shown)}${offsetAdvice} ${offset}`)] };
  }

  /** Returns the notice for a page that starts after the last result. */
  protected pastEnd(): Notice {
    return pastEndNotice(`offset ${this.offset}`, counted(this.seen, ...this.wording.unit));
  }

  #cutNotice({ shown, isFull, maxBytes }: Page, style: Style): Notice[] {
    const isOverLimit = this.hasMore && this.#admitted >= this.#limit.value;
    if (!isFull && !isOverLimit) return [];
    const { extent, remedy } = this.wording.cut({ shown, more: this.seen - this.offset - shown, isFull });
    if (isFull) return [notice("bytes_reached", style.fullPage({ extent, remedy }, maxBytes))];
    const remedies = [remedy, style.offersLimit && !this.#limit.isCeiling && "raise limit"].filter(Boolean);
    return [notice("limit_reached", remedies.length > 0 ? `${extent}: ${remedies.join(" or ")}` : extent)];
  }
}

function nextPageLead(shown: number): string {
  return shown === 0 ? "the next result is too long to show; for those after it" : "for the next page";
}

/** Pages by file: `skip` files pass, counted from `offset`, and then `FILES_PER_PAGE` are shown. */
export class FileWindow extends PageWindow {
  readonly #skip: number;
  /** Files with a result at or past the offset. */
  #files = 0;
  #isNewFile = true;
  /** How many results come before each file of the page, and before the one after it. */
  readonly #starts: number[] = [];

  constructor(wording: BoundWording, bounds: { offset: number; limit: Limit; skip: number }) {
    super(wording, bounds);
    this.#skip = bounds.skip;
  }

  override get wanted(): number {
    return Infinity;
  }

  startFile(): void {
    this.#isNewFile = true;
  }

  protected override capacityForNext(): number | undefined {
    if (this.#isNewFile) this.#files++;
    const place = this.#files - this.#skip;
    if (this.#isNewFile && place > 0 && place <= FILES_PER_PAGE + 1) {
      this.#starts.push(Math.max(this.seen, this.offset));
    }
    this.#isNewFile = false;
    if (place <= 0) return undefined;
    return place > FILES_PER_PAGE ? 0 : super.capacityForNext();
  }

  /** A page that ends inside a file goes on by `offset`. */
  protected override nextPage({ shown }: Page): Bounds {
    const passed = this.#starts[0] + Math.max(shown, 1);
    if (passed >= this.seen) return { notices: [] };
    const files = this.#starts.filter((start) => start < passed).length;
    const last = this.#skip + files;
    const next = this.#starts[files] === passed
      ? { ...this.offset > 0 && { offset: this.offset }, skip: last }
      : { offset: passed, skip: 0 };
    const total = `${this.wording.isLowerBound?.() ? "at least " : ""}${this.#files}`;
    const shownFiles = notice("file_limit_reached", `showing files ${this.#skip + 1}-${last} of ${total}`);
    const fields = Object.entries(next).map((field) => field.join(" ")).join(" and ");
    const advice = notice("next_page", `${nextPageLead(shown)}, send the same request with ${fields}`);
    return { next, notices: shown > 0 && this.#files > last ? [shownFiles, advice] : [advice] };
  }

  protected override pastEnd(): Notice {
    return this.#files === 0 ? super.pastEnd() : pastEndNotice(`skip ${this.#skip}`, counted(this.#files, "file"));
  }
}
