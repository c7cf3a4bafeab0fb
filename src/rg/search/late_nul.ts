// When ripgrep holds a whole file in memory, it notices a NUL past the first block only when it is about to print that
// line. This applies the binary policy from that line on.
import type { BinaryPolicy } from "../../scan/binary.ts";
import type { ByteHit } from "../../scan/hit.ts";
import type { Searched } from "../../search/search.ts";

export class LateNul {
  readonly #policy: BinaryPolicy;
  #nulAt: number | undefined;

  constructor(policy: BinaryPolicy) {
    this.#policy = policy;
  }

  applied(report: Searched): Searched {
    const { then } = this.#policy;
    const wasCut = this.#nulAt !== undefined && then !== "show";
    const hits = wasCut ? [] : this.#upToNul(report.hits as ByteHit[]);
    const nulAt = this.#nulAt;
    if (report.end) this.#nulAt = undefined;
    if (nulAt === undefined) return report;
    const end = report.end && { ...report.end, nulAt: report.end.nulAt ?? nulAt };
    return then === "show" ? { ...report, end } : { ...report, hits, end: end && { ...end, isBinary: true } };
  }

  #upToNul(hits: ByteHit[]): ByteHit[] {
    for (const [place, hit] of hits.entries()) {
      const { before = [], after = [] } = hit;
      const texts = [...before, hit, ...after].map(({ text }) => text);
      const at = texts.findIndex((text) => text.includes("\0"));
      if (at < 0) continue;
      const start = before.reduce((offset, { text }) => offset - text.length, hit.offset);
      this.#nulAt ??= start + texts.join("").indexOf("\0");
      const last = at > before.length ? [{ ...hit, after: after.slice(0, at - before.length - 1) }] : [];
      return [...hits.slice(0, place), ...last];
    }
    return hits;
  }
}
