// ripgrep's `--passthru`. The scan is asked for every line, so that a pipe still streams, and the matches are found
// among them here. Texts are byte strings.
import { compilePattern } from "../../pattern/compile.ts";
import { Locator } from "../../pattern/locator.ts";
import { pairsOf } from "../../pattern/spans.ts";
import { REDACTED_MARK } from "../../redact/redactor.ts";
import type { ByteHit } from "../../scan/hit.ts";
import type { ScanPlan } from "../../scan/plan.ts";
import type { Searched } from "../../search/search.ts";
import { fromByteString } from "../../util/bytes.ts";

export interface PassedHit extends ByteHit {
  /** The line does not match, and is printed only as context. */
  isPassed?: boolean;
}

/** The offsets of redaction marks in the lines' joined text. No match may touch one. */
function marksIn(lines: ByteHit[]): number[] {
  const marks: number[] = [];
  let from = 0;
  for (const { text, isRedacted } of lines) {
    for (let at = -1; isRedacted && (at = text.indexOf(REDACTED_MARK, at + 1)) >= 0;) marks.push(from + at);
    from += text.length;
  }
  return marks;
}

function touches([start, end]: [number, number], marks: number[]): boolean {
  return marks.some((mark) => mark < Math.max(end, start + 1) && start < mark + REDACTED_MARK.length);
}

export class Passthru {
  readonly #scan: ScanPlan;
  /** The file's lines so far, held back because a match may span several. */
  #held: ByteHit[] = [];
  #matches = 0;

  constructor(scan: ScanPlan) {
    this.#scan = scan;
  }

  static everyLine(scan: ScanPlan): ScanPlan {
    const pattern = { patterns: ["^"], lineEnds: "lf" as const };
    return { ...scan, pattern, invert: false, allMatches: false, maxMatches: undefined, keepsRedacted: true };
  }

  /** Sorts a report of every line into matches and context. The hidden lines of a binary file are not counted. */
  withMatchesFound(report: Searched): Searched {
    const lines = report.hits as ByteHit[];
    const { multiline } = this.#scan.pattern;
    if (multiline) this.#held = this.#held.concat(lines);
    const units = multiline
      ? (report.end ? this.#runs(this.#held.splice(0)) : [])
      : lines.map((hit) => this.#line(hit));
    if (report.end) this.#matches = 0;
    return { ...report, hits: units, count: units.filter(({ isPassed }) => !isPassed).length };
  }

  #spansIn(text: string): ByteHit["spans"] {
    return Locator.of(compilePattern(this.#scan.pattern)).spans(fromByteString(text));
  }

  /** Past `-m`'s limit no line matches, so with `-v` every line is selected. */
  #line(hit: ByteHit): PassedHit {
    const { invert = false, maxMatches = Infinity, pattern } = this.#scan;
    const spans = this.#spansIn(hit.text.replace(pattern.lineEnds === "crlf" ? /\r?\n$/ : /\n$/, ""));
    const marks = marksIn([hit]);
    const isDropped = marks.length > 0 && (invert || [...pairsOf(spans)].some((span) => touches(span, marks)));
    if (isDropped) return { ...hit, spans: [], isPassed: true };
    const isPassed = (spans.length > 0 && this.#matches < maxMatches) === invert;
    if (!isPassed) this.#matches++;
    return { ...hit, spans: isPassed && !invert ? [] : spans, isPassed };
  }

  /** Matches on the same or neighbouring lines are one hit. */
  #runs(lines: ByteHit[]): PassedHit[] {
    const { invert = false, maxMatches = Infinity } = this.#scan;
    const marks = marksIn(lines);
    const matches = [...pairsOf(this.#spansIn(lines.map(({ text }) => text).join("")))]
      .filter((span) => !touches(span, marks)).slice(0, maxMatches);
    const hits: PassedHit[] = [];
    let run: PassedHit & { spans: number[] } | undefined;
    let [from, next, reach, runStart] = [0, 0, 0, 0];
    for (const line of lines) {
      const to = from + line.text.length;
      const first = next;
      while (matches[next]?.[0] < to + Number(!line.text.endsWith("\n"))) {
        reach = Math.max(matches[next++][1], from + 1);
      }
      const isMatched = from < reach;
      if (!isMatched || invert) {
        run = undefined;
        hits.push({ ...line, spans: [], isPassed: isMatched === invert || line.isRedacted });
      } else {
        if (!run) {
          [run, runStart] = [{ ...line, text: "", spans: [] }, from];
          hits.push(run);
        }
        run.text += line.text;
        for (const [start, end] of matches.slice(first, next)) run.spans.push(start - runStart, end - runStart);
      }
      from = to;
    }
    return hits;
  }
}
