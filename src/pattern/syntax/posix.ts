// POSIX basic and extended patterns, as GNU grep reads them.
import { alternate, concat, type Look, look, type Node, REPEATS, type WordLook } from "./ast.ts";
import { codePointOf, LF } from "./char_set.ts";
import { negate } from "./escapes.ts";
import { charNode, setNode } from "./leaves.ts";
import { classSet, readBracket } from "./posix_brackets.ts";
import type { Reader } from "./reader.ts";

export type PosixSyntax = "basic" | "extended";

const NOTHING = concat([]);
const MAX_COUNT = 32767;
const WORD_LOOKS: Record<string, WordLook> = { b: "boundary", B: "notBoundary", "<": "start", ">": "end" };
const LINE_LOOKS: Record<string, Look> = { "`": "lineStart", "'": "lineEnd" };

/** With Unicode off, the reader's characters are the pattern's bytes. */
export function posixChar(reader: Reader, char: string): Node {
  const code = codePointOf(char);
  return code > 0x7f && !reader.flags.unicode ? setNode([code, code], reader.flags) : charNode(reader, code);
}

export class PosixParser {
  readonly #reader: Reader;
  readonly #isBasic: boolean;
  /** What makes an operator of `(`, `)`, `{`, `}`, `|`, `+` and `?`. */
  readonly #mark: string;
  #openGroups = 0;

  constructor(reader: Reader, syntax: PosixSyntax) {
    this.#reader = reader;
    this.#isBasic = syntax === "basic";
    this.#mark = this.#isBasic ? "\\" : "";
  }

  alternation(): Node {
    const branches = [this.#branch()];
    while (this.#eat("|")) branches.push(this.#branch());
    return alternate(branches);
  }

  #eat(operator: string): boolean {
    return this.#reader.eat(operator === "*" ? operator : this.#mark + operator);
  }

  #isAt(operator: string): boolean {
    const { at } = this.#reader;
    const found = this.#eat(operator);
    this.#reader.at = at;
    return found;
  }

  get #endsBranch(): boolean {
    return this.#reader.peek() === "" || this.#isAt("|") || (this.#openGroups > 0 && this.#isAt(")"));
  }

  #branch(): Node {
    const nodes: Node[] = [];
    // With nothing to repeat, a repeat is text in a basic pattern, and is dropped from an extended one.
    if (!this.#isBasic) this.#repeated(NOTHING);
    for (let isEmpty = true; !this.#endsBranch;) {
      const atom = this.#atom(nodes.length === 0);
      isEmpty &&= atom.kind === "look";
      nodes.push(isEmpty && this.#isBasic ? atom : this.#repeated(atom));
    }
    return concat(nodes);
  }

  #atom(isFirst: boolean): Node {
    const reader = this.#reader;
    const start = reader.at;
    if (this.#eat("(")) return reader.nested(() => this.#group(start));
    if (this.#isBasic && this.#eat(")")) throw reader.error("a \\) closes nothing", start);
    if (reader.peek() === "[") return setNode(readBracket(reader), reader.flags);
    const char = reader.next();
    if (char === "\\") return this.#escape(start);
    if (char === ".") return setNode(negate([LF, LF], reader.flags), reader.flags);
    if (char === "^" && (isFirst || !this.#isBasic)) return look("lineStart");
    if (char === "$" && (this.#endsBranch || !this.#isBasic)) return look("lineEnd");
    return posixChar(reader, char);
  }

  /** Nothing asks what a group captured, so it leaves no trace in the tree. */
  #group(start: number): Node {
    if (!this.#isBasic && this.#isAt("?")) this.#reader.traits.hasPerlGroup = true;
    this.#openGroups++;
    const node = this.alternation();
    this.#openGroups--;
    if (!this.#eat(")")) throw this.#reader.error(`a ${this.#mark}( is never closed`, start);
    return node.kind === "look" ? { kind: "concat", nodes: [node] } : node;
  }

  #escape(start: number): Node {
    const reader = this.#reader;
    const { flags } = reader;
    const char = reader.next();
    if (char === "") throw reader.error("a backslash ends the pattern", start);
    if (/[1-9]/.test(char)) throw reader.backreferenceError(start);
    if (char in WORD_LOOKS) return look(`${flags.unicode ? "unicode" : "ascii"}:${WORD_LOOKS[char]}`);
    if (char in LINE_LOOKS) return look(LINE_LOOKS[char]);
    if (!"wWsS".includes(char)) {
      if (/[a-z]/i.test(char)) reader.traits.strayEscape ??= char;
      return posixChar(reader, char);
    }
    const set = classSet("wW".includes(char) ? "word" : "space", flags);
    return setNode("ws".includes(char) ? set : negate(set, flags), flags);
  }

  #repeated(atom: Node): Node {
    for (let node = atom, depth = 1;; depth++) {
      const operator = Object.keys(REPEATS).find((operator) => this.#eat(operator));
      const counts = operator ? REPEATS[operator] : this.#counts(node.kind === "look" || node === NOTHING);
      if (!counts) return node;
      this.#reader.checkNesting(depth);
      node = { kind: "repeat", node, min: counts[0], max: counts[1], greedy: true };
    }
  }

  /** In an extended pattern, a `{` that opens no count is text. With nothing to repeat, so is one with a bad count. */
  #counts(followsNothing: boolean): [number, number] | undefined {
    const reader = this.#reader;
    const start = reader.at;
    if (!this.#eat("{")) return undefined;
    const least = reader.takeWhile(/[0-9]/);
    const most = reader.eat(",") ? reader.takeWhile(/[0-9]/) || "Infinity" : least;
    const isClosed = this.#eat("}");
    const [min, max] = [Number(least), Number(most)];
    const isText = followsNothing ? !isClosed || most === "" || max < min : !isClosed && reader.peek() !== ",";
    if (isText && !this.#isBasic) {
      reader.at = start;
      return undefined;
    }
    const mark = this.#mark;
    if (!isClosed || most === "") throw reader.error(`a ${mark}{ must hold a count such as ${mark}{2,5${mark}}`, start);
    if (max < min) throw reader.error("a count's least is more than its most", start);
    if ((max === Infinity ? min : max) > MAX_COUNT) throw reader.error(`a count is over ${MAX_COUNT}`, start);
    return [min, max];
  }
}
