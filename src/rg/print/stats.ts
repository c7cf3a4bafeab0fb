// The figures that ripgrep's `--stats` and `--json` give, of one file or of all.
import { countLines, type Entry } from "../search/entries.ts";

export class Stats {
  readonly #began = performance.now();
  /** By their names in JSON. */
  readonly figures = {
    searches: 0,
    searches_with_match: 0,
    bytes_searched: 0,
    bytes_printed: 0,
    matched_lines: 0,
    matches: 0,
  };

  get seconds(): number {
    return (performance.now() - this.#began) / 1000;
  }

  /** Where no lines are printed, ripgrep counts a line that `-v` selects as one match. */
  count({ isMatch, text, spans }: Entry, printsLines: boolean): void {
    if (!isMatch) return;
    this.figures.matched_lines += countLines(text);
    this.figures.matches += Math.max(spans.length / 2, Number(!printsLines));
  }

  add({ figures }: Stats): void {
    for (const key of Object.keys(figures) as (keyof typeof figures)[]) this.figures[key] += figures[key];
  }

  toText(): string {
    const { figures } = this;
    const seconds = this.seconds.toFixed(6);
    return `
${figures.matches} matches
${figures.matched_lines} matched lines
${figures.searches_with_match} files contained matches
${figures.searches} files searched
${figures.bytes_printed} bytes printed
${figures.bytes_searched} bytes searched
${seconds} seconds spent searching
${seconds} seconds total
`;
  }

  toJSON(): Stats["figures"] & { elapsed: object } {
    const { seconds } = this;
    const elapsed = {
      secs: Math.floor(seconds),
      nanos: Math.floor(seconds % 1 * 1e9),
      human: `${seconds.toFixed(6)}s`,
    };
    return { elapsed, ...this.figures };
  }
}
