// Makes the answer of grep or code_search from the results of its page.
import { boundsOf } from "./window.ts";
import { Page, type Style } from "./page.ts";
import type { Picked, Results } from "./match_collector.ts";
import { fitAnswer, roomFor } from "./spill.ts";
import type { GrepAnswer, Notice } from "./wire.ts";
import type { Context } from "../request/context.ts";
import type { Search } from "../request/search_request.ts";
import type { Searcher } from "../request/match_search.ts";

export class Pager {
  readonly #search: Search;
  readonly #context: Context;
  readonly #results: Results;
  readonly #style: Style;
  readonly #growing: Page;
  /** Only where the page may have to be laid out again. */
  readonly #kept: Picked[] = [];
  #told = 0;

  constructor(search: Search, context: Context, { results, style }: { results: Results; style: Style }) {
    this.#search = search;
    this.#context = context;
    this.#results = results;
    this.#style = style;
    this.#growing = new Page(search.window.mode, roomFor(context.settings), style);
  }

  get isFull(): boolean {
    return this.#growing.rows.isFull;
  }

  async add(results: Picked[]): Promise<void> {
    const { annotator, window: { skip, keeps } } = this.#search;
    for (const result of results) {
      if (this.isFull) break;
      const marked = keeps ? await annotator.mark(result) : result;
      this.#growing.add(marked);
      if (skip !== undefined || this.#context.settings.spillDir !== undefined) this.#kept.push(marked);
    }
    if (this.isFull) this.#results.close();
    if (skip === undefined) await this.#tell(this.#growing);
  }

  async answer({ nothing, totals }: Searcher, notices: Notice[]): Promise<GrepAnswer> {
    const { annotator, window, limit } = this.#search;
    const answer = fitAnswer(
      (maxBytes) => {
        let page = maxBytes === this.#growing.rows.maxBytes ? this.#growing : this.#pageOf(this.#kept, maxBytes);
        if (window.skip !== undefined) page = this.#wholeFilesOf(page);
        const bounds = boundsOf(this.#results, page, limit);
        return {
          rows: page.rows.all,
          notices: [...bounds.notices, ...notices],
          next: bounds.next,
          found: page.shown > 0 || page.rows.isFull,
          nothing,
          fields: { matches: page.matches, files: page.files, ...totals },
        };
      },
      this.#context.settings,
      ({ matches }) => {
        annotator.noteShown(matches);
        return annotator.finish();
      },
    );
    await this.#tell(answer);
    return answer;
  }

  async #tell({ matches }: Pick<GrepAnswer, "matches">): Promise<void> {
    const { onMatch } = this.#context;
    while (onMatch && this.#told < matches.length) await onMatch(matches[this.#told++]);
  }

  #pageOf(picked: Picked[], maxBytes: number): Page {
    const page = new Page(this.#search.window.mode, maxBytes, this.#style);
    for (const result of picked) page.add(result);
    return page;
  }

  /** The next page starts at a file, so a last file that was cut short is left to it, unless it is the only one. */
  #wholeFilesOf(page: Page): Page {
    const last = page.files.at(-1)?.path;
    const shown = page.matches.filter(({ path }) => path === last).length;
    const whole = Math.min(this.#results.matchesByFile.get(last!) ?? 0, this.#search.window.perFile);
    if (!page.rows.isFull || page.files.length < 2 || shown === 0 || shown >= whole) return page;
    const shorter = this.#pageOf(
      this.#kept.slice(0, this.#kept.findIndex(({ path }) => path === last)),
      page.rows.maxBytes,
    );
    shorter.rows.isFull = true;
    return shorter;
  }
}
