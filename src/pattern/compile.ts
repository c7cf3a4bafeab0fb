import { LRUCache } from "lru-cache";
import { utf8Length } from "../util/bytes.ts";
import { badInput } from "../util/errors.ts";
import { confineToLines, encodeAsBytes, pairCrlf, sharePrefixes } from "./lower.ts";
import { type LiteralSet, requiredLiteralSets } from "./literals.ts";
import { cheapestLiteralSet, type Prefilter } from "./prefilter.ts";
import { choosePrefilter } from "./prefilter_choice.ts";
import { buildProgram, checkSize, type Program } from "./program.ts";
import { alternate, childrenOf, concat, look, type Node, someNode } from "./syntax/ast.ts";
import { type CharSet, contains, LF } from "./syntax/char_set.ts";
import { parse, type Parsed } from "./syntax/parser.ts";
import type { PosixSyntax } from "./syntax/posix.ts";
import type { Traits } from "./syntax/reader.ts";
import type { UnitMode } from "./text.ts";

const MAX_PATTERN_BYTES = 64 * 1024;
const CACHED = { patterns: 256, bytes: 16 << 20 };
/** Roughly what each part of a compiled pattern takes; an instruction stands in both programs. */
const BYTES_PER = { node: 120, bound: 12, instruction: 64, literalByte: 16 };

/** What to search for, as plain data that can be sent to a thread. */
export interface PatternSpec {
  patterns: string[];
  fixed?: boolean;
  ignoreCase?: boolean;
  word?: boolean;
  wholeLine?: boolean;
  multiline?: boolean;
  dotAll?: boolean;
  /** Absent, CRLF is one line end. `lf` takes CR for text, as ripgrep does; `crlf` is ripgrep's `--crlf`. */
  lineEnds?: "lf" | "crlf";
  /** GNU grep's syntax, in which the longest of the leftmost matches wins. */
  posix?: PosixSyntax;
  /** Classes, words and case are those of ASCII, and `.` is a byte. A `posix` pattern is then a byte string. */
  noUnicode?: boolean;
}

/** A compiled pattern. It never changes, so any number of searches can share it. */
export class Pattern {
  readonly multiline: boolean;
  /** Of the matches that start first, the longest wins, and not the one that the pattern names first. */
  readonly prefersLongest: boolean;
  readonly traits: Traits;
  readonly unitMode: UnitMode;
  readonly literalSets: LiteralSet[];
  readonly prefilter: Prefilter | undefined;
  readonly program: Program;
  /** False where a pattern of bytes asks about Unicode words, which one byte cannot tell. */
  readonly suitsDfa: boolean;
  /** It can match a newline, or asks where a line or the text starts or ends. */
  readonly touchesLineEnds: boolean;
  readonly #node: Node;
  #reversed: Program | undefined;

