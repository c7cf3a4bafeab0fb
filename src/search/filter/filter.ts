// Ways to spare a search the files that cannot match. A filter only rules out: the usual scan makes every row, so no
// filter can change an answer.
//
// ripgrep.ts asks the rg that find_ripgrep.ts finds, and ../index/stamp_filter.ts the index.

export interface CandidateFilter {
  /** True only if a scan of the file would have nothing to report. */
  rulesOut(folder: string, name: string): boolean;
  /** Only for a filter that must be told of files before it is asked about them. */
  readonly ahead?: {
    /** The most bytes of paths to tell at once. */
    maxBytes: number;
    /** It forgets those that it was told of before. */
    tell(paths: string[]): Promise<void>;
  };
}
