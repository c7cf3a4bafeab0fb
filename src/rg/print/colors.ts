// The escape codes that ripgrep and GNU grep put around each part of a line, and ripgrep's `--colors`.
import { badInput } from "../../util/errors.ts";
import { excerpt } from "../../util/strings.ts";

/** `highlight` is the rest of a matching line, and `sign` a separator. */
export type Part = "path" | "line" | "column" | "match" | "highlight" | "sign" | "symbol";

export interface Palette {
  /** The code that starts each part. A part without one is not coloured. */
  opens: Partial<Record<Part, string>>;
  reset: string;
}

const ESC = "\x1b[";
const RESET = `${ESC}0m`;
const NAMED = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];
/** In the order in which they are written. `intense` changes the codes of colours. */
const EFFECTS = { bold: "1", italic: "3", underline: "4", intense: undefined };

/** A colour is an index into `NAMED`, or the code that follows 38 or 48. */
type Style = { fg?: number | string; bg?: number | string } & Partial<Record<keyof typeof EFFECTS, boolean>>;

export function grepPalette(): Palette {
  const codes = { path: "35", line: "32", column: "32", sign: "36", match: "01;31", symbol: "36" };
  const opens = Object.entries(codes).map(([part, code]) => [part, `${ESC}${code}m${ESC}K`]);
  return { opens: Object.fromEntries(opens), reset: `${ESC}m${ESC}K` };
}

export function ripgrepPalette(specs: string[]): Palette {
  const styles = new Map<string, Style>(
    Object.entries({ path: { fg: 5 }, line: { fg: 2 }, column: {}, match: { fg: 1, bold: true }, highlight: {} }),
  );
  for (const spec of specs) {
    const [part, ...rest] = spec.toLowerCase().split(":");
    const style = styles.has(part) ? changed(styles.get(part) ?? {}, rest) : undefined;
    if (!style) {
      const wanted = "PART:fg:COLOR, PART:bg:COLOR, PART:style:STYLE or PART:none";
      throw badInput(`the flag --colors takes ${wanted}, but got "${excerpt(spec, 60)}"`);
    }
    styles.set(part, style);
  }
  styles.set("symbol", { fg: 6 });
  const opens = [...styles].map(([part, style]) => [part, RESET + codesOf(style)]);
  return { opens: Object.fromEntries(opens), reset: RESET };
}

function changed(style: Style, [attribute, value, ...extra]: string[]): Style | undefined {
  if (extra.length > 0) return undefined;
  if (attribute === "none") return {};
  if (value === undefined) return undefined;
  if (attribute === "fg" || attribute === "bg") {
    const color = colorOf(value);
    return color === undefined ? undefined : { ...style, [attribute]: color };
  }
  const effect = value.replace(/^no/, "");
  return attribute === "style" && Object.hasOwn(EFFECTS, effect) ? { ...style, [effect]: effect === value } : undefined;
}

function colorOf(value: string): number | string | undefined {
  if (NAMED.includes(value)) return NAMED.indexOf(value);
  const numbers = value.split(",").map((part) => /^(\d+|0x[\da-f]+)$/.test(part) ? Number(part) : Infinity);
  if (numbers.some((number) => number > 255)) return undefined;
  return numbers.length === 1 ? `5;${numbers[0]}` : numbers.length === 3 ? `2;${numbers.join(";")}` : undefined;
}

function codesOf(style: Style): string {
  const effects = Object.entries(EFFECTS).map(([effect, code]) => style[effect as keyof typeof EFFECTS] && code);
  const colors = [style.fg, style.bg].map((color, at) => {
    if (typeof color !== "number") return color && `${3 + at}8;${color}`;
    return style.intense ? `${3 + at}8;5;${8 + color}` : `${3 + at}${color}`;
  });
  return [...effects, ...colors].filter(Boolean).map((code) => `${ESC}${code}m`).join("");
}
