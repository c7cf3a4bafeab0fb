// Parses one piece of a file: puts its text together, masks it, and maps the nodes back to the file's offsets.
import { partitionPoint } from "../../util/sorted.ts";
import type { Steps } from "../../util/steps.ts";
import type { Span } from "../facts.ts";
import type { GrammarLanguage } from "../language.ts";
import type { Grammar } from "./grammar.ts";
import { applyMasks, type Mask } from "./masks.ts";
import { parseRows, ROW_LENGTH } from "./parser.ts";
import type { Piece } from "./split.ts";
import { ERROR_TYPE } from "./syntax_tree.ts";

/** The nodes of a piece, without those of its wrapper. */
export interface Fragment {
  /** The outermost are at depth 0. */
  rows: number[];
  hasError: boolean;
  /** The outermost errors, without the piece's holes. */
  errors: Span[];
  masks: Mask[];
  /** The type of a whole file's node. */
  rootType: number;
  /** What belongs between its nodes, in order. It takes the place of any nodes there. */
  grafts: (Span & { fragments: Fragment[] })[];
}

/** The text of a piece without its holes, as the grammar gets it. */
class PieceText {
  readonly text: string;
  readonly segments: Span[] = [];
  /** Where each segment starts in `text`, and where the last one's line end ends. */
  readonly #starts: number[] = [];

  constructor(file: string, { from, to, holes, wrapper: [before, after] }: Piece) {
    let text = before;
    for (const hole of [...holes, { from: to, to }]) {
      const segment = { from: holes[this.segments.length - 1]?.to ?? from, to: hole.from };
      this.segments.push(segment);
      this.#starts.push(text.length);
      text += `${file.slice(segment.from, segment.to)}\n`;
    }
    this.#starts.push(text.length);
    this.text = text + after;
  }

  /** Whether the span has nothing of the wrapper. */
  holds(from: number, to: number): boolean {
    return from >= this.#starts[0] && to <= this.#starts[this.segments.length];
  }

  toFile(offset: number): number {
    const { segments } = this;
    const starts = this.#starts;
    const at = segments.length === 1
      ? 0
      : Math.max(0, partitionPoint(segments.length, (at) => starts[at] > offset) - 1);
    return Math.min(segments[at].from + Math.max(0, offset - starts[at]), segments[at].to);
  }

  maskInFile({ from, to, defines, ...rest }: Mask): Mask {
    const inFile = ({ from, to }: Span): Span => ({ from: this.toFile(from), to: this.toFile(to) });
    return { ...rest, ...inFile({ from, to }), defines: defines && { ...defines, names: defines.names.map(inFile) } };
  }
}

export function* parseFragment(
  file: string,
  piece: Piece,
  language: GrammarLanguage,
  grammar: Grammar,
): Steps<Fragment> {
  const source = new PieceText(file, piece);
  function* attempt(masks: Mask[]): Steps<Fragment> {
    const input = applyMasks(source.text, masks);
    const { rows, hasError } = yield* parseRows(input.text, grammar);
    const own = ownRows(rows, source);
    const errors = hasError ? errorsIn(own, source.segments) : [];
    const kept = input.masks.map((mask) => source.maskInFile(mask));
    return { rows: own, hasError, errors, masks: kept, rootType: rows[0], grafts: [] };
  }
  const masks = language.maskPiece ? yield* language.maskPiece(source.text) : [];
  const first = yield* attempt(masks);
  const repairs = first.hasError && language.repair ? yield* language.repair(source.text) : [];
  const second = repairs.length > 0 ? yield* attempt([...masks, ...repairs]) : first;
  return damageOf(second) < damageOf(first) ? second : first;
}

function damageOf({ hasError, errors }: Fragment): number {
  return errors.reduce((sum, { from, to }) => sum + to - from + 1, Number(hasError));
}

function ownRows(rows: number[], source: PieceText): number[] {
  const own: number[] = [];
  /** The depth of the outermost node that is being kept. */
  let top = Infinity;
  for (let at = 0; at < rows.length; at += ROW_LENGTH) {
    const type = rows[at];
    const from = rows[at + 2];
    const to = rows[at + 3];
    const depth = rows[at + 4];
    if (depth <= top) top = Infinity;
    const isOwn = source.holds(from, to) ? depth > 0 || type === ERROR_TYPE : type === ERROR_TYPE;
    // The wrapper's nodes inside an error are kept as empty ones, since their descendants' depths count them.
    if (!isOwn && top === Infinity) continue;
    top = Math.min(top, depth);
    own.push(type, rows[at + 1], source.toFile(from), source.toFile(to), depth - top);
  }
  return own;
}

/** A token that the parser had to assume is an error of no length. */
function errorsIn(rows: number[], segments: Span[]): Span[] {
  const errors: Span[] = [];
  for (let at = 0, reached = -1; at < rows.length; at += ROW_LENGTH) {
    const [from, to] = [rows[at + 2], rows[at + 3]];
    if (rows[at] !== ERROR_TYPE || to <= reached) continue;
    reached = to;
    const first = partitionPoint(segments.length, (each) => segments[each].to >= from);
    for (let each = first; segments[each]?.from <= to; each++) {
      errors.push({ from: Math.max(from, segments[each].from), to: Math.min(to, segments[each].to) });
    }
  }
  return errors;
}
