import type { SymbolKind } from "../../syntax/facts.ts";
import type { Answer } from "../../toolkit/types.ts";

/** An outline of a file, the top level of several, or the map of a folder. */
export interface OutlineRequest {
  /** A file, a folder, or several. A file may end in lines, as in `a.ts:100-`. */
  path: string | string[];
  /** Only this definition and its members. */
  symbol?: string;
  /** Shows each definition's head in place of its name. */
  signatures?: boolean;
  /** A git revision to look at in place of the working tree. */
  rev?: string;
  /** Where to continue, as `next` gives it. */
  offset?: number;
  /** Of a folder or several paths: definitions of the page's first file to pass over, as `next` gives it. */
  skip?: number;
}

/** A definition in an outline. */
export interface OutlineSymbol {
  /** Its file: relative to the root with `/`, or absolute when outside it. */
  path: string;
  /** Its name, after those of the definitions that hold it, such as `Client/timeout`. */
  name: string;
  /** What it defines. */
  kind: SymbolKind;
  /** Its first line, decorators included. */
  start_line: number;
  /** Its last line. */
  end_line: number;
}

/** The answer of `outline`. */
export interface OutlineAnswer extends Answer {
  /** Exactly the definitions shown. */
  symbols: OutlineSymbol[];
}
