// The rules that reach one file, and what they hide of its contents.
import { contentOf, type Decoding } from "../util/encoding.ts";
import type { Steps } from "../util/steps.ts";
import { matchesIn } from "./pattern_rule.ts";
import { mergeRanges, rangesOfSpans, type RedactedRange, Redactor, type Span, TO_END, WHOLE_FILE } from "./redactor.ts";
import { recordOf } from "./rule_memory.ts";
import type { Rule } from "./rule_set.ts";
import { secretFileNamed, secretsIn } from "./secrets.ts";

export class FileRules {
  /** A user's rule reaches the file, so a search says that text is redacted, whatever the file holds. */
  readonly isRuled: boolean;
  /** A rule names the file or its lines, so no edit may change it. */
  readonly isLocked: boolean;
  /** What is hidden depends on the contents. */
  readonly needsContents: boolean;
  /** Its hidden lines are recorded, which only the calling thread may do. */
  readonly isRecorded: boolean;
  readonly #rules: Rule[];
  readonly #secretNames: string[];

  /** `secretNames` are those of its names that make it a `.env` or key file. */
  constructor(rules: Rule[], secretNames: string[] = []) {
    this.#rules = rules;
    this.#secretNames = secretNames;
    this.isRuled = rules.length > 0;
    this.isLocked = rules.some(({ ranges }) => ranges.length > 0);
    this.needsContents = !rules.some(({ ranges }) => ranges[0]?.endLine === TO_END);
    this.isRecorded = this.needsContents && rules.some(({ record }) => record);
  }

  /**
   * Returns undefined if nothing is hidden. `bytes` is the whole file; leave it out only if the contents are not
   * needed, or are over the limit. `requested` is the encoding in which it will be shown.
   */
  *redactorOf(bytes: Uint8Array | undefined, requested?: Decoding): Steps<Redactor | undefined> {
    const { isLocked } = this;
    if (!bytes || !this.needsContents) {
      // No key is that large, but a Keynote file or `id_map.csv` may be.
      const isData = !this.isRuled && this.#secretNames.every((name) => secretFileNamed(name) === "key");
      return isData ? undefined : new Redactor({ ranges: WHOLE_FILE, isLocked });
    }
    let ranges = yield* this.#rangesIn(contentOf(bytes).text);
    // A wrong encoding must not unveil a secret, nor the right one leave a pattern blind.
    if (requested?.by === "request") ranges = ranges.concat(yield* this.#rangesIn(contentOf(bytes, requested).text));
    return ranges.length > 0 ? new Redactor({ ranges: mergeRanges(ranges), isLocked }) : undefined;
  }

  *#rangesIn(text: string): Steps<RedactedRange[]> {
    // An editor numbers lines that end in CR alone, but to dowse they are all one.
    const endsLinesInCr = this.isRuled && !/\n./s.test(text) && /\r(?!\n|$)/.test(text);
    if (endsLinesInCr && this.isLocked) return WHOLE_FILE;
    let spans: Span[] = this.#secretNames.flatMap((name) => secretsIn(name, text));
    const patterns = this.#rules.flatMap(({ pattern }) => pattern ?? []);
    if (patterns.length > 0) {
      spans = spans.concat(yield* matchesIn(endsLinesInCr ? text.replaceAll("\r", "\n") : text, patterns));
    }
    for (const { record: key, ranges } of this.#rules) {
      if (!key) continue;
      const record = recordOf(key);
      yield* record.learn(text, ranges);
      if (record.isUnreadable) return WHOLE_FILE;
      spans = spans.concat(yield* record.find(text));
    }
    return this.#rules.flatMap(({ ranges }) => ranges).concat(rangesOfSpans(text, spans));
  }
}
