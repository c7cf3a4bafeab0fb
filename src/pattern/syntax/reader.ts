import { badInput, DowseError } from "../../util/errors.ts";

const MAX_NESTING = 250;

export interface Flags {
  ignoreCase: boolean;
  multiLine: boolean;
  dotAll: boolean;
  swapGreed: boolean;
  unicode: boolean;
  extended: boolean;
  crlf: boolean;
}

/** What parsing noticed that the tree does not keep. */
export interface Traits {
  /** A newline is written out, so the pattern cannot mean a single line. */
  spellsNewline: boolean;
  setsDotAll: boolean;
  hasLiteral: boolean;
  hasUppercase: boolean;
  /** The control characters that are written out, outside any class. */
  controls: Set<number>;
  /** In a POSIX pattern, the first letter whose backslash means nothing. */
  strayEscape?: string;
  /** In an extended POSIX pattern, a group starts with `?`, as Perl's `(?:` and `(?i)` do. */
  hasPerlGroup?: boolean;
  groupCount: number;
  groupNames: Map<string, number>;
}

const EXCERPT_CHARS = 20;

const SET_FIXED = "To search for this text as it is, set fixed";

/** For a user who has no field `fixed` to set: a syntax error of `compile` advises `remedy` instead. */
export function withRemedy<Result>(remedy: string, compile: () => Result): Result {
  try {
    return compile();
  } catch (error) {
    if (!(error instanceof DowseError)) throw error;
    throw badInput(error.message.replace(SET_FIXED, () => remedy), error.field);
  }
}

/** A place in a pattern's text, with the flags in force there. */
export class Reader {
  readonly chars: string[];
  at = 0;
  flags: Flags;
  readonly traits: Traits;
  #depth = 0;

  constructor(pattern: string, flags: Flags, traits: Traits) {
    this.chars = Array.from(pattern);
    this.flags = flags;
    this.traits = traits;
  }

  /** The character `ahead` places on; empty at the end. */
  peek(ahead = 0): string {
    return this.chars[this.at + ahead] ?? "";
  }

  next(): string {
    return this.chars[this.at++] ?? "";
  }

  /** Steps over the ASCII `text` if it comes next. */
  eat(text: string): boolean {
    for (let ahead = 0; ahead < text.length; ahead++) if (this.peek(ahead) !== text[ahead]) return false;
    this.at += text.length;
    return true;
  }

  takeWhile(allowed: RegExp): string {
    let text = "";
    while (this.peek() !== "" && allowed.test(this.peek())) text += this.next();
    return text;
  }

  /** Under the `x` flag, steps over white space and comments. */
  skipTrivia(): void {
    while (this.flags.extended) {
      this.takeWhile(/[\s\x85]/);
      if (this.peek() !== "#") return;
      this.takeWhile(/[^\n]/);
    }
  }

  /** Runs `parse` one level deeper. */
  nested<Result>(parse: () => Result): Result {
    this.checkNesting(1);
    this.#depth++;
    const result = parse();
    this.#depth--;
    return result;
  }

  checkNesting(extra: number): void {
    if (this.#depth + extra > MAX_NESTING) {
      throw badInput(`the pattern nests deeper than ${MAX_NESTING} levels, the limit`, "pattern");
    }
  }

  noteLiteral(char: number): void {
    const text = String.fromCodePoint(char);
    this.traits.hasLiteral = true;
    this.traits.hasUppercase ||= text !== text.toLowerCase();
  }

  error(problem: string, at: number, remedy: string = SET_FIXED): DowseError {
    const place = Math.min(at, this.chars.length - 1);
    const excerpt = this.chars.slice(Math.max(0, place - EXCERPT_CHARS), place + EXCERPT_CHARS).join("");
    return badInput(`bad pattern: ${problem} at character ${place + 1}, in \`${excerpt}\`. ${remedy}.`, "pattern");
  }

  backreferenceError(at: number): DowseError {
    return this.error(
      "a backreference is not supported",
      at,
      "Write the group's pattern again in its place and check the rows, or list the alternatives with |",
    );
  }
}
