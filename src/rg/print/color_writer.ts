// Buffered standard output for the front ends. It adds colours, and escapes control characters on a terminal.
import { writeBytes } from "../../command/output.ts";
import { variables } from "../../platform/environment.ts";
import { isTerminal } from "../../platform/stdio.ts";
import { fromByteString } from "../../util/bytes.ts";
import { badInput } from "../../util/errors.ts";
import type { Command } from "../flags/command.ts";
import { grepPalette, type Palette, type Part, ripgrepPalette } from "./colors.ts";

const FLUSH_AT_BYTES = 64 * 1024;

/** Control characters other than tab, as bytes of UTF-8. */
const CONTROL = /[^\t -~\x80-\xff]|\xc2[\x80-\x9f]/g;

/** All text passed to it is in byte strings. */
export class ColorWriter {
  readonly isTerminal: boolean = isTerminal("stdout");
  /** Whether control characters are shown as `\x1b` and the like. */
  readonly escapes: boolean;
  readonly hasColors: boolean;
  /** The bytes written so far, not counting colour codes. */
  written = 0;
  readonly #palette: Palette;
  #pending = "";

  constructor({ color, dialect, compat, vimgrep, styles, hyperlinks }: Command) {
    const { NO_COLOR, TERM } = variables();
    const isWanted = compat ? TERM !== undefined && (dialect === "grep" || NO_COLOR === undefined) : !NO_COLOR;
    this.hasColors = color === "always" ||
      (color === "auto" && this.isTerminal && !vimgrep && isWanted && TERM !== "dumb");
    this.escapes = this.isTerminal && !compat;
    const palette = dialect === "rg" ? ripgrepPalette(styles) : grepPalette();
    this.#palette = this.hasColors ? palette : { opens: {}, reset: "" };
    if (hyperlinks && this.hasColors) throw badInput("--hyperlink-format is not supported: leave it out, or give none");
  }

  /** Whether a part looks any different from plain text. */
  isStyled(part: Part): boolean {
    const { opens, reset } = this.#palette;
    return (opens[part] ?? reset) !== reset;
  }

  /** Whether the buffer should be flushed before more is written. */
  get isFull(): boolean {
    return this.#pending.length >= FLUSH_AT_BYTES;
  }

  /** Writes trusted text unchanged. */
  write(text: string): void {
    this.#pending += text;
    this.written += text.length;
  }

  /** Writes a file's text or name, escaping the control characters that a terminal would obey. */
  show(text: string): void {
    const escaped = (char: string): string => `\\x${char.charCodeAt(char.length - 1).toString(16).padStart(2, "0")}`;
    this.write(this.escapes ? text.replace(CONTROL, escaped) : text);
  }

  /** Shows `text` in the colour of `part`, and goes back to that of `then`. */
  paint(part: Part, text: string, then?: Part): void {
    if (this.#palette.opens[part] === undefined) return this.show(text);
    this.switchTo(part);
    this.show(text);
    this.switchTo(then);
  }

  /** Switches to the colour of `part`, or to plain text without one. */
  switchTo(part?: Part): void {
    this.#pending += (part && this.#palette.opens[part]) ?? this.#palette.reset;
  }

  /** With `holdsEnd`, the last byte waits for the next flush. */
  async flush({ holdsEnd = false } = {}): Promise<void> {
    const sent = Math.max(0, this.#pending.length - Number(holdsEnd));
    const bytes = fromByteString(this.#pending.slice(0, sent));
    this.#pending = this.#pending.slice(sent);
    await writeBytes(bytes);
  }
}
