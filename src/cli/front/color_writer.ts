// Standard output as the front ends write it: colours, and what a terminal must not be sent.
import { variables } from "../../platform/environment.ts";
import { isTerminal } from "../../platform/stdio.ts";
import { fromByteString } from "../../util/bytes.ts";
import { writeBytes } from "../output.ts";
import type { Command } from "./command.ts";

export type Part = "path" | "line" | "column" | "sign" | "match" | "symbol";

const FLUSH_AT_BYTES = 64 * 1024;
const ESC = "\x1b[";

function colorsOf(
  codes: Partial<Record<Part, string>>,
  frame: (code: string) => [string, string],
): Map<string, [string, string]> {
  return new Map(Object.entries(codes).map(([part, code]) => [part, frame(code)]));
}

/** Those of each namesake. */
const COLORS = {
  rg: colorsOf(
    { path: "0 35", line: "0 32", column: "0", match: "0 1 31", symbol: "0 36" },
    (codes) => [codes.split(" ").map((code) => `${ESC}${code}m`).join(""), `${ESC}0m`],
  ),
  grep: colorsOf(
    { path: "35", line: "32", column: "32", sign: "36", match: "01;31", symbol: "36" },
    (code) => [`${ESC}${code}m${ESC}K`, `${ESC}m${ESC}K`],
  ),
};

/** Control characters other than tab, as bytes of UTF-8. */
const CONTROL = /[^\t -~\x80-\xff]|\xc2[\x80-\x9f]/g;

/** Its texts are byte strings. */
export class ColorWriter {
  readonly isTerminal: boolean = isTerminal("stdout");
  readonly hasColors: boolean;
  /** The bytes written so far. */
  written = 0;
  readonly #colors: Map<string, [string, string]>;
  #pending = "";

  constructor({ color, dialect, vimgrep }: Command) {
    const { NO_COLOR, TERM } = variables();
    this.hasColors = color === "always" ||
      (color === "auto" && this.isTerminal && !vimgrep && !NO_COLOR && TERM !== "dumb");
    this.#colors = COLORS[dialect];
  }

  /** Text from a file or a name, made harmless where a terminal would obey it. */
  safe(text: string): string {
    if (!this.isTerminal) return text;
    return text.replace(CONTROL, (char) => `\\x${char.charCodeAt(char.length - 1).toString(16).padStart(2, "0")}`);
  }

  paint(part: Part, text: string): string {
    const frame = this.hasColors && this.#colors.get(part);
    return frame ? frame[0] + this.safe(text) + frame[1] : this.safe(text);
  }

  /** Enough is waiting that it should be flushed before more is written. */
  get isFull(): boolean {
    return this.#pending.length >= FLUSH_AT_BYTES;
  }

  write(text: string): void {
    this.#pending += text;
    this.written += text.length;
  }

  /** With `holdsEnd`, the last byte waits for the next flush. */
  async flush({ holdsEnd = false } = {}): Promise<void> {
    const sent = Math.max(0, this.#pending.length - Number(holdsEnd));
    const bytes = fromByteString(this.#pending.slice(0, sent));
    this.#pending = this.#pending.slice(sent);
    await writeBytes(bytes);
  }
}
