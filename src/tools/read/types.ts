// The requests and answers of `read` and `outline`.
import type { Anchor, Answer, ShownFile } from "../../toolkit/types.ts";
import type { SymbolKind } from "../../symbols/definition.ts";

/** A reading of files, or of definitions wherever they are. It needs `path` or `symbol`. */
export interface ReadRequest {
  /** The files. Each may end in lines of its own, as in `a.ts:10-20`. With `symbol`, also folders to look in. */
  path?: string | string[];
  /** Only these lines, such as `"10-20,40-60"`; with `symbol`, only these of its lines. */
  line_range?: string;
  /** Only these definitions: each a name, or a name path such as `Client/timeout`. */
  symbol?: string | string[];
  /** Adds the comment above each definition. On by default under `lean`. */
  doc?: boolean;
  /** The encoding of the files that have no BOM, as a WHATWG label such as `shift_jis`. No file then gets a tag. */
  encoding?: string;
}

/** The answer of `read`. It has an anchor of its own where one file was read. */
export interface ReadAnswer extends Answer, Anchor {
  /** The files shown. */
  files: ShownFile[];
}

/** An outline of a file, or of the top level of several. */
export interface OutlineRequest {
  /** A file, a folder, or several. A file may end in lines, as in `a.ts:100-`. */
  path: string | string[];
  /** Only this definition and its members. */
  symbol?: string;
  /** Shows each definition's head in place of its name. */
  signatures?: boolean;
  /** Where to go on, as `next` gives it. */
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
