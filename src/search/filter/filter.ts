// Filters that let a search skip files which cannot match. A filter only rules files out, and the normal scan makes
// every row, so no filter can change an answer.
//
// ripgrep.ts asks an installed ripgrep, which find_ripgrep.ts locates. The index has a filter too.

export interface CandidateFilter {
  /** True only if a scan of the file would have nothing to report. */
  rulesOut(folder: string, name: string): boolean;
  /** Present on a filter that must be given the paths in advance. */
  readonly ahead?: {
    /** The most bytes of paths to tell at once. */
    maxBytes: number;
    /** Replaces the paths given before. */
    tell(paths: string[]): Promise<void>;
  };
}
