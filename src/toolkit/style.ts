// The choice between plain and lean text, for all that tools share. A tool's own rows are chosen in its text.ts.
import { FIELDS, type HintWording } from "../search/hints/wording.ts";
import { counted } from "../util/strings.ts";
import { flatLayout, leanLayout, type MatchLayout } from "./matches/layouts.ts";

export interface StyleOptions {
  /** Text is as short as it can be, and names only the fields that the lean schemas offer. */
  lean?: boolean;
  /** The reader is at a shell, and gives flags where a request has fields. */
  useCliWording?: boolean;
}

/** A page that was cut by `limit` or, if `isFull`, by `maxBytes`. */
export interface Cut {
  shown: number;
  more: number;
  isFull: boolean;
}

/** What a cut page holds or lacks, and what to do about it besides raising `limit`. */
export interface CutWording {
  extent: string;
  remedy?: string;
}

export interface Style {
  hints: HintWording;
  /** The defaults of request fields that lean text turns on. */
  defaults: { symbols: boolean; doc: boolean; rebase: boolean };
  /** Matches that do not fit are ranked, and those left over are summarized by file. */
  summarizesOverflow: boolean;
  /** Replaces the advice to set `fixed`, in the error for a bad pattern. */
  patternRemedy?: string;
  /** The words between "for the next page" and the offset. */
  offsetAdvice: string;
  matchLayout(): MatchLayout;
  matchCut(cut: Cut, unit: [one: string, many: string], isLowerBound: boolean): CutWording;
  fullPage(wording: CutWording, maxBytes: number): string;
  /** Whether a page cut by `limit` advises raising it. */
  offersLimit: boolean;
}

const PLAIN: Style = {
  hints: FIELDS,
  defaults: { symbols: false, doc: false, rebase: false },
  summarizesOverflow: false,
  offsetAdvice: ", send the same request with offset",
  matchLayout: () => flatLayout,
  matchCut: ({ shown, isFull }, [, many]) => ({
    extent: `${isFull ? "stopped at" : "showing first"} ${shown} ${many}`,
    remedy: "narrow the pattern",
  }),
  fullPage: ({ extent, remedy }, bytes) =>
    `${extent}: the answer was full at ${bytes} bytes${remedy ? `, ${remedy}` : ""}`,
  offersLimit: true,
};

const LEAN: Style = {
  hints: {
    ...FIELDS,
    fixed: "with its punctuation escaped",
    ignoreCase: "with (?i)",
    multiline: "with \\n in the pattern",
    follow: undefined,
    encoding: undefined,
  },
  defaults: { symbols: true, doc: true, rebase: true },
  summarizesOverflow: true,
  patternRemedy: "To search for punctuation, put \\ before it",
  offsetAdvice: ": offset",
  matchLayout: leanLayout,
  matchCut({ more }, [one, many], isLowerBound) {
    if (more === 0) return { extent: "the last match is shown without all of its lines", remedy: "read them" };
    const extent = (isLowerBound ? "at least " : "") + counted(more, `more ${one}`, `more ${many}`);
    return { extent, remedy: "narrow the pattern" };
  },
  fullPage: ({ extent, remedy }) => remedy ? `${extent}: ${remedy}` : extent,
  offersLimit: false,
};

const CLI: Partial<Style> = {
  hints: {
    ...FIELDS,
    hidden: "--hidden",
    ignored: "--no-ignore",
    follow: "--follow",
    encoding: undefined,
    named: "name one",
  },
  offsetAdvice: ": --offset",
};

export function styleOf({ lean, useCliWording }: StyleOptions): Style {
  return { ...lean ? LEAN : PLAIN, ...useCliWording && CLI };
}