  constructor(root: Node, traits: Traits, { multiline, lineEnds, posix }: Omit<PatternSpec, "patterns">) {
    checkSize(root);
    let node = multiline ? root : confineToLines(root, lineEnds === "crlf");
    if (!lineEnds) node = pairCrlf(node);
    this.multiline = multiline ?? false;
    this.prefersLongest = posix !== undefined && someNode(root, hasChoice);
    this.traits = traits;
    this.touchesLineEnds = someNode(root, touchesLineEnd);
    this.unitMode = { byteUnits: someNode(node, (part) => part.kind === "set" && !!part.bytes), pairsCr: !lineEnds };
    this.literalSets = requiredLiteralSets(node, cheapestLiteralSet);
    this.prefilter = choosePrefilter(node, this.literalSets);
    if (this.unitMode.byteUnits) {
      node = encodeAsBytes(node);
      checkSize(node);
    }
    this.#node = sharePrefixes(node);
    this.program = buildProgram(this.#node, false);
    this.suitsDfa = !this.unitMode.byteUnits || !this.program.looks.some((kind) => kind.startsWith("unicode"));
  }

  get reversed(): Program {
    this.#reversed ??= buildProgram(this.#node, true);
    return this.#reversed;
  }

  /** Roughly the memory that it holds. */
  get bytes(): number {
    const parts = new Set<Node | CharSet>([this.#node]);
    let bytes = this.program.ops.length * BYTES_PER.instruction + (this.prefilter?.tables.length ?? 0);
    for (const part of parts) {
      if (!("kind" in part)) bytes += part.length * BYTES_PER.bound;
      else {
        bytes += BYTES_PER.node;
        for (const child of part.kind === "set" ? [part.set] : childrenOf(part)) parts.add(child);
      }
    }
    for (const literal of this.literalSets.flat()) bytes += literal.length * BYTES_PER.literalByte;
    return bytes;
  }
}

function hasChoice({ kind }: Node): boolean {
  return kind === "alternate" || kind === "repeat";
}

function touchesLineEnd(node: Node): boolean {
  if (node.kind === "set") return contains(node.set, LF);
  // Only the looks of words have a colon in their names.
  return node.kind === "look" && !node.look.includes(":");
}

// Even the largest pattern stays until the next comes, since one request compiles its own several times.
const cache = new LRUCache<string, Pattern>({
  maxSize: CACHED.bytes,
  sizeCalculation: (pattern, key) =>
    Math.min(Math.max(pattern.bytes + 2 * key.length, CACHED.bytes / CACHED.patterns), CACHED.bytes),
});

/** Compiles a pattern, or finds it in the process-wide cache. A bad one throws `EBADINPUT`. */
export function compilePattern(spec: PatternSpec): Pattern {
  const size = spec.patterns.reduce((sum, pattern) => sum + utf8Length(pattern) + 1, -1);
  if (size > MAX_PATTERN_BYTES) {
    throw badInput(`the pattern is ${size} bytes long; the limit is 64 KiB (${MAX_PATTERN_BYTES} bytes)`, "pattern");
  }
  const key = keyOf(spec);
  let pattern = cache.get(key);
  if (!pattern) cache.set(key, pattern = build(spec));
  return pattern;
}

function keyOf(spec: PatternSpec): string {
  const { patterns, fixed, ignoreCase, word, wholeLine, multiline, dotAll, lineEnds, posix, noUnicode } = spec;
  const folded = patterns.map((pattern) => {
    const inline = !fixed && !posix && pattern.startsWith("(?i)");
    return [inline || !!ignoreCase, inline ? pattern.slice(4) : pattern];
  });
  return JSON.stringify([folded, [fixed, word, wholeLine, multiline, dotAll, noUnicode].map(Boolean), lineEnds, posix]);
}

/** The tree of the patterns alone, without what `word` and `wholeLine` put around it. */
export function parseSpec({ patterns, fixed, posix, ignoreCase, dotAll, noUnicode, lineEnds }: PatternSpec): Parsed {
  if (!patterns.every((pattern) => pattern.isWellFormed())) {
    throw badInput("the pattern holds half of a surrogate pair, which no text can match", "pattern");
  }
  const flags = { ignoreCase: !!ignoreCase, dotAll: !!dotAll, unicode: !noUnicode, crlf: lineEnds === "crlf" };
  return parse(patterns, { ...flags, multiLine: true, fixed, posix });
}

function build(spec: PatternSpec): Pattern {
  const { node, traits } = parseSpec(spec);
  return new Pattern(withBoundaries(node, spec), traits, {
    ...spec,
    multiline: spec.multiline || traits.spellsNewline,
  });
}

function withBoundaries(node: Node, { wholeLine, word, lineEnds, posix, noUnicode }: PatternSpec): Node {
  if (wholeLine && lineEnds === "crlf") return concat([look("crlfStart"), node, look("crlfEnd")]);
  if (wholeLine) return concat([look("lineStart"), node, look("lineEnd")]);
  if (!word) return node;
  const edge = (side: "start" | "end"): Node => {
    const half = look(`${noUnicode ? "ascii" : "unicode"}:${side}Half`);
    // To GNU grep a word also ends at a byte that is not UTF-8, where half a boundary never holds.
    return posix && !noUnicode ? alternate([half, look(`unicode:${side}`)]) : half;
  };
  return concat([edge("start"), node, edge("end")]);
}

export function compiles(spec: PatternSpec): boolean {
  try {
    compilePattern(spec);
    return true;
  } catch {
    return false;
  }
}
