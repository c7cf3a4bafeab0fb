// Replaces the matches of syntax patterns in one text.
import type { Redactor } from "../../redact/redactor.ts";
import type { CodeSpec } from "../../scan/plan.ts";
import { CodeFinder } from "../../syntax/patterns/finder.ts";
import { parseReplacement, Rewriter } from "../../syntax/patterns/rewrite.ts";
import { decodeUtf8, encodeUtf8, utf8Length } from "../../util/bytes.ts";
import type { Steps } from "../../util/steps.ts";
import type { Reason } from "./left_matches.ts";
import type { Found, Source, Span, Substitution } from "./substitution.ts";

const NESTED: Reason = { where: "the matches that were replaced, since of nested ones only the outermost is" };
const HAS_MORE: Reason = {
  where: "code that has more than the pattern spells, such as a modifier, which would be lost",
  isUnclassified: true,
  remedy: "add that to the pattern, or use edit",
};

export class CodeSubstitution implements Substitution {
  readonly matchesBytes = false;
  readonly #finder: CodeFinder;
  readonly #pieces: ReturnType<typeof parseReplacement>;

  constructor(spec: CodeSpec, replacement: string) {
    this.#finder = new CodeFinder(spec);
    this.#pieces = parseReplacement(replacement, spec.patterns);
  }

  /** Of nested matches, the outermost is replaced. */
  *findIn({ path, bytes }: Source, redactor: Redactor | undefined): Steps<Found> {
    const text = decodeUtf8(bytes);
    const { matches, tree } = yield* this.#finder.find(path, text, redactor?.blankAll(text) ?? text);
    const rewriter = tree && new Rewriter(tree, this.#pieces);
    const texts = new Map<number, string>();
    const found: Required<Found> = { spans: [], left: [], piecesOf: ([from]) => [encodeUtf8(texts.get(from) ?? "")] };
    let [start, startByte, line, reached] = [0, 0, 1, 0];
    for (const [at, match] of matches.entries()) {
      const passed = text.slice(start, match.from);
      [start, startByte, line] = [match.from, startByte + utf8Length(passed), line + passed.split("\n").length - 1];
      if (match.from < reached) found.left.push({ line, reason: NESTED });
      else if (!rewriter || rewriter.wouldLoseCode(match)) found.left.push({ line, reason: HAS_MORE });
      else {
        const { from, to, text: replacement } = rewriter.rewrite(match);
        const span = [from, to].map((offset) => startByte + utf8Length(text.slice(start, offset))) as Span;
        found.spans.push(span);
        texts.set(span[0], replacement);
        reached = to;
      }
      if (at % 256 === 255) yield;
    }
    return found;
  }
}
